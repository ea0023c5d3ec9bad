//! Reads a match stream from files, sockets and playlists, off the caller's thread, and records one.
//!
//! [`Location::parse`] says where a stream is, and [`Feed::open`] turns it into [`Update`]s.
//! The logic is [`touchline_wire::Follower`]'s; this crate gives it files, sockets, HTTP and a clock.

mod assets;
mod branding;
mod choice;
mod compat;
mod error;
mod feed;
mod folder;
mod http;
mod location;
mod open;
mod proxy;
mod requests;
mod socket;
mod store;

pub use assets::{AssetError, Assets};
pub use branding::{Brander, BrandingError, BrandingFile, branding_pictures};
#[allow(deprecated)]
pub use compat::{draft_beside, publish, staged_beside};
pub use feed::{Feed, FeedSender};
pub use folder::{is_chunk_folder, is_chunk_source};
pub use http::install_crypto;
pub use location::Location;
pub use store::{ChunkFolder, Recorder, SavedSpeech};
pub use touchline_files::explain_full_disk;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use touchline_wire::fuzz;
pub use touchline_wire::{Backoff, BoxedError, FeedError, FeedOptions, Link, Update, compact, layout};
