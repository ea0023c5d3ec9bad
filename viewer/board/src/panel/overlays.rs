//! The Overlays tab: what is shown, how the board looks, and the definitions.

use egui::{Button, CollapsingHeader, DragValue, RichText, Ui};
use touchline_analysis::Settings;
use touchline_hud::palette::MUTED;
use touchline_model::Side;

use super::{Panel, choice_ui, heading_ui, is_for_finger, row_ui};
use crate::sketch::team_code;
use crate::{BoardCommand, Overlay, Style};

impl Panel<'_> {
    pub(super) fn overlays_ui(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        for pair in Overlay::ALL.chunks(2) {
            ui.columns(2, |columns| {
                for (ui, &overlay) in columns.iter_mut().zip(pair) {
                    let key = if is_for_finger(ui) {
                        String::new()
                    } else {
                        format!("⇧{}", overlay.key().name())
                    };
                    let key = RichText::new(key).small().color(MUTED);
                    let button =
                        Button::new(overlay.title()).selected(self.board.options.overlays.contains(&overlay));
                    if ui.add(button.right_text(key).min_size([ui.available_width(), 26.0].into())).clicked()
                    {
                        self.run(BoardCommand::Toggle(overlay));
                    }
                }
            });
        }
        let [home, away] = Side::BOTH.map(|side| team_code(self.timeline, side));

        heading_ui(ui, "Heat map, network and shots");
        self.scope_ui(ui);
        let options = &mut self.board.options;
        choice_ui(ui, "Team", &mut options.team, &[(Side::Home, &home), (Side::Away, &away)]);

        heading_ui(ui, "Board");
        choice_ui(ui, "Style", &mut options.style, &[(Style::Dark, "Dark"), (Style::Light, "Light")]);
        choice_ui(ui, "Colours", &mut options.safe_colors, &[(false, "Kits"), (true, "Orange, blue")]);
        let directions = [(None, "As played"), (Some(Side::Home), &*home), (Some(Side::Away), &*away)];
        choice_ui(ui, "Attacking right", &mut options.rightward, &directions);
        row_ui(ui, "Trails", |ui| {
            ui.add(
                DragValue::new(&mut options.trail_secs)
                    .range(1.0..=30.0)
                    .speed(0.1)
                    .max_decimals(0)
                    .suffix(" s"),
            )
            .accessible_name("Trail length");
            ui.checkbox(&mut options.trails_ahead, "Ahead too");
        });
        ui.checkbox(&mut options.cones, "Cones of vision for selected players");
        ui.add_space(4.0);
        CollapsingHeader::new("Definitions")
            .show_unindented(ui, |ui| definitions_ui(ui, &mut options.settings));
    }
}

fn definitions_ui(ui: &mut Ui, settings: &mut Settings) {
    let mut number_ui = |title: &str, value: &mut f32, low: f32, high: f32, unit| {
        row_ui(ui, title, |ui| {
            ui.add(DragValue::new(value).range(low..=high).speed(0.02).max_decimals(2).suffix(unit))
                .accessible_name(title);
        });
    };
    number_ui("Smoothing", &mut settings.smoothing_secs, 0.0, 10.0, " s");
    for (zone, title) in ["Jog from", "Run from", "High speed from", "Sprint from"].into_iter().enumerate() {
        let low = zone.checked_sub(1).map_or(0.1, |slower| settings.zone_speeds[slower]);
        let high = settings.zone_speeds.get(zone + 1).copied().unwrap_or(settings.max_speed);
        number_ui(title, &mut settings.zone_speeds[zone], low, high, " m/s");
    }
    number_ui("Sprint lasts", &mut settings.sprint_secs, 0.0, 10.0, " s");
    number_ui("Control kappa", &mut settings.defender_advantage, 0.5, 3.0, "");
    choice_ui(ui, "Line height", &mut settings.line_players, &[(1, "Deepest"), (4, "Back four")]);
    ui.checkbox(&mut settings.count_offside, "Offside players share in control");
    if ui.add_enabled(*settings != Settings::default(), Button::new("Restore the defaults")).clicked() {
        *settings = Settings::default();
    }
}
