//! The desktop shell: the window round a [`touchline_player::Player`], its files, and pictures and clips
//! without a window.

mod compat;
mod desktop;
mod export;
mod headless;
mod still;
mod window;

pub use compat::*;
pub use desktop::{Launch, Opener, settings_path};
pub use export::{Clip, ExportError};
pub use headless::Headless;
pub use still::StillFormat;
pub use touchline_board::{BoardFlag, Overlay};
pub use touchline_hud::Sheet;
pub use touchline_player::{Compositor, Presentation, QualityChoice, ViewOptions};
pub use window::{Ending, WindowError, WindowOptions, watch};
