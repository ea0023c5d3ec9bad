//! The shots before a match, at half-time and at full time.

use touchline_model::{EventKind, Millis, Timeline};

use super::highlights::highlights;
use super::rig::Rig;
use super::running_order::{Order, Replay, Segment};

/// The summary has the screen for this long before the highlights.
const SUMMARY_MS: f64 = 10_000.0;
const STADIUM_MS: f64 = 8000.0;
/// The main camera is back this long before play.
const MARGIN_MS: f64 = 2000.0;
const LONGEST_BREAK_MS: f64 = 1_200_000.0;
/// Of the moment that a highlight's span ends with, give or take.
const HIGHLIGHT: Replay = Replay { before_ms: 11_000.0, after_ms: 0.0, rate: 1.0 };

/// When the break at `now` began, and its shots.
pub(super) fn order_at(timeline: &Timeline, now: f64) -> Option<(Millis, Vec<Segment>)> {
    let is_edge = |kind: &EventKind| {
        use EventKind::*;
        matches!(kind, PeriodStart { .. } | PeriodEnd { .. } | ShootoutStart | Kickoff { .. } | Pass { .. })
    };
    let (first, last) = timeline.frame_span()?;
    let before =
        timeline.events_between(now - LONGEST_BREAK_MS, now).iter().rfind(|event| is_edge(&event.kind));
    let next = || timeline.events_between(now, f64::INFINITY).iter().find(|event| is_edge(&event.kind));
    let order = |cursor: f64, until: Millis| Order {
        timeline,
        segments: Vec::new(),
        cursor,
        deadline: until as f64 - MARGIN_MS,
    };
    match before {
        None if now - (first as f64) < STADIUM_MS => {
            let mut frames = timeline.frames_between(first as f64, first as f64 + STADIUM_MS + MARGIN_MS);
            let kickoff = frames.find(|frame| frame.live() != Some(false));
            let mut order = order(first as f64, kickoff.map_or(Millis::MAX, |frame| frame.t()));
            order.show(Rig::Stadium { since: first }, STADIUM_MS);
            let is_lined_up = timeline.frame(0).is_some_and(|frame| timeline.is_set_for_kickoff(frame));
            is_lined_up.then_some((first, order.segments))
        }
        Some(whistle) if matches!(whistle.kind, EventKind::PeriodEnd { .. }) => {
            let is_over = timeline.has_ended_at(whistle.t as f64 + SUMMARY_MS);
            let until = next().map_or(if is_over { last } else { Millis::MAX }, |event| event.t);
            let mut order = order(whistle.t as f64 + SUMMARY_MS, until);
            if now >= order.cursor - 1000.0 && order.room_ms() >= HIGHLIGHT.length_ms() {
                let spans =
                    highlights(timeline, false).into_iter().filter(|span| span.start < whistle.t as f64);
                spans.for_each(|span| {
                    order.replay(Rig::Main, HIGHLIGHT, span.end.min(whistle.t as f64) as Millis)
                });
            }
            Some((whistle.t, order.segments))
        }
        _ => None,
    }
}
