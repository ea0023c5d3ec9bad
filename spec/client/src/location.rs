//! Where a stream is.

use std::fmt;
use std::path::PathBuf;

use touchline_model::printable;
use url::Url;

use crate::FeedError;

/// What is there (a file, a playlist, server-sent events) is decided later, by content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// A stream, a playlist, or a folder of chunks.
    File(PathBuf),
    Stdin,
    Http(Url),
    WebSocket(Url),
}

impl Location {
    /// Reads `-`, a `ws(s)`, `http(s)` or `file` URL, or else a path.
    pub fn parse(text: &str) -> Result<Self, FeedError> {
        if text == "-" {
            return Ok(Self::Stdin);
        }
        let is_scheme = |name: &str| name.len() > 1 && name.chars().all(|c| c.is_ascii_alphanumeric());
        if !text.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme)) {
            return Ok(Self::File(text.into()));
        }
        let bad = |reason: String| FeedError::BadLocation { text: printable(text).into_owned(), reason };
        let url = Url::parse(text).map_err(|error| bad(format!("{error}; check the URL")))?;
        match url.scheme() {
            "http" | "https" => Ok(Self::Http(url)),
            "ws" | "wss" => Ok(Self::WebSocket(url)),
            "file" => url.to_file_path().map(Self::File).map_err(|()| bad("give a plain path".to_owned())),
            other => Err(bad(format!("{other}:// is not supported; use a path, ws(s):// or http(s)://"))),
        }
    }

    pub fn is_remote(&self) -> bool {
        matches!(self, Self::Http(_) | Self::WebSocket(_))
    }
}

/// Leaves out a URL's password and query, which often hold secrets.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => f.write_str(&printable(&path.to_string_lossy())),
            Self::Stdin => f.write_str("standard input"),
            Self::Http(url) | Self::WebSocket(url) => f.write_str(&touchline_wire::url_name(url)),
        }
    }
}
