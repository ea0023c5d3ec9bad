//! The Teams tab: shape in and out of possession, and through time.

use egui::{Align2, Color32, Sense, Ui, pos2, vec2};
use touchline_analysis::{FullReport, Measure};
use touchline_hud::Weight;
use touchline_hud::palette::{MUTED, PAPER};
use touchline_model::{Millis, Side};

use super::plot::TimePlot;
use super::{Panel, heading_ui, hint_ui};
use crate::sketch::team_code;

const PLOT_POINTS: usize = 140;
const COLUMN_WIDTH: f32 = 44.0;

impl Panel<'_> {
    pub(super) fn teams_ui(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        self.scope_ui(ui);
        let report = self.board.aggregates.report(self.timeline);
        ui.scope(|ui| self.comparison_ui(ui, &report));
        hint_ui(ui, format!("xG is {}.", report.value.xg_source()));
        report.estimate_note().into_iter().for_each(|note| hint_ui(ui, note));
        if ui.button("Save the match report").on_hover_text("One page, with its pictures").clicked() {
            self.save_file("The report", "report.html", report.to_html(self.timeline).as_bytes());
        }
        let span = (report.report.from_t as f64, report.report.to_t as f64);
        self.momentum_ui(ui, &report, span);

        let (series, options) = (self.board.aggregates.series(self.timeline), &self.board.options);
        let (filter, line_words) = (options.filter, options.line_words());
        let home = team_code(self.timeline, Side::Home);
        let plots = [
            (Measure::Width, "Width", "Width, m".to_owned(), [25.0, 55.0]),
            (Measure::Length, "Length", "Length, m".to_owned(), [20.0, 45.0]),
            (Measure::LineHeight, "Line height", format!("Line height ({line_words}), m"), [10.0, 50.0]),
            (
                Measure::Territory,
                "Territory",
                format!("Territory: ball past halfway for {home}, m"),
                [-30.0, 30.0],
            ),
        ];
        for (measure, name, title, at_least) in plots {
            let is_territory = measure == Measure::Territory;
            let sides = if is_territory { &Side::BOTH[..1] } else { &Side::BOTH };
            let lines = sides.iter().flat_map(|&side| {
                let color = self.palette.team_ink(side);
                series.lines(measure, side, filter, PLOT_POINTS).into_iter().map(move |line| (color, line))
            });
            let threshold = is_territory.then_some(0.0);
            let plot = TimePlot { name, unit: "m", span, at_least, threshold, lines: lines.collect() };
            heading_ui(ui, &title);
            self.plot_ui(ui, plot);
        }
        hint_ui(ui, "Click a plot to go to that moment.");
    }

    /// A bar for each minute: up for home, and down for away.
    fn momentum_ui(&mut self, ui: &mut Ui, report: &FullReport, span: (f64, f64)) {
        let bar = |&(t, lead): &(Millis, f32)| {
            let color = self.palette.team_ink(if lead > 0.0 { Side::Home } else { Side::Away });
            (color, vec![[t as f64, 0.0], [t as f64, 100.0 * f64::from(lead)]])
        };
        let lines = report.value.momentum.iter().map(bar).collect();
        heading_ui(ui, &format!("Momentum: threat for {}", team_code(self.timeline, Side::Home)));
        let (at_least, threshold) = ([-30.0, 30.0], Some(0.0));
        self.plot_ui(ui, TimePlot { name: "Momentum", unit: "", span, at_least, threshold, lines });
    }

    fn comparison_ui(&self, ui: &mut Ui, full: &FullReport) {
        let (report, value) = (&full.report, &full.value);
        ui.spacing_mut().item_spacing.y = 0.0;
        let pair = |cell: &dyn Fn(Side) -> (String, Color32)| Side::BOTH.map(cell).to_vec();
        let share = |share: Option<f64>| {
            (share.map_or("–".to_owned(), |share| format!("{:.0}%", 100.0 * share)), PAPER)
        };
        let team = |side: Side| &report.teams[side.index()];
        table_row_ui(ui, "", pair(&|side| (team_code(self.timeline, side), self.palette.team_ink(side))));
        table_row_ui(ui, "Possession", pair(&|side| share(team(side).possession)));
        table_row_ui(ui, "Territory", pair(&|side| share(team(side).territory)));
        table_row_ui(ui, "xG", pair(&|side| (format!("{:.2}", value.xg[side.index()]), PAPER)));
        let ppda =
            |side: Side| value.ppda[side.index()].map_or("–".to_owned(), |ppda| format!("{ppda:.1}"));
        table_row_ui(ui, "PPDA", pair(&|side| (ppda(side), PAPER)));
        ui.add_space(5.0);
        let phases = ["in", "out", "in", "out"].map(|phase| (phase.to_owned(), MUTED));
        table_row_ui(ui, "Median, by possession", phases.to_vec());
        let shapes =
            report.teams.each_ref().map(|team| [team.in_possession.rows(), team.out_of_possession.rows()]);
        for (row, (title, _)) in shapes[0][0].into_iter().enumerate() {
            let figure = |value: f64| format!("{value:.*}", usize::from(value < 100.0));
            let cells =
                shapes.iter().flatten().map(|shape| (shape[row].1.map_or("–".to_owned(), figure), PAPER));
            table_row_ui(ui, title, cells.collect());
        }
    }
}

/// The cells share the width of four columns.
fn table_row_ui(ui: &mut Ui, title: &str, cells: Vec<(String, Color32)>) {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    ui.painter().text(row.left_center(), Align2::LEFT_CENTER, title, Weight::Text.font(12.0), MUTED);
    let (left, width) = (row.right() - 4.0 * COLUMN_WIDTH, 4.0 * COLUMN_WIDTH / cells.len() as f32);
    for (column, (text, color)) in cells.into_iter().enumerate() {
        let center = pos2(left + (column as f32 + 0.5) * width, row.center().y);
        let weight = if color == MUTED { Weight::Text } else { Weight::Strong };
        ui.painter().text(center, Align2::CENTER_CENTER, text, weight.font(12.0), color);
    }
}
