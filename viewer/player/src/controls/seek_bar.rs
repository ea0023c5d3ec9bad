//! The timeline: periods, what has loaded, event markers, the marked range, and a preview under the pointer.

use egui::{
    Align2, Color32, CursorIcon, Id, LayerId, Order, Painter, Rangef, Rect, Sense, Stroke, Ui, WidgetInfo,
    pos2, vec2,
};
use touchline_hud::palette::{ACCENT, GREEN, INK, MUTED, PAPER, RED, YELLOW, team_on_ink};
use touchline_hud::{Weight, one_line, paint_pitch_preview};
use touchline_model::{Event, EventKind, Severity, TimeSpec, Timeline};
use touchline_scene::{EVENT_LEAD_MS, Scene, Status};

use super::wording::{describe, is_disallowed, side_of};
use super::{Commands, PlayerState};
use crate::player::Extent;
use crate::style::{FINGER, HAIRLINE, PANEL, is_touch};

/// The height of the strip of markers over the track.
const LANE: f32 = 17.0;
const MARKER_REACH: f32 = 6.0;
/// Of the markers and the track together.
pub const HEIGHT: f32 = 34.0;
const PERIOD_GAP: f32 = 3.0;

/// Stream time along the track.
#[derive(Clone, Copy)]
struct Ruler {
    first: f64,
    last: f64,
    xs: Rangef,
}

impl Ruler {
    fn x(self, t: f64) -> f32 {
        self.xs.min + self.xs.span() * ((t - self.first) / (self.last - self.first)).clamp(0.0, 1.0) as f32
    }

    fn t(self, x: f32) -> f64 {
        self.first
            + (self.last - self.first) * f64::from(((x - self.xs.min) / self.xs.span()).clamp(0.0, 1.0))
    }
}

pub fn seek_bar_ui(
    ui: &Ui,
    rect: Rect,
    state: &PlayerState,
    timeline: &Timeline,
    scene: &Scene,
    commands: &mut Commands,
) {
    let extent = Extent::of(timeline, state.reception);
    let ruler = Ruler { first: extent.first, last: extent.last.max(extent.first + 1.0), xs: rect.x_range() };

    let is_touch = is_touch(ui.ctx());
    let reach = if is_touch { rect.with_max_y(rect.top() + FINGER).expand2(vec2(14.0, 0.0)) } else { rect };
    let response = ui.interact(reach, Id::unique("seek bar"), Sense::CLICK | Sense::DRAG);
    let response = response.on_hover_cursor(CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::slider(true, state.playhead.t(), "Timeline"));
    let held = response.interact_pointer_pos();
    let pointer = held.or(response.hover_pos());
    let markers = || timeline.events().iter().filter(|event| marker_rank(event).is_some());
    let is_scrubbing = response.dragged() || response.drag_stopped();
    let on_marker = pointer
        .filter(|pointer| pointer.y < rect.top() + LANE && !is_scrubbing && !is_touch)
        .and_then(|pointer| {
            let distance = |event: &Event| (ruler.x(event.t as f64) - pointer.x).abs();
            markers()
                .filter(|event| distance(event) <= MARKER_REACH)
                .min_by_key(|event| (marker_rank(event), distance(event) as u8))
        });
    let pointed_t = pointer.map(|pointer| on_marker.map_or(ruler.t(pointer.x), |event| event.t as f64));
    if let Some(t) = pointed_t.filter(|_| held.is_some()) {
        commands.give(extent.go_to(if on_marker.is_some() { t - EVENT_LEAD_MS } else { t.min(extent.last) }));
    }

    let swell = ui.ctx().animate_bool_with_time(response.id, pointer.is_some(), 0.1);
    let track = Rect::from_center_size(
        pos2(rect.center().x, rect.top() + LANE + 7.0),
        vec2(rect.width(), 4.0 + 2.0 * swell),
    );
    let knob_t = match state.playhead.pending_seek() {
        Some(TimeSpec::Stream(t)) => t as f64,
        // The delay behind the edge breathes with every chunk, and the knob should not.
        _ if state.playhead.status() == Status::Live => ruler.last,
        _ => state.playhead.t(),
    };
    let knob = pos2(ruler.x(knob_t), track.center().y);
    let painter = ui.painter();
    paint_track(painter, track, ruler, timeline, &extent.loaded, knob.x);
    let lane_y = rect.top() + 10.0;
    for rank in (0..3).rev() {
        let mut last_x = f32::MIN;
        for event in markers().filter(|event| marker_rank(event) == Some(rank)) {
            let x = ruler.x(event.t as f64).round();
            if std::mem::replace(&mut last_x, x) != x {
                paint_marker(painter, pos2(x, lane_y), event, timeline, scene);
            }
        }
    }
    for (t, _) in state.presentation.board.bookmarks() {
        let tip = pos2(ruler.x(t), track.bottom() + 1.0);
        let corners = vec![tip, tip + vec2(4.0, 6.0), tip + vec2(-4.0, 6.0)];
        painter.add(egui::Shape::convex_polygon(corners, PAPER, Stroke::NONE));
    }
    let mut found: Vec<_> = state.presentation.board.found().map(|t| ruler.x(t).round()).collect();
    found.dedup();
    for x in found {
        painter.vline(x, track.top() - 4.0..=track.bottom() + 4.0, (1.5, ACCENT));
    }
    paint_range(painter, track, ruler, state);
    painter.circle_filled(knob, if is_touch { 8.0 + 3.0 * swell } else { 6.0 + 1.5 * swell }, ACCENT);
    if let Some(t) = pointed_t {
        let bookmark = state
            .presentation
            .board
            .bookmarks()
            .find(|&(at, _)| (ruler.x(at) - ruler.x(t)).abs() <= MARKER_REACH);
        let caption =
            on_marker.map(|event| describe(timeline, event)).map(|(what, who)| format!("{what}  {who}"));
        let caption = caption.or(bookmark.map(|(_, name)| name.to_owned()));
        paint_preview(ui, pos2(ruler.x(t), rect.top() - 6.0), state, timeline, scene, t, caption);
    }
}

