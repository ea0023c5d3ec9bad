//! The built browser viewer, for a binary to hold. `build.rs` says where it comes from, and the example
//! `bundle` makes it.

/// Each file of the viewer's folder, by name. Empty if there was none to be had.
pub const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
