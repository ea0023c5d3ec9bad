//! What a stream may not exceed, so that no input exhausts time or memory.

use crate::Millis;

/// The longest message, however many lines it is printed on.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// The deepest nesting of objects and lists.
pub const MAX_NESTING: usize = 64;
/// The most people in a match, substitutes and officials included.
pub const MAX_PLAYERS: usize = 256;
/// The longest time between a match's first and last `t`.
pub const MAX_SPAN_MS: Millis = 24 * 60 * 60 * 1000;
/// The most text in one input, after gzip is removed.
pub const MAX_UNPACKED_BYTES: u64 = 8 << 30;
/// The longest WebSocket message, which may hold several lines.
pub const MAX_SOCKET_MESSAGE_BYTES: usize = 16 << 20;
/// The length and width that a field may have.
pub const FIELD_SIDE_METRES: std::ops::RangeInclusive<f32> = 5.0..=300.0;

/// Parsed, a line of tiny objects takes 90 times its length.
pub(crate) const MAX_VALUES: usize = 50_000;
/// A day at 30 frames a second is 2.6 million.
pub(crate) const MAX_MESSAGES: u64 = 5_000_000;
/// A match has about 3,000.
pub(crate) const MAX_EVENTS: u64 = 100_000;
pub(crate) const MAX_EVENT_BYTES: usize = 64 << 20;
pub(crate) const MAX_WASTED_BYTES: u64 = 256 << 20;
pub(crate) const MAX_PART_MEMORY_BYTES: usize = 128 << 20;
pub(crate) const MAX_STORED_BYTES: usize = 1 << 30;

/// A coordinate beyond this is noise, and is treated like a non-finite number.
pub(crate) const MAX_COORDINATE: f32 = 10_000.0;
/// Admits Unix time in milliseconds, which some producers use for `t`, and keeps sums from overflowing.
pub(crate) const MAX_ABS_T: f64 = 1e13;

/// The limit that a refused stream went over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    #[error("the limit of 1 MiB a line")]
    LineBytes,
    #[error("the limit of 64 levels of nesting")]
    Nesting,
    #[error("the limit of 50,000 values in a message")]
    Values,
    #[error("the limit of 256 players")]
    Players,
    #[error("the limit of 24 hours of stream time")]
    Span,
    #[error("the limit of 8 GiB unpacked")]
    UnpackedBytes,
    #[error("the limit of 5 to 300 m for each side of the field")]
    FieldSize,
    #[error("the limit of 5 million messages")]
    Messages,
    #[error("the limit of 100,000 events")]
    Events,
    #[error("the limit of 64 MiB of events and rosters")]
    EventBytes,
    /// Applies only once they are also four fifths of the stream.
    #[error("the limit of 256 MiB of unpacked text that is repeated or unreadable")]
    WastedBytes,
    #[error("the limit of 1 GiB of memory for a match")]
    StoredBytes,
    #[error("the limit of 16 MiB a WebSocket message")]
    SocketMessageBytes,
    #[error("the limit of 128 MiB of memory for one chunk or WebSocket message")]
    PartMemory,
}
