//! Goals and kick-offs.
//!
//! Tracking loses the ball in a crowded box, and a ball over the bar or in the side netting looks much like a
//! goal from above. So the evidence for a goal is the kick-off that follows it. Only where the data ends too
//! soon for one, or goes blank for the replays, does the ball's crossing the line count by itself.

use glam::{Vec2, Vec3};
use touchline_model::{EventKind, Millis, Side};

use super::plays::Play;
use crate::recording::{Recording, Who, team_id};

const CENTRE_SPOT_RADIUS: f32 = 2.5;
/// The time from a goal to its kick-off, which includes any video review.
const RESTART_MS: std::ops::RangeInclusive<Millis> = 8000..=240_000;
/// How near the goal the ball must have come, if it was never seen to go in.
const MAX_LAST_SIGHTING: f32 = 12.0;
/// A defender's touch this soon after an attacker's is a deflection or a failed save, not an own goal.
const DEFLECTION_MS: Millis = 1500;

/// Tracking made from television sees nobody for at least this long while a goal is replayed.
const MIN_REPLAYS_MS: Millis = 20_000;

pub struct Kickoff {
    index: usize,
    t: Millis,
    side: Side,
}

/// The evidence for a goal, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    InThenKickoff,
    /// The ball stayed in, and then the data ended or went blank.
    StayedIn,
    NearThenKickoff,
    /// From here on, believed only where the metadata's score has room.
    InThenUnseen,
    NearThenUnseen,
}

pub struct Goal {
    pub period: u8,
    pub sureness: Sureness,
    pub scorer: Who,
    pub t: Millis,
    /// The side credited.
    pub side: Side,
    pub scorer_spell: usize,
    pub entry: Vec3,
}

/// The moments at which the ball leaves the centre spot with the teams in their own halves.
pub fn kickoffs(play: &Play<'_>) -> Vec<Kickoff> {
    let mut kickoffs: Vec<Kickoff> = Vec::new();
    for (index, glance) in
        play.glances.iter().enumerate().filter(|(_, glance)| glance.is_lined_up && !glance.is_dead)
    {
        let is_on_spot = glance.ball.is_some_and(|ball| ball.truncate().length() < CENTRE_SPOT_RADIUS);
        let distance = |side: Side| glance.nearest[side.index()].map_or(f32::MAX, |(_, distance)| distance);
        let side = if distance(Side::Home) < distance(Side::Away) { Side::Home } else { Side::Away };
        if !is_on_spot || distance(side) > 4.0 || distance(side.opponent()) < 5.0 {
            continue;
        }
        match kickoffs.last_mut() {
            // Still the same kick-off: stay with its last moment on the spot, but not its first few strides.
            Some(last) if glance.t - play.glances[last.index].t < *RESTART_MS.start() => {
                let moved =
                    glance.ball.zip(play.glances[last.index].ball).map_or(0.0, |(a, b)| a.distance(b));
                if moved < 0.1 {
                    *last = Kickoff { index, t: glance.t, side };
                }
            }
            _ => kickoffs.push(Kickoff { index, t: glance.t, side }),
        }
    }
    kickoffs
}

pub fn announce_kickoffs(play: &Play<'_>, kickoffs: &[Kickoff], recording: &mut Recording) {
    for kickoff in kickoffs {
        play.derive(kickoff.t, EventKind::Kickoff { team: team_id(kickoff.side) }, recording);
    }
}

/// All that may be goals.
pub fn find(play: &Play<'_>, kickoffs: &[Kickoff]) -> Vec<Goal> {
    let (glances, mut goals, mut since) = (play.glances, Vec::new(), 0);
    let goal_x = |side| play.pitch.goal_centre(play.direction(side)).x;
    for kickoff in kickoffs {
        let side = kickoff.side.opponent();
        let window =
            (since..kickoff.index).filter(|&index| RESTART_MS.contains(&(kickoff.t - glances[index].t)));
        let entry = window.clone().rfind(|&index| enters_goal(play, index, goal_x(side)));
        let found = entry.map(|index| (index, Sureness::InThenKickoff));
        let found =
            found.or_else(|| Some((last_approach(play, window, goal_x(side))?, Sureness::NearThenKickoff)));
        goals.extend(found.and_then(|(index, sureness)| goal_at(play, index, side, sureness)));
        since = kickoff.index;
    }
    // The period or the data ends before a kick-off could show: the ball must go in, and play must not go on.
    let end = glances.iter().rfind(|glance| !glance.is_dead).map_or(0, |glance| glance.t);
    for side in Side::BOTH {
        let recent = (since..glances.len()).rev().take_while(|&index| end - glances[index].t < 60_000);
        let scored = recent.filter(|&index| enters_goal(play, index, goal_x(side))).find(|&index| {
            stays_in(play, index, goal_x(side))
                && !play.spells.iter().any(|spell| spell.is_restart && spell.first > index)
        });
        goals.extend(scored.and_then(|index| goal_at(play, index, side, Sureness::StayedIn)));
    }
    for last_seen in before_replays(play) {
        let window = (0..=last_seen)
            .rev()
            .take_while(|&index| glances[last_seen].t - glances[index].t < MIN_REPLAYS_MS);
        let window = window.last().unwrap_or(last_seen)..=last_seen;
        for side in Side::BOTH {
            let found = match window.clone().rfind(|&index| enters_goal(play, index, goal_x(side))) {
                Some(index) if stays_in(play, index, goal_x(side)) && is_in_net(play, last_seen) => {
                    Some((index, Sureness::StayedIn))
                }
                Some(index) => Some((index, Sureness::InThenUnseen)),
                None => last_approach(play, window.clone(), goal_x(side))
                    .map(|index| (index, Sureness::NearThenUnseen)),
            };
            let is_new = |goal: &Goal| {
                goals.iter().all(|known: &Goal| known.t.abs_diff(goal.t) > 2 * MIN_REPLAYS_MS as u64)
            };
            let goal =
                found.and_then(|(index, sureness)| goal_at(play, index, side, sureness)).filter(is_new);
            goals.extend(goal);
        }
    }
    goals
}

