//! The row of drawing tools.

use egui::accesskit::Role;
use egui::{Color32, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use super::{Panel, control_height, hint_ui, is_for_finger};
use crate::notes::Pen;
use crate::{BoardCommand, Style, Tool};

/// Lines on a grid that runs from −8 to 8, and circles as x, y and radius.
struct Icon(&'static [&'static [[i8; 2]]], &'static [[i8; 3]]);

const UNDO: Icon =
    Icon(&[&[[-3, -6], [-7, -2], [-3, 2]], &[[-7, -2], [3, -2], [6, 0], [6, 4], [3, 6], [-1, 6]]], &[]);
const REDO: Icon =
    Icon(&[&[[3, -6], [7, -2], [3, 2]], &[[7, -2], [-3, -2], [-6, 0], [-6, 4], [-3, 6], [1, 6]]], &[]);

fn icon(tool: Tool) -> Icon {
    match tool {
        Tool::Select => Icon(&[&[[-4, -7], [-4, 6], [0, 2], [6, 2], [-4, -7]]], &[]),
        Tool::Ruler => Icon(
            &[
                &[[-8, -3], [8, -3], [8, 4], [-8, 4], [-8, -3]],
                &[[-4, -3], [-4, 0]],
                &[[0, -3], [0, 1]],
                &[[4, -3], [4, 0]],
            ],
            &[],
        ),
        Tool::Arrow => Icon(&[&[[-6, 6], [6, -6]], &[[-1, -6], [6, -6], [6, 1]]], &[]),
        Tool::Zone => Icon(
            &[&[[-7, -6], [7, -6], [7, 6], [-7, 6], [-7, -6]], &[[-7, 2], [1, -6]], &[[-1, 6], [7, -2]]],
            &[],
        ),
        Tool::Spotlight => Icon(&[], &[[0, 0, 6], [0, 0, 1]]),
        Tool::Text => {
            Icon(&[&[[-6, -3], [-6, -6], [6, -6], [6, -3]], &[[0, -6], [0, 7]], &[[-3, 7], [3, 7]]], &[])
        }
        Tool::Link => Icon(&[&[[-3, 3], [3, -3]]], &[[-5, 5, 2], [5, -5, 2]]),
    }
}

impl Icon {
    fn paint(&self, painter: &Painter, center: Pos2, color: Color32) {
        let (stroke, point) = (Stroke::new(1.4, color), |x: i8, y: i8| center + vec2(x.into(), y.into()));
        for pair in self.0.iter().flat_map(|line| line.windows(2)) {
            painter.line(pair.iter().map(|&[x, y]| point(x, y)).collect(), stroke);
        }
        painter.extend(
            self.1.iter().map(|&[x, y, radius]| Shape::circle_stroke(point(x, y), radius.into(), stroke)),
        );
    }

    fn button_ui(&self, ui: &mut Ui, name: &str, is_selected: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(31.0, control_height(ui, 28.0)), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_selected, name));
        let visuals = ui.style().interact_selectable(&response, is_selected);
        if is_selected || response.hovered() {
            ui.painter().rect_filled(rect, 6.0, visuals.weak_bg_fill);
        }
        self.paint(ui.painter(), rect.center(), visuals.fg_stroke.color);
        response
    }
}

impl Panel<'_> {
    pub(super) fn tools_ui(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for tool in Tool::ALL {
                let button = icon(tool).button_ui(ui, tool.title(), self.board.hand.tool == tool);
                if button.on_hover_text(format!("{} ({})", tool.title(), tool.key().name())).clicked() {
                    self.run(BoardCommand::Tool(tool));
                }
            }
            ui.add_space(10.0);
            let notebook = &self.board.notebook;
            let steps = [
                (UNDO, "Undo", notebook.can_undo(), BoardCommand::Undo),
                (REDO, "Redo", notebook.can_redo(), BoardCommand::Redo),
            ];
            for (icon, name, is_possible, command) in steps {
                if ui
                    .add_enabled_ui(is_possible, |ui| icon.button_ui(ui, name, false))
                    .inner
                    .on_hover_text(name)
                    .clicked()
                {
                    self.run(command);
                }
            }
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if self.board.hand.tool != Tool::Select {
                pens_ui(ui, &mut self.board.hand.pen);
                ui.add_space(4.0);
            }
            let hint = self.board.hand.tool.hint();
            hint_ui(ui, if is_for_finger(ui) { hint.replace("Click", "Tap") } else { hint.to_owned() });
        });
    }
}

pub(super) fn pens_ui(ui: &mut Ui, chosen: &mut Pen) {
    for pen in Pen::ALL {
        let (rect, response): (Rect, _) =
            ui.allocate_exact_size(egui::Vec2::splat(control_height(ui, 18.0)), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(Role::RadioButton, true, *chosen == pen, format!("{pen:?} pen"))
        });
        let color = pen.color(Style::Dark);
        ui.painter().circle_filled(rect.center(), 5.0, color);
        if *chosen == pen {
            ui.painter().circle_stroke(rect.center(), 7.0, (1.2, color));
        }
        if response.clicked() {
            *chosen = pen;
        }
    }
}
