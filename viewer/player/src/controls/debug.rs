//! The debug panel: what the source, the playhead and the renderer are doing.

use egui::{Align2, Area, Context, Grid, Id, RichText, vec2};
use glam::UVec2;
use touchline_render::{FrameStats, Quality};
use touchline_wire::Link;

use super::{PlayerState, widgets};

/// What the window measures as it draws.
#[derive(Default)]
pub struct Diagnostics {
    pub adapter: String,
    pub quality: Quality,
    pub stats: FrameStats,
    pub window_size: UVec2,
    pub scene_update: std::time::Duration,
    /// Smoothed.
    frame_secs: Option<f32>,
}

impl Diagnostics {
    pub fn note_frame(&mut self, secs: f32) {
        // About half a second's memory at any frame rate.
        let share = (secs / 0.5).min(1.0);
        self.frame_secs = Some(self.frame_secs.map_or(secs, |smoothed| egui::lerp(smoothed..=secs, share)));
    }
}

pub fn show(ctx: &Context, state: &PlayerState) {
    let Diagnostics { adapter, quality, stats, window_size, frame_secs, .. } = state.diagnostics;
    let link = match &state.reception.link {
        Link::Connecting => "connecting".to_owned(),
        Link::Recorded => "recorded".to_owned(),
        Link::Live { chunk_secs: Some(secs) } => format!("live, {secs} s chunks"),
        Link::Live { chunk_secs: None } => "live".to_owned(),
        Link::Reconnecting { .. } => "reconnecting".to_owned(),
    };
    let mut rows = vec![
        (
            "Frame rate",
            frame_secs
                .map(|secs| format!("{:.0} fps, {:.1} ms", 1.0 / secs, secs * 1000.0))
                .unwrap_or_default(),
        ),
        ("Source", link),
    ];
    if let Some(timeline) = state.reception.playable() {
        let (t, newest) = (state.playhead.t(), timeline.frame_span().map_or(0, |(_, newest)| newest));
        let ahead = timeline.frame_count() - timeline.frame_at(t).map_or(0, |frame| frame.index() + 1);
        rows.extend([
            ("Playhead", format!("{t:.0} ms")),
            ("Last state t", format!("{newest} ms")),
            ("Lag", format!("{:.0} ms", newest as f64 - t)),
            ("Frames", timeline.frame_count().to_string()),
            (
                "Buffer",
                format!("{ahead} frames ahead, {:.1} MB in all", timeline.stored_bytes() as f64 / 1e6),
            ),
            (
                "Warnings",
                (state.reception.warnings.iter().count() + timeline.warnings().iter().count()).to_string(),
            ),
        ]);
    }
    rows.extend(state.scene.map(|scene| ("Shot", scene.direction.shot.name().to_owned())));
    let [scene, window] = [stats.scene_size, *window_size].map(|size| format!("{}x{}", size.x, size.y));
    rows.push(("Picture", format!("{}, {scene} in {window}, {} draws", quality.name(), stats.draw_calls)));
    rows.push(("GPU", adapter.clone()));

    let top = ctx.viewport_rect().height() * 0.05 + 46.0;
    Area::new(Id::unique("debug")).anchor(Align2::LEFT_TOP, vec2(12.0, top)).interactable(false).show(
        ctx,
        |ui| {
            widgets::pill_frame(ctx).show(ui, |ui| {
                Grid::new("rows").spacing(vec2(14.0, 1.0)).min_row_height(14.0).show(ui, |ui| {
                    for (name, value) in rows {
                        ui.label(RichText::new(name).small().weak());
                        ui.label(RichText::new(value).small());
                        ui.end_row();
                    }
                });
            });
        },
    );
}
