//! The player's state for others: as JSON for scripts, and in words for a page's title and screen readers.

use serde::Serialize;
use serde_json::{Value, json};
use touchline_model::{Event, EventKind, Side, Timeline};
use touchline_scene::Status;

use super::{Player, Reception};
use crate::controls::{brief, describe, is_key_event};

/// An event is news for this long.
const NEWS_MS: f64 = 8000.0;

/// What someone who cannot see the picture is told.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Such as `Reds 1 – 0 Blues`.
    pub score: String,
    pub clock: String,
    /// The latest line of commentary, or else the latest event that matters.
    pub news: String,
    pub is_playing: bool,
    pub is_muted: bool,
}

impl Player {
    /// A line of `--trace`. `None` while there is no match on screen.
    pub fn trace_json(&self, wall_ms: f64) -> Option<Value> {
        Some(json!({
            "wall_ms": wall_ms,
            "t": (self.playhead.t() * 1000.0).round() / 1000.0,
            "newest_t": self.newest_t(),
            "camera": self.scene.as_ref()?.direction.shot.name(),
            "mode": self.presentation.stage.camera(),
            "status": self.status_name(),
        }))
    }

    /// What the `status` command prints.
    pub fn status_json(&self) -> Value {
        self.status_of(&self.reception)
    }

    /// The teams, for a title bar.
    pub fn title(&self) -> Option<String> {
        let [home, away] = team_names(self.timeline()?);
        Some(format!("{home} v {away}"))
    }

    /// `None` while there is no match on screen.
    pub fn summary(&self) -> Option<Summary> {
        let (timeline, t) = (self.timeline().filter(|_| self.has_picture())?, self.playhead.t());
        let [home, away] = team_names(timeline);
        let score = self.reception.score_at(t).map_or_else(|| "v".to_owned(), |[a, b]| format!("{a} – {b}"));
        let is_news =
            |event: &&Event| is_key_event(&event.kind) || matches!(event.kind, EventKind::Commentary { .. });
        let news = timeline.events_between(t - NEWS_MS, t).iter().rfind(is_news).map(|event| {
            let parts = <[String; 2]>::from(describe(timeline, event));
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
        });
        Some(Summary {
            score: format!("{home} {score} {away}"),
            clock: timeline.clock_at(t).to_string(),
            news: news.unwrap_or_default(),
            is_playing: self.is_running(),
            is_muted: !self.choices.sound,
        })
    }

    pub(super) fn status_of(&self, reception: &Reception) -> Value {
        let (timeline, playhead, t) = (reception.playable(), &self.playhead, self.playhead.t());
        let followed = timeline.zip(self.presentation.stage.followed());
        let followed =
            followed.and_then(|(timeline, ix)| Some(&timeline.people().get(ix.index())?.player.id));
        json!({
            "status": self.status_name(),
            "t": timeline.map(|_| t),
            "newest_t": timeline.and_then(Timeline::frame_span).map(|(_, newest)| newest),
            "clock": timeline.map(|timeline| timeline.clock_at(t).to_string()),
            "score": reception.score_at(t),
            "rate": playhead.rate(),
            "loop": playhead.loop_points(),
            "camera": self.scene.as_ref().map(|scene| scene.direction.shot.name()),
            "mode": self.presentation.stage.camera(),
            "following": followed,
            "frames": timeline.map(Timeline::frame_count),
            "events": timeline.map(|timeline| timeline.events().len()),
            "loaded": reception.supply == touchline_scene::Supply::Complete,
            "scene_update_ms": self.diagnostics.scene_update.as_secs_f64() * 1000.0,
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

fn team_names(timeline: &Timeline) -> [String; 2] {
    Side::BOTH.map(|side| brief(&timeline.init().team(side).name).chars().take(60).collect())
}
