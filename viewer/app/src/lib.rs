//! The viewer: the window and its controls, and pictures and clips without one.

mod export;
mod still;
mod studio;
mod style;
mod view;

pub use export::{Clip, ExportError, ExportJob};
pub use still::StillFormat;
pub use studio::{Backdrop, Compositor, Graphics, Headless, Studio};
pub use touchline_board::Overlay;
pub use touchline_hud::Sheet;
pub use view::{QualityChoice, ViewOptions};
