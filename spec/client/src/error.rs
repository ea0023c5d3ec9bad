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

    /// From whatever was given to [`Feed::from_messages`](crate::Feed::from_messages).
    #[error(transparent)]
    Source(BoxedError),
}

impl From<BoxedError> for FeedError {
    fn from(error: BoxedError) -> Self {
        Self::Source(error)
    }
}

/// Why a file could not be opened, and what to do about it.
pub(crate) fn file_reason(error: &std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::NotFound => "there is no such file; check the path".to_owned(),
        std::io::ErrorKind::PermissionDenied => "permission denied; check who may read it".to_owned(),
        _ => error.to_string(),
    }
}
