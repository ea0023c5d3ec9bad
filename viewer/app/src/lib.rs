//! The viewer: window, controls and export.
