//! Names as the graphics give them: never empty, and never a row of missing glyphs.

use egui::Painter;
use touchline_model::{Person, Side, Timeline};

use crate::canvas::Canvas;
use crate::glyphs::without_missing_symbols;
use crate::text::MAX_CHARS;

/// Someone's name as the fonts can show it, or else his shirt number.
pub fn shown_name(painter: &Painter, person: &Person) -> String {
    full_name(&Canvas::new(painter, painter.clip_rect()), person)
}

pub fn full_name(canvas: &Canvas, person: &Person) -> String {
    let name: String = person.player.name.trim().chars().take(MAX_CHARS).collect();
    match person.player.number {
        _ if canvas.can_set(&name) && !person.is_unnamed() => {
            without_missing_symbols(canvas.painter(), &name).into_owned()
        }
        0 => canvas.word("player").to_owned(),
        number => canvas.phrase("number", "number", number),
    }
}

/// Empty where there is none to show, since it goes beside his number.
pub fn short_name(canvas: &Canvas, person: &Person) -> String {
    let name = person.family_name().filter(|name| canvas.can_set(name) && !person.is_unnamed());
    without_missing_symbols(canvas.painter(), &name.unwrap_or_default()).into_owned()
}

/// `kind` is `period`, or `interval` for the break after it.
pub fn period(canvas: &Canvas, timeline: &Timeline, kind: &str, number: u8) -> String {
    match timeline.pitch().periods.minutes(number) {
        Some(_) => canvas.word(&format!("{kind}_{number}")).to_owned(),
        None => canvas.phrase(kind, "number", number),
    }
}

pub fn initials(canvas: &Canvas, person: &Person) -> String {
    let name = if person.is_unnamed() { "" } else { &person.player.name };
    let mut letters = name.split_whitespace().filter_map(|word| word.chars().find(|c| c.is_alphabetic()));
    let initials: String =
        letters.next().into_iter().chain(letters.next_back()).flat_map(char::to_uppercase).collect();
    if canvas.can_set(&initials) { initials } else { String::new() }
}

pub fn team_name(canvas: &Canvas, timeline: &Timeline, side: Side) -> String {
    match touchline_commentary::team_name(timeline, side) {
        Some(name) if canvas.can_set(name) => name.to_owned(),
        Some(_) => team_code(canvas, timeline, side),
        None => side_name(canvas, side).to_owned(),
    }
}

pub fn team_code(canvas: &Canvas, timeline: &Timeline, side: Side) -> String {
    let (code, word) = (timeline.init().team(side).code(), side_name(canvas, side).to_uppercase());
    let is_unnamed = touchline_commentary::team_name(timeline, side).is_none();
    match code.as_str() {
        "HOM" | "AWA" | "UNK" if is_unnamed => word.chars().take(3).collect(),
        code if code.is_empty() || !canvas.can_set(code) => word.chars().take(5).collect(),
        _ => code,
    }
}

fn side_name(canvas: &Canvas, side: Side) -> &str {
    canvas.word(side.name())
}
