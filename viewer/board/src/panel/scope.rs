//! The range and filters that aggregates use.

use egui::{Button, ComboBox, Ui};
use touchline_analysis::Possession;

use super::{Panel, choice_ui, hint_ui};
use crate::options::Extent;

impl Panel<'_> {
    pub(super) fn scope_ui(&mut self, ui: &mut Ui) {
        let options = &mut self.board.options;
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("extent")
                .width(140.0)
                .selected_text(options.extent.title())
                .show_ui(ui, |ui| {
                    for extent in Extent::ALL {
                        ui.selectable_value(&mut options.extent, extent, extent.title());
                    }
                })
                .response
                .accessible_name("Range");
            ui.checkbox(&mut options.filter.live_only, "Live ball only");
        });
        let choices = [(Possession::Any, "Either"), (Possession::In, "In"), (Possession::Out, "Out")];
        choice_ui(ui, "Possession", &mut options.filter.possession, &choices);
        if options.extent == Extent::Marked {
            self.marks_ui(ui);
        }
    }

    pub(super) fn marks_ui(&mut self, ui: &mut Ui) {
        let ((from, to), t) = (self.board.options.marks, self.t);
        ui.horizontal(|ui| {
            if ui.button("From here").clicked() {
                self.board.set_marks(Some(t), to.filter(|&to| to > t));
            }
            if ui.button("To here").clicked() {
                self.board.set_marks(from.filter(|&from| from < t), Some(t));
            }
            if ui.add_enabled(self.board.range().is_some(), Button::new("Clear")).clicked() {
                self.board.set_marks(None, None);
            }
            if let Some((from, to)) = self.board.range() {
                hint_ui(ui, format!("{} – {}", self.clock(from), self.clock(to)));
            }
        });
    }
}
