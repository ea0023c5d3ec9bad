//! The analyst's board: a true-scale view from above, its overlays, plots and drawings.
//!
//! Each overlay and drawing is sketched once, as marks in pitch metres. The same marks are then mapped onto
//! the board, or turned into triangles for the grass under a 3D camera.

mod board;
mod command;
mod overlay;
mod palette;
mod pieces;
mod pitch;
mod view;

pub use board::{Board, NotesError};
pub use command::{BoardCommand, BoardRequest, KeyBinding, Tool, key_bindings};
pub use overlay::Overlay;
pub use palette::Style;
