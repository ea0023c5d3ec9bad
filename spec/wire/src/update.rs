//! What a source reports.

use touchline_model::{Message, Warnings};

use crate::FeedError;

/// What a source reports. `Ended` or `Failed` always comes, and comes last.
#[derive(Debug)]
#[non_exhaustive]
pub enum Update {
    /// `match.init` is always first. History may come in any order, and never holds transport chatter.
    Messages(Vec<Message>),
    Warnings(Warnings),
    /// How much of a finite source has been read, from 0 to 1.
    Progress(f32),
    Link(Link),
    Ended,
    Failed(FeedError),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    Connecting,
    /// Finite: play it from its start. A pipe starts so, and turns `Live` if it keeps real-time pace.
    Recorded,
    /// `chunk_secs` is how much arrives at once, on a playlist.
    Live {
        chunk_secs: Option<f32>,
    },
    Reconnecting {
        reason: String,
    },
}
