use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Reading the files is about this much of the work; the rest is making messages.
const READING_SHARE: f32 = 0.5;
/// The most reports that an import makes.
const STEPS: f32 = 200.0;

/// Tells the caller how much of an import is done, from 0 to 1.
#[derive(Clone)]
pub struct Progress(Arc<Shared>);

struct Shared {
    total_bytes: u64,
    read_bytes: AtomicU64,
    reported_steps: AtomicU64,
    report: Box<dyn Fn(f32) + Send + Sync>,
}

impl Progress {
    pub fn new(total_bytes: u64, report: impl Fn(f32) + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared {
            total_bytes,
            read_bytes: AtomicU64::new(0),
            reported_steps: AtomicU64::new(0),
            report: Box::new(report),
        }))
    }

    pub fn silent() -> Self {
        Self::new(0, |_| {})
    }

    pub fn counting<R: Read>(&self, source: R) -> Counting<R> {
        Counting { source, progress: self.clone() }
    }

    fn report(&self, share: f32) {
        let steps = (share * STEPS) as u64;
        if self.0.reported_steps.fetch_max(steps, Ordering::Relaxed) < steps {
            (self.0.report)(share);
        }
    }

    pub fn read(&self, bytes: u64) {
        let read = self.0.read_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes;
        self.report(READING_SHARE * (read as f32 / self.0.total_bytes.max(1) as f32).min(1.0));
    }

    pub fn emitted(&self, share: f32) {
        self.report(READING_SHARE + (1.0 - READING_SHARE) * share);
    }
}

pub struct Counting<R> {
    source: R,
    progress: Progress,
}

impl<R: Read> Read for Counting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer).inspect(|&count| self.progress.read(count as u64))
    }
}
