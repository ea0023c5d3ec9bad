//! What the play was worth: expected goals, momentum, and how hard each team pressed.

use glam::Vec2;
use touchline_model::{Anim, Event, EventKind, Millis, Pitch, Restart, Side, Timeline};

use crate::{Finder, Moment, MomentKind, Settings, Thresholds};

/// The usual rate at which penalties are scored.
const PENALTY_XG: f32 = 0.76;
const MINUTE_MS: Millis = 60_000;
/// Threat falls by a factor of e with each this many metres from goal.
const THREAT_METRES: f32 = 20.0;
/// PPDA covers this part of the pitch, from the goal line of the team that passes.
const PRESSING_SHARE: f32 = 0.6;
/// A tackle and the turnover that it makes are one action.
const SAME_ACTION_MS: u64 = 3000;

/// A logistic curve on the distance and on the angle that the goal fills. Its weights were chosen to give
/// familiar values, and are not fitted to any shots. `from` is turned so that the shot is at the +x goal.
pub(crate) fn model_xg(from: Vec2, is_header: bool, pitch: &Pitch) -> Option<f32> {
    let (goal, post) = (pitch.goal_centre(1.0) - from, Vec2::Y * pitch.goal?.half_width);
    let angle = (goal - post).angle_to(goal + post).abs();
    let odds = -0.9 + 1.3 * angle - 0.11 * goal.length() - if is_header { 0.9 } else { 0.0 };
    Some(1.0 / (1.0 + (-odds).exp())).filter(|xg| xg.is_finite())
}

/// The chance that a shot scores: the provider's, or else the model's. `None` if the shooter is not tracked.
pub fn expected_goals(timeline: &Timeline, shot: &Event) -> Option<f32> {
    let EventKind::Shot { player, .. } = &shot.kind else { return None };
    shot.stated_xg().or_else(|| {
        if timeline.restart_due(shot.t - 1) == Some(&Restart::Penalty) {
            return Some(PENALTY_XG);
        }
        let (ix, t) = (timeline.find(player)?, shot.t as f64);
        let frame = timeline.frame_at(t).filter(|frame| shot.t - frame.t() <= touchline_model::MAX_GAP_MS)?;
        let from = frame.person(ix)?.pos * timeline.attack_direction(timeline.side_of(player)?, t);
        let mut kicks = timeline.kicks_between(t - 700.0, t + 700.0);
        model_xg(from, kicks.any(|kick| kick.player == ix && kick.style == Anim::Header), timeline.pitch())
    })
}

/// Each pair is home, then away.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Value {
    pub shots: Vec<Moment>,
    pub xg: [f32; 2],
    /// Whether every shot's xG is the provider's.
    pub is_xg_stated: bool,
    /// Opponents' passes for each defensive action. `None` for a team that made no such action.
    pub ppda: [Option<f32>; 2],
    /// The middle of each minute, and home's threat less away's around then, from −1 to 1.
    pub momentum: Vec<(Millis, f32)>,
}

impl Value {
    pub fn of(timeline: &Timeline, from: Millis, to: Millis) -> Self {
        // Play that is under way at `from` is read from where it began.
        let span = (from.saturating_sub(MINUTE_MS), to);
        let finder = Finder::between(timeline, span, &Thresholds::default(), &Settings::default());
        let find = |kind: &str| {
            let mut found = finder.find(&MomentKind::named(kind));
            found.retain(|moment| moment.t >= from);
            found
        };
        let shots = find("shot");
        let xg = |side| {
            shots.iter().filter(|shot| shot.side == side).filter_map(|shot| shot.xg).sum::<f32>() + 0.0
        };
        let events = timeline.events_in_play(from as f64, to as f64).iter();
        let mut stated = events.filter(|event| matches!(event.kind, EventKind::Shot { .. })).peekable();
        let is_xg_stated = stated.peek().is_some() && stated.all(|shot| shot.stated_xg().is_some());

        let mut actions: Vec<_> = ["tackle", "foul", "challenge"].into_iter().flat_map(&find).collect();
        let mut interceptions = find("interception");
        if interceptions.is_empty() {
            interceptions = find("turnover");
            let is_counted =
                |won: &Moment| actions.iter().any(|other| other.t.abs_diff(won.t) < SAME_ACTION_MS);
            interceptions.retain(|won| !is_counted(won));
        }
        actions.extend(interceptions);
        let (passes, limit) = (find("pass"), timeline.field_size().x * (PRESSING_SHARE - 0.5));
        let count = |moments: &[Moment], side: Side, turn: f32| {
            let is_in =
                |moment: &&Moment| moment.side == side && moment.place.is_some_and(|at| at.x * turn < limit);
            moments.iter().filter(is_in).count() as f32
        };
        let ppda = |side: Side| {
            Some(count(&passes, side.opponent(), 1.0) / count(&actions, side, -1.0))
                .filter(|ppda| ppda.is_finite())
        };
        Self {
            xg: Side::BOTH.map(xg),
            is_xg_stated,
            ppda: Side::BOTH.map(ppda),
            momentum: momentum(timeline, from, to),
            shots,
        }
    }

    /// Where the xG is from, for a legend.
    pub fn xg_source(&self) -> &'static str {
        if self.is_xg_stated { "the provider's" } else { "from distance and angle" }
    }
}

/// A team's threat in a minute is the nearest that it had the ball to goal. Each minute is mixed with its neighbours.
fn momentum(timeline: &Timeline, from: Millis, to: Millis) -> Vec<(Millis, f32)> {
    let mut minutes: Vec<(Millis, f32, [f32; 2])> = Vec::new();
    for (frame, state) in timeline.play_states(from, to) {
        let middle = from + (frame.t() - from) / MINUTE_MS * MINUTE_MS + MINUTE_MS / 2;
        if minutes.last().is_none_or(|minute| minute.0 != middle) {
            minutes.push((middle, timeline.attack_direction(Side::Home, middle as f64), [0.0; 2]));
        }
        let on_ball = frame.carrier().map_or(state.possession, |ix| timeline.person(ix).side);
        let side =
            state.possession.filter(|&side| state.live && frame.ball_tracked() && on_ball == Some(side));
        if let Some((side, (_, home_direction, threats))) = side.zip(minutes.last_mut()) {
            let end = *home_direction * side.sign();
            let metres = frame.ball().truncate().distance(timeline.pitch().goal_centre(end));
            threats[side.index()] = threats[side.index()].max((-metres / THREAT_METRES).exp());
        }
    }
    let lead = |index: usize| {
        minutes[index.min(minutes.len() - 1)].2[0] - minutes[index.min(minutes.len() - 1)].2[1]
    };
    let smoothed = |index: usize| (lead(index.saturating_sub(1)) + 2.0 * lead(index) + lead(index + 1)) / 4.0;
    (0..minutes.len()).map(|index| (minutes[index].0.min(to), smoothed(index))).collect()
}
