use crate::{Limit, SPEC_VERSION};

/// Why a stream cannot be read at all. Lesser faults are [`Warnings`](crate::Warnings).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StreamError {
    #[error(
        "the stream is spec version {found}, but this Touchline reads {SPEC_VERSION} and other 0.x versions; \
         use a release that reads it"
    )]
    Version { found: String },

    #[error(
        "not a match stream: it seems to be {seems}; the formats that Touchline reads are listed in \
         docs/importing.md, and under --format in the help"
    )]
    NotAStream { seems: &'static str },

    #[error(
        "the stream has frames or events but no match.init, so it seems to be a lone chunk or the tail of a \
         recording; open its playlist, or put its init.json first"
    )]
    NoInit,

    #[error("the match.init at line {line} cannot be used: {reason}")]
    BadInit { line: u64, reason: String },

    #[error("the stream goes over {limit}{}", line.map(|line| format!(" at line {line}")).unwrap_or_default())]
    OverLimit { limit: Limit, line: Option<u64> },

    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<Limit> for StreamError {
    fn from(limit: Limit) -> Self {
        Self::OverLimit { limit, line: None }
    }
}
