//! The commentary, a line at a time along the foot of the picture.

use egui::{Align2, Pos2, vec2};

use crate::canvas::{Canvas, TextStyle, area, ease, presence};
use crate::cues::Subtitle;
use crate::fonts::Weight;
use crate::palette::{ACCENT, INK, PAPER};

/// Two rows of text with their padding.
pub const MAX_HEIGHT: f32 = 50.0;

pub fn paint(canvas: &Canvas, bottom_left: Pos2, max_width: f32, t: f64, cue: &Subtitle) {
    let text = &cue.text;
    if !canvas.can_set(text) {
        return;
    }
    let style = TextStyle::new(15.5, Weight::Text, PAPER).within(max_width - 30.0).rows(2);
    let size = canvas.measure(text.trim(), style) + vec2(30.0, 12.0);
    let plate = area(bottom_left.x, bottom_left.y - size.y, size.x, size.y);
    // The fade starts half done, so that a still taken at the event's time shows the line.
    let canvas = canvas.faded(presence(t, cue.start - 120.0, cue.end));
    canvas.fill_ends(plate, [0.0, 4.0], INK.gamma_multiply(0.84));
    canvas.fill(plate.with_max_x(plate.left() + 3.0), 0.0, ACCENT);
    let rise = (1.0 - ease(t - cue.start + 120.0, 400.0)) * 10.0;
    canvas.clipped(plate).text(
        plate.left_center() + vec2(16.0, rise),
        Align2::LEFT_CENTER,
        text.trim(),
        style,
    );
}
