//! Reads a match stream from files, sockets and playlists, off the caller's thread, and records one.
//!
//! [`Location::parse`] says where a stream is, and [`Feed::open`] turns it into [`Update`]s.
//! [`compact`] and [`layout`] are the wire formats that a server shares.

mod assets;
mod backoff;
mod bytes_in;
pub mod compact;
mod download;
mod draft;
mod error;
mod feed;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzz;
mod http;
pub mod layout;
mod live;
mod location;
mod merge;
mod open;
mod playlist;
mod session;
mod socket;
mod sse;
mod store;

pub use assets::{AssetError, Assets};
pub use backoff::Backoff;
pub use draft::{draft_beside, publish};
pub use error::{BoxedError, FeedError};
pub use feed::{Feed, FeedOptions, FeedSender, Link, Update};
pub use http::install_crypto;
pub use location::Location;
pub use playlist::is_chunk_source;
pub use store::{ChunkFolder, Recorder, explain_full_disk, staged_beside};
