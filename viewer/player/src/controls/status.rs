//! Says why there is no picture yet, or why it has stopped.

use egui::{Align2, Area, Color32, Context, Id, LayerId, Order, Rect, Stroke, StrokeKind, vec2};
use touchline_hud::Weight;
use touchline_hud::palette::{ACCENT, MUTED, PAPER, YELLOW};
use touchline_model::TimeSpec;
use touchline_scene::{Status, Supply};
use touchline_wire::Link;

use super::widgets::pill_frame;
use super::wording::{brief, capitalised};
use super::{PlayerState, bar_height};
use crate::player::Reception;

/// A shorter wait is over before a message about it could be read.
const PATIENCE_SECS: f32 = 0.4;

/// The screen before the first frame.
pub fn show_opening(ctx: &Context, state: &PlayerState) {
    let source = state.sources.first().map(|source| state.platform.name_of(source).shown).unwrap_or_default();
    show_splash(
        ctx,
        state.presentation.channel_name(),
        &opening_words(state.reception, state.playhead.pending_seek(), &source),
    );
    ctx.request_repaint_after_secs(0.05);
}

pub fn opening_words(reception: &Reception, seek: Option<TimeSpec>, source: &str) -> String {
    let source = brief(source);
    match &reception.link {
        Link::Reconnecting { reason } => format!("Trying {source} again: {}", brief(reason)),
        _ if let Some(time) = seek.filter(|_| reception.timeline.is_some()) => {
            format!("Reading up to {time}")
        }
        _ if reception.timeline.is_some() => "Waiting for the first frame".to_owned(),
        Link::Live { .. } => "Connected, and waiting for the match to begin".to_owned(),
        Link::Connecting | Link::Recorded => format!("Opening {source}"),
    }
}

pub fn show_splash(ctx: &Context, channel: &str, doing: &str) {
    let (painter, window) = (ctx.layer_painter(LayerId::background()), ctx.viewport_rect());
    let rule = Rect::from_center_size(window.center(), vec2(210.0, 3.0));
    painter.text(
        rule.center() - vec2(0.0, 6.0),
        Align2::CENTER_BOTTOM,
        channel.to_uppercase(),
        Weight::Heavy.font(36.0),
        PAPER,
    );
    painter.rect_filled(rule, 0, PAPER.gamma_multiply(0.15));
    let sweep = (ctx.time() * 0.5 + 0.25).fract() as f32 * 270.0 - 60.0;
    let lit = rule.with_max_x(rule.left() + 60.0).translate(vec2(sweep, 0.0));
    painter.with_clip_rect(rule).rect_filled(lit, 0, ACCENT);
    let text =
        painter.layout(doing.to_owned(), Weight::Text.font(13.5), MUTED, (window.width() - 40.0).min(560.0));
    painter.galley(rule.center() + vec2(-text.size().x / 2.0, 18.0), text, MUTED);
}

/// The screen when there is no GPU. It is all text, which is all that the CPU's painter can draw.
pub fn show_fault(ctx: &Context, reason: &str) {
    let (painter, window) = (ctx.layer_painter(LayerId::background()), ctx.viewport_rect());
    let width = (window.width() - 48.0).clamp(40.0, 520.0);
    let blocks = [
        ("The match cannot be drawn".to_owned(), Weight::Heavy.font(22.0), PAPER),
        (capitalised(reason), Weight::Text.font(15.0), YELLOW),
        ("Enter tries again. Esc closes the window.".to_owned(), Weight::Text.font(13.5), MUTED),
    ]
    .map(|(text, font, color)| painter.layout(text, font, color, width));
    let step = |block: &egui::Galley| block.size().y + 14.0;
    let height: f32 = blocks.iter().map(|block| step(block)).sum();
    let mut corner = (window.center() - vec2(width, height) / 2.0).max(egui::Pos2::ZERO);
    for block in blocks {
        painter.galley(corner, block.clone(), PAPER);
        corner.y += step(&block);
    }
}

pub fn show_waiting(ctx: &Context, state: &PlayerState) {
    let is_buffering = state.playhead.status() == Status::Buffering;
    let reason = match (&state.reception.link, state.playhead.pending_seek()) {
        (Link::Reconnecting { reason }, _) if state.reception.supply != Supply::Complete => {
            Some(format!("Reconnecting: {}", brief(reason)))
        }
        (_, Some(time)) => Some(format!("Waiting for {time} to arrive")),
        _ if !is_buffering => None,
        _ if state.reception.supply == Supply::Loading => Some("Loading".to_owned()),
        _ => Some("Waiting for data from the source".to_owned()),
    };
    let waited = ctx.animate_bool_with_time(Id::unique("waiting"), reason.is_some(), PATIENCE_SECS);
    let Some(reason) = reason.filter(|_| waited == 1.0) else { return };
    let (anchor, offset) = if is_buffering {
        (Align2::CENTER_CENTER, 0.0)
    } else {
        (Align2::CENTER_BOTTOM, -bar_height(ctx) - 60.0)
    };
    Area::new(Id::unique("reason")).anchor(anchor, vec2(0.0, offset)).interactable(false).show(ctx, |ui| {
        ui.set_max_width((ctx.viewport_rect().width() - 60.0).clamp(40.0, 620.0));
        pill_frame(ctx).show(ui, |ui| {
            ui.horizontal(|ui| {
                let (_, place) = ui.allocate_space(vec2(14.0, 14.0));
                let pulse = 0.6 + 0.4 * (ctx.time() * 5.0).sin() as f32;
                ui.painter().circle_filled(place.center(), 5.0, ACCENT.gamma_multiply(pulse));
                ui.add(egui::Label::new(reason).wrap());
            });
        });
    });
}

pub fn show_drop_hint(ctx: &Context) {
    if ctx.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let (painter, window) =
        (ctx.layer_painter(LayerId::new(Order::Tooltip, Id::unique("drop"))), ctx.viewport_rect());
    painter.rect_filled(window, 0, Color32::from_black_alpha(170));
    painter.rect_stroke(window.shrink(18.0), 12, Stroke::new(2.0, ACCENT), StrokeKind::Inside);
    painter.text(window.center(), Align2::CENTER_CENTER, "Drop to open", Weight::Heavy.font(26.0), PAPER);
}
