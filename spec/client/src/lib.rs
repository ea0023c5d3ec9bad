//! Reads a match stream from files, sockets and playlists, off the caller's thread, and records one.
//!
//! [`Location::parse`] says where a stream is, and [`Feed::open`] turns it into [`Update`]s.
//! [`compact`] and [`layout`] are the wire formats that a server shares.

mod assets;
mod bytes_in;
mod compat;
mod download;
mod error;
mod feed;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzz;
mod http;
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
#[allow(deprecated)]
pub use compat::{draft_beside, publish, staged_beside};
pub use feed::{Feed, FeedSender};
pub use http::install_crypto;
pub use location::Location;
pub use playlist::is_chunk_source;
pub use store::{ChunkFolder, Recorder};
pub use touchline_files::explain_full_disk;
pub use touchline_wire::{Backoff, BoxedError, FeedError, FeedOptions, Link, Update, compact, layout};
