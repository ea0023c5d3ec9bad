//! The Notes tab: the clip, shots to jump to, bookmarks and drawings.

use egui::{Align, Button, Label, Layout, RichText, TextEdit, Ui};
use touchline_analysis::{Outcome, Play, build_up_start};
use touchline_model::Millis;

use super::tools::pens_ui;
use super::{Panel, heading_ui, hint_ui};
use crate::notes::{During, Figure};
use crate::{BoardCommand, BoardRequest, Style};

const LONGEST_BUILD_UP_MS: Millis = 25_000;
/// A build-up is marked from a little before it begins until the shot has arrived.
const LEAD_MS: Millis = 1000;
const TAIL_MS: Millis = 2500;

impl Panel<'_> {
    pub(super) fn notes_ui(&mut self, ui: &mut Ui) {
        heading_ui(ui, "Clip");
        self.marks_ui(ui);
        ui.horizontal(|ui| {
            let range = self.board.range();
            let export = ui.add_enabled(range.is_some(), Button::new("Export clip"));
            if let Some((from, to)) =
                range.filter(|_| export.on_disabled_hover_text("Mark a range first").clicked())
            {
                self.board.finish_drawing();
                self.request(BoardRequest::ExportClip { from, to });
            }
            if ui.button("Save picture").clicked() {
                self.request(BoardRequest::ExportStill);
            }
            if ui.button("Add bookmark").clicked() {
                self.run(BoardCommand::Bookmark);
            }
        });
        self.bookmarks_ui(ui);
        self.drawings_ui(ui);
        self.shots_ui(ui);
        ui.add_space(6.0);
        let place = self.board.notebook.place();
        hint_ui(
            ui,
            place.map_or("Notes are not saved.".to_owned(), |place| {
                format!("Notes are saved as you go, in {place}")
            }),
        );
        if ui.button("Download notes").on_hover_text("A copy, to keep or to send").clicked() {
            let json = self.board.notebook.notes.to_json().expect("notes are plain data");
            self.save_file("The copy", "notes.json", &json);
        }
    }

    fn bookmarks_ui(&mut self, ui: &mut Ui) {
        let mut bookmarks = std::mem::take(&mut self.board.notebook.notes.bookmarks);
        if !bookmarks.is_empty() {
            heading_ui(ui, "Bookmarks");
        }
        bookmarks.retain_mut(|mark| {
            let row = ui.horizontal(|ui| {
                if self.go_ui(ui, mark.during.from) {
                    let During { from, to } = mark.during;
                    self.board.set_marks(Some(from as f64), Some(to as f64));
                }
                ui.add(
                    TextEdit::singleline(&mut mark.title)
                        .char_limit(120)
                        .desired_width(ui.available_width() - 42.0),
                )
                .accessible_name("Bookmark title");
                !ui.button("×").on_hover_text("Delete").clicked()
            });
            row.inner
        });
        self.board.notebook.notes.bookmarks = bookmarks;
    }

    fn drawings_ui(&mut self, ui: &mut Ui) {
        heading_ui(ui, "Drawings");
        ui.checkbox(&mut self.board.options.drawings, "Show drawings, here and in exports");
        if self.board.notebook.notes.drawings.is_empty() {
            hint_ui(
                ui,
                "Pick a tool above. A drawing lasts to the end of the marked range, or else for five seconds.",
            );
        }
        let mut index = 0;
        while let Some(drawing) = self.board.notebook.notes.drawings.get(index).cloned() {
            let is_chosen = self.board.hand.chosen == Some(index);
            ui.horizontal(|ui| {
                self.go_ui(ui, drawing.during.from);
                let secs = drawing.during.to.saturating_sub(drawing.during.from) as f32 / 1000.0;
                let words: String = drawing.text.chars().take(18).collect();
                let title = match drawing.is_what_if() {
                    true => "What if".to_owned(),
                    false => format!("{}, {secs:.1} s  {words}", drawing.kind.tool().title()),
                };
                if ui
                    .selectable_label(is_chosen, RichText::new(title).color(drawing.pen.color(Style::Dark)))
                    .clicked()
                {
                    self.board.finish_drawing();
                    self.board.hand.chosen = (!is_chosen).then_some(index);
                }
            });
            if is_chosen {
                self.chosen_ui(ui, index);
            }
            index += 1;
        }
    }

    fn chosen_ui(&mut self, ui: &mut Ui, index: usize) {
        let is_busy = self.board.hand.is_busy();
        let Some(drawing) = self.board.notebook.notes.drawings.get_mut(index) else { return };
        if drawing.kind == Figure::Text && !is_busy {
            ui.add(TextEdit::singleline(&mut drawing.text).char_limit(200).desired_width(f32::INFINITY))
                .accessible_name("Words");
        }
        let (t, during) = (self.t, &mut drawing.during);
        let delete = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            if ui.add_enabled(t < during.to as f64, Button::new("Start here")).clicked() {
                during.from = t.floor() as Millis;
            }
            if ui.add_enabled(t > during.from as f64, Button::new("End here")).clicked() {
                during.to = t.ceil() as Millis;
            }
            pens_ui(ui, &mut drawing.pen);
            ui.button("Delete").clicked()
        });
        if delete.inner {
            self.run(BoardCommand::DeleteDrawing);
        }
    }

    fn shots_ui(&mut self, ui: &mut Ui) {
        heading_ui(ui, "Shots");
        let (timeline, (first, last)) = (self.timeline, self.board.layout.span);
        let shots = Play::shots(timeline, first as Millis, last as Millis);
        if shots.is_empty() {
            hint_ui(ui, "This match has no shot events.");
        }
        for shot in shots {
            ui.horizontal(|ui| {
                self.go_ui(ui, shot.t);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add_space(6.0);
                    if ui.button("Build-up").on_hover_text("Mark the move that led to it").clicked() {
                        let start = build_up_start(timeline, shot.t, shot.side, LONGEST_BUILD_UP_MS);
                        let (from, to) =
                            (((start - LEAD_MS) as f64).max(first), ((shot.t + TAIL_MS) as f64).min(last));
                        self.board.set_marks(Some(from), Some(to));
                        self.request(BoardRequest::Seek(from));
                    }
                    hint_ui(
                        ui,
                        match shot.outcome {
                            Outcome::Goal => "goal",
                            Outcome::OnTarget => "on target",
                            Outcome::OffTarget
                                if shot.event(timeline).is_some_and(|it| timeline.is_blocked(it)) =>
                            {
                                "blocked"
                            }
                            Outcome::OffTarget => "off target",
                        },
                    );
                    let name =
                        RichText::new(touchline_hud::shown_name(ui.painter(), timeline.person(shot.shooter)))
                            .color(self.palette.team_ink(shot.side));
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(name).truncate())
                    });
                });
            });
        }
    }

    /// A time that seeks when clicked.
    pub(super) fn go_ui(&mut self, ui: &mut Ui, t: Millis) -> bool {
        let is_clicked = ui.button(self.clock(t as f64)).on_hover_text("Go there").clicked();
        if is_clicked {
            self.request(BoardRequest::Pause);
            self.request(BoardRequest::Seek(t as f64));
        }
        is_clicked
    }
}
