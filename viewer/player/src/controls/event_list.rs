//! The match's events in a list, filtered by kind and by words.

use egui::{Align2, Area, Context, Id, ScrollArea, TextEdit, Ui, vec2};
use touchline_hud::palette::{ACCENT, MUTED, PAPER, SLATE};
use touchline_hud::{Weight, one_line};
use touchline_model::{Event, EventKind, Severity, Timeline};
use touchline_scene::{EVENT_LEAD_MS, Scene, TimeCommand};

use super::seek_bar::paint_marker;
use super::widgets::{self, row_height};
use super::wording::{describe, is_disallowed, side_of};
use super::{Commands, PlayerState, bar_height};
use crate::command::{Command, Panel};

const WIDTH: f32 = 320.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Filter {
    #[default]
    Key,
    Goals,
    Shots,
    Fouls,
    Subs,
    Restarts,
    Passes,
    Commentary,
    All,
}

impl Filter {
    const ALL: [Self; 9] = [
        Self::Key,
        Self::Goals,
        Self::Shots,
        Self::Fouls,
        Self::Subs,
        Self::Restarts,
        Self::Passes,
        Self::Commentary,
        Self::All,
    ];

    fn admits(self, kind: &EventKind) -> bool {
        use EventKind::*;
        match self {
            Self::Key => {
                let is_landmark = matches!(
                    kind,
                    PeriodStart { .. } | PeriodEnd { .. } | MatchEnd | ShootoutStart | ShootoutEnd { .. }
                );
                let is_card = matches!(kind, Foul { severity: Severity::Yellow | Severity::Red, .. });
                is_landmark || is_card || Self::Shots.admits(kind) || Self::Subs.admits(kind)
            }
            Self::Goals => matches!(kind, Goal { .. }),
            Self::Shots => matches!(kind, Goal { .. } | Shot { .. } | PenaltyAttempt { .. }),
            Self::Fouls => matches!(kind, Foul { .. } | Offside { .. }),
            Self::Subs => matches!(kind, Substitution { .. }),
            Self::Restarts => matches!(kind, OutOfBounds { .. } | Kickoff { .. }),
            Self::Passes => matches!(kind, Pass { .. }),
            Self::Commentary => matches!(kind, Commentary { .. }),
            Self::All => true,
        }
    }
}

pub fn is_key_event(kind: &EventKind) -> bool {
    Filter::Key.admits(kind)
}

#[derive(Default)]
pub struct EventList {
    filter: Filter,
    query: String,
    /// Places in the Timeline's events, and the filter, query and event count that they were found for.
    rows: Vec<usize>,
    rows_for: Option<(Filter, String, usize)>,
}

impl EventList {
    pub fn show(
        &mut self,
        ctx: &Context,
        state: &PlayerState,
        timeline: &Timeline,
        scene: &Scene,
        commands: &mut Commands,
    ) {
        let window = ctx.viewport_rect();
        let area = Area::new(Id::unique("events")).anchor(Align2::RIGHT_TOP, vec2(-12.0, 12.0));
        area.show(ctx, |ui| {
            widgets::panel_frame(ctx).show(ui, |ui| {
                ui.set_width(WIDTH.min(window.width() - 54.0).max(60.0));
                ui.set_height((window.height() - bar_height(ctx) - 46.0).max(60.0));
                if widgets::heading_ui(ui, "Events", true) {
                    commands.give(Command::Panel { name: Panel::Events });
                }
                self.filters_ui(ui);
                self.rows_ui(ui, state.playhead.t(), timeline, scene, commands);
            });
        });
    }

