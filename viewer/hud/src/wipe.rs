//! The wipe into and out of a replay, and the tag that marks one.

use egui::{Align2, Color32, Pos2, Rect, pos2, vec2};
use touchline_model::{Branding, Side};

use crate::canvas::{Canvas, TextStyle, area};
use crate::fonts::Weight;
use crate::palette::{ACCENT, INK, PAPER, color, shirt};
use crate::{Logos, Moment, logos, score_bug};

/// Slanted bands cross from left to right. The ink band covers the whole picture from 0.42 to 0.58.
pub fn paint(canvas: &Canvas, moment: &Moment, progress: f32) {
    let size = canvas.size;
    let slant = size.y * 0.3;
    // Where an edge is that starts to cross at `start`, and takes 0.3 of the wipe to do it.
    let edge = |start: f32| {
        let share = egui::emath::easing::sin_in_out(((progress - start) / 0.3).clamp(0.0, 1.0));
        share * (size.x + slant + 4.0) - slant - 2.0
    };
    let [home, away] = Side::BOTH.map(|side| shirt(&moment.scene.cast, side));
    let branding = moment.hud.branding.as_ref();
    let paper = branding.and_then(|branding| branding.wipe.paper).map_or(INK, color);
    for (lead, color) in [(0.05, ACCENT), (0.042, home), (0.021, away), (0.0, paper)] {
        let (right, left) = (edge(0.12 - lead), edge(0.58 + lead));
        if right > left {
            let (top, bottom) = (-2.0, size.y + 2.0);
            canvas.polygon(
                &[pos2(left + slant, top), pos2(right + slant, top), pos2(right, bottom), pos2(left, bottom)],
                color,
            );
        }
    }
    let on_ink = Rect::from_x_y_ranges(edge(0.58) + slant / 2.0..=edge(0.12) + slant / 2.0, 0.0..=size.y);
    if on_ink.is_positive() {
        let centre = (size / 2.0).to_pos2() + vec2((progress - 0.5) * 120.0, 0.0);
        let canvas = canvas.clipped(on_ink);
        match branding {
            Some(branding) => paint_channel(&canvas, centre, branding, &moment.hud.logos, paper),
            None => paint_word(&canvas, centre, "TOUCHLINE", PAPER),
        }
    }
}

/// The wipe's own picture or words, or else the channel's logo, the competition's, or the channel's name.
fn paint_channel(canvas: &Canvas, centre: Pos2, branding: &Branding, logos: &Logos, paper: Color32) {
    let Branding { wipe, logo_uri, competition_logo_uri, name, .. } = branding;
    let others = [logo_uri, competition_logo_uri].into_iter().filter(|_| wipe.text.is_empty());
    let uri = [&wipe.image_uri].into_iter().chain(others).find_map(Option::as_deref);
    let room = Rect::from_center_size(centre, vec2((canvas.size.x * 0.7).min(640.0), 300.0));
    if logos::paint(canvas, logos, uri, room, Align2::CENTER_CENTER).is_none() {
        let word = if wipe.text.is_empty() { name } else { &wipe.text };
        paint_word(canvas, centre, word, wipe.ink.map_or(canvas.legible_on(paper), color));
    }
}

fn paint_word(canvas: &Canvas, centre: Pos2, word: &str, ink: Color32) {
    if !canvas.can_set(word) {
        return;
    }
    let style = |scale: f32| TextStyle::new(64.0 * scale, Weight::Heavy, ink).tracked(7.0 * scale);
    let scale = (canvas.size.x * 0.8 / canvas.measure(word, style(1.0)).x).min(1.0);
    let word = canvas.text(centre, Align2::CENTER_CENTER, word, style(scale));
    canvas.fill(area(word.left(), word.bottom() + 2.0, word.width(), 5.0), 0.0, ACCENT);
}

pub fn paint_replay_tag(canvas: &Canvas, top_right: Pos2, key: &str) {
    let (word, style) =
        (canvas.word(key).to_uppercase(), TextStyle::new(16.0, Weight::Heavy, PAPER).tracked(2.0));
    let width = canvas.measure(&word, style).x + 56.0;
    let tag = area(top_right.x - width, top_right.y, width, score_bug::HEIGHT);
    canvas.shadow(tag);
    canvas.fill(tag, 5.0, INK);
    for offset in [13.0, 21.0] {
        let tip = tag.left_center() + vec2(offset, 0.0);
        canvas.polygon(&[tip, tip + vec2(8.0, -5.5), tip + vec2(8.0, 5.5)], ACCENT);
    }
    canvas.text(tag.center() + vec2(14.0, 0.0), Align2::CENTER_CENTER, &word, style);
}
