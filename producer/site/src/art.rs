//! The drawings that pages and cards share: a shirt, a strip of pitch, team banners and the logo.

use std::fmt::Write;

use touchline_model::{Color, KitPattern};

use crate::summary::Team;

pub(crate) const NIGHT: Color = Color::hex(0x0A0F1E);
const GREEN: Color = Color::hex(0x12B76A);

pub(crate) struct Drawing {
    pub size: [f32; 2],
    pub shapes: Vec<Shape>,
}

pub(crate) struct Shape {
    /// SVG path data, with only `M`, `L`, `Q`, `C` and `Z`, and spaces between all its parts.
    pub path: String,
    pub color: Color,
    pub opacity: f32,
    /// A line of this width, or else a fill.
    pub stroke: Option<f32>,
}

fn fill(path: impl Into<String>, color: Color, opacity: f32) -> Shape {
    Shape { path: path.into(), color, opacity, stroke: None }
}

fn line(path: impl Into<String>, color: Color, opacity: f32, width: f32) -> Shape {
    Shape { stroke: Some(width), ..fill(path, color, opacity) }
}

pub(crate) fn shirt(team: &Team) -> Drawing {
    const BODY: &str = "M 37 7 Q 50 13 63 7 L 78 13 Q 83 15 85 20 L 97 43 L 81 51 L 74 39 Q 73 66 76 92 \
        Q 50 98 24 92 Q 27 66 26 39 L 19 51 L 3 43 L 15 20 Q 17 15 22 13 Z";
    const TRIM: &str = "M 3 43 L 19 51 L 21.6 46.6 L 5.4 38.4 Z M 97 43 L 81 51 L 78.4 46.6 L 94.6 38.4 Z \
        M 37 7 L 50 21 L 63 7 L 67.5 8.8 L 50 27 L 32.5 8.8 Z \
        M 59 32 L 67 32 L 67 37 Q 67 41 63 42.5 Q 59 41 59 37 Z";
    const INSIDE: &str = "M 37 7 Q 50 13 63 7 L 50 21 Z";
    const FOLDS: &str = "M 74 39 Q 73 26 78 13 Q 68 28 69 52 Q 69 76 64 94.2 Q 70 93.4 76 92 Q 73 66 74 39 Z \
        M 26 39 Q 27 26 22 13 Q 30 27 29 48 Q 29 72 28 92.8 L 24 92 Q 27 66 26 39 Z";
    const SHEEN: &str = "M 33 30 Q 40 34 44 32 Q 37 56 36 84 Q 33 56 33 30 Z";
    const SLEEVES: &str = "M 78 13 Q 83 15 85 20 L 97 43 L 81 51 L 74 39 Q 73 26 78 13 Z \
        M 22 13 Q 17 15 15 20 L 3 43 L 19 51 L 26 39 Q 27 26 22 13 Z";
    let mut shapes = vec![fill(BODY, team.shirt, 1.0)];
    shapes.extend(team.pattern.and_then(|(pattern, color)| Some(fill(pattern_path(pattern)?, color, 1.0))));
    shapes.extend(team.sleeves.map(|color| fill(SLEEVES, color, 1.0)));
    shapes.extend([
        fill(FOLDS, Color::BLACK, 0.13),
        fill(SHEEN, Color::WHITE, 0.1),
        fill(INSIDE, Color::BLACK, 0.42),
        fill(TRIM, team.trim, 1.0),
        // Mid grey shows a white shirt on a light page, and a black one on a dark page.
        line(BODY, Color::hex(0x8B93A7), 0.6, 1.4),
    ]);
    Drawing { size: [100.0, 100.0], shapes }
}

/// The part of a shirt's trunk that has its second colour.
fn pattern_path(pattern: KitPattern) -> Option<&'static str> {
    Some(match pattern {
        KitPattern::Stripes => {
            "M 31 9.4 L 37 7 L 38.6 9 L 38.6 94.4 L 31 93.4 Z M 46.2 20 L 53.8 20 L 53.8 95 L 46.2 95 Z \
             M 61.4 9 L 63 7 L 69 9.4 L 69 93.4 L 61.4 94.4 Z"
        }
        KitPattern::Hoops => {
            "M 25.4 26 L 74.6 26 L 73.9 36 L 26.1 36 Z M 26.2 46 L 73.8 46 L 73.8 56 L 26.2 56 Z \
             M 26 66 L 74 66 L 74.5 76 L 25.5 76 Z M 24.6 86 L 75.4 86 L 76 92 Q 50 98 24 92 Z"
        }
        KitPattern::Halves => "M 50 21 L 63 7 L 78 13 Q 73 26 74 39 Q 73 66 76 92 Q 63 95 50 95 Z",
        KitPattern::Sash => "M 68 9 L 78 13 Q 75.5 19.5 74.6 26 L 32 93.6 L 24 92 L 25.4 77 Z",
        _ => return None,
    })
}

