//! The web pages and link cards around the browser viewer.
//!
//! A [`Summary`] is a match at a glance. A [`Site`] turns summaries into pages, for a server to answer with or
//! as files for a static host, and [`card`] draws one as a picture. An [`App`] holds the scripts, styles and
//! wasm that the pages load. Nothing here touches a file, a socket, a thread or the wall clock.

mod address;
mod app;
mod art;
mod card;
mod files;
mod index;
mod pages;
mod scorekeeper;
mod summary;

pub use address::Address;
pub use app::{APP_FOLDER, App, AppError, Encoding, Manifest, NO_VIEWER, content_type};
pub use card::{Pictures, card};
pub use files::{CARD, FIXED_PAGES, FRONT_PAGE, File, is_our_page};
pub use index::{INDEX, Index, IndexError};
pub use pages::{Host, Mode, Page, Site};
pub use scorekeeper::Scorekeeper;
pub use summary::Summary;
