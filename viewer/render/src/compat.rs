//! The paths of release 0.1.

/// Renamed: use [`ColorTarget`](crate::ColorTarget).
pub use crate::ColorTarget as Canvas;

#[deprecated(note = "use `bench::Baseline`")]
pub type Baseline = crate::bench::Baseline;
