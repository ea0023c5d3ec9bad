//! The two dialogs that take typing: go to a time, and open a match.

use egui::{Context, Event, Key, RichText, ScrollArea, TextEdit, Ui, vec2};
use touchline_hud::Weight;
use touchline_hud::palette::YELLOW;
use touchline_model::TimeSpec;
use touchline_scene::{Supply, TimeCommand};

use super::widgets::{dialog, heading_ui, row_ui, section_ui};
use super::wording::{brief, capitalised};
use super::{Commands, PlayerState};
use crate::Command;
use crate::keys::is_typing;

/// What has been typed into the dialog that is open.
#[derive(Default)]
pub struct Entry {
    text: String,
    error: Option<String>,
    /// Typing that came before the field could take it.
    early: Vec<Event>,
}

impl Entry {
    pub fn starting_with(early: Vec<Event>) -> Self {
        Self { early, ..Self::default() }
    }

    /// A dialog takes a frame or two to get the keyboard. At a low frame rate, whole words come in that
    /// time, and their letters must not act as keys.
    pub fn catch_up(&mut self, ctx: &Context) {
        if ctx.text_edit_focused() {
            ctx.input_mut(|input| drop(input.events.splice(..0, self.early.drain(..))));
        } else if !ctx.egui_wants_keyboard_input() {
            ctx.input_mut(|input| self.early.extend(input.events.extract_if(.., |event| is_typing(event))));
        }
        if !self.early.is_empty() {
            ctx.request_repaint();
        }
    }

    /// True when Enter is pressed on some text.
    fn ui(&mut self, ui: &mut Ui, name: &str, hint: &str) -> bool {
        let field =
            TextEdit::singleline(&mut self.text).hint_text(hint.to_owned()).font(Weight::Text.font(15.0));
        let response =
            ui.add(field.margin(vec2(10.0, 8.0)).desired_width(f32::INFINITY)).accessible_name(name);
        let was_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if response.changed() {
            self.error = None;
        }
        if !ui.ctx().egui_wants_keyboard_input() {
            response.request_focus();
        }
        if let Some(error) = &self.error {
            error_ui(ui, error);
        }
        was_entered && !self.text.trim().is_empty()
    }
}

/// False once it should close.
pub fn show_go_to(ctx: &Context, state: &PlayerState, entry: &mut Entry, commands: &mut Commands) -> bool {
    dialog(ctx, "go to", 340.0, |ui| {
        let was_closed = heading_ui(ui, "Go to", true);
        let was_entered = entry.ui(ui, "Time", "67:30");
        ui.weak("67:30 or 45+2:10 on the clock, 67 for a minute, goal:2, or 754.2s of stream time");
        if was_entered {
            match typed_time(&entry.text, state) {
                Ok(to) => {
                    commands.give(TimeCommand::Seek { to });
                    return false;
                }
                Err(error) => entry.error = Some(error.to_string()),
            }
        }
        !was_closed
    })
}

fn typed_time(text: &str, state: &PlayerState) -> Result<TimeSpec, touchline_model::TimeError> {
    let text = text.trim();
    let is_minute = text.bytes().all(|byte| byte.is_ascii_digit());
    let time: TimeSpec = if is_minute { format!("{text}:00").parse() } else { text.parse() }?;
    match state.reception.playable() {
        Some(timeline) if state.reception.supply != Supply::Loading => time.resolve(timeline).map(|_| time),
        _ => Ok(time),
    }
}

/// False once it should close. With no match behind it, it also says why there is none.
pub fn show_open(ctx: &Context, state: &PlayerState, entry: &mut Entry, commands: &mut Commands) -> bool {
    let failure = state.reception.failure.as_ref().filter(|_| state.reception.playable().is_none());
    dialog(ctx, "open", 520.0, |ui| {
        let title = if failure.is_some() { "This match cannot be played" } else { "Open a match" };
        let was_closed = heading_ui(ui, title, failure.is_none());
        failure.into_iter().for_each(|failure| error_ui(ui, failure));
        ui.add_space(2.0);
        let hint = match state.abilities.open_paths {
            true => "A file, a folder, a ws:// or https:// URL, or sim:7",
            false => "A ws:// or https:// URL, or sim:7",
        };
        if entry.ui(ui, "Source", hint) {
            commands.give(Command::Open { sources: vec![unquoted(&entry.text)] });
        }
        ui.horizontal(|ui| {
            if ui.button("Browse…").clicked() {
                commands.give(Command::Browse);
            }
            if failure.is_some() && ui.button("Try again").clicked() {
                commands.give(Command::Open { sources: state.sources.to_vec() });
            }
            if state.abilities.drop_files {
                ui.weak("or drop a file on this window");
            }
        });
        if !state.preferences.recent.is_empty() {
            ui.add_space(6.0);
            section_ui(ui, "Recent");
            let height = (ctx.viewport_rect().height() - ui.min_rect().height() - 70.0).max(30.0);
            ScrollArea::vertical()
                .max_height(height)
                .min_scrolled_height(height)
                .show(ui, |ui| recent_ui(ui, state, commands));
        }
        !was_closed
    })
}

fn recent_ui(ui: &mut Ui, state: &PlayerState, commands: &mut Commands) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for sources in &state.preferences.recent {
        let Some(first) = sources.first() else { continue };
        let file_name = std::path::Path::new(first).file_name().filter(|_| !first.contains("://"));
        let name = file_name.map_or_else(|| brief(first), |name| brief(&name.to_string_lossy()));
        let more = if sources.len() > 1 { format!("and {} more", sources.len() - 1) } else { String::new() };
        if row_ui(ui, &name, &more, false).on_hover_text(brief(first)).clicked() {
            commands.give(Command::Open { sources: sources.clone() });
        }
    }
}

fn error_ui(ui: &mut Ui, error: &str) {
    ui.label(RichText::new(capitalised(&touchline_model::printable(error))).color(YELLOW));
}

/// A path as file managers copy it.
pub fn unquoted(text: &str) -> String {
    text.trim().trim_matches(['"', '\'']).to_owned()
}
