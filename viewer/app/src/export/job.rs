//! An export that runs beside the window, on a thread and a device of its own.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::{self, JoinHandle};

use glam::UVec2;
use touchline_model::Timeline;
use touchline_render::{Gpu, Settings};

use super::{Clip, ExportError};
use crate::{Headless, Studio};

/// Dropping it stops the export and removes what was half written.
pub struct ExportJob {
    thread: Option<JoinHandle<Result<PathBuf, ExportError>>>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    progress_bits: AtomicU32,
    cancelled: AtomicBool,
}

impl ExportJob {
    pub fn start(clip: Clip, timeline: Timeline, studio: Studio, settings: Settings, size: UVec2) -> Self {
        let shared = Arc::new(Shared::default());
        let watched = shared.clone();
        let thread = thread::spawn(move || {
            let progress = |share: f32| {
                watched.progress_bits.store(share.to_bits(), Ordering::Relaxed);
                !watched.cancelled.load(Ordering::Relaxed)
            };
            let headless = || Ok::<_, ExportError>(Headless::on(Gpu::headless()?, studio, settings, size)?);
            clip.export(&timeline, headless, &progress)?;
            Ok(clip.path)
        });
        Self { thread: Some(thread), shared }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.shared.progress_bits.load(Ordering::Relaxed))
    }

    /// The file that was written, once, when the export has ended.
    pub fn poll_result(&mut self) -> Option<Result<PathBuf, ExportError>> {
        Some(
            self.thread.take_if(|thread| thread.is_finished())?.join().unwrap_or(Err(ExportError::Cancelled)),
        )
    }
}

impl Drop for ExportJob {
    fn drop(&mut self) {
        self.shared.cancelled.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}
