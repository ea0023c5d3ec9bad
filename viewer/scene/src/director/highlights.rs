//! Chooses the stretches of a match that make its highlights.

use std::ops::Range;

use touchline_model::{Event, EventKind, Timeline};

use super::stoppage::end_of_replays;

const MAX_CHANCES: usize = 6;
const GOAL_LEAD_MS: f64 = 10_000.0;
const CHANCE_LEAD_MS: f64 = 7000.0;
/// A shot that scores less than this is a hopeful one, wide from far out.
const MIN_CHANCE: f32 = 0.3;

/// Every goal that stands, every shoot-out kick and the best chances, as spans of stream time in order.
/// `with_replays` makes room after each goal for the director's replays.
pub fn highlights(timeline: &Timeline, with_replays: bool) -> Vec<Range<f64>> {
    let around = |event: &Event, before: f64, after: f64| event.t as f64 - before..event.t as f64 + after;
    let mut spans = Vec::new();
    let mut chances = Vec::new();
    for event in timeline.events().iter().filter(|event| has_picture(timeline, event)) {
        let is_shootout = || timeline.shootout_at(event.t as f64).is_some();
        let is_disallowed = || timeline.goal_of(event).is_some_and(|goal| goal.disallowed_at.is_some());
        match event.kind {
            EventKind::PenaltyAttempt { .. } if is_shootout() => spans.push(around(event, 2500.0, 2000.0)),
            EventKind::Goal { .. } if !is_shootout() && !is_disallowed() => {
                let mut span = around(event, GOAL_LEAD_MS, 5000.0);
                if with_replays && let Some(end) = end_of_replays(timeline, event) {
                    span.end = span.end.max(end.round());
                }
                spans.push(span);
            }
            EventKind::Shot { .. } if !is_shootout() => {
                chances.extend(chance(timeline, event).map(|worth| (worth, event)))
            }
            _ => {}
        }
    }
    chances.sort_by(|a, b| b.0.total_cmp(&a.0));
    spans.extend(chances.iter().take(MAX_CHANCES).map(|(_, shot)| around(shot, CHANCE_LEAD_MS, 3000.0)));
    merged(spans, timeline.frame_span().unwrap_or_default())
}

fn has_picture(timeline: &Timeline, event: &Event) -> bool {
    timeline.frames_between(event.t as f64 - 2000.0, event.t as f64).next().is_some()
}

/// How good a chance a shot was, by its range and how close it went. `None` for a poor one, or a goal.
fn chance(timeline: &Timeline, shot: &Event) -> Option<f32> {
    let EventKind::Shot { target, on_target, .. } = shot.kind else { return None };
    let soon_after = timeline.events_between(shot.t as f64 - 1.0, shot.t as f64 + 3000.0);
    let from = timeline.ball_at(shot.t as f64)?.pos.truncate();
    let range = from.distance(timeline.pitch().goal_centre(target.x));
    let outside = timeline.pitch().goal.map_or(0.0, |goal| goal.outside(target).max_element().max(0.0));
    let miss = if on_target { 0.0 } else { 0.5 + outside };
    let worth = (-range / 14.0).exp() + 0.6 * (-miss / 3.0).exp();
    let did_score = timeline.goal_from(shot).is_some()
        || soon_after.iter().any(|event| matches!(event.kind, EventKind::Goal { .. }));
    (!did_score && worth * (-miss / 15.0).exp() >= MIN_CHANCE).then_some(worth)
}

fn merged(mut spans: Vec<Range<f64>>, (first, last): (i64, i64)) -> Vec<Range<f64>> {
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut merged: Vec<Range<f64>> = Vec::new();
    for span in spans.into_iter().map(|span| span.start.max(first as f64)..span.end.min(last as f64)) {
        match merged.last_mut() {
            Some(earlier) if span.start <= earlier.end + 1000.0 => earlier.end = earlier.end.max(span.end),
            _ => merged.extend((!span.is_empty()).then_some(span)),
        }
    }
    merged
}
