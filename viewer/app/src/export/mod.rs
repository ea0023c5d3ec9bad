//! Stretches of a match as video, PNG frames or sound, at an exact frame rate and with no display.

pub(crate) mod encoders;
pub(crate) mod ffmpeg;
mod frames;
mod matches;
mod playlist;
pub(crate) mod readback;

use std::cell::{Cell, RefCell};
use std::io::{self, BufWriter};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use image::RgbaImage;
use touchline_files::Draft;
use touchline_model::Timeline;
use touchline_render::GpuError;
use touchline_sound::{Fetch, Soundtrack};

use crate::{Commentator, Headless, locked};
pub use matches::{ClipsMatch, ClipsMatches};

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
    #[error("{0}")]
    Playlist(String),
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

/// A stretch of the output.
#[derive(Clone, Copy)]
struct Part<'a> {
    timeline: &'a Timeline,
    commentary: &'a Option<Fetch>,
    from: f64,
    secs: f64,
    /// Otherwise the match stands still at `from`.
    is_moving: bool,
    /// Sets the view, before the part's first picture.
    prepare: &'a dyn Fn(&mut Headless) -> Result<(), ExportError>,
}

type Visit<'a> = &'a mut dyn FnMut(Part) -> Result<(), ExportError>;
/// Goes through the parts in order.
type Parts<'a, E> = &'a dyn Fn(Visit) -> Result<(), E>;

