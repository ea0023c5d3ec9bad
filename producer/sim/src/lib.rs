//! The match simulator.
