//! The analyst's board: a true-scale view from above, its overlays, plots and drawings.
//!
//! Each overlay and drawing is sketched once, as marks in pitch metres. The same marks are then mapped onto
//! the board, or turned into triangles for the grass under a 3D camera.

mod aggregates;
mod board;
mod command;
mod discs;
mod flag;
mod host;
mod kept_file;
mod notes;
mod options;
mod overlay;
mod palette;
mod panel;
mod picture;
mod pitch;
mod playlist;
mod pointer;
mod search;
mod sketch;
mod view;
mod what_if;

pub use board::Board;
pub use command::{BoardCommand, BoardRequest, KeyBinding, Tool, key_bindings};
pub use flag::BoardFlag;
pub use host::{HostState, HostTask};
pub use notes::{Disk, NotesError, Storage};
pub use overlay::Overlay;
pub use palette::Style;