/// One length of track for each period, like a video's chapters.
fn paint_track(
    painter: &Painter,
    track: Rect,
    ruler: Ruler,
    timeline: &Timeline,
    loaded: &[(f64, f64)],
    knob_x: f32,
) {
    let starts = timeline.periods().into_iter().skip(1).map(|period| ruler.x(period.start as f64));
    let mut left = track.left();
    for right in starts.chain([track.right() + PERIOD_GAP]) {
        let fill = |from: f32, to: f32, color: Color32| {
            let (from, to) = (from.max(left), to.min(right - PERIOD_GAP));
            if to > from {
                painter.rect_filled(Rect::from_x_y_ranges(from..=to, track.y_range()), 2, color);
            }
        };
        fill(left, right, PAPER.gamma_multiply(0.18));
        for &(from, to) in loaded {
            fill(ruler.x(from), ruler.x(to), PAPER.gamma_multiply(0.24));
            fill(ruler.x(from), ruler.x(to).min(knob_x), ACCENT);
        }
        left = left.max(right);
    }
}

fn paint_range(painter: &Painter, track: Rect, ruler: Ruler, state: &PlayerState) {
    let (from, to) = state.presentation.board.marks();
    let band = track.y_range().expand(4.0);
    if let Some((from, to)) = from.zip(to) {
        painter.rect_filled(
            Rect::from_x_y_ranges(ruler.x(from)..=ruler.x(to), band),
            0,
            PAPER.gamma_multiply(0.3),
        );
    }
    for (t, letter, outward) in [(from, "A", -1.0), (to, "B", 1.0)] {
        let Some(x) = t.map(|t| ruler.x(t)) else { continue };
        let flag = Rect::from_center_size(pos2(x + outward * 6.0, band.min - 6.0), vec2(13.0, 13.0));
        painter.vline(x, band, Stroke::new(1.5, PAPER));
        painter.rect_filled(flag, 2, PAPER);
        painter.text(flag.center(), Align2::CENTER_CENTER, letter, Weight::Heavy.font(10.0), INK);
    }
}

