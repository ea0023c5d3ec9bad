//! Turns SOURCE into a feed of messages, or a whole Timeline.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use touchline_client::{BrandingFile, Feed, FeedOptions, Link, Location, Update};
use touchline_model::{Change, Decoder, Reader, StreamError, TimeSpec, Timeline, Warnings, unpack};

pub use crate::drain::drain;
use crate::import_flags::ImportFlags;
use crate::report;

/// Sampling and the cameras look this far past the time that they show.
const LOOK_AHEAD_MS: i64 = 1500;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct SourceArgs {
    /// A file, a folder, -, a ws(s):// or http(s):// URL, or sim:SEED. Several files make one match
    #[arg(value_name = "SOURCE", required = true)]
    pub sources: Vec<String>,

    #[command(flatten)]
    pub flags: SourceFlags,
}

/// How to read a source. Commands whose SOURCE is optional or repeated flatten this by itself.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct SourceFlags {
    /// Of a source with several matches, the one with this id, or the Nth
    #[arg(long = "match", value_name = "ID|N")]
    only_match: Option<String>,

    /// A club's look, as a TOML file: names, kits, crests, boards and colours
    #[arg(long, value_name = "FILE")]
    branding: Option<PathBuf>,

    /// The file is read once, and warned of once.
    #[arg(skip)]
    read_branding: Arc<OnceLock<Arc<BrandingFile>>>,

    #[command(flatten)]
    pub import: ImportFlags,
}

impl SourceFlags {
    pub fn branding(&self) -> Result<Option<&Arc<BrandingFile>>> {
        if let (Some(path), None) = (&self.branding, self.read_branding.get()) {
            _ = self.read_branding.set(Arc::new(BrandingFile::open(path)?));
        }
        Ok(self.read_branding.get())
    }

    /// For another source than the one that these describe.
    #[cfg(feature = "viewer")]
    pub fn only_branding(&self) -> Self {
        Self { only_match: None, import: ImportFlags::default(), ..self.clone() }
    }

    pub fn is_for_importer(&self, source: &str) -> bool {
        self.import.claims(&[source.to_owned()])
    }
}

pub struct Opened {
    pub feed: Feed,
    /// Made here by the simulator or an importer, so already in order and never written as text.
    pub is_generated: bool,
}

/// Opens one match. Nothing is read on the caller's thread but the few bytes that tell a file's format.
pub fn open(sources: &[String], flags: &SourceFlags, options: FeedOptions) -> Result<Opened> {
    let branding = flags.branding()?;
    let Opened { mut feed, is_generated } = open_all(sources, flags, options)?;
    if let Some(choice) = &flags.only_match {
        feed = feed.only_match(choice.clone());
    }
    if let Some(branding) = branding {
        feed = feed.branded(branding.clone());
    }
    Ok(Opened { feed, is_generated })
}

fn open_all(sources: &[String], flags: &SourceFlags, options: FeedOptions) -> Result<Opened> {
    if let [source] = sources
        && let Some(seed) = source.strip_prefix("sim:")
    {
        return Ok(Opened { feed: crate::simulate::open(seed)?, is_generated: true });
    }
    if flags.import.claims(sources) {
        return Ok(Opened { feed: flags.import.open(sources), is_generated: true });
    }
    if flags.import.are_given() {
        report::line("warning: the flags for tracking files were ignored, as SOURCE is not one");
    }
    let feed = match sources {
        [source] => Feed::open(Location::parse(source)?, options),
        paths => joined_files(paths, &options)?,
    };
    Ok(Opened { feed, is_generated: false })
}

/// Several files read as one, such as an `init.json` and some chunks.
fn joined_files(paths: &[String], options: &FeedOptions) -> Result<Feed> {
    let mut joined: Box<dyn Read + Send> = Box::new(std::io::empty());
    for path in paths {
        let file = File::open(path).and_then(unpack).with_context(|| format!("cannot read {path}"))?;
        joined = Box::new(joined.chain(file).chain(&b"\n"[..]));
    }
    let mut reader = Reader::with_decoder(joined, Decoder::new(options.strictness))?;
    Ok(Feed::spawn(move |sender| {
        sender.send(Update::Link(Link::Recorded));
        if sender.send_all(reader.by_ref().map(|message| Ok(message?))) {
            sender.send(Update::Warnings(reader.take_warnings()));
        }
    }))
}

impl SourceArgs {
    /// `words` are sources, and [flags](ImportFlags::words_for) that add to `flags`.
    #[cfg(feature = "viewer")]
    pub fn of_words(words: &[String], flags: SourceFlags) -> Result<Self> {
        let mut args = Self { sources: Vec::new(), flags };
        for word in words {
            match touchline_wire::Answer::parse_flag(word) {
                Some((flag, value)) => args.flags.import.answer(flag, value)?,
                None => args.sources.push(word.clone()),
            }
        }
        Ok(args)
    }

    pub fn open(&self, options: FeedOptions) -> Result<Opened> {
        open(&self.sources, &self.flags, options)
    }

    /// The whole match, with its warnings printed. A live source is read until it ends or Ctrl-C.
    pub fn load(&self) -> Result<Timeline> {
        self.load_until(None)
    }

    /// Like [`load`](Self::load), but a live source is read only until it has passed `needed`.
    pub fn load_until(&self, needed: Option<TimeSpec>) -> Result<Timeline> {
        let (timeline, warnings) = self.load_quietly(needed)?;
        report::warnings(&warnings);
        Ok(timeline)
    }

    pub fn load_quietly(&self, needed: Option<TimeSpec>) -> Result<(Timeline, Warnings)> {
        let (mut timeline, mut matches) = (None, 0);
        let mut warnings = drain(self.open(FeedOptions::default())?.feed, |messages, is_live| {
            for message in &messages {
                let change = Timeline::start_or_push(&mut timeline, message).map_err(StreamError::from)?;
                matches += u32::from(change == Change::NewMatch);
            }
            let has_enough =
                is_live && needed.zip(timeline.as_ref()).is_some_and(|(t, so_far)| has_passed(so_far, t));
            Ok(if has_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        let timeline = timeline.context("the source ended before its match.init came")?;
        if matches > 1 {
            report::line(format_args!(
                "note: this is the last of {matches} matches; --match 1 gives the first"
            ));
        }
        warnings.merge(timeline.warnings().clone());
        Ok((timeline, warnings))
    }
}

fn has_passed(timeline: &Timeline, time: TimeSpec) -> bool {
    let t = if let TimeSpec::Stream(t) = time { Some(t) } else { time.resolve(timeline).ok() };
    t.zip(timeline.frame_span()).is_some_and(|(t, (_, newest))| newest - LOOK_AHEAD_MS >= t)
}
