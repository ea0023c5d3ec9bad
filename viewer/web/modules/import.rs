//! Matches that are made on this device, in a worker: dropped files, and the simulator's.
#![cfg(target_family = "wasm")]

use std::io::{self, Read};
use std::path::Path;

use touchline_import::{Import, ImportError, Options, SourceFile, files_are_delivery};
use touchline_model::{Message, Reader, Warnings, unpack};
use touchline_sim::{Config, Simulation};
use touchline_web::packet::{Packer, failed};
use touchline_wire::{Answer, BoxedError, FeedError, Link, Update, layout};
use wasm_bindgen::prelude::*;

const MESSAGES_PER_STEP: usize = 128;

#[wasm_bindgen]
extern "C" {
    /// The files that the user chose, and the way back to the page.
    pub type Chosen;

    #[wasm_bindgen(method, catch)]
    fn read(this: &Chosen, index: usize, offset: f64, length: usize) -> Result<Vec<u8>, js_sys::Error>;

    /// Opening a delivery blocks the worker, so its progress cannot wait its turn.
    #[wasm_bindgen(method)]
    fn send(this: &Chosen, packet: Vec<u8>);
}

thread_local! {
    static CHOSEN: std::cell::OnceCell<Chosen> = const { std::cell::OnceCell::new() };
}

fn with_chosen<T>(work: impl FnOnce(&Chosen) -> T) -> T {
    CHOSEN.with(|chosen| work(chosen.get().expect("it is set before any file is opened")))
}

trait Messages {
    fn next_message(&mut self) -> Option<Result<Message, BoxedError>>;

    fn take_warnings(&mut self) -> Warnings {
        Warnings::default()
    }
}

impl Messages for Simulation {
    fn next_message(&mut self) -> Option<Result<Message, BoxedError>> {
        self.next().map(Ok)
    }
}

impl Messages for Import {
    fn next_message(&mut self) -> Option<Result<Message, BoxedError>> {
        Some(self.next()?.map_err(Into::into))
    }

    fn take_warnings(&mut self) -> Warnings {
        self.warnings().clone()
    }
}

impl Messages for Reader<'_> {
    fn next_message(&mut self) -> Option<Result<Message, BoxedError>> {
        Some(self.next()?.map_err(Into::into))
    }

    fn take_warnings(&mut self) -> Warnings {
        Reader::take_warnings(self)
    }
}

#[wasm_bindgen]
pub struct LocalMatch {
    /// `None` once it has ended.
    messages: Option<Box<dyn Messages>>,
    packer: Packer,
}

#[wasm_bindgen]
impl LocalMatch {
    pub fn simulated(seed: &str) -> Self {
        let seed =
            seed.parse().map_err(|_| "that match has no seed; give a whole number, as in sim:7".into());
        Self::new(seed.map(|seed| Box::new(Simulation::new(Config::seeded(seed))) as _))
    }

    /// A provider's delivery, a replay, or a folder of chunks. `flags` are the answers to its questions.
    pub fn from_files(chosen: Chosen, paths: Vec<String>, lengths: Vec<f64>, flags: Vec<String>) -> Self {
        CHOSEN.with(|slot| _ = slot.set(chosen));
        let files: Vec<_> = paths
            .into_iter()
            .zip(lengths)
            .enumerate()
            .map(|(index, (path, length))| (index, path, length as u64))
            .collect();
        let supplied = files.iter().map(|&(index, ref path, length)| {
            SourceFile::new(path, length, move |offset, buffer: &mut [u8]| read_at(index, offset, buffer))
        });
        let supplied: Vec<_> = supplied.collect();
        Self::new(if !flags.is_empty() || files_are_delivery(&supplied) {
            open_delivery(&supplied, &flags)
        } else {
            open_replay(files)
        })
    }

    /// `None` after the last.
    pub fn next_packet(&mut self) -> Option<Vec<u8>> {
        self.packer.pop().or_else(|| {
            self.step();
            self.packer.pop()
        })
    }

