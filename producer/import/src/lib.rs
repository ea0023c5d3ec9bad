//! Turns tracking providers' files into a match stream.
//!
//! `delivery` works out which file is which. A reader in `formats` takes them, through `input`, into a
//! `recording`. `derive` adds what the provider left out, and `stream` makes the messages.

mod delivery;
mod derive;
mod error;
mod formats;
mod input;
mod limits;
mod options;
mod recording;
mod stream;

pub use delivery::is_delivery;
pub use error::ImportError;
pub use options::{Format, Options, Orient, Origin, Unit};
pub use stream::Import;
