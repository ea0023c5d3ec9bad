use touchline_model::StreamError;
use url::Url;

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
#[non_exhaustive]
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

impl Fault {
    pub fn cut() -> Self {
        Self::Link("the connection was cut".to_owned())
    }

    pub fn timed_out() -> Self {
        Self::Link("the server did not answer in time; check the address and the network".to_owned())
    }

    pub fn no_socket() -> Self {
        Self::Missing("there is no WebSocket there; check the path, or use http(s)://".to_owned())
    }

    pub fn too_big(limit: usize) -> Self {
        let size = if limit.is_multiple_of(1 << 20) {
            format!("{} MiB", limit >> 20)
        } else {
            format!("{limit} bytes")
        };
        Self::TooBig(format!("it is over the limit of {size}"))
    }

    /// What to tell the user, when this stops the source at `place`.
    pub fn into_error(self, place: String) -> FeedError {
        match self {
            Self::Link(reason) | Self::Missing(reason) | Self::TooBig(reason) => {
                FeedError::Open { place, reason }
            }
            Self::Fatal(error) => error,
        }
    }
}

/// A URL for a message, without the password and query that often hold secrets.
pub fn url_name(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}
