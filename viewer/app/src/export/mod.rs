//! Stretches of a match as video, PNG frames or sound, at an exact frame rate and with no display.

pub(crate) mod encoders;
pub(crate) mod ffmpeg;
mod frames;
pub(crate) mod readback;

use std::io::{self, BufWriter};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use image::RgbaImage;
use touchline_files::Draft;
use touchline_model::Timeline;
use touchline_render::GpuError;
use touchline_sound::{Fetch, Soundtrack};

use crate::{Commentator, Headless};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    #[error(
        "video needs ffmpeg, which is not on the PATH: install it (apt install ffmpeg, brew install ffmpeg or \
         winget install ffmpeg), or give -o FOLDER/ for PNG frames"
    )]
    NoFfmpeg,
    #[error(
        "this ffmpeg has no working H.264 or MPEG-4 encoder: install one with libx264 (on Fedora, ffmpeg from RPM \
         Fusion in place of ffmpeg-free), or give -o FOLDER/ for PNG frames"
    )]
    NoEncoder,
    #[error("ffmpeg could not make the video: {0}")]
    Ffmpeg(String),
    #[error("end the name {} with .mp4, .mov, .mkv or .wav, or with / for a folder of PNG frames", .0.display())]
    UnknownFormat(PathBuf),
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error("the export was stopped, and nothing was written")]
    Cancelled,
}

/// What to export.
#[derive(Clone)]
pub struct Clip {
    /// Spans of stream time, joined by cuts.
    pub spans: Vec<Range<f64>>,
    pub fps: f64,
    pub sound: bool,
    pub commentary: Option<Fetch>,
    pub path: PathBuf,
}

enum Format {
    Video { container: &'static str },
    Frames,
    Sound,
}

impl Format {
    fn of(path: &Path) -> Result<Self, ExportError> {
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Ok(Self::Frames);
        }
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("mp4" | "m4v") => Ok(Self::Video { container: "mp4" }),
            Some("mov") => Ok(Self::Video { container: "mov" }),
            Some("mkv") => Ok(Self::Video { container: "matroska" }),
            Some("wav") => Ok(Self::Sound),
            _ => Err(ExportError::UnknownFormat(path.to_owned())),
        }
    }
}

impl Clip {
    /// Fails now for what would fail later, before any time is spent on loading or drawing.
    pub fn check_output(path: &Path) -> Result<(), ExportError> {
        match Format::of(path)? {
            Format::Video { .. } => encoders::choose().map(drop),
            Format::Frames | Format::Sound => Ok(()),
        }
    }

    /// Writes the whole clip or nothing. `progress` hears the share done, and stops the export by
    /// returning false. `headless` is not called for sound alone.
    pub fn export<E: From<ExportError>>(
        &self,
        timeline: &Timeline,
        headless: impl FnOnce() -> Result<Headless, E>,
        progress: &dyn Fn(f32) -> bool,
    ) -> Result<(), E> {
        self.export_with(timeline, &Commentator::default(), headless, progress)
    }

    /// Like [`export`](Self::export), with this commentator's voice in the sound.
    pub fn export_with<E: From<ExportError>>(
        &self,
        timeline: &Timeline,
        commentator: &Commentator,
        headless: impl FnOnce() -> Result<Headless, E>,
        progress: &dyn Fn(f32) -> bool,
    ) -> Result<(), E> {
        let soundtrack = || self.soundtrack(timeline, commentator, &|| progress(0.0));
        let written = match Format::of(&self.path)? {
            Format::Sound => soundtrack()?.commit(),
            Format::Frames => {
                let mut folder = frames::FrameFolder::create(&self.path).map_err(self.cannot_write())?;
                self.each_picture(timeline, headless()?, progress, |picture| {
                    folder.add(picture.clone()).map_err(self.cannot_write())
                })?;
                folder.finish()
            }
            Format::Video { container } => {
                let draft = Draft::create(&self.path).map_err(self.cannot_write())?;
                let sound = self.sound.then(soundtrack).transpose()?;
                let headless = headless()?;
                let sound_path = sound.as_ref().map(|sound| sound.path());
                let mut encoder =
                    ffmpeg::start_clip(headless.size(), self.fps, sound_path, container, draft.path())?;
                let encoded =
                    self.each_picture(timeline, headless, progress, |picture| encoder.write(picture));
                // Whatever stops us may have stopped ffmpeg first.
                let blame = |error| if progress(1.0) { error } else { ExportError::Cancelled };
                encoded.and_then(|()| encoder.finish()).map_err(blame)?;
                draft.commit()
            }
        };
        Ok(written.map_err(self.cannot_write())?)
    }

    fn frames_in(&self, span: &Range<f64>) -> u32 {
        ((span.end - span.start) / 1000.0 * self.fps).round().max(1.0) as u32
    }

    /// `take` runs on a thread of its own, while the next pictures are drawn.
    fn each_picture(
        &self,
        timeline: &Timeline,
        mut headless: Headless,
        progress: &dyn Fn(f32) -> bool,
        mut take: impl FnMut(&RgbaImage) -> Result<(), ExportError> + Send,
    ) -> Result<(), ExportError> {
        let total: f32 = self.spans.iter().map(|span| self.frames_in(span) as f32).sum();
        let times = self.spans.iter().flat_map(|span| {
            (0..self.frames_in(span)).map(|frame| span.start + f64::from(frame) * 1000.0 / self.fps)
        });
        let (frames, mut pictures) = readback::channel(&headless.compositor.gpu, headless.size())?;
        std::thread::scope(|scope| {
            let taker = scope.spawn(move || {
                while let Some((picture, ())) = pictures.take()? {
                    take(picture)?;
                }
                Ok(())
            });
            for (done, t) in times.enumerate() {
                if !progress(done as f32 / total) {
                    drop(frames);
                    return Err(ExportError::Cancelled);
                }
                headless.update(timeline, t);
                let Some(target) = frames.free_target(Duration::MAX) else { break };
                let mut encoder = headless.compositor.gpu.encoder();
                headless.draw_on(&mut encoder, Some(&target));
                frames.send(Some((target, encoder)), ());
            }
            drop(frames);
            taker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Each span lasts exactly as long as its frames, so that sound and picture never drift.
    fn soundtrack(
        &self,
        timeline: &Timeline,
        commentator: &Commentator,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Draft, ExportError> {
        let write = || {
            let mut draft = Draft::create(&self.path)?;
            let mut soundtrack = Soundtrack::new(BufWriter::new(&mut draft), self.commentary.clone())?
                .with_commentator(commentator.clone());
            for span in &self.spans {
                soundtrack.add_while(
                    timeline,
                    span.start,
                    f64::from(self.frames_in(span)) / self.fps,
                    go_on,
                )?;
            }
            soundtrack.finish()?;
            Ok(draft)
        };
        write().map_err(|error| if go_on() { self.cannot_write()(error) } else { ExportError::Cancelled })
    }

    fn cannot_write(&self) -> impl Fn(io::Error) -> ExportError {
        |source| ExportError::Write { path: self.path.clone(), source }
    }
}
