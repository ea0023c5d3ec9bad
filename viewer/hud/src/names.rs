//! Names as the graphics give them: never empty, and never a row of missing glyphs.

use egui::Painter;
use touchline_model::{Person, Side, Timeline};

use crate::canvas::Canvas;
use crate::glyphs::{can_set, without_missing_symbols};
use crate::text::MAX_CHARS;

/// Someone's name as the fonts can show it, or else his shirt number.
pub fn shown_name(painter: &Painter, person: &Person) -> String {
    let name: String = person.player.name.trim().chars().take(MAX_CHARS).collect();
    match person.player.number {
        _ if can_set(painter, &name) => without_missing_symbols(painter, &name).into_owned(),
        0 => "Player".to_owned(),
        number => format!("No. {number}"),
    }
}

pub fn full_name(canvas: &Canvas, person: &Person) -> String {
    shown_name(canvas.painter(), person)
}

pub fn initials(canvas: &Canvas, person: &Person) -> String {
    let mut letters =
        person.player.name.split_whitespace().filter_map(|word| word.chars().find(|c| c.is_alphabetic()));
    let initials: String =
        letters.next().into_iter().chain(letters.next_back()).flat_map(char::to_uppercase).collect();
    if canvas.can_set(&initials) { initials } else { String::new() }
}

pub fn team_name(canvas: &Canvas, timeline: &Timeline, side: Side) -> String {
    let name = timeline.init().team(side).name.trim();
    if !name.is_empty() && canvas.can_set(name) { name.to_owned() } else { team_code(canvas, timeline, side) }
}

pub fn team_code(canvas: &Canvas, timeline: &Timeline, side: Side) -> String {
    let code = timeline.init().team(side).code();
    if !code.is_empty() && canvas.can_set(&code) { code } else { ["HOME", "AWAY"][side.index()].to_owned() }
}
