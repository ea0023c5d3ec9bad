//! Support for benchmarks. Nothing that draws a match uses it.

mod baseline;

pub use baseline::Baseline;
