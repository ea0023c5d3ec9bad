//! What turns a line into sound. A shell supplies it.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::task::Poll;

/// Gives a line as a WAV, Ogg or MP3 file, or a sentence that says why it cannot.
pub trait Voice: Debug + Send + Sync + RefUnwindSafe {
    /// Returns at once. Asking starts the work, and the caller asks again until it is done.
    fn poll(&self, text: &str) -> Poll<Result<Vec<u8>, String>>;

    /// For an export, which can wait.
    fn say(&self, text: &str) -> Result<Vec<u8>, String>;
}
