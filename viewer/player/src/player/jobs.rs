//! Screenshots and clips that the shell is saving while the match plays on.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

/// Shared between the player, which shows it, and whoever does the work.
#[derive(Debug, Default)]
pub struct Progress {
    share_bits: AtomicU32,
    is_cancelled: AtomicBool,
    outcome: OnceLock<Result<String, String>>,
}

impl Progress {
    /// Takes the share done, from 0 to 1. False if the work should stop.
    pub fn report(&self, share: f32) -> bool {
        self.share_bits.store(share.to_bits(), Ordering::Relaxed);
        !self.is_cancelled()
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    /// Takes the name of what was saved, or a sentence that says why nothing was.
    pub fn finish(&self, outcome: Result<String, String>) {
        _ = self.outcome.set(outcome);
    }

    pub(crate) fn share(&self) -> f32 {
        f32::from_bits(self.share_bits.load(Ordering::Relaxed))
    }
}

pub struct Job {
    pub title: &'static str,
    pub progress: Arc<Progress>,
}

#[derive(Default)]
pub struct Jobs {
    pub running: Vec<Job>,
}

impl Jobs {
    pub fn start(&mut self, title: &'static str) -> Arc<Progress> {
        let progress = Arc::new(Progress::default());
        self.running.push(Job { title, progress: progress.clone() });
        progress
    }

    /// What each job that has ended saved, or why it did not. One that its worker let go of has ended too.
    pub fn take_finished(&mut self) -> Vec<Result<String, String>> {
        let has_ended =
            |job: &mut Job| job.progress.outcome.get().is_some() || Arc::strong_count(&job.progress) == 1;
        let outcome = |job: Job| {
            let dropped = || Err(format!("{} stopped unexpectedly", job.title));
            job.progress.outcome.get().cloned().unwrap_or_else(dropped)
        };
        self.running.extract_if(.., has_ended).map(outcome).collect()
    }

    pub fn cancel_all(&self) {
        self.running.iter().for_each(|job| job.progress.is_cancelled.store(true, Ordering::Relaxed));
    }
}
