//! The match stream: its messages, reading and writing them, and a match stored by time.
//!
//! - [`Reader`] turns a file or a pipe into [`Message`]s, and [`Decoder`] does the same for bytes as they come.
//! - [`Writer`] writes messages as NDJSON.
//! - [`Timeline`] stores messages in any order, and gives the positions, score and clock at any time.
//!   It also owns the facts about play: kicks, the carrier, possession, the live ball, goals and the tally.
//! - [`Pitch`] is the field: its boundary, markings, goals, ball and periods.
//!
//! Messages are in the stream's own units; a Timeline is in metres. Vectors are [`glam`]'s.
//! Nothing here touches a file, a socket, a thread or the wall clock.

mod check;
mod error;
mod limits;
mod message;
mod pitch;
mod read;
#[doc(hidden)]
pub mod testing;
mod text;
mod time_spec;
mod timeline;
pub mod touches;
mod warnings;
mod write;

pub use check::json_schema;
pub use error::StreamError;
pub use glam;
pub use limits::*;
pub use message::*;
pub use pitch::{FootballMeasures, GoalFrame, Marking, Periods, Pitch};
pub use read::{Decoder, JsonSplitter, Reader, Record, Strictness, describe_file, unpack};
pub use text::{decode_text, printable};
pub use time_spec::{TimeError, TimeSpec};
pub use timeline::*;
pub use warnings::{Warning, Warnings};
pub use write::{Writer, to_json, write_json};

/// Stream time: whole milliseconds since the stream began. It is not the match clock.
pub type Millis = i64;

/// The version of the stream format that Touchline writes.
pub const SPEC_VERSION: &str = "0.1.1";

/// A size 5 football, in metres. A ball at rest has its centre at this height.
pub const BALL_RADIUS: f32 = 0.11;