/// The lower, the more it matters.
fn marker_rank(event: &Event) -> Option<u8> {
    match event.kind {
        EventKind::Goal { .. } => Some(0),
        EventKind::Foul { severity: Severity::Yellow | Severity::Red, .. }
        | EventKind::Substitution { .. }
        | EventKind::PenaltyAttempt { .. } => Some(1),
        EventKind::Shot { .. } => Some(2),
        _ => None,
    }
}

/// An event's symbol, in the timeline and in the event list.
pub fn paint_marker(painter: &Painter, at: egui::Pos2, event: &Event, timeline: &Timeline, scene: &Scene) {
    let team = side_of(timeline, event).map_or(MUTED, |side| team_on_ink(&scene.cast, side));
    let card = |color| painter.rect_filled(Rect::from_center_size(at, vec2(6.0, 9.0)), 1, color);
    match event.kind {
        EventKind::Goal { .. } if is_disallowed(timeline, event) => {
            painter.circle_stroke(at, 4.2, Stroke::new(1.2, MUTED))
        }
        EventKind::Goal { .. } => painter.circle(at, 4.2, team, Stroke::new(1.6, PAPER)),
        EventKind::Foul { severity: Severity::Yellow, .. } => card(YELLOW),
        EventKind::Foul { severity: Severity::Red, .. } => card(RED),
        EventKind::Substitution { .. } => {
            let corners = vec![at + vec2(0.0, -3.5), at + vec2(4.0, 3.5), at + vec2(-4.0, 3.5)];
            painter.add(egui::Shape::convex_polygon(corners, GREEN, Stroke::NONE))
        }
        EventKind::PenaltyAttempt { .. } => painter.circle_stroke(at, 3.0, Stroke::new(1.6, team)),
        _ => painter.circle_filled(at, 2.2, team),
    };
}

fn paint_preview(
    ui: &Ui,
    foot: egui::Pos2,
    state: &PlayerState,
    timeline: &Timeline,
    scene: &Scene,
    t: f64,
    caption: Option<String>,
) {
    let window = ui.ctx().viewport_rect();
    let painter = Painter::new(ui.ctx().clone(), LayerId::new(Order::Tooltip, Id::unique("preview")), window);
    let pitch_size = vec2(1.5, 1.0) * (window.height() * 0.24).clamp(80.0, 132.0);
    let size = pitch_size + vec2(10.0, if caption.is_some() { 50.0 } else { 32.0 });
    let left = (foot.x - size.x / 2.0).min(window.right() - size.x - 8.0).max(8.0);
    let card = Rect::from_min_size(pos2(left, foot.y - size.y), size);
    painter.rect(card, 8, PANEL, Stroke::new(1.0, HAIRLINE), egui::StrokeKind::Inside);
    let pitch = Rect::from_min_size(card.min + vec2(5.0, 5.0), pitch_size);
    if timeline.span().is_some_and(|(_, last)| t <= last as f64) {
        paint_pitch_preview(&painter, pitch, timeline, &scene.cast, t);
        let line = pitch.bottom() + 13.0;
        let score = state.reception.score_at(t).map(|[home, away]| format!("{home} – {away}"));
        let font = Weight::Strong.font(13.0);
        painter.text(
            pos2(pitch.left() + 4.0, line),
            Align2::LEFT_CENTER,
            timeline.clock_at(t),
            font.clone(),
            PAPER,
        );
        painter.text(
            pos2(pitch.right() - 4.0, line),
            Align2::RIGHT_CENTER,
            score.unwrap_or_default(),
            font,
            MUTED,
        );
    } else {
        painter.text(card.center(), Align2::CENTER_CENTER, "Still loading", Weight::Text.font(13.0), MUTED);
    }
    if let Some(caption) = caption {
        let text = one_line(&painter, &caption, Weight::Text.font(12.5), ACCENT, pitch.width() - 8.0);
        painter.galley(pitch.left_bottom() + vec2(4.0, 23.0), text, ACCENT);
    }
}
