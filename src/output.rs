//! Where `-o` writes a stream: a file that appears whole or not at all, a folder of chunks, or a pipe.

use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use touchline_client::{ChunkFolder, Recorder};
use touchline_files::Draft;
use touchline_model::{Message, Writer};

use crate::interrupt;

const CHUNK_MS: i64 = 5000;
/// Within a few percent of the default level's size on match data, in a third of the time.
const GZIP_LEVEL: u32 = 3;

#[derive(clap::Args, Clone, Debug)]
pub struct OutputArgs {
    /// FILE.ndjson, FILE.ndjson.gz, FOLDER/ for chunks and playlists, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
}

/// Dropping it without [`finish`](Self::finish) leaves no file behind, unless it is a recording.
pub struct Output {
    path: PathBuf,
    sink: Sink,
    is_live: bool,
}

enum Sink {
    Pipe(Writer<BufWriter<Stdout>>),
    /// Such as `/dev/null` or a named pipe, which must be written to and not replaced.
    Device(Writer<BufWriter<std::fs::File>>),
    Plain(Writer<BufWriter<Draft>>),
    Gzip(Box<Writer<BufWriter<GzEncoder<Draft>>>>),
    Chunks(Box<ChunkFolder>),
    Recording(Box<Recorder>),
}

impl OutputArgs {
    pub fn create(&self) -> Result<Output> {
        self.open(false)
    }

    /// For a live source: a file is written in place, and stays readable if the program is killed.
    pub fn record(&self) -> Result<Output> {
        self.open(true)
    }

    fn open(&self, is_live: bool) -> Result<Output> {
        let path = self.output.as_path();
        if path != Path::new("-") {
            interrupt::listen();
        }
        let sink = || -> io::Result<Sink> {
            Ok(if path == Path::new("-") {
                Sink::Pipe(Writer::new(BufWriter::with_capacity(1 << 16, io::stdout())))
            } else if names_folder(path) {
                let folder = if is_live {
                    ChunkFolder::create_live(path, 1000)
                } else {
                    ChunkFolder::create(path, CHUNK_MS)
                };
                Sink::Chunks(Box::new(folder?))
            } else if path.exists() && !path.is_file() {
                Sink::Device(Writer::new(BufWriter::new(std::fs::File::create(path)?)))
            } else if is_live {
                Sink::Recording(Box::new(Recorder::create(path)?))
            } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
                let gzip = GzEncoder::new(Draft::create(path)?, Compression::new(GZIP_LEVEL));
                Sink::Gzip(Box::new(Writer::new(BufWriter::with_capacity(1 << 16, gzip))))
            } else {
                Sink::Plain(Writer::new(BufWriter::with_capacity(1 << 16, Draft::create(path)?)))
            })
        };
        Ok(Output { sink: sink().with_context(|| cannot_write(path))?, path: path.to_owned(), is_live })
    }
}

impl Output {
    pub fn write(&mut self, messages: &[Message]) -> Result<()> {
        fn each<W: Write>(writer: &mut Writer<W>, messages: &[Message]) -> io::Result<()> {
            messages.iter().try_for_each(|message| writer.write(message))
        }
        self.check_interrupt()?;
        match &mut self.sink {
            Sink::Pipe(writer) => each(writer, messages).and_then(|()| writer.flush()),
            Sink::Device(writer) => each(writer, messages).and_then(|()| writer.flush()),
            Sink::Plain(writer) => each(writer, messages),
            Sink::Gzip(writer) => each(writer, messages),
            Sink::Chunks(folder) => messages.iter().try_for_each(|message| folder.write(message)),
            Sink::Recording(recorder) => recorder.write(messages),
        }
        .with_context(|| cannot_write(&self.path))
    }

    fn check_interrupt(&self) -> Result<()> {
        if self.is_live { Ok(()) } else { interrupt::check() }
    }

    pub fn finish(self) -> Result<()> {
        self.check_interrupt()?;
        let finish = || match self.sink {
            Sink::Pipe(_) | Sink::Device(_) => Ok(()),
            Sink::Plain(writer) => writer.into_inner().into_inner()?.commit(),
            Sink::Gzip(writer) => writer.into_inner().into_inner()?.finish()?.commit(),
            Sink::Chunks(folder) => folder.finish(),
            Sink::Recording(recorder) => recorder.finish(),
        };
        finish().with_context(|| cannot_write(&self.path))
    }
}

pub fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

pub fn cannot_write(path: &Path) -> String {
    if path == Path::new("-") {
        "cannot write to standard output".to_owned()
    } else {
        format!("cannot write {}", path.display())
    }
}