/// The running order.
struct Running<'a, E> {
    parts: Parts<'a, E>,
    secs: f64,
    /// Otherwise going through the parts again would load each match again.
    is_one_match: bool,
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
        let secs = |span: &Range<f64>| (span.end - span.start) / 1000.0;
        let part = |span: &Range<f64>| Part {
            timeline,
            commentary: &self.commentary,
            from: span.start,
            secs: secs(span),
            is_moving: true,
            prepare: &|_| Ok(()),
        };
        let parts: Parts<E> = &|visit| Ok(self.spans.iter().map(part).try_for_each(visit)?);
        let running = Running { parts, secs: self.spans.iter().map(secs).sum(), is_one_match: true };
        self.write(running, commentator, headless, progress)
    }

    fn write<E: From<ExportError>>(
        &self,
        Running { parts, secs, is_one_match }: Running<E>,
        commentator: &Commentator,
        headless: impl FnOnce() -> Result<Headless, E>,
        progress: &dyn Fn(f32) -> bool,
    ) -> Result<(), E> {
        let share = Cell::new(0.0);
        let frames_done = |count: u32| {
            share.set((f64::from(count) / (secs * self.fps)).min(1.0) as f32);
            progress(share.get())
        };
        let go_on = &|| progress(share.get());
        let written = match Format::of(&self.path)? {
            Format::Sound => self.soundtrack(commentator, go_on, parts)?.commit(),
            Format::Frames => {
                let mut folder = frames::FrameFolder::create(&self.path).map_err(self.cannot_write())?;
                self.each_picture(parts, headless()?, &frames_done, |picture| {
                    folder.add(picture.clone()).map_err(self.cannot_write())
                })?;
                folder.finish()
            }
            Format::Video { container } => {
                let draft = Draft::create(&self.path).map_err(self.cannot_write())?;
                // Whatever stops us may have stopped ffmpeg first.
                let blame = |error| if progress(1.0) { error } else { ExportError::Cancelled.into() };
                let encode = |parts: Parts<E>, sound: Option<&Path>, out: &Path| {
                    let headless = headless()?;
                    let mut encoder = ffmpeg::start_clip(headless.size(), self.fps, sound, container, out)?;
                    let encoded =
                        self.each_picture(parts, headless, &frames_done, |picture| encoder.write(picture));
                    encoded.and_then(|()| Ok(encoder.finish()?)).map_err(blame)
                };
                if is_one_match || !self.sound {
                    let sound = self.sound.then(|| self.soundtrack(commentator, go_on, parts)).transpose()?;
                    encode(parts, sound.as_ref().map(Draft::path), draft.path())?;
                } else {
                    // The sound is mixed along with the pictures, and joined to them afterwards.
                    let silent = Draft::create(&self.path).map_err(self.cannot_write())?;
                    let sound = self.soundtrack(commentator, go_on, |mix| {
                        let mix = RefCell::new(mix);
                        let both: Parts<E> =
                            &|draw| parts(&mut |part| mix.borrow_mut()(part).and_then(|()| draw(part)));
                        encode(both, None, silent.path())
                    })?;
                    ffmpeg::add_sound(silent.path(), sound.path(), container, draft.path())
                        .map_err(|error| blame(error.into()))?;
                }
                draft.commit()
            }
        };
        Ok(written.map_err(self.cannot_write())?)
    }

    fn frames_in(&self, part: &Part) -> u32 {
        (part.secs * self.fps).round().max(1.0) as u32
    }

    /// `take` runs on a thread of its own, while the next pictures are drawn.
    fn each_picture<E: From<ExportError>>(
        &self,
        parts: Parts<E>,
        mut headless: Headless,
        frames_done: &dyn Fn(u32) -> bool,
        mut take: impl FnMut(&RgbaImage) -> Result<(), ExportError> + Send,
    ) -> Result<(), E> {
        let (frames, mut pictures) =
            readback::channel(&headless.compositor.gpu, headless.size()).map_err(ExportError::from)?;
        let (shutter_ms, mut done) = (headless.presentation().stage.shutter_ms(), 0);
        std::thread::scope(|scope| {
            let taker = scope.spawn(move || {
                while let Some((picture, ())) = pictures.take()? {
                    take(picture)?;
                }
                Ok::<_, ExportError>(())
            });
            let drawn = parts(&mut |part| {
                (part.prepare)(&mut headless)?;
                headless.presentation_mut().stage.set_shutter_ms(if part.is_moving {
                    shutter_ms
                } else {
                    0.0
                });
                for frame in 0..self.frames_in(&part) {
                    if !frames_done(done) {
                        return Err(ExportError::Cancelled);
                    }
                    done += 1;
                    if frame > 0 && !part.is_moving {
                        frames.send(None, ());
                        continue;
                    }
                    headless.update(part.timeline, part.from + f64::from(frame) * 1000.0 / self.fps);
                    // Only if the taker has failed, whose error is then the one given.
                    let target = frames.free_target(Duration::MAX).ok_or(ExportError::Cancelled)?;
                    let mut encoder = headless.compositor.gpu.encoder();
                    headless.draw_on(&mut encoder, Some(&target));
                    frames.send(Some((target, encoder)), ());
                }
                Ok(())
            });
            drop(frames);
            taker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            drawn
        })
    }

    /// Each part lasts exactly as long as its frames, so that sound and picture never drift.
    fn soundtrack<E: From<ExportError>>(
        &self,
        commentator: &Commentator,
        go_on: &dyn Fn() -> bool,
        parts: impl FnOnce(Visit) -> Result<(), E>,
    ) -> Result<Draft, E> {
        let failed = |error| if go_on() { self.cannot_write()(error) } else { ExportError::Cancelled };
        let mut draft = Draft::create(&self.path).map_err(failed)?;
        let of_part = Arc::new(Mutex::new(None::<Fetch>));
        let present = of_part.clone();
        let fetch: Fetch = Arc::new(move |uri, most| {
            locked(&present).as_ref().ok_or("its match has nowhere to get it from")?(uri, most)
        });
        let soundtrack = Soundtrack::new(BufWriter::new(&mut draft), Some(fetch));
        let mut soundtrack = soundtrack.map_err(failed)?.with_commentator(commentator.clone());
        parts(&mut |part| {
            locked(&of_part).clone_from(part.commentary);
            let secs = f64::from(self.frames_in(&part)) / self.fps;
            let added = match part.is_moving {
                true => soundtrack.add_while(part.timeline, part.from, secs, go_on),
                false => soundtrack.add_still(part.timeline, part.from, secs),
            };
            added.map_err(failed)
        })?;
        soundtrack.finish().map_err(failed)?;
        Ok(draft)
    }

    fn cannot_write(&self) -> impl Fn(io::Error) -> ExportError {
        |source| ExportError::Write { path: self.path.clone(), source }
    }
}
