//! Reads a match stream from files, sockets and playlists, off the caller's thread.
//!
//! [`Location::parse`] says where a stream is, and [`Feed::open`] turns it into [`Update`]s.

mod bytes_in;
mod error;
mod feed;
mod location;
mod open;

pub use error::{BoxedError, FeedError};
pub use feed::{Feed, FeedOptions, FeedSender, Link, Update};
pub use location::Location;
