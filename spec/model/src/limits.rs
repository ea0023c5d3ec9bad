//! What a stream may not exceed, so that no input exhausts time or memory.

use crate::Millis;

pub const MAX_LINE_BYTES: usize = 1 << 20;
pub const MAX_NESTING: usize = 64;
pub const MAX_PLAYERS: usize = 256;
pub const MAX_SPAN_MS: Millis = 24 * 60 * 60 * 1000;
pub const MAX_UNPACKED_BYTES: u64 = 8 << 30;
pub const FIELD_SIDE_METRES: std::ops::RangeInclusive<f32> = 5.0..=300.0;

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
    #[error("the limit of 256 players")]
    Players,
    #[error("the limit of 24 hours of stream time")]
    Span,
    #[error("the limit of 8 GiB unpacked")]
    UnpackedBytes,
    #[error("the limit of 5 to 300 m for each side of the field")]
    FieldSize,
}
