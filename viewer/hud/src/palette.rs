//! The colours of the graphics, which the window's controls share.

use egui::Color32;
use touchline_model::{Color, Side};
use touchline_scene::Cast;

pub const INK: Color32 = Color32::from_rgb(11, 15, 30);
pub const SLATE: Color32 = Color32::from_rgb(27, 34, 58);
pub const PAPER: Color32 = Color32::from_rgb(246, 248, 252);
pub const MUTED: Color32 = Color32::from_rgb(160, 170, 196);
pub const ACCENT: Color32 = Color32::from_rgb(205, 250, 70);
pub const YELLOW: Color32 = Color32::from_rgb(255, 208, 40);
pub const RED: Color32 = Color32::from_rgb(240, 58, 68);
pub const GREEN: Color32 = Color32::from_rgb(58, 214, 128);

pub fn color(Color([r, g, b]): Color) -> Color32 {
    Color32::from_rgb(r, g, b)
}

pub fn shirt(cast: &Cast, side: Side) -> Color32 {
    color(cast.team_kit(side).shirt)
}

/// A team's shirt colour, lightened if it would be lost on [`INK`].
pub fn team_on_ink(cast: &Cast, side: Side) -> Color32 {
    let shirt = shirt(cast, side);
    shirt.lerp_to_gamma(PAPER, (0.4 - shirt.intensity()).max(0.0) * 1.4)
}

/// Whichever of [`INK`] and [`PAPER`] reads on `background`.
pub fn legible_on(background: Color32) -> Color32 {
    if background.intensity() > 0.6 { INK } else { PAPER }
}
