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

pub use command::{Command, Feature, Panel};
pub use player::{Launch, Opener, Player, Remote};
pub use preferences::{Preferences, write_whole};
pub use style::install as install_style;
pub use window::{Ending, WindowError, WindowOptions, watch};
pub use export::{Clip, ExportError};
pub use still::StillFormat;
pub use studio::{Backdrop, Compositor, Graphics, Headless, Studio};
pub use touchline_board::{BoardFlag, Overlay};
pub use touchline_hud::Sheet;
pub use view::{QualityChoice, ViewOptions};
