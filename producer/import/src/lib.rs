//! Turns tracking providers' files into a match stream.
//!
//! The modules are layers, and each uses only those before it:
//!
//! | module | job |
//! |---|---|
//! | `files` | bytes, from disk or from the caller |
//! | `recording` | a match as its provider recorded it |
//! | `input` | unpacks a file into lines, rows, records or a tree |
//! | `delivery` | one match's files, by role |
//! | `formats` | a reader for each format: a delivery becomes a recording |
//! | `gather` | works out which file is which |
//! | `derive` | adds what the provider left out |
//! | `stream` | makes the messages |
//!
//! [`Import::open_files`] uses no disk, thread or clock, so it also runs in a browser's worker.

mod delivery;
mod derive;
mod error;
mod files;
mod formats;
mod gather;
mod input;
mod limits;
mod options;
mod reading;
mod recording;
mod stream;
mod value;

pub use error::ImportError;
pub use files::SourceFile;
pub use gather::{files_are_delivery, is_delivery, is_unknown_folder};
pub use options::{
    Along, Column, Format, Ids, InvalidSetting, Options, Orient, Origin, TimeUnit, Turn, Unit,
};
pub use reading::{Choice, Preview, Reading, Setting, Unsettled};
pub use stream::Import;