pub fn announce(play: &Play<'_>, goals: &[Goal], recording: &mut Recording) {
    for goal in goals {
        let (spell, own_goal) =
            (play.spells[goal.scorer_spell], recording.roster[goal.scorer].side != Some(goal.side));
        let provider = play.spells[..goal.scorer_spell]
            .last()
            .filter(|before| before.side == goal.side && before.who != goal.scorer);
        let provider = provider.filter(|_| !own_goal && !spell.is_restart && spell.who == goal.scorer);
        let assist = provider.and_then(|before| recording.roster.cite(before.who));
        if let Some(player) = recording.roster.cite(goal.scorer) {
            play.derive(
                goal.t,
                EventKind::Goal { player, team: team_id(goal.side), assist, own_goal },
                recording,
            );
        }
    }
}

/// Each last sight of the ball before a long time without one.
fn before_replays(play: &Play<'_>) -> Vec<usize> {
    let seen: Vec<_> = (0..play.glances.len()).filter(|&index| play.glances[index].ball.is_some()).collect();
    let next = seen.iter().copied().skip(1).chain(play.glances.len().checked_sub(1));
    let is_long =
        |&(last, next): &(usize, usize)| play.glances[next].t - play.glances[last].t >= MIN_REPLAYS_MS;
    seen.iter().copied().zip(next).filter(is_long).map(|(last, _)| last).collect()
}

fn stays_in(play: &Play<'_>, index: usize, goal_x: f32) -> bool {
    let soon_after =
        play.glances[index..].iter().take_while(|glance| glance.t - play.glances[index].t < 3000);
    soon_after
        .filter_map(|glance| glance.ball)
        .all(|ball| ball.truncate().distance(Vec2::new(goal_x, 0.0)) < 6.0)
}

fn is_in_net(play: &Play<'_>, index: usize) -> bool {
    play.glances[index].ball.is_some_and(|ball| {
        play.goal().contains(ball)
            && (0.0..play.goal().net_depth).contains(&play.pitch.beyond_lines(ball.truncate()).x)
    })
}

/// Whether the ball, in play, crosses the line between the posts on its way to glance `index`.
fn enters_goal(play: &Play<'_>, index: usize, goal_x: f32) -> bool {
    let Some(previous) = index.checked_sub(1).map(|previous| play.glances[previous]) else { return false };
    let (Some(before), Some(after)) = (previous.ball, play.glances[index].ball) else { return false };
    let crossing = before.lerp(after, (goal_x - before.x) / (after.x - before.x));
    let was_live = play.glances[..index]
        .iter()
        .rev()
        .take_while(|glance| previous.t - glance.t < 1000)
        .any(|glance| !glance.is_dead);
    before.x / goal_x <= 1.0 && after.x / goal_x > 1.0 && play.goal().contains(crossing) && was_live
}

/// The closest that the ball came to the goal on its last visit.
fn last_approach(
    play: &Play<'_>,
    window: impl DoubleEndedIterator<Item = usize>,
    goal_x: f32,
) -> Option<usize> {
    let in_play = window.rev().filter(|&index| !play.glances[index].is_dead);
    let distances = in_play.filter_map(|index| {
        Some((index, play.glances[index].ball?.truncate().distance(Vec2::new(goal_x, 0.0))))
    });
    let is_near = |&(_, distance): &(usize, f32)| distance < MAX_LAST_SIGHTING;
    distances
        .skip_while(|sighting| !is_near(sighting))
        .take_while(is_near)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
}

fn goal_at(play: &Play<'_>, index: usize, side: Side, sureness: Sureness) -> Option<Goal> {
    let goal_x = play.pitch.goal_centre(play.direction(side)).x;
    let glance = play.glances[index];
    let last = play.spells.iter().rposition(|spell| spell.first < index)?;
    let attacker = play.spells[..=last].iter().rposition(|spell| spell.side == side);
    let is_deflected = |&attacker: &usize| {
        attacker == last || play.spells[last].from - play.spells[attacker].until < DEFLECTION_MS
    };
    let (ball, frame) = (glance.ball?, play.goal());
    let entry =
        Vec3::new(goal_x, ball.y.clamp(-frame.half_width, frame.half_width), ball.z.clamp(0.1, frame.height));
    let scorer_spell = attacker.filter(is_deflected).unwrap_or(last);
    let scorer = play.spells[scorer_spell].who;
    Some(Goal { period: play.period, t: glance.t, sureness, side, scorer, scorer_spell, entry })
}
