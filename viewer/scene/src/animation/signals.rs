//! What the referee and his assistants signal. A stream does not say who is which, so it is told from where they stand.

use glam::Vec2;
use touchline_model::{Event, EventKind, Restart, Severity, Timeline};

use super::action::{Action, Cue};
use super::track::Track;

const REACTION_SECS: f32 = 0.5;
/// Time to reach the player, by when the director has cut to him.
const BOOKING_SECS: f32 = 2.8;
const RIGHT_ARM: usize = 1;

/// An official who is further than this outside the lines takes no part in the game, as a ball attendant does not.
const SIDELINES_METRES: f32 = 3.5;

/// Whether an official at `pos` is an assistant.
pub fn runs_the_line(pos: Vec2, field: Vec2) -> bool {
    pos.y.abs() > field.y / 2.0 - 0.7 && !looks_on(pos, field)
}

pub fn looks_on(pos: Vec2, field: Vec2) -> bool {
    (pos.abs() - field / 2.0).max_element() > SIDELINES_METRES
}

pub fn signal(timeline: &Timeline, track: &Track, event: &Event) -> Option<Cue> {
    let (t, field) = (event.t as f64, timeline.field_size());
    // The signals are football's.
    let (pitch, measures) = (timeline.pitch(), timeline.pitch().football?);
    let secs = track.secs(t);
    let (pos, ball) = (track.pos(secs), track.tick(secs).ball.truncate());
    let cue = |action, delay: f32, toward: Vec2| {
        Some(Cue::new(action, secs + delay, toward.try_normalize()?, RIGHT_ARM))
    };
    if looks_on(pos, field) {
        return None;
    }
    if runs_the_line(pos, field) {
        let is_his = match &event.kind {
            EventKind::Offside { player } => {
                timeline.person_at(timeline.find(player)?, t)?.pos.x * pos.x > 0.0
            }
            EventKind::OutOfBounds { restart: Restart::ThrowIn, .. } => ball.y * pos.y > 0.0,
            _ => false,
        };
        return cue(Action::Flag, REACTION_SECS, Vec2::Y * -pos.y).filter(|_| is_his);
    }
    let point_at = |place: Vec2| cue(Action::Point, REACTION_SECS, place - pos);
    let before_goal = |depth: f32| pitch.before_goal(ball.x, depth);
    match &event.kind {
        EventKind::Foul { player, severity: severity @ (Severity::Yellow | Severity::Red), .. } => {
            let action = if *severity == Severity::Red { Action::RedCard } else { Action::YellowCard };
            let offender = timeline.find(player).and_then(|ix| timeline.person_at(ix, t));
            cue(action, BOOKING_SECS, offender.map_or(ball, |him| him.pos) - track.pos(secs + BOOKING_SECS))
        }
        EventKind::Foul { player, .. } => {
            let side = timeline.person(timeline.find(player)?).side?;
            cue(Action::Point, REACTION_SECS, Vec2::X * -timeline.attack_direction(side, t))
        }
        EventKind::OutOfBounds { restart: Restart::Penalty, .. } => {
            point_at(before_goal(measures.penalty_spot_depth))
        }
        EventKind::OutOfBounds { restart: Restart::GoalKick, .. } => {
            point_at(before_goal(measures.goal_area.x))
        }
        EventKind::OutOfBounds { restart: Restart::Corner, .. } => point_at((field / 2.0).copysign(ball)),
        EventKind::Goal { .. } => point_at(Vec2::ZERO),
        _ => None,
    }
}
