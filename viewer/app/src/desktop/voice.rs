//! A voice that takes its time over each line, on a thread.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::thread::JoinHandle;

use touchline_commentary::Voice;

use crate::locked;

type Say = dyn Fn(&str) -> File + Send + Sync;
type File = Result<Vec<u8>, String>;

/// A second line may start beside one that is no longer wanted, so that a goal need not wait for it.
const AT_ONCE: usize = 2;

pub struct ThreadVoice {
    say: AssertUnwindSafe<Arc<Say>>,
    jobs: Mutex<Vec<(String, JoinHandle<File>)>>,
}

impl ThreadVoice {
    /// `say` may block.
    pub fn new(say: impl Fn(&str) -> File + Send + Sync + 'static) -> Self {
        Self { say: AssertUnwindSafe(Arc::new(say)), jobs: Mutex::default() }
    }
}

impl Voice for ThreadVoice {
    fn poll(&self, text: &str) -> Poll<File> {
        let mut jobs = locked(&self.jobs);
        match jobs.iter().position(|(line, _)| line == text) {
            Some(place) if jobs[place].1.is_finished() => {
                return Poll::Ready(
                    jobs.remove(place).1.join().unwrap_or(Err("the voice failed".to_owned())),
                );
            }
            Some(_) => {}
            None => {
                jobs.retain(|(_, job)| !job.is_finished());
                if jobs.len() < AT_ONCE {
                    let (say, line) = (Arc::clone(&self.say), text.to_owned());
                    jobs.push((text.to_owned(), std::thread::spawn(move || say(&line))));
                }
            }
        }
        Poll::Pending
    }

    fn say(&self, text: &str) -> File {
        (self.say.0)(text)
    }
}

impl fmt::Debug for ThreadVoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreadVoice").finish_non_exhaustive()
    }
}
