//! The whole viewer but its platform: input and updates in, a picture and requests out.
//!
//! A shell gives the [`Player`] a [`Platform`], opens a [`Screen`], and for each frame calls
//! [`Screen::show`] and then serves the player's [`Request`]s. Nothing here starts a thread or opens a socket.

mod address;
mod command;
mod compat;
mod controls;
mod drawing;
mod keys;
mod platform;
mod player;
mod preferences;
mod presentation;
mod style;
mod view;

pub use address::Address;
pub use command::Command;
pub use controls::show_fault;
pub use drawing::{Backdrop, Compositor, Frame, Graphics, Pipelines, Programme, Screen, Shown};
pub use platform::{Abilities, Fetched, Fetcher, Notes, Platform, SoundOutput, Source, SourceName};
pub use player::{ClipRequest, Player, Progress, Request, SaveAs, Start, Summary};
pub use preferences::Preferences;
pub use presentation::Presentation;
pub use style::{new_context, set_touch};
pub use touchline_commentary::{Commentator, Language};
pub use view::{QualityChoice, ViewOptions};
