//! A plot against match time, tied to the playhead. Clicking it seeks.

use egui::{Color32, CursorIcon, Ui};
use egui_plot::{GridInput, GridMark, HLine, HoverPosition, Line, LineStyle, Plot, VLine};
use touchline_hud::palette::{ACCENT, MUTED, SLATE};

use super::Panel;
use crate::BoardRequest;

pub(super) const HEIGHT: f32 = 92.0;
/// Steps that read well on a clock, in seconds.
const TIME_STEPS: [f64; 10] = [2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 900.0, 1800.0, 21_600.0];
const VALUE_STEPS: [f64; 7] = [2.0, 5.0, 10.0, 20.0, 50.0, 500.0, 50_000.0];

pub(super) struct TimePlot {
    pub name: &'static str,
    pub unit: &'static str,
    /// Stream milliseconds.
    pub span: (f64, f64),
    /// Values that are always in view.
    pub at_least: [f64; 2],
    /// A dashed line across it.
    pub threshold: Option<f64>,
    pub lines: Vec<(Color32, Vec<[f64; 2]>)>,
}

impl Panel<'_> {
    pub(super) fn plot_ui(&mut self, ui: &mut Ui, plot: TimePlot) {
        let TimePlot { name, unit, span: (from, to), at_least, threshold, lines } = plot;
        let values = lines.iter().flat_map(|(_, line)| line).map(|point| point[1]);
        let [low, high] = values.fold(at_least, |[low, high], value| [low.min(value), high.max(value)]);
        let (timeline, t) = (self.timeline, self.t);
        let shown = Plot::new(name)
            .height(HEIGHT)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .allow_double_click_reset(false)
            .show_background(false)
            .show_crosshair(false)
            .grid_color(SLATE.lerp_to_gamma(MUTED, 0.15))
            .grid_spacing(4.0..=16.0)
            .custom_x_axes(vec![
                axis(egui_plot::AxisHints::new_x())
                    .formatter(|mark, _| timeline.clock_at(mark.value).to_string()),
            ])
            .custom_y_axes(vec![
                axis(egui_plot::AxisHints::new_y())
                    .min_thickness(24.0)
                    .formatter(|mark, _| format!("{:.0}", mark.value)),
            ])
            .x_grid_spacer(|input| marks(&input, &TIME_STEPS.map(|secs| secs * 1000.0), 6.5))
            .y_grid_spacer(|input| marks(&input, &VALUE_STEPS, 4.5))
            .label_formatter(|hover| {
                Some(match hover {
                    HoverPosition::NearDataPoint { position, .. } => {
                        format!("{}  {:.1} {unit}", timeline.clock_at(position.x), position.y)
                    }
                    HoverPosition::Elsewhere { position } => timeline.clock_at(position.x).to_string(),
                })
            })
            .show(ui, |plot| {
                plot.set_plot_bounds_x(from..=to.max(from + 1.0));
                plot.set_plot_bounds_y(low - 0.04 * (high - low)..=high + 0.08 * (high - low));
                if let Some(value) = threshold {
                    plot.hline(
                        HLine::new("", value)
                            .color(MUTED)
                            .style(LineStyle::dashed_dense())
                            .allow_hover(false),
                    );
                }
                for (color, points) in lines {
                    plot.line(Line::new("", points).color(color).width(1.4));
                }
                plot.vline(VLine::new("", t).color(ACCENT).allow_hover(false));
            });
        let response =
            shown.response.on_hover_cursor(CursorIcon::PointingHand).accessible_name(format!("{name} plot"));
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            self.request(BoardRequest::Seek(shown.transform.value_from_position(at).x));
        }
    }
}

fn axis(hints: egui_plot::AxisHints<'_>) -> egui_plot::AxisHints<'_> {
    hints
        .label_spacing(4.0..=8.0)
        .tick_label_font(touchline_hud::Weight::Text.font(10.0))
        .tick_label_color(MUTED)
}

/// Marks at the smallest of `steps` that makes no more than `most` of them.
fn marks(input: &GridInput, steps: &[f64], most: f64) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let Some(&step_size) = steps.iter().find(|&step| (high - low) / step <= most) else { return Vec::new() };
    let multiples = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
    multiples.map(|multiple| GridMark { value: multiple as f64 * step_size, step_size }).collect()
}
