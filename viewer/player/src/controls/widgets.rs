//! The small parts that the bar and the panels are made of.

use egui::{
    Align, Align2, Color32, Context, Frame, Id, Layout, Margin, Modal, Rect, Response, RichText, Role, Sense,
    Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use touchline_hud::palette::{ACCENT, MUTED, PAPER};
use touchline_hud::{Weight, one_line};

use super::icons::Icon;
use crate::style::{FINGER, HOVER, is_touch};

/// Of a line in a menu or list.
pub fn row_height(ctx: &Context) -> f32 {
    if is_touch(ctx) { FINGER } else { 26.0 }
}

/// A clickable patch that lights under the pointer, named for screen readers.
pub fn pad(ui: &Ui, rect: Rect, id: Id, name: &str) -> Response {
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    if response.hovered() {
        ui.painter().rect_filled(rect, 6, HOVER);
    }
    if response.has_focus() {
        ui.painter().rect_stroke(rect, 6, Stroke::new(1.5, ACCENT), StrokeKind::Inside);
    }
    response
}

/// A line of a menu or list: lit if it is on, with a hint at the right.
pub fn row_ui(ui: &mut Ui, name: &str, hint: &str, is_on: bool) -> Response {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), row_height(ui.ctx())));
    let response = pad(ui, rect, id, name);
    let painter = ui.painter();
    let hint = painter.text(
        rect.right_center() - vec2(8.0, 0.0),
        Align2::RIGHT_CENTER,
        hint,
        Weight::Text.font(12.0),
        MUTED,
    );
    let text = one_line(painter, name, Weight::Text.font(13.5), PAPER, hint.left() - rect.left() - 30.0);
    painter.galley(rect.left_center() + vec2(22.0, -text.size().y / 2.0), text, PAPER);
    if is_on {
        let tick = [vec2(6.0, 0.0), vec2(9.5, 3.5), vec2(16.0, -4.0)];
        painter.line(tick.map(|point| rect.left_center() + point).to_vec(), Stroke::new(1.8, ACCENT));
    }
    response
}

pub fn section_ui(ui: &mut Ui, title: &str) {
    ui.label(
        RichText::new(title.to_uppercase())
            .font(Weight::Strong.font(10.5))
            .extra_letter_spacing(1.0)
            .color(MUTED),
    );
}

/// A panel's heading. True if its close button was clicked.
pub fn heading_ui(ui: &mut Ui, title: &str, can_close: bool) -> bool {
    let row = ui.horizontal(|ui| {
        ui.heading(title);
        can_close
            && ui
                .with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let (id, rect) = ui.allocate_space(egui::Vec2::splat(row_height(ui.ctx())));
                    let response = pad(ui, rect, id, "Close");
                    Icon::Close.paint(ui.painter(), rect.center(), 16.0, MUTED);
                    response.clicked()
                })
                .inner
    });
    row.inner
}

pub fn panel_frame(ctx: &Context) -> Frame {
    Frame::window(&ctx.global_style())
}

/// A dialog in the middle of the window, at most `width` wide. False once it should close.
pub fn dialog(ctx: &Context, name: &str, width: f32, contents: impl FnOnce(&mut Ui) -> bool) -> bool {
    let frame = panel_frame(ctx).inner_margin(Margin::same(18));
    let modal = Modal::new(Id::unique(name)).frame(frame).backdrop_color(Color32::from_black_alpha(120));
    let shown = modal.show(ctx, |ui| {
        ui.set_width(width.min(ctx.viewport_rect().width() - 60.0).max(60.0));
        contents(ui)
    });
    shown.inner && !shown.should_close()
}

/// The rounded label that notices and status lines share.
pub fn pill_frame(ctx: &Context) -> Frame {
    panel_frame(ctx).inner_margin(Margin::symmetric(14, 8)).corner_radius(8).shadow(egui::Shadow::NONE)
}
