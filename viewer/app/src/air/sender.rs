//! Hands frames to ffmpeg on a thread of its own, and starts ffmpeg again when a server drops it.

use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use touchline_client::Backoff;

use super::encoding::Encoding;
use super::matroska::Matroska;
use super::{AirError, Target};
use crate::export::ffmpeg::{Process, Stopper};
use crate::export::readback::Pictures;
use crate::{ExportError, locked};

/// A server that takes nothing for this long has gone, though its connection may not say so for minutes.
const STALL: Duration = Duration::from_secs(10);
/// ffmpeg takes no more frames than this until it has opened its output.
const FRAMES_BEFORE_OPENING: u64 = 20;

pub struct Sender {
    shared: Arc<Mutex<Shared>>,
    thread: JoinHandle<Result<(), AirError>>,
}

#[derive(Default)]
struct Shared {
    /// Frames that are done with, sent or not.
    taken: u64,
    unsent: u64,
    /// When the thread began to wait for ffmpeg.
    waiting_since: Option<Instant>,
    ffmpeg: Stopper,
    was_stalled: bool,
}

impl Sender {
    /// `say` hears when the target takes the video.
    pub fn start(mut pictures: Pictures<Vec<u8>>, encoding: Encoding, target: Target, say: fn(&str)) -> Self {
        let shared = Arc::<Mutex<Shared>>::default();
        let mut link = Link {
            encoding,
            target,
            say,
            shared: shared.clone(),
            run: None,
            outage: None,
            has_opened: false,
        };
        let thread = std::thread::spawn(move || {
            while let Some((picture, pcm)) = pictures.take()? {
                match link.send(picture, &pcm) {
                    Err(AirError::Target { reason, .. }) if link.has_reader_left(&reason) => return Ok(()),
                    sent => sent?,
                }
                locked(&link.shared).taken += 1;
            }
            link.finish()
        });
        Self { shared, thread }
    }

    pub fn frames_taken(&self) -> u64 {
        locked(&self.shared).taken
    }

    /// Whether it will take no more.
    pub fn has_ended(&self) -> bool {
        self.thread.is_finished()
    }

    /// Stops an ffmpeg that has taken nothing for too long.
    pub fn break_stall(&self) {
        let mut shared = locked(&self.shared);
        if shared.waiting_since.take_if(|since| since.elapsed() > STALL).is_some() {
            shared.was_stalled = true;
            shared.ffmpeg.stop();
        }
    }

    /// Once the frames' other end is dropped, waits for the last to go. Gives how many could not be sent.
    pub fn finish(self) -> Result<u64, AirError> {
        while !self.has_ended() {
            self.break_stall();
            std::thread::sleep(Duration::from_millis(5));
        }
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(locked(&self.shared).unsent)
    }
}

struct Link {
    encoding: Encoding,
    target: Target,
    say: fn(&str),
    shared: Arc<Mutex<Shared>>,
    run: Option<Run>,
    outage: Option<Outage>,
    has_opened: bool,
}

/// One ffmpeg, and so one connection.
struct Run {
    ffmpeg: Process,
    stream: Matroska,
    frames: u64,
}

struct Outage {
    reason: String,
    backoff: Backoff,
    retry_at: Instant,
}

impl Link {
    fn send(&mut self, picture: &[u8], pcm: &[u8]) -> Result<(), AirError> {
        let is_resting = self.outage.as_ref().is_some_and(|outage| Instant::now() < outage.retry_at);
        if self.run.is_none() && is_resting {
            locked(&self.shared).unsent += 1;
            return Ok(());
        }
        match self.watched(|link| link.write(picture, pcm)) {
            Ok(FRAMES_BEFORE_OPENING) => self.note_open(),
            Ok(_) => {}
            Err(reason) if self.target.is_server() => self.note_outage(reason),
            Err(reason) => return Err(self.failure(reason)),
        }
        Ok(())
    }

    /// Gives how many frames this ffmpeg has had.
    fn write(&mut self, picture: &[u8], pcm: &[u8]) -> Result<u64, ExportError> {
        let run = match &mut self.run {
            Some(run) => run,
            none => {
                let mut command = self.encoding.command();
                let output = self.target.add_to(&mut command);
                let mut ffmpeg = Process::start(command, output)?;
                locked(&self.shared).ffmpeg = ffmpeg.stopper();
                let (stream, header) = Matroska::begin(self.encoding.size, self.encoding.fps);
                ffmpeg.write(&header)?;
                none.insert(Run { ffmpeg, stream, frames: 0 })
            }
        };
        run.frames += 1;
        run.ffmpeg.write(&run.stream.frame(pcm, picture.len()))?;
        run.ffmpeg.write(picture)?;
        Ok(run.frames)
    }

    /// Does what may wait for ffmpeg, where [`Sender::break_stall`] can end the wait. The error is fit to be shown.
    fn watched<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, ExportError>) -> Result<T, String> {
        locked(&self.shared).waiting_since = Some(Instant::now());
        let result = work(self);
        let mut shared = locked(&self.shared);
        shared.waiting_since = None;
        result.map_err(|error| match error {
            _ if std::mem::take(&mut shared.was_stalled) => {
                format!("it took nothing for {} s", STALL.as_secs())
            }
            ExportError::Ffmpeg(message) => self.target.without_secrets(&message),
            error => error.to_string(),
        })
    }

    fn note_open(&mut self) {
        let Self { encoding: encoding @ Encoding { size, fps, .. }, target, .. } = &*self;
        let (encoder, megabits) = (encoding.encoder_name(), f64::from(encoding.bits_per_sec) / 1e6);
        (self.say)(&match self.has_opened {
            true => format!("Back on air to {target}"),
            false => format!(
                "On air to {target}: {}x{} at {fps} fps, {megabits} Mbit/s, {encoder}",
                size.x, size.y
            ),
        });
        (self.has_opened, self.outage) = (true, None);
    }

    fn note_outage(&mut self, reason: String) {
        let frames = self.run.take().map_or(1, |run| run.frames);
        locked(&self.shared).unsent += if frames <= FRAMES_BEFORE_OPENING { frames } else { 1 };
        let mut backoff = self.outage.take().map(|outage| outage.backoff).unwrap_or_else(|| {
            tracing::warn!("cannot send to {}, and will keep trying: {reason}", self.target);
            Backoff::default()
        });
        self.outage = Some(Outage { reason, retry_at: Instant::now() + backoff.next_wait(), backoff });
    }

    /// It is an error if a server never took the video, but not if it had gone at the end.
    fn finish(mut self) -> Result<(), AirError> {
        let ended = match self.run.take() {
            Some(mut run) => self.watched(|_| run.ffmpeg.finish()),
            None => self.outage.take().map_or(Ok(()), |outage| Err(outage.reason)),
        };
        match ended {
            Err(_) if self.target.is_server() && self.has_opened => Ok(()),
            Err(reason) if self.has_reader_left(&reason) => Ok(()),
            ended => ended.map_err(|reason| self.failure(reason)),
        }
    }

    /// The reader of a pipe has all it wants, which is no fault.
    fn has_reader_left(&self, reason: &str) -> bool {
        self.target.is_stdout() && reason.contains("Broken pipe")
    }

    fn failure(&self, reason: String) -> AirError {
        AirError::Target { target: self.target.clone(), reason }
    }
}