    fn new(messages: Result<Box<dyn Messages>, BoxedError>) -> Self {
        touchline_web::console::install();
        let (messages, first) = match messages {
            Ok(messages) => (Some(messages), Update::Link(Link::Recorded)),
            Err(error) => (None, Update::Failed(FeedError::Source(error))),
        };
        let mut packer = Packer::default();
        packer.push(first);
        Self { messages, packer }
    }

    fn step(&mut self) {
        let Some(messages) = &mut self.messages else { return };
        let (mut batch, mut ending) = (Vec::new(), None);
        while ending.is_none() && batch.len() < MESSAGES_PER_STEP {
            match messages.next_message() {
                Some(Ok(message)) => batch.push(message),
                Some(Err(error)) => ending = Some(failed(error)),
                None => ending = Some(Update::Ended),
            }
        }
        self.packer.push(Update::Messages(batch));
        if let Some(ending) = ending {
            self.packer.push(Update::Warnings(messages.take_warnings()));
            self.packer.push(ending);
            self.messages = None;
        }
    }
}

fn open_delivery(files: &[SourceFile], flags: &[String]) -> Result<Box<dyn Messages>, BoxedError> {
    let mut options = Options::default();
    flags
        .iter()
        .filter_map(|flag| Answer::parse_flag(flag))
        .try_for_each(|(flag, value)| options.set(flag, value))?;
    Ok(Box::new(Import::open_files(files, &options, report_progress).map_err(ImportError::into_feed_cause)?))
}

/// Several files are read as one. Of a folder of chunks, that is `init.json` and then each chunk.
fn open_replay(mut files: Vec<(usize, String, u64)>) -> Result<Box<dyn Messages>, BoxedError> {
    let name = |path: &str| Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned();
    if files.iter().any(|(_, path, _)| layout::chunk_number(&name(path)).is_some()) {
        files
            .retain(|(_, path, _)| name(path) == layout::INIT || layout::chunk_number(&name(path)).is_some());
    }
    files.sort_by_cached_key(|(_, path, _)| {
        (name(path) != layout::INIT, layout::chunk_number(&name(path)), name(path))
    });
    let total = files.iter().map(|&(.., length)| length).sum::<u64>().max(1);
    let mut before = 0;
    let opened = files.into_iter().map(move |(index, _, length)| {
        before += length;
        unpack(io::BufReader::with_capacity(
            length.min(1 << 18) as usize + 1,
            ChosenFile { index, offset: 0, before: before - length, total },
        ))
    });
    Ok(Box::new(Reader::new(Joined { files: opened, current: None })?))
}

/// Each file is opened when the one before has ended, with a line break between them.
struct Joined<I, R> {
    files: I,
    current: Option<io::Chain<R, &'static [u8]>>,
}

impl<I: Iterator<Item = io::Result<R>>, R: Read> Read for Joined<I, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let count @ 1.. = self.current.as_mut().map_or(Ok(0), |file| file.read(buffer))? {
                return Ok(count);
            }
            let Some(next) = self.files.next() else { return Ok(0) };
            self.current = Some(next?.chain(&b"\n"[..]));
        }
    }
}

struct ChosenFile {
    index: usize,
    offset: u64,
    /// The bytes of the files that are read before it, and of them all.
    before: u64,
    total: u64,
}

impl Read for ChosenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = read_at(self.index, self.offset, buffer)?;
        self.offset += count as u64;
        report_progress((self.before + self.offset) as f32 / self.total as f32);
        Ok(count)
    }
}

fn read_at(index: usize, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
    let bytes = with_chosen(|chosen| chosen.read(index, offset as f64, buffer.len()));
    let bytes = bytes.map_err(|error| io::Error::other(String::from(error.message())))?;
    bytes.as_slice().read(buffer)
}

fn report_progress(share: f32) {
    let mut packer = Packer::default();
    packer.push(Update::Progress(share));
    packer.pop().into_iter().for_each(|packet| with_chosen(|chosen| chosen.send(packet)));
}
