//! What a follower asks of its shell, and what the shell answers.

use touchline_model::printable;
use url::Url;

use crate::Fault;

/// Names one request or socket. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub u64);

impl RequestId {
    /// The bytes of [`Follower::pushed`](crate::Follower::pushed).
    pub const PUSHED: Self = Self(0);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Fetch `url`, following redirects. Answer with `Head`, any number of `Body`, and `End`; or stop at any
    /// point with `Failure`. In a browser the only header is `accept`, which needs no preflight.
    Get { id: RequestId, url: Url, headers: Vec<(&'static str, String)> },
    /// Open a WebSocket. Answer with `Open`, any number of `Text`, `Binary` and `Pong`, and `Closed`; or stop at
    /// any point with `Failure`. A shell that can see the handshake's response gives its `Head` first, and for
    /// a refusal goes on as for `Get`. In a browser there are no headers.
    OpenSocket { id: RequestId, url: Url, protocols: Vec<&'static str>, headers: Vec<(&'static str, String)> },
    /// Never asked of a browser.
    Ping { id: RequestId },
    /// Stop the request if it is still going, and forget it. It comes once for every request.
    Close { id: RequestId },
}

#[derive(Debug)]
#[non_exhaustive]
pub enum Input {
    Head(Head),
    /// The next bytes, with or without their `Content-Encoding` undone.
    Body(Vec<u8>),
    End,
    /// Use [`Fault::Link`] unless another try is sure to fail too.
    Failure(Fault),
    /// `protocol` is the subprotocol that the server picked, or empty.
    Open {
        protocol: String,
    },
    Text(String),
    Binary(Vec<u8>),
    /// A ping or a pong: the link is alive.
    Pong,
    /// As a browser reports it: `code` is 1005 if the server gave none, and 1006 if the link was cut.
    Closed {
        code: u16,
        reason: String,
    },
}

impl Input {
    /// About how much memory it takes.
    pub fn size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Body(bytes) | Self::Binary(bytes) => bytes.len(),
                Self::Text(text) => text.len(),
                _ => 0,
            }
    }
}

/// The start of a response.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Head {
    pub status: u16,
    /// Such as "Not Found". It may be empty.
    pub status_text: String,
    /// After redirects.
    pub url: Url,
    /// Those that the shell can see. Only [`Head::HEADERS`] are read.
    pub headers: Vec<(String, String)>,
}

impl Head {
    pub const HEADERS: [&str; 5] = [
        "content-type",
        "content-length",
        "content-encoding",
        crate::layout::EDGE_HEADER,
        crate::layout::ARCHIVE_HEADER,
    ];

    pub fn new(url: Url, status: u16, status_text: String, headers: Vec<(String, String)>) -> Self {
        Self { status, status_text, url, headers }
    }

    /// A 200 with no headers.
    pub fn ok(url: Url) -> Self {
        Self::new(url, 200, String::new(), Vec::new())
    }

    /// For a status of 300 or more: what went wrong, in the words of the `body` if it has any.
    pub fn refusal(&self, body: &[u8]) -> Fault {
        let said = serde_json::from_slice::<serde_json::Value>(body).ok();
        let advice = said.as_ref().and_then(|said| said["error"].as_str()).unwrap_or(match self.status {
            401 | 403 => "check that you have access",
            426 => "it wants a WebSocket, so use ws:// or wss://",
            500.. => "try again later",
            _ => "check the URL",
        });
        let status = format!("{} {}", self.status, self.status_text);
        let reason = printable(&format!("the server answered {}; {advice}", status.trim_end())).into_owned();
        if matches!(self.status, 429 | 500..) { Fault::Link(reason) } else { Fault::Missing(reason) }
    }

    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(found, _)| found.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }
}
