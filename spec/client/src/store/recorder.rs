//! A live recording, readable up to the moment it is cut.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use touchline_files::explain_full_disk;
use touchline_model::{Message, write_json};

use crate::layout::gzip;

const FLUSH_EVERY: Duration = Duration::from_millis(400);
const MAX_PIECE_BYTES: usize = 1 << 20;
const QUEUED_BATCHES: usize = 256;

/// Writes NDJSON on its own thread, gzipped if the name ends in `.gz`.
///
/// The file grows by whole lines, and whole gzip members, so any tool reads it after a `kill -9`.
pub struct Recorder {
    writer: Option<(SyncSender<Vec<u8>>, Writing)>,
}

type Writing = JoinHandle<io::Result<()>>;

impl Recorder {
    pub fn create(path: &Path) -> io::Result<Self> {
        let file = File::create(path).map_err(explain_full_disk)?;
        let packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        let (lines, queue) = mpsc::sync_channel(QUEUED_BATCHES);
        let thread = std::thread::Builder::new()
            .name("recorder".to_owned())
            .spawn(move || write_pieces(file, packed, &queue).map_err(explain_full_disk))?;
        Ok(Self { writer: Some((lines, thread)) })
    }

    /// An error may belong to an earlier call. What was recorded before it stays readable.
    pub fn write(&mut self, messages: &[Message]) -> io::Result<()> {
        let mut lines = Vec::new();
        for message in messages {
            write_json(message, &mut lines);
            lines.push(b'\n');
        }
        match &self.writer {
            Some((queue, _)) if queue.send(lines).is_ok() => Ok(()),
            _ => self.stop().and(Err(io::Error::other("the recording has stopped"))),
        }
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
