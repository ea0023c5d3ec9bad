//! The viewer: the window and its controls, and pictures and clips without one.

mod command;
mod controls;
mod export;
mod keys;
mod player;
mod preferences;
mod still;
mod studio;
mod style;
mod system_fonts;
mod view;
mod window;

pub use export::{Clip, ExportError};
pub use player::{Launch, Opener};
pub use preferences::{settings_path, write_whole};
pub use still::StillFormat;
pub use studio::{Compositor, Headless, Studio};
pub use touchline_board::{BoardFlag, Overlay};
pub use touchline_hud::Sheet;
pub use view::{QualityChoice, ViewOptions};
pub use window::{Ending, WindowError, WindowOptions, watch};

use command::Command;
use player::{Player, Remote};
use studio::{Backdrop, Graphics};
