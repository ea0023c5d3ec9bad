//! Paces matches and delivers them over WebSocket, server-sent events and chunks.
//!
//! Each source has a thread that writes its match's log (`source` or `ingest`, then `broadcast`). Sockets
//! (`viewers`), file requests (`routes`) and the store (`publish`) all read that log at their own speed.

mod broadcast;
mod channel;
mod crowd;
mod faulty_link;
mod hub;
mod ingest;
mod key;
mod listener;
mod log;
mod metrics;
mod publish;
mod routes;
mod server;
mod source;
mod speech;
mod viewers;
mod work;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use crowd::{Crowd, CrowdReport, Push};
pub use faulty_link::{FaultyLink, LinkFault};
pub use publish::{Destination, S3Bucket, S3Credentials};
pub use routes::MatchCard;
pub use server::{Config, Notice, ServeError, Server};
pub use source::{Source, SourceKind};
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use viewers::fuzz_socket_frames;

/// The environment variable that may hold the ingest token.
pub const INGEST_TOKEN_VARIABLE: &str = "TOUCHLINE_INGEST_TOKEN";

/// A panic in one task must not take every other viewer with it.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
