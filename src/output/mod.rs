//! Where `-o` writes a stream. Each match of the source gets a file or folder of its own.

mod sink;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sink::Sink;
use touchline_client::{Assets, Location, branding_pictures, is_chunk_source};
use touchline_files::{check_writable, is_same_file, numbered_names};
use touchline_model::{Id, Message, printable};
use touchline_wire::layout::{INIT, SUMMARY};

use crate::interrupt;
use crate::report::{self, Misuse};

/// A stream under one of these names would only look like what was asked for.
#[rustfmt::skip]
const OTHER_FORMATS: [&str; 39] = [
    "csv", "tsv", "parquet", "pq", "xlsx", "xls", "xlsm", "ods", "feather", "arrow", "ipc", "orc", "avro", "h5", "hdf5",
    "pkl", "pickle", "npy", "npz", "mat", "rds", "sqlite", "db", "xml", "html", "pdf", "docx", "zip", "tar", "7z", "bz2",
    "xz", "zst", "mp4", "mov", "mkv", "png", "jpg", "wav",
];

#[derive(clap::Args, Clone, Debug)]
pub struct OutputArgs {
    /// FILE.ndjson, FILE.ndjson.gz, FOLDER/ for chunks and playlists, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
}

/// Dropping it without [`finish`](Self::finish) leaves no file behind, unless it is a recording.
pub struct Output {
    /// As the user named it.
    first_path: PathBuf,
    path: PathBuf,
    sink: Sink,
    is_live: bool,
    /// Where the spoken commentary comes from.
    assets: Option<Assets>,
    match_id: Option<Id>,
    has_warned_of_pictures: bool,
}

impl OutputArgs {
    /// Fails before any work is done, if the output is one of `sources`, is read-only, or is named like no stream.
    pub fn check(&self, sources: &[String]) -> Result<()> {
        let path = &self.output;
        let is_file = !is_dash(path) && !names_folder(path);
        let extension =
            extension_of(&if extension_of(path) == "gz" { path.with_extension("") } else { path.clone() });
        ensure!(
            !is_file || !OTHER_FORMATS.contains(&&*extension),
            Misuse(format!(
                "{} names a format that this command does not write; end it with .ndjson or .ndjson.gz for a stream, \
                 or / for chunks. `convert` also writes .csv and .parquet",
                path.display()
            ))
        );
        self.check_place(sources)
    }

    /// [`check`](Self::check), whatever the format.
    pub fn check_place(&self, sources: &[String]) -> Result<()> {
        let path = &self.output;
        refuse_input(path, sources)?;
        let is_file = !is_dash(path) && !names_folder(path);
        if is_file { check_writable(path).with_context(|| cannot_write(path)) } else { Ok(()) }
    }

    pub fn create(&self, assets: Option<Assets>) -> Result<Output> {
        self.open(self.output.clone(), false, assets)
    }

    /// For a live source: a file is written in place, and stays readable if the program is killed.
    pub fn record(&self, assets: Option<Assets>) -> Result<Output> {
        let mut path = self.output.clone();
        // Its chunks may be cached under their names, so an earlier recording stays where it is.
        if !is_dash(&path) && path.join(INIT).is_file() {
            path = first_free(&path)?;
            let (old, new) = (self.output.display(), path.display());
            report::line(format_args!("warning: {old} holds a match already, so this one goes to {new}"));
        }
        self.open(path, true, assets)
    }

    fn open(&self, path: PathBuf, is_live: bool, assets: Option<Assets>) -> Result<Output> {
        if !is_dash(&path) {
            interrupt::listen();
        }
        let sink = Sink::open(&path, is_live, assets.clone()).with_context(|| cannot_write(&path))?;
        Ok(Output {
            first_path: self.output.clone(),
            path,
            sink,
            is_live,
            assets,
            match_id: None,
            has_warned_of_pictures: false,
        })
    }
}

