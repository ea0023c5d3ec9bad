//! The desktop shell: the window round a [`touchline_player::Player`], its files, and pictures, clips and
//! live video without a window.

mod air;
mod compat;
mod desktop;
mod export;
mod headless;
mod still;
mod window;

pub use air::{AirError, AirOptions, Aired, Target, air};
pub use compat::*;
pub use desktop::{Launch, Opener, ThreadVoice, settings_path, show_branding, spoken_lines, voices_folder};
pub use export::{Clip, ClipsMatch, ClipsMatches, ExportError};
pub use headless::Headless;
pub use still::StillFormat;
pub use touchline_board::{BoardFlag, Overlay};
pub use touchline_commentary::{Commentator, Language};
pub use touchline_hud::Sheet;
pub use touchline_player::{Compositor, Player, Presentation, QualityChoice, ViewOptions};
pub use window::{Ending, WindowError, WindowOptions, watch, watch_with};

/// A thread that panicked while it held the lock has been reported already.
fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
