//! The Players tab: the selected players' speed, and everyone's running.

use egui::accesskit::Role;
use egui::{Align2, Color32, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use touchline_analysis::{FullReport, PlayerReport, Report, Totals, velocity};
use touchline_hud::Weight;
use touchline_hud::palette::{ACCENT, MUTED, PAPER, SLATE};
use touchline_model::PersonIx;

use super::plot::{self, TimePlot};
use super::{Panel, heading_ui, hint_ui};
use crate::BoardRequest;

const PLOT_REACH_MS: f64 = 15_000.0;
const PLOT_STEP_MS: f64 = 125.0;
/// Not the teams' colours, because team-mates are compared too.
const PLOT_COLORS: [Color32; 4] = [
    Color32::from_rgb(0x56, 0xB4, 0xE9),
    Color32::from_rgb(0xF0, 0xA0, 0x1E),
    PAPER,
    Color32::from_rgb(0xCC, 0x79, 0xA7),
];
const MOST_PLOTTED: usize = PLOT_COLORS.len();
const COLUMN_WIDTH: f32 = 49.0;
const ROW_HEIGHT: f32 = 19.0;

/// A title, the decimals shown, and the figure.
type Column = (&'static str, usize, fn(&Totals) -> f64);

const COLUMNS: [Column; 4] = [
    ("Metres", 0, |totals| totals.distance),
    ("Sprint m", 0, |totals| totals.zones[4]),
    ("Sprints", 0, |totals| totals.sprints as f64),
    ("Top m/s", 1, |totals| totals.top_speed),
];

impl Panel<'_> {
    pub(super) fn players_ui(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        self.scope_ui(ui);
        let report = self.board.aggregates.report(self.timeline);
        ui.horizontal(|ui| {
            if ui.button("Save as CSV").on_hover_text("Every figure, for a spreadsheet").clicked() {
                self.save_sheet(&report);
            }
            if ui.button("Copy table").clicked() {
                ui.ctx().copy_text(report.to_csv(b'\t'));
                self.request(BoardRequest::Notice(format!(
                    "{}: copied, to paste into a spreadsheet",
                    self.board.options.scope_words()
                )));
            }
        });
        report.estimate_note().into_iter().for_each(|note| hint_ui(ui, note));
        // The plot keeps to the foot of the panel, so that rows do not move under the pointer as they are chosen.
        let plotted = self.board.selected_players(self.timeline).len().min(MOST_PLOTTED);
        let foot = if plotted == 0 {
            ROW_HEIGHT
        } else {
            plot::HEIGHT + (ROW_HEIGHT + 4.0) * (plotted + 1) as f32 + 8.0
        };
        let rows = ScrollArea::vertical().auto_shrink(false);
        self.header_ui(ui);
        rows.max_height(ui.available_height() - foot).show(ui, |ui| self.table_ui(ui, &report));
        self.speeds_ui(ui, &report.report);
    }

    fn speeds_ui(&mut self, ui: &mut Ui, report: &Report) {
        let selected = self.board.selected_players(self.timeline);
        if selected.is_empty() {
            return hint_ui(ui, "Click a player, here or on the pitch, to plot his speed.");
        }
        heading_ui(ui, "Speed, m/s");
        let mut lines = Vec::new();
        let latest = &selected[selected.len().saturating_sub(MOST_PLOTTED)..];
        for (&ix, color) in latest.iter().zip(PLOT_COLORS) {
            let person = self.timeline.person(ix);
            lines.extend(self.speed_lines(ix).into_iter().map(|line| (color, line)));
            let now =
                self.speed(ix, self.t).map_or("not tracked".to_owned(), |speed| format!("{speed:.1} m/s"));
            let totals = report.players.iter().find(|player| player.ix == ix).map(|player| &player.totals);
            let so_far =
                totals.map(|totals| format!(" · {:.0} m · sprints: {}", totals.distance, totals.sprints));
            ui.horizontal(|ui| {
                ui.colored_label(
                    color,
                    touchline_hud::shown_name(ui.painter(), person).chars().take(18).collect::<String>(),
                );
                hint_ui(ui, now + &so_far.unwrap_or_default());
            });
        }
        let plot = TimePlot {
            name: "Speed",
            unit: "m/s",
            span: (self.t - PLOT_REACH_MS, self.t + PLOT_REACH_MS),
            at_least: [0.0, 8.5],
            threshold: Some(self.board.options.settings.zone_speeds[3].into()),
            lines,
        };
        self.plot_ui(ui, plot);
    }

    fn speed(&self, ix: PersonIx, t: f64) -> Option<f64> {
        Some(velocity(self.timeline, ix, t, &self.board.options.settings)?.length().into())
    }

    /// The speed around the playhead, broken wherever it is unknown.
    fn speed_lines(&self, ix: PersonIx) -> Vec<Vec<[f64; 2]>> {
        let first = ((self.t - PLOT_REACH_MS) / PLOT_STEP_MS).floor() * PLOT_STEP_MS;
        let times = (0..=(2.0 * PLOT_REACH_MS / PLOT_STEP_MS) as u32 + 1)
            .map(|step| first + f64::from(step) * PLOT_STEP_MS);
        let point = |t: f64| Some([t, self.speed(ix, t).filter(|_| t <= self.board.layout.span.1)?]);
        let points: Vec<Option<[f64; 2]>> = times.map(point).collect();
        points.split(Option::is_none).map(|line| line.iter().flatten().copied().collect()).collect()
    }

    fn header_ui(&mut self, ui: &mut Ui) {
        let (header, _) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
        let sorted_by = &mut self.board.panel.sort_column;
        for (column, (title, ..)) in COLUMNS.into_iter().enumerate() {
            let response = ui.interact(cell(header, column), ui.scope_id().with(title), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, title));
            if response.on_hover_text("Sort").clicked() {
                *sorted_by = (*sorted_by != Some(column)).then_some(column);
            }
            let color = if *sorted_by == Some(column) { ACCENT } else { MUTED };
            ui.painter().text(
                cell(header, column).right_center(),
                Align2::RIGHT_CENTER,
                title,
                Weight::Text.font(10.5),
                color,
            );
        }
    }

    fn table_ui(&mut self, ui: &mut Ui, full: &FullReport) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut players: Vec<(usize, &PlayerReport)> = full.report.players.iter().enumerate().collect();
        if let Some((_, _, figure)) = self.board.panel.sort_column.map(|column| COLUMNS[column]) {
            players.sort_by(|a, b| figure(&b.1.totals).total_cmp(&figure(&a.1.totals)));
        }
        for (index, player) in players {
            if self.player_row_ui(ui, player, if full.is_estimated(index) { "~" } else { "" }).clicked() {
                self.board.toggle_selected(&player.id);
            }
        }
    }

    fn player_row_ui(&self, ui: &mut Ui, player: &PlayerReport, mark: &str) -> Response {
        let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        let is_selected = self.board.selected.contains(&player.id);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &player.name));
        let (painter, font) = (ui.painter(), Weight::Text.font(12.0));
        if is_selected || response.hovered() {
            painter.rect_filled(row, 4.0, if is_selected { ui.visuals().selection.bg_fill } else { SLATE });
        }
        let number = if player.number > 0 { player.number.to_string() } else { "•".to_owned() };
        let (number_end, team) =
            (pos2(row.left() + 19.0, row.center().y), self.palette.team_ink(player.side));
        painter.text(number_end, Align2::RIGHT_CENTER, number, Weight::Strong.font(12.0), team);
        let names = painter.with_clip_rect(row.with_max_x(cell(row, 0).left() + 6.0));
        let name = touchline_hud::shown_name(painter, self.timeline.person(player.ix));
        names.text(number_end + vec2(6.0, 0.0), Align2::LEFT_CENTER, name, font.clone(), PAPER);
        for (column, (_, decimals, figure)) in COLUMNS.into_iter().enumerate() {
            let value = figure(&player.totals);
            let color = if value > 0.0 { PAPER } else { MUTED.gamma_multiply(0.6) };
            painter.text(
                cell(row, column).right_center(),
                Align2::RIGHT_CENTER,
                format!("{mark}{value:.decimals$}"),
                font.clone(),
                color,
            );
        }
        response
    }

    fn save_sheet(&mut self, report: &FullReport) {
        // Without a byte-order mark, Excel reads names in the machine's old code page.
        let sheet = format!("\u{feff}{}", report.to_csv(b','));
        self.save_file(&self.board.options.scope_words(), "stats.csv", sheet.as_bytes());
    }
}

fn cell(row: Rect, column: usize) -> Rect {
    let right = row.right() - 6.0 - (COLUMNS.len() - 1 - column) as f32 * COLUMN_WIDTH;
    row.with_min_x(right - COLUMN_WIDTH).with_max_x(right)
}