impl Output {
    pub fn write(&mut self, messages: &[Message]) -> Result<()> {
        self.check_interrupt()?;
        for run in messages.chunk_by(|_, next| !matches!(next, Message::Init(_))) {
            if let Message::Init(init) = &run[0]
                && self.match_id.replace(init.match_id.clone()).is_some_and(|id| id != init.match_id)
            {
                self.begin_next_match(&printable(&init.match_id))?;
            }
            if let (Message::Init(init), Sink::Stream(_)) = (&run[0], &self.sink)
                && !branding_pictures(init).is_empty()
                && !std::mem::replace(&mut self.has_warned_of_pictures, true)
            {
                report::line(
                    "warning: a pipe cannot carry the branding's pictures; -o FILE keeps them beside it",
                );
            }
            self.sink.write(run).with_context(|| cannot_write(&self.path))?;
        }
        Ok(())
    }

    fn begin_next_match(&mut self, id: &str) -> Result<()> {
        match self.sink {
            // It starts another file by itself.
            Sink::Recording(_) => {}
            Sink::Stream(_) => report::line(format_args!(
                "warning: another match began, {id}, in the same stream; --match picks one of them"
            )),
            _ => {
                let finished = std::mem::replace(&mut self.sink, Sink::nowhere());
                finished.finish().with_context(|| cannot_write(&self.path))?;
                self.path = first_free(&self.first_path)?;
                let sink = Sink::open(&self.path, self.is_live, self.assets.clone());
                self.sink = sink.with_context(|| cannot_write(&self.path))?;
                report::line(format_args!(
                    "warning: another match began, {id}, and goes to {}",
                    self.path.display()
                ));
            }
        }
        Ok(())
    }

    fn check_interrupt(&self) -> Result<()> {
        if self.is_live { Ok(()) } else { interrupt::check() }
    }

    pub fn finish(self) -> Result<()> {
        self.check_interrupt()?;
        self.sink.finish().with_context(|| cannot_write(&self.path))
    }
}

/// `path` with the first number that nothing has. A folder's name still ends as a folder's does.
fn first_free(path: &Path) -> Result<PathBuf> {
    let free = numbered_names(path).skip(1).find(|name| name.symlink_metadata().is_err());
    let free = free.with_context(|| format!("every numbered name for {} is taken", path.display()))?;
    Ok(if names_folder(path) { free.join("") } else { free })
}

/// Fails if writing `output` would replace something that is read for `sources`.
pub fn refuse_input(output: &Path, sources: &[String]) -> Result<()> {
    let is_read = |source: &String| match Location::parse(source) {
        Ok(Location::File(input)) => is_same_file(&input, output) || is_part_of(&input, output),
        Ok(Location::Stdin) => is_same_file(Path::new("/dev/stdin"), output),
        _ => false,
    };
    ensure!(
        is_dash(output) || !output.is_file() || !sources.iter().any(is_read),
        Misuse(format!("{} is being read, so write to another file", output.display()))
    );
    ensure!(
        !(output.is_file() && output.to_string_lossy().ends_with(".notes.json")),
        Misuse(format!(
            "{} holds a match's drawings and bookmarks, so write to another file",
            output.display()
        ))
    );
    Ok(())
}

/// Whether `file` is among those that a folder or a playlist stands for. Our own results may lie there too.
fn is_part_of(source: &Path, file: &Path) -> bool {
    let (Ok(source), Ok(file)) = (source.canonicalize(), file.canonicalize()) else { return false };
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let folder = if source.is_dir() { &source } else { source.parent().unwrap_or(&source) };
    let is_of_chunks = name.starts_with("chunk-") || ends_with(&[".m3u8", INIT, SUMMARY]);
    let is_result = ends_with(&[
        ".ndjson",
        ".ndjson.gz",
        ".png",
        ".jpg",
        ".jpeg",
        ".mp4",
        ".mov",
        ".mkv",
        ".wav",
        ".html",
    ]);
    file.starts_with(folder) && (source.is_dir() && !is_result || is_of_chunks && is_chunk_source(&source))
}

/// In lower case, and empty if there is none.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

pub fn cannot_write(path: &Path) -> String {
    if is_dash(path) {
        "cannot write to standard output".to_owned()
    } else {
        format!("cannot write {}", path.display())
    }
}
