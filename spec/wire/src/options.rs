use std::time::Duration;

use touchline_model::Strictness;

/// How to follow a source.
#[derive(Clone, Debug, derive_setters::Setters)]
#[setters(prefix = "with_")]
#[non_exhaustive]
pub struct FeedOptions {
    pub strictness: Strictness,
    /// How long a lost link is retried before the feed fails. `None` retries for ever, as a viewer should.
    pub give_up_after: Option<Duration>,
    /// On joining a live match, also fetch what came before, so that it can be rewound to kick-off.
    pub history: bool,
    /// Deliver history oldest first and before anything live, for writing a file or relaying.
    /// Otherwise the live edge, and then the wanted time, comes first.
    pub in_order: bool,
    /// Offer a WebSocket server the compact encoding, which rounds `facing` to 1.4 degrees.
    pub compact: bool,
    /// A live link that is silent for this long is dead. Sockets are pinged three times within it.
    pub dead_after: Duration,
    /// The shell is a browser, which cannot ping, see a socket's headers, or send headers of its own.
    pub in_browser: bool,
    /// Refuse a playlist or an archive link that names anything outside the source's own origin.
    pub same_origin: bool,
}

impl Default for FeedOptions {
    fn default() -> Self {
        Self {
            strictness: Strictness::Tolerant,
            give_up_after: Some(Duration::from_secs(30)),
            history: true,
            in_order: true,
            compact: false,
            dead_after: Duration::from_secs(15),
            in_browser: false,
            same_origin: false,
        }
    }
}

impl FeedOptions {
    /// For a window: the live edge first, and never give up.
    pub fn viewer() -> Self {
        Self { give_up_after: None, in_order: false, compact: true, ..Self::default() }
    }

    /// For a viewer in a browser tab, whose source may come from a stranger's link.
    pub fn browser() -> Self {
        Self { in_browser: true, same_origin: true, ..Self::viewer() }
    }
}
