//! How a match stream travels: the [`compact`] encoding, the [`layout`] of chunks, and [`playlist`]s.
//! A [`Follower`] turns any source into [`Update`]s.
//!
//! Nothing here touches a file, a socket, a thread or the wall clock, so it also runs in a browser.

pub mod assets;
mod backoff;
pub mod compact;
mod error;
mod follow;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzz;
pub mod key;
pub mod layout;
mod options;
pub mod order;
pub mod playlist;
mod question;
mod update;

pub use backoff::Backoff;
pub use error::{BoxedError, Fault, FeedError, url_name};
pub use follow::{Action, Follower, Head, Input, MAX_CHUNK_BYTES, RequestId};
pub use options::FeedOptions;
pub use question::{Answer, Question};
pub use update::{Link, Update};
pub use url::Url;