/// The middle of a pitch from the main camera. It is scenery, and is the same for every field.
pub(crate) fn pitch() -> Drawing {
    let mut shapes = vec![fill("M 0 0 L 1200 0 L 1200 200 L 0 200 Z", Color::hex(0x14683A), 1.0)];
    let mut stripes = String::new();
    for stripe in (-8..8).step_by(2) {
        let [far, near] = [75, 150].map(|width| [stripe, stripe + 1].map(|edge| 600 + edge * width));
        _ = write!(stripes, "M {} 0 L {} 0 L {} 200 L {} 200 Z ", far[0], far[1], near[1], near[0]);
    }
    shapes.push(fill(stripes, Color::hex(0x1A7A45), 1.0));
    let lines = "M 0 12 L 1200 12 M 600 12 L 600 200 M 600 58 C 720 58 830 78 845 108 \
        C 862 146 745 172 600 172 C 455 172 338 146 355 108 C 370 78 480 58 600 58 Z";
    shapes.push(line(lines, Color::WHITE, 0.4, 2.5));
    Drawing { size: [1200.0, 200.0], shapes }
}

/// Slanted bands in a team's colours, for the left edge. The away side's are its mirror image.
pub(crate) fn banner(team: &Team) -> Drawing {
    let band = |from: i32, to: i32| format!("M {from} 0 L {to} 0 L {} 400 L {} 400 Z", to - 110, from - 110);
    let shapes = vec![
        fill(band(0, 420), team.shirt, 0.08),
        fill(band(0, 270), team.shirt, 0.1),
        fill(band(0, 92), team.shirt, 1.0),
        fill(band(92, 106), team.trim, 1.0),
    ];
    Drawing { size: [420.0, 400.0], shapes }
}

/// The corner of a pitch, and a ball.
pub(crate) fn logo() -> Drawing {
    let tile = "M 8 0 L 24 0 Q 32 0 32 8 L 32 24 Q 32 32 24 32 L 8 32 Q 0 32 0 24 L 0 8 Q 0 0 8 0 Z";
    let corner = "M 8 0 L 8 24 L 32 24 M 8 15 C 13 15 17 19 17 24";
    let ball = "M 18 10 C 18 4.7 26 4.7 26 10 C 26 15.3 18 15.3 18 10 Z";
    let shapes =
        vec![fill(tile, GREEN, 1.0), line(corner, Color::WHITE, 1.0, 2.4), fill(ball, Color::WHITE, 1.0)];
    Drawing { size: [32.0, 32.0], shapes }
}

pub(crate) fn icon_file() -> String {
    logo().svg_with(r#"xmlns="http://www.w3.org/2000/svg""#)
}

impl Drawing {
    /// For a page. Colours are attributes, because the pages' policy allows no inline style.
    pub fn svg(&self, class: &str) -> String {
        // The size holds only until the stylesheet has come, or if it never does.
        self.svg_with(&format!(r#"class="{class}" width="32" height="32" aria-hidden="true""#))
    }

    /// Like [`svg`](Self::svg), but it fills a box of any shape.
    pub fn stretched_svg(&self, class: &str) -> String {
        self.svg_with(&format!(r#"class="{class}" preserveAspectRatio="none" height="0" aria-hidden="true""#))
    }

    fn svg_with(&self, attributes: &str) -> String {
        let mut svg = format!(r#"<svg {attributes} viewBox="0 0 {} {}">"#, self.size[0], self.size[1]);
        for Shape { path, color, opacity, stroke } in &self.shapes {
            let paint = match stroke {
                Some(width) => format!(r#"fill="none" stroke="{color}" stroke-width="{width}""#),
                None => format!(r#"fill="{color}""#),
            };
            _ = write!(svg, r#"<path d="{path}" {paint} opacity="{opacity}"/>"#);
        }
        svg + "</svg>"
    }
}
