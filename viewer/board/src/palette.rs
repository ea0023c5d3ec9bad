//! The board's colours. Teams keep their shirts' colours unless some viewers could not tell them apart.

use egui::{Color32, Rgba};
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};
use touchline_model::{Color, Side};

/// The least Oklab distance between the teams, for every kind of colour vision. Tuned by eye: red against
/// green falls below it, and red against blue does not.
const MIN_TEAM_DISTANCE: f32 = 0.16;
/// The least difference in Oklab lightness between a team and the board.
const MIN_LIGHTNESS_CONTRAST: f32 = 0.38;
const INK_LIGHTNESS_CONTRAST: f32 = 0.47;

/// Linear RGB as seen with normal vision, then without the L, M and S cones (Machado, Oliveira and
/// Fernandes 2009, at severity 1). Each is given row by row.
#[rustfmt::skip]
const VISIONS: [[f32; 9]; 4] = [
    [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
    [0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052],
    [0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969],
    [1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304],
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    #[default]
    Dark,
    Light,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Palette {
    pub style: Style,
    pub backdrop: Color32,
    /// Panels and labels.
    pub card: Color32,
    pub lines: Color32,
    pub ink: Color32,
    pub faint_ink: Color32,
    /// White, unless a team is.
    pub ball: Color32,
    teams: [Color32; 2],
}

impl Style {
    pub(crate) fn backdrop(self) -> Color32 {
        self.pick(0x161D30, 0xF3F5F8)
    }

    pub(crate) fn pick(self, on_dark: u32, on_light: u32) -> Color32 {
        color32(Color::hex(if self == Self::Dark { on_dark } else { on_light }))
    }
}

impl Palette {
    /// Without shirts, or with two that look alike, the teams get Okabe and Ito's orange and blue.
    pub fn new(style: Style, shirts: Option<[Color; 2]>) -> Self {
        let backdrop = style.backdrop();
        let ink = style.pick(0xF6F8FC, 0x141A2B);
        let kits = shirts.map(|shirts| {
            shirts.map(|shirt| stand_out(color32(shirt), backdrop, ink, MIN_LIGHTNESS_CONTRAST))
        });
        let safe = [style.pick(0xF0A01E, 0xD55E00), style.pick(0x56B4E9, 0x0072B2)];
        let teams =
            kits.filter(|&[home, away]| least_distance(home, away) >= MIN_TEAM_DISTANCE).unwrap_or(safe);
        let clearance = |ball| least_distance(ball, teams[0]).min(least_distance(ball, teams[1]));
        let (amber, cyan) = (color32(Color::hex(0xFFC21E)), color32(Color::hex(0x2BD5F0)));
        let spare_ball = if clearance(amber) >= clearance(cyan) { amber } else { cyan };
        let has_white_team = teams.iter().any(|team| team.r().min(team.g()).min(team.b()) > 200);
        Self {
            style,
            backdrop,
            card: style.pick(0x0B0F1E, 0xFFFFFF),
            lines: ink.gamma_multiply(0.42),
            ink,
            faint_ink: style.pick(0xA0AAC4, 0x586178),
            ball: if has_white_team { spare_ball } else { Color32::WHITE },
            teams,
        }
    }

    /// The same teams, for the panel, which is dark whatever the board's style.
    pub fn on_dark(self) -> Self {
        let dark = Self::new(Style::Dark, None);
        Self {
            teams: self.teams.map(|team| stand_out(team, dark.backdrop, dark.ink, MIN_LIGHTNESS_CONTRAST)),
            ..dark
        }
    }

    pub fn team(&self, side: Side) -> Color32 {
        self.teams[side.index()]
    }

    /// A team's colour for thin lines and text, which need more contrast than a disc, often over its own tint.
    pub fn team_ink(&self, side: Side) -> Color32 {
        stand_out(self.team(side), self.backdrop, self.ink, INK_LIGHTNESS_CONTRAST)
    }

    /// Grey for someone in neither team.
    pub fn team_or_neutral(&self, side: Option<Side>) -> Color32 {
        side.map_or(self.faint_ink, |side| self.team(side))
    }
}

/// Black or white, whichever reads better on `fill`.
pub(crate) fn text_on(fill: Color32) -> Color32 {
    if oklab(linear(fill)).x > 0.66 { Color32::from_gray(12) } else { Color32::WHITE }
}

fn color32(Color([r, g, b]): Color) -> Color32 {
    Color32::from_rgb(r, g, b)
}

fn stand_out(color: Color32, backdrop: Color32, ink: Color32, contrast: f32) -> Color32 {
    let lightness = |color| oklab(linear(color)).x;
    // On a dark board a shirt is brightened before it is mixed with white, which would turn red to pink.
    let gain = 255.0 / f32::from(color.r().max(color.g()).max(color.b()).max(96));
    let [r, g, b] = [color.r(), color.g(), color.b()].map(|channel| (f32::from(channel) * gain) as u8);
    let vivid = if lightness(ink) > lightness(backdrop) { Color32::from_rgb(r, g, b) } else { color };
    let brightened = (0..5).map(|step| color.lerp_to_gamma(vivid, step as f32 * 0.2));
    brightened
        .chain((0..14).map(|step| vivid.lerp_to_gamma(ink, step as f32 * 0.05)))
        .find(|&mixed| (lightness(mixed) - lightness(backdrop)).abs() >= contrast)
        .unwrap_or(ink)
}

fn least_distance(a: Color32, b: Color32) -> f32 {
    let seen = |vision: &[f32; 9], color| oklab(by_rows(vision) * linear(color));
    VISIONS.iter().map(|vision| seen(vision, a).distance(seen(vision, b))).fold(f32::INFINITY, f32::min)
}

fn linear(color: Color32) -> Vec3 {
    let color = Rgba::from(color);
    Vec3::new(color.r(), color.g(), color.b())
}

fn by_rows(rows: &[f32; 9]) -> Mat3 {
    Mat3::from_cols_array(rows).transpose()
}

/// Ottosson 2020.
fn oklab(rgb: Vec3) -> Vec3 {
    let cones = by_rows(&[0.4122, 0.5363, 0.0514, 0.2119, 0.6807, 0.1074, 0.0883, 0.2817, 0.6300]);
    let opponents = by_rows(&[0.2105, 0.7936, -0.0041, 1.9780, -2.4286, 0.4506, 0.0259, 0.7828, -0.8087]);
    opponents * (cones * rgb.max(Vec3::ZERO)).map(f32::cbrt)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_two_kits_stay_apart_for_every_kind_of_colour_vision() {
        let shirts = [0xD0202A, 0x1B8A3A, 0x1E4FD0, 0x6A2C91, 0x000000, 0xFFFFFF, 0xF5D020, 0x161D30];
        for style in [Style::Dark, Style::Light] {
            for (home, away) in shirts.iter().flat_map(|&home| shirts.map(|away| (home, away))) {
                let [home, away] = Palette::new(style, Some([home, away].map(Color::hex))).teams;
                assert!(least_distance(home, away) >= MIN_TEAM_DISTANCE, "{home:?} and {away:?}");
                assert!(least_distance(home, style.backdrop()) >= MIN_TEAM_DISTANCE, "{home:?}");
            }
        }
    }

    #[test]
    fn the_ball_is_white_unless_a_team_is() {
        let ball = |away| Palette::new(Style::Dark, Some([0xD0202A, away].map(Color::hex))).ball;
        assert_eq!(ball(0xF5D020), Color32::WHITE);
        assert_ne!(ball(0xF4F4F0), Color32::WHITE);
    }

    #[test]
    fn red_against_green_is_replaced_and_red_against_yellow_is_kept() {
        let teams = |away| Palette::new(Style::Dark, Some([0xD0202A, away].map(Color::hex))).teams;
        assert_eq!(teams(0x1B8A3A), Palette::new(Style::Dark, None).teams);
        assert_eq!(teams(0xF5D020)[1], color32(Color::hex(0xF5D020)));
    }
}
