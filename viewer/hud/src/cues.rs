//! What is on air at a given time: which caption, which line of commentary, and whether play is in a break.
//!
//! Each answer comes from the events before that time alone, so a seek can neither miss nor repeat one.

use touchline_commentary::Commentator;
use touchline_model::{Event, EventKind, Millis, Restart, Severity, Timeline};

/// No queue of captions is longer than this.
const LOOK_BACK_MS: f64 = 60_000.0;
/// A caption that has waited this long for its turn is stale.
const MAX_WAIT_MS: f64 = 20_000.0;
/// A shorter break gets a caption in place of a full sheet.
const MIN_INTERVAL_MS: Millis = 4000;

/// An event's time on air.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue<'a> {
    pub event: &'a Event,
    pub start: f64,
    pub end: f64,
}

/// A line of commentary, and its time on air.
pub struct Subtitle {
    pub text: String,
    pub start: f64,
    pub end: f64,
}

/// A break in play that gets the match summary.
#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    /// `None` at full time.
    pub after_period: Option<u8>,
    pub start: f64,
    pub end: f64,
}

/// Captions take turns, so both halves of a double substitution are seen. A goal, its
/// disallowing or a penalty goes first.
pub fn caption_at(timeline: &Timeline, t: f64) -> Option<Cue<'_>> {
    let mut queue: Vec<Cue> = Vec::new();
    for event in timeline.events_between(t - LOOK_BACK_MS, t) {
        let Some((delay, duration)) = caption_timing(timeline, event) else { continue };
        let mut start = event.t as f64 + delay;
        if queue.last().is_some_and(|last| last.event.kind == event.kind && last.end > start) {
            continue;
        }
        if matches!(
            event.kind,
            EventKind::Goal { .. } | EventKind::ScoreChange { .. } | EventKind::PenaltyAttempt { .. }
        ) {
            queue.iter_mut().for_each(|earlier| earlier.end = earlier.end.min(start));
        } else {
            start = queue.iter().map(|earlier| earlier.end).fold(start, f64::max);
        }
        let is_urgent = matches!(event.kind, EventKind::Offside { .. } | EventKind::OutOfBounds { .. });
        if start - event.t as f64 <= if is_urgent { 5000.0 } else { MAX_WAIT_MS } {
            queue.push(Cue { event, start, end: start + duration });
        }
    }
    queue.into_iter().rfind(|cue| (cue.start..cue.end).contains(&t))
}

/// The delay and duration of an event's caption, if it gets one.
fn caption_timing(timeline: &Timeline, event: &Event) -> Option<(f64, f64)> {
    let in_shootout = || timeline.shootout_at(event.t as f64).is_some();
    match &event.kind {
        EventKind::Goal { .. } if !in_shootout() => {
            let is_overtaken =
                timeline.goal_of(event).is_some_and(|goal| goal.is_disallowed_by(event.t as f64 + 700.0));
            (!is_overtaken).then_some((700.0, 6000.0))
        }
        EventKind::ScoreChange { .. } => timeline.goal_disallowed_by(event).map(|_| (0.0, 6000.0)),
        EventKind::PenaltyAttempt { outcome, .. } => {
            let has_goal_caption = *outcome == touchline_model::PenaltyOutcome::Scored && !in_shootout();
            (!has_goal_caption).then_some((700.0, 4000.0))
        }
        EventKind::Foul { severity: Severity::Yellow | Severity::Red, .. } => Some((500.0, 5000.0)),
        EventKind::Substitution { .. } => Some((0.0, 5000.0)),
        EventKind::Offside { .. }
        | EventKind::OutOfBounds { restart: Restart::Penalty | Restart::Corner, .. } => Some((300.0, 3500.0)),
        EventKind::PeriodStart { .. } | EventKind::ShootoutEnd { .. } => Some((0.0, 5000.0)),
        EventKind::PeriodEnd { .. } => {
            let is_brief = resumption_after(timeline, event.t)
                .is_some_and(|next| next.t - event.t < MIN_INTERVAL_MS && next.kind != EventKind::MatchEnd);
            is_brief.then_some((0.0, 6000.0))
        }
        _ => None,
    }
}

/// The latest line of commentary, for as long as it takes to read.
pub fn commentary_at(timeline: &Timeline, commentator: &Commentator, t: f64) -> Option<Subtitle> {
    let (start, text) = if commentator.gives_way(timeline) {
        timeline.events_between(t - 10_000.0, t).iter().rev().find_map(|event| match &event.kind {
            EventKind::Commentary { text, .. } if !text.trim().is_empty() => Some((event.t, text.clone())),
            _ => None,
        })?
    } else {
        commentator.lines_between(timeline, t - 10_000.0, t).pop().map(|line| (line.t, line.text))?
    };
    let end = start as f64 + 2500.0 + 55.0 * text.chars().take(130).count() as f64;
    (t < end).then_some(Subtitle { text, start: start as f64, end })
}

pub fn interval_at(timeline: &Timeline, t: f64) -> Option<Interval> {
    let before = timeline.events_between(f64::NEG_INFINITY, t);
    let whistle = before
        .iter()
        .rfind(|event| is_resumption(event) || matches!(event.kind, EventKind::PeriodEnd { .. }))?;
    let start = whistle.t as f64 + 1000.0;
    if timeline.has_ended_at(t) {
        // A stream often stops at the final whistle, which leaves no time to slide in.
        let stream_end = timeline.span()?.1 as f64;
        return Some(Interval { after_period: None, start: start.min(stream_end - 400.0), end: f64::MAX });
    }
    let EventKind::PeriodEnd { period } = whistle.kind else { return None };
    let next_period =
        timeline.periods().into_iter().find(|later| later.number > period).map(|later| later.start);
    let next_event = resumption_after(timeline, whistle.t);
    if next_event.is_some_and(|next| next.kind == EventKind::MatchEnd) {
        return None;
    }
    let end = next_period.into_iter().chain(next_event.map(|event| event.t)).min();
    let is_long = end.is_none_or(|end| end - whistle.t >= MIN_INTERVAL_MS && t < end as f64);
    is_long.then(|| Interval {
        after_period: Some(period),
        start,
        end: end.map_or(f64::MAX, |end| end as f64),
    })
}

fn resumption_after(timeline: &Timeline, t: Millis) -> Option<&Event> {
    timeline.events_between(t as f64 - 1.0, f64::INFINITY).iter().find(|event| is_resumption(event))
}

fn is_resumption(event: &Event) -> bool {
    matches!(event.kind, EventKind::PeriodStart { .. } | EventKind::ShootoutStart | EventKind::MatchEnd)
}
