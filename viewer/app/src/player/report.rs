//! The player's state as JSON, for scripts.

use serde_json::{Value, json};
use touchline_model::Timeline;
use touchline_scene::Status;

use super::{Player, Reception};

impl Player {
    /// A line of `--trace`. `None` while there is no match on screen.
    pub(crate) fn trace_json(&self, wall_ms: f64) -> Option<Value> {
        Some(json!({
            "wall_ms": wall_ms,
            "t": (self.playhead.t() * 1000.0).round() / 1000.0,
            "newest_t": self.newest_t(),
            "camera": self.scene.as_ref()?.direction.shot.name(),
            "mode": self.studio.stage.camera(),
            "status": self.status_name(),
        }))
    }

    pub(super) fn status_json(&self, reception: &Reception) -> Value {
        let (timeline, playhead, t) = (reception.playable(), &self.playhead, self.playhead.t());
        let followed =
            timeline.zip(self.studio.stage.followed()).map(|(timeline, ix)| &timeline.person(ix).player.id);
        json!({
            "status": self.status_name(),
            "t": timeline.map(|_| t),
            "newest_t": timeline.and_then(Timeline::frame_span).map(|(_, newest)| newest),
            "clock": timeline.map(|timeline| timeline.clock_at(t).to_string()),
            "score": reception.score_at(t),
            "rate": playhead.rate(),
            "loop": playhead.loop_points(),
            "camera": self.scene.as_ref().map(|scene| scene.direction.shot.name()),
            "mode": self.studio.stage.camera(),
            "following": followed,
        })
    }

    fn status_name(&self) -> &'static str {
        match self.playhead.status() {
            Status::Buffering => "buffering",
            Status::Playing => "playing",
            Status::Paused => "paused",
            Status::Live => "live",
            Status::Behind { .. } => "behind",
            Status::Ended => "ended",
        }
    }
}
