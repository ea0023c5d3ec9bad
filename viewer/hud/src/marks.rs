//! Small symbols that several graphics use.

use egui::{Align2, Color32, Pos2, Rect, TextureId, vec2};
use touchline_scene::KitColors;

use crate::canvas::{Canvas, TextStyle};
use crate::fonts::Weight;
use crate::palette::{GREEN, INK, MUTED, PAPER, RED, SLATE, color};

pub fn card(canvas: &Canvas, centre: Pos2, height: f32, fill: Color32) {
    canvas.fill(Rect::from_center_size(centre, vec2(height * 0.72, height)), height * 0.12, fill);
}

pub fn ball(canvas: &Canvas, centre: Pos2, radius: f32) {
    canvas.disc(centre, radius, PAPER);
    let spoke = |index: usize| egui::Vec2::angled((index as f32 * 72.0 - 90.0).to_radians()) * radius;
    canvas.polygon(&[0, 1, 2, 3, 4].map(|index| centre + spoke(index) * 0.45), INK);
    for index in 0..5 {
        canvas.line([centre + spoke(index) * 0.4, centre + spoke(index)], radius * 0.13, INK);
    }
}

/// Green and up for a player coming on, red and down for one going off.
pub fn change_arrow(canvas: &Canvas, centre: Pos2, radius: f32, coming_on: bool) {
    let (sign, fill) = if coming_on { (1.0, GREEN) } else { (-1.0, RED) };
    let corners = [vec2(0.0, -0.8), vec2(1.0, 0.8), vec2(-1.0, 0.8)];
    canvas.polygon(&corners.map(|corner| centre + corner * radius * sign), fill);
}

/// A small shirt, `size` across, with a pale edge so that a dark kit shows on ink.
pub fn kit_chip(canvas: &Canvas, centre: Pos2, size: f32, kit: KitColors) {
    const BODY: [(f32, f32); 4] = [(-0.29, -0.44), (0.29, -0.44), (0.29, 0.46), (-0.29, 0.46)];
    const SLEEVES: [(f32, f32); 6] =
        [(-0.3, -0.44), (0.3, -0.44), (0.55, -0.16), (0.39, 0.0), (-0.39, 0.0), (-0.55, -0.16)];
    const COLLAR: [(f32, f32); 3] = [(-0.17, -0.44), (0.17, -0.44), (0.0, -0.22)];
    let part = |corners: &[(f32, f32)], grow: f32, fill| {
        let place =
            |&(x, y): &(f32, f32)| centre + vec2(x, y) * size + vec2(x.signum(), (y + 0.1).signum()) * grow;
        canvas.polygon(&corners.iter().map(place).collect::<Vec<_>>(), fill);
    };
    let shirt = color(kit.shirt);
    if shirt.intensity() < 0.25 {
        [&BODY[..], &SLEEVES].into_iter().for_each(|corners| part(corners, 0.9, MUTED));
    }
    [&BODY[..], &SLEEVES].into_iter().for_each(|corners| part(corners, 0.0, shirt));
    part(&COLLAR, 0.0, color(kit.trim));
}

/// A shirt number on the shirt's colour. An unknown number leaves it plain.
pub fn number_tile(canvas: &Canvas, rect: Rect, radii: [f32; 2], kit: KitColors, number: u16) {
    canvas.fill_ends(rect, radii, color(kit.shirt));
    if number > 0 {
        let size = rect.height() * if number > 99 { 0.42 } else { 0.58 };
        let style = TextStyle::new(size, Weight::Heavy, canvas.legible_on(color(kit.shirt)));
        canvas.text(rect.center(), Align2::CENTER_CENTER, &number.to_string(), style);
    }
}

/// A player's photograph, or his initials while there is none.
pub fn face(canvas: &Canvas, rect: Rect, portrait: Option<TextureId>, initials: &str) {
    canvas.fill(rect, 0.0, SLATE);
    match portrait {
        Some(texture) => canvas.image(rect, texture),
        None => {
            let style = TextStyle::new(rect.height() * 0.4, Weight::Strong, PAPER);
            canvas.text(rect.center(), Align2::CENTER_CENTER, initials, style);
        }
    }
}