    fn filters_ui(&mut self, ui: &mut Ui) {
        let search = TextEdit::singleline(&mut self.query).hint_text("Search players, teams and events");
        ui.add(search.margin(vec2(8.0, 5.0)).desired_width(f32::INFINITY)).accessible_name("Search events");
        let chips_ui = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            ui.spacing_mut().button_padding = vec2(9.0, 3.0);
            for filter in Filter::ALL {
                let name = egui::RichText::new(format!("{filter:?}")).size(12.0);
                if ui.add(egui::Button::new(name).selected(filter == self.filter).corner_radius(11)).clicked()
                {
                    self.filter = filter;
                }
            }
        };
        // Rows of thumb-sized chips would leave a phone no room for the list.
        if crate::style::is_touch(ui.ctx()) {
            ScrollArea::horizontal().id_salt("filters").show(ui, |ui| ui.horizontal(chips_ui));
        } else {
            ui.horizontal_wrapped(chips_ui);
        }
    }

    fn rows_ui(&mut self, ui: &mut Ui, t: f64, timeline: &Timeline, scene: &Scene, commands: &mut Commands) {
        let events = timeline.events();
        let wanted = (self.filter, self.query.trim().to_lowercase(), events.len());
        let is_new_search =
            self.rows_for.as_ref().is_none_or(|(filter, query, _)| (*filter, query) != (wanted.0, &wanted.1));
        if self.rows_for.as_ref() != Some(&wanted) {
            let is_wanted = |event: &Event| {
                self.filter.admits(&event.kind)
                    && !(self.filter == Filter::Goals && is_disallowed(timeline, event))
                    && mentions(timeline, event, &wanted.1)
            };
            self.rows = (0..events.len()).filter(|&index| is_wanted(&events[index])).collect();
            self.rows_for = Some(wanted);
        }
        if self.rows.is_empty() {
            ui.weak("No such events. Turnovers, presses and other moments are under Find, in the analysis panel (A).");
            return;
        }
        let current =
            self.rows.partition_point(|&index| events[index].t as f64 - EVENT_LEAD_MS <= t).checked_sub(1);
        let mut scroll = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(row_height(ui.ctx()));
        if is_new_search {
            scroll = scroll
                .vertical_scroll_offset(current.unwrap_or(0).saturating_sub(2) as f32 * row_height(ui.ctx()));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        scroll.show_rows(ui, row_height(ui.ctx()), self.rows.len(), |ui, visible| {
            for row in visible {
                let event = &events[self.rows[row]];
                if event_ui(ui, event, current == Some(row), timeline, scene) {
                    commands.give(TimeCommand::Scrub { t: event.t as f64 - EVENT_LEAD_MS });
                }
            }
        });
    }
}

fn mentions(timeline: &Timeline, event: &Event, query: &str) -> bool {
    query.is_empty() || {
        let (what, who) = describe(timeline, event);
        let team = side_of(timeline, event).map_or("", |side| &timeline.init().team(side).name);
        let text = format!("{what} {who} {team}").to_lowercase();
        has_words(&text, query)
    }
}

/// A word may be cut short, but not a number: `P1` is not `P10`.
fn has_words(text: &str, query: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    query.split_whitespace().all(|word| {
        text.match_indices(word).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + word.len()..]);
            !(word.starts_with(is_digit) && before.ends_with(is_digit)
                || word.ends_with(is_digit) && after.starts_with(is_digit))
        })
    })
}

/// True if it was clicked.
fn event_ui(ui: &mut Ui, event: &Event, is_current: bool, timeline: &Timeline, scene: &Scene) -> bool {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), row_height(ui.ctx())));
    let (what, who) = describe(timeline, event);
    let painter = ui.painter();
    if is_current {
        painter.rect_filled(rect, 6, SLATE);
    }
    let response = widgets::pad(ui, rect, id, format!("{what} {who}").trim());
    let at = |x: f32| rect.left_center() + vec2(x, 0.0);
    let (clock, color) = (timeline.clock_at(event.t as f64), if is_current { ACCENT } else { MUTED });
    painter.text(at(56.0), Align2::RIGHT_CENTER, clock, Weight::Text.font(12.0), color);
    paint_marker(painter, at(69.0), event, timeline, scene);
    let title = painter.text(at(82.0), Align2::LEFT_CENTER, &what, Weight::Strong.font(13.0), PAPER);
    let left = title.right() + if what.is_empty() { 0.0 } else { 7.0 };
    let detail = one_line(painter, &who, Weight::Text.font(13.0), MUTED, rect.right() - left - 8.0);
    let response = if detail.elided { response.on_hover_text(who) } else { response };
    painter.galley(egui::pos2(left, title.top()), detail, MUTED);
    response.clicked()
}

#[cfg(test)]
mod tests {
    use super::has_words;

    #[test]
    fn a_number_is_matched_whole_and_a_word_in_part() {
        assert!(has_words("pass home p1 to home p11", "home p1"));
        assert!(has_words("pass home p10", "pas p10"));
        assert!(!has_words("pass home p10 to home p11", "home p1"));
        assert!(!has_words("pass home p11", "1"));
    }
}
