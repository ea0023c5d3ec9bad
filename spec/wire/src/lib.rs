//! How a match stream travels: the [`compact`] encoding, the [`layout`] of chunks, and [`playlist`]s.
//!
//! Nothing here touches a file, a socket, a thread or the wall clock, so it also runs in a browser.

mod backoff;
pub mod compact;
mod error;
pub mod layout;
mod options;
pub mod order;
pub mod playlist;
mod update;

pub use backoff::Backoff;
pub use error::{BoxedError, Fault, FeedError};
pub use options::FeedOptions;
pub use update::{Link, Update};
pub use url::Url;
