use touchline_model::StreamError;

pub type BoxedError = Box<dyn std::error::Error + Send + Sync>;

/// Why a feed stopped. Each reads as one whole sentence, cause included.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FeedError {
    #[error("{text} is not a source: {reason}")]
    BadLocation { text: String, reason: String },

    #[error("cannot open {place}: {reason}")]
    Open { place: String, reason: String },

    #[error("cannot read {place}: {error}")]
    Stream { place: String, error: StreamError },

    #[error("lost {place} and could not get it back: {reason}")]
    Lost { place: String, reason: String },

    /// From a source that makes its own messages, such as an importer.
    #[error(transparent)]
    Source(BoxedError),
}

impl From<BoxedError> for FeedError {
    fn from(error: BoxedError) -> Self {
        Self::Source(error)
    }
}

/// Why one request or connection failed.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The link or the server: another try may work.
    #[error("{0}")]
    Link(String),
    /// The server answered that there is no such thing, or sent something else in its place.
    #[error("{0}")]
    Missing(String),
    /// A file is over a limit, so it is not worth another try.
    #[error("{0}")]
    TooBig(String),
    /// Never worth another try.
    #[error(transparent)]
    Fatal(FeedError),
}
