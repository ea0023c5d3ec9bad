//! Screenshots and clips, saved in the background while the match plays on.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::JoinHandle;

use touchline_model::{Side, Timeline};

#[derive(Default)]
pub struct Progress {
    share_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Takes the share done, from 0 to 1. False if the job should stop.
    pub fn report(&self, share: f32) -> bool {
        self.share_bits.store(share.to_bits(), Ordering::Relaxed);
        !self.is_cancelled.load(Ordering::Relaxed)
    }

    pub fn share(&self) -> f32 {
        f32::from_bits(self.share_bits.load(Ordering::Relaxed))
    }
}

pub struct Job {
    pub title: &'static str,
    pub progress: Arc<Progress>,
    path: PathBuf,
    thread: JoinHandle<Result<(), String>>,
}

#[derive(Default)]
pub struct Jobs {
    pub running: Vec<Job>,
}

impl Jobs {
    /// Runs `work`, which is to write `path`.
    pub fn start(
        &mut self,
        title: &'static str,
        path: PathBuf,
        work: impl FnOnce(&std::path::Path, &Progress) -> Result<(), String> + Send + 'static,
    ) {
        let progress = Arc::new(Progress::default());
        let (its_path, its_progress) = (path.clone(), progress.clone());
        let thread = std::thread::spawn(move || work(&its_path, &its_progress));
        self.running.push(Job { title, progress, path, thread });
    }

    /// What each job that has ended saved, or why it did not.
    pub fn take_finished(&mut self) -> Vec<Result<PathBuf, String>> {
        self.running.extract_if(.., |job| job.thread.is_finished()).map(Job::join).collect()
    }

    pub fn cancel_all(&self) {
        self.running.iter().for_each(|job| job.progress.is_cancelled.store(true, Ordering::Relaxed));
    }

    pub fn finish_all(&mut self) -> Vec<Result<PathBuf, String>> {
        self.running.drain(..).map(Job::join).collect()
    }

    /// A name such as `HOM-AWY-67m30.png` that no file or job has, in `folder` or else the working one.
    pub fn free_path(
        &self,
        folder: Option<PathBuf>,
        timeline: &Timeline,
        t: f64,
        extension: &str,
    ) -> PathBuf {
        let folder = folder.filter(|folder| folder.is_dir()).unwrap_or_default();
        let [home, away] = Side::BOTH
            .map(|side| timeline.init().team(side).code().replace(|c: char| !c.is_alphanumeric(), ""));
        let seconds = timeline.clock_at(t).total_seconds();
        let stem = format!("touchline-{home}-{away}-{}m{:02}", seconds / 60, seconds % 60);
        let mut path = folder.join(format!("{stem}.{extension}"));
        for copy in 2.. {
            if !path.exists() && self.running.iter().all(|job| job.path != path) {
                break;
            }
            path = folder.join(format!("{stem}-{copy}.{extension}"));
        }
        path
    }
}

impl Job {
    fn join(self) -> Result<PathBuf, String> {
        let outcome = self.thread.join().unwrap_or_else(|_| Err("it stopped unexpectedly".to_owned()));
        outcome.map_err(|error| format!("{} was not saved: {error}", self.path.display())).map(|()| self.path)
    }
}
