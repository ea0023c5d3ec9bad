//! What the server reports to the program that runs it.

use serde::Serialize;
use touchline_model::Millis;

/// What the person running the server should hear about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    Opened(MatchCard),
    Ended(MatchCard),
    Warning(String),
    /// After the start. What the source had sent is still served.
    SourceFailed(String),
}

/// A match at a glance. Names are the stream's own text; paths are safe.
#[derive(Clone, Debug, Serialize)]
pub struct MatchCard {
    pub match_id: String,
    pub teams: [String; 2],
    pub score: [u32; 2],
    pub ended: bool,
    pub frames: u64,
    pub newest_t: Option<Millis>,
    pub websocket: String,
    pub sse: String,
    pub playlist: String,
    pub archive: String,
}
