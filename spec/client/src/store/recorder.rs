//! A live recording, readable up to the moment it is cut.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use touchline_files::{create_keeping_old, create_numbered, explain_full_disk};
use touchline_model::{Id, Message, printable, write_json};

use super::SavedSpeech;
use crate::Assets;
use crate::layout::gzip;

const FLUSH_EVERY: Duration = Duration::from_millis(400);
const MAX_PIECE_BYTES: usize = 1 << 20;
const QUEUED_BATCHES: usize = 256;
/// A viewer keeps its drawings in a file with this added to the name.
const NOTES_EXTENSION: &str = "notes.json";

/// Writes NDJSON on its own thread, gzipped if the name ends in `.gz`.
///
/// The file grows by whole lines, and whole gzip members, so any tool reads it after a `kill -9`.
/// No file is ever replaced: an older one is renamed, and each later match gets a file of its own, both with the
/// first free number, as in `match.2.ndjson.gz`. These are logged as warnings.
pub struct Recorder {
    first_path: PathBuf,
    path: PathBuf,
    match_id: Option<Id>,
    writer: Option<(SyncSender<Vec<u8>>, Writing)>,
    assets: Option<Assets>,
    speech: Option<SavedSpeech>,
}

type Writing = JoinHandle<io::Result<()>>;

impl Recorder {
    pub fn create(path: &Path) -> io::Result<Self> {
        let (file, old) = create_keeping_old(path)?;
        if let Some(old) = old {
            tracing::warn!("{} was there already, and is kept as {}", path.display(), old.display());
            let [notes, old_notes] = [path, &old].map(|path| path.with_added_extension(NOTES_EXTENSION));
            if !old_notes.exists() {
                _ = std::fs::rename(notes, old_notes);
            }
        }
        let (path, writer) = (path.to_owned(), Some(start_writer(file, path)?));
        Ok(Self { first_path: path.clone(), path, match_id: None, writer, assets: None, speech: None })
    }

    /// Also saves the spoken commentary, in `FILE.audio/`. Give it [`Feed::own_assets`](crate::Feed::own_assets).
    pub fn with_speech_from(mut self, assets: Option<Assets>) -> Self {
        self.assets = assets.filter(|_| self.path.is_file());
        self.speech = self.assets.clone().map(|assets| SavedSpeech::beside(&self.path, assets));
        self
    }

    /// The file being written now.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// An error may belong to an earlier call. What was recorded before it stays readable.
    pub fn write(&mut self, messages: &[Message]) -> io::Result<()> {
        let mut lines = Vec::new();
        for message in messages {
            if let Message::Init(init) = message
                && self.match_id.replace(init.match_id.clone()).is_some_and(|id| id != init.match_id)
                && self.path.is_file()
            {
                self.send(std::mem::take(&mut lines))?;
                self.begin_next_file(&init.match_id)?;
            }
            let kept = self.speech.as_mut().map(|speech| speech.keep(message));
            write_json(kept.as_deref().unwrap_or(message), &mut lines);
            lines.push(b'\n');
        }
        self.send(lines)
    }

    fn send(&mut self, lines: Vec<u8>) -> io::Result<()> {
        match &self.writer {
            Some((queue, _)) if lines.is_empty() || queue.send(lines).is_ok() => Ok(()),
            _ => self.stop().and(Err(io::Error::other("the recording has stopped"))),
        }
    }

    fn begin_next_file(&mut self, match_id: &Id) -> io::Result<()> {
        self.stop()?;
        let (file, path) = create_numbered(&self.first_path)?;
        tracing::warn!("another match began, {}, and goes to {}", printable(match_id), path.display());
        self.speech = self.assets.clone().map(|assets| SavedSpeech::beside(&path, assets));
        (self.writer, self.path) = (Some(start_writer(file, &path)?), path);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.stop()
    }

    fn stop(&mut self) -> io::Result<()> {
        let Some((queue, thread)) = self.writer.take() else { return Ok(()) };
        drop(queue);
        thread.join().unwrap_or_else(|_| Err(io::Error::other("the recorder stopped unexpectedly")))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        _ = self.stop();
    }
}

fn start_writer(file: File, path: &Path) -> io::Result<(SyncSender<Vec<u8>>, Writing)> {
    let packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let (lines, queue) = mpsc::sync_channel(QUEUED_BATCHES);
    let thread = std::thread::Builder::new().name("recorder".to_owned());
    Ok((lines, thread.spawn(move || write_pieces(file, packed, &queue).map_err(explain_full_disk))?))
}

fn write_pieces(mut file: File, packed: bool, queue: &Receiver<Vec<u8>>) -> io::Result<()> {
    let mut length = 0;
    while let Ok(mut piece) = queue.recv() {
        let due = Instant::now() + FLUSH_EVERY;
        while piece.len() < MAX_PIECE_BYTES && Instant::now() < due {
            match queue.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(lines) => piece.extend(lines),
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => break,
            }
        }
        let piece = if packed { gzip(&piece) } else { piece };
        if let Err(error) = file.write_all(&piece) {
            // Half a piece would make the whole file look damaged.
            _ = file.set_len(length);
            return Err(error);
        }
        length += piece.len() as u64;
    }
    Ok(())
}
