//! Paces matches and delivers them over WebSocket, server-sent events and chunks.
//!
//! The modules are layers, and each uses only those below it:
//!
//! | layer | modules | job |
//! |---|---|---|
//! | top | `server`, `listener`, `routes` | start and stop; turn requests into calls on the layers below |
//! | deliveries | `viewers`, `publish` | read a match's log, each at its own speed |
//! | sources | `sources` | write a match's log, on a thread for each |
//! | log | `matches`, `log` | what each match has sent, in order |
//! | base | the rest | settings, counters, the store and the speech program |

mod compat;
mod config;
mod context;
mod file_headers;
mod listener;
mod lock;
mod log;
mod matches;
mod metrics;
mod notice;
mod publish;
mod routes;
mod server;
mod sources;
mod speech;
mod store;
mod viewers;

pub use compat::*;
pub use config::{AddressRange, Config, Destination, INGEST_TOKEN_VARIABLE, S3Bucket, S3Credentials};
pub use listener::raise_file_limit;
pub use notice::{MatchCard, Notice};
pub use server::{ServeError, Server};
pub use sources::{Source, SourceKind};
pub use speech::Voice as SpeechProgram;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use viewers::fuzz_socket_frames;
