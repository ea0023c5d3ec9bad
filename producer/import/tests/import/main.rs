//! The importers, through their public interface.

mod containers;
mod deliveries;
mod derivation;
mod events;
mod formats;
mod limits;
mod misreads;
mod more_samples;
mod questions;
mod samples;
mod saved_files;
mod skeletons;
mod supplied;
mod tables;
mod variants;
mod vests;
mod zips;

use std::fs;
use std::path::{Path, PathBuf};

use glam::Vec2;
use tempfile::TempDir;
use touchline_import::{Import, Options};
use touchline_model::{
    Decoder, Event, EventKind, Id, MatchInit, Message, Millis, PlayerState, Side, State, Strictness, Warning,
    testing,
};

/// Everything that an import gave.
#[derive(Debug)]
struct Imported {
    init: MatchInit,
    frames: Vec<State>,
    events: Vec<Event>,
    warnings: Vec<Warning>,
}

impl Imported {
    #[track_caller]
    fn from(path: &Path) -> Self {
        Self::with(&[path], &Options::default())
    }

    /// Also asserts that the stream is in order and conforms strictly.
    #[track_caller]
    fn with<P: AsRef<Path>>(paths: &[P], options: &Options) -> Self {
        let import = Import::open(paths, options, |_| {}).unwrap();
        let warnings = import.warnings().iter().cloned().collect();
        let messages: Vec<_> = import.map(Result::unwrap).collect();
        assert!(messages.iter().map(Message::t).is_sorted());
        // The strict check is slow, so it sees a long match's events and a sample of its frames.
        let stride = 1 + messages.len() / 1000;
        let checked = messages
            .iter()
            .enumerate()
            .filter(|(index, message)| index % stride == 0 || !matches!(message, Message::State(_)));
        let mut decoder = Decoder::new(Strictness::Strict);
        decoder
            .feed(
                testing::ndjson(&checked.map(|(_, message)| message.clone()).collect::<Vec<_>>()).as_ref(),
                &mut |_| {},
            )
            .unwrap();
        decoder.finish(&mut |_| {}).unwrap();
        let faults = decoder.take_warnings();
        assert!(faults.iter().all(|fault| fault.advisory), "{faults:#?}");

        let mut messages = messages.into_iter();
        let Some(Message::Init(init)) = messages.next() else { panic!("match.init must come first") };
        let mut imported = Self { init: *init, frames: Vec::new(), events: Vec::new(), warnings };
        for message in messages {
            match message {
                Message::State(state) => imported.frames.push(state),
                Message::Event(event) => imported.events.push(event),
                other => panic!("unexpected {other:?}"),
            }
        }
        imported
    }

    fn shirt(&self, id: &Id) -> (Side, u16) {
        let in_team =
            |side| Some((side, self.init.team(side).players.iter().find(|player| player.id == *id)?.number));
        Side::BOTH.into_iter().find_map(in_team).unwrap()
    }

    fn player(&self, frame: usize, side: Side, number: u16) -> &PlayerState {
        self.frames[frame].players.iter().find(|player| self.shirt(&player.id) == (side, number)).unwrap()
    }

    /// The period at stream time `t`, and the seconds into it.
    fn moment(&self, t: Millis) -> (u8, f64) {
        let start =
            self.events.iter().rev().filter(|event| event.t <= t).find_map(|event| match event.kind {
                EventKind::PeriodStart { period } => Some((period, (t - event.t) as f64 / 1000.0)),
                _ => None,
            });
        start.unwrap()
    }

    fn score(&self) -> [u32; 2] {
        let latest = self.events.iter().rev().find_map(|event| match event.kind {
            EventKind::ScoreChange { home, away } => Some([home, away]),
            _ => None,
        });
        latest.unwrap_or_default()
    }

    fn events_of(&self, type_name: &str) -> Vec<&Event> {
        self.events.iter().filter(|event| event.kind.type_name() == type_name).collect()
    }

    /// The warnings that are more than notes.
    fn faults(&self) -> Vec<String> {
        self.warnings.iter().filter(|warning| !warning.advisory).map(Warning::to_string).collect()
    }

    /// There are this many frames, each of eleven a side.
    #[track_caller]
    fn assert_whole(&self, frames: usize) {
        assert_eq!(self.frames.len(), frames, "{:#?}", self.warnings);
        for frame in &self.frames {
            let home = frame.players.iter().filter(|player| self.shirt(&player.id).0 == Side::Home).count();
            assert_eq!((home, frame.players.len()), (11, 22), "at {} ms", frame.t);
        }
    }

    /// Each side ran this many metres, within 3%.
    #[track_caller]
    fn assert_ran(&self, metres: [f32; 2]) {
        let mut ran = [0.0; 2];
        for (before, after) in
            self.frames.windows(2).flat_map(|pair| pair[0].players.iter().zip(&pair[1].players))
        {
            ran[self.shirt(&before.id).0.index()] += before.pos.distance(after.pos);
        }
        assert!((Vec2::from(ran) / Vec2::from(metres)).abs_diff_eq(Vec2::ONE, 0.03), "{ran:?}");
    }

    #[track_caller]
    fn assert_warns(&self, words: &str) {
        assert!(
            self.warnings.iter().any(|warning| warning.to_string().contains(words)),
            "{words:?} in {:#?}",
            self.warnings
        );
    }
}

#[track_caller]
fn assert_near(actual: Vec2, x: f32, y: f32) {
    assert!(actual.abs_diff_eq(Vec2::new(x, y), 0.005), "{actual} is not [{x}, {y}]");
}

#[track_caller]
fn assert_refused(path: &Path, options: &Options, words: &str) {
    let error = Import::open(&[path], options, |_| {}).err().expect("it should be refused").to_string();
    assert!(error.contains(words), "{words:?} in {error:?}");
}

/// From flags such as `--rate 25 --units cm`.
fn options(flags: &str) -> Options {
    let mut options = Options::default();
    for (flag, value) in flags.split("--").filter_map(|setting| setting.split_once(' ')) {
        options.set(flag, value.trim()).unwrap();
    }
    options
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

/// A copy of a fixture, in which each file is what `save` makes of its name and text.
fn resaved<B: AsRef<[u8]>>(name: &str, save: impl Fn(&str, String) -> B) -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in files_in(&fixture(name)) {
        let name = file.file_name().unwrap().to_str().unwrap();
        fs::write(folder.path().join(name), save(name, fs::read_to_string(&file).unwrap())).unwrap();
    }
    folder
}

fn folder_with(name: &str, text: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    folder
}
