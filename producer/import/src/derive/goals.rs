//! Goals and kick-offs.
//!
//! Tracking loses the ball in a crowded box, and a ball over the bar or in the side netting looks much like a
//! goal from above. So the evidence for a goal is the kick-off that follows it. Only where the data ends too
//! soon for one does the ball's crossing the line count by itself.

use glam::{Vec2, Vec3};
use touchline_model::{EventKind, Millis, Side};

use super::plays::Play;
use crate::recording::{Recording, team_id};

const CENTRE_SPOT_RADIUS: f32 = 2.5;
/// The time from a goal to its kick-off, which includes any video review.
const RESTART_MS: std::ops::RangeInclusive<Millis> = 8000..=240_000;
/// How near the goal the ball must have come, if it was never seen to go in.
const MAX_LAST_SIGHTING: f32 = 12.0;
/// A defender's touch this soon after an attacker's is a deflection or a failed save, not an own goal.
const DEFLECTION_MS: Millis = 1500;

pub struct Kickoff {
    index: usize,
    t: Millis,
    side: Side,
}

pub struct Goal {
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

pub fn announce(play: &Play<'_>, kickoffs: &[Kickoff], recording: &mut Recording) {
    for kickoff in kickoffs {
        play.derive(kickoff.t, EventKind::Kickoff { team: team_id(kickoff.side) }, recording);
    }
}

pub fn find(play: &Play<'_>, kickoffs: &[Kickoff], recording: &mut Recording) -> Vec<Goal> {
    let half_length = recording.pitch.x / 2.0;
    let mut goals = Vec::new();
    let mut since = 0;
    for kickoff in kickoffs {
        let side = kickoff.side.opponent();
        let window = since..kickoff.index;
        let window = window.filter(|&index| RESTART_MS.contains(&(kickoff.t - play.glances[index].t)));
        let goal_x = play.direction(side) * half_length;
        let scored = window.clone().rfind(|&index| enters_goal(play, index, goal_x));
        goals.extend(
            scored
                .or_else(|| last_approach(play, window, goal_x))
                .and_then(|index| goal_at(play, index, side, goal_x)),
        );
        since = kickoff.index;
    }
    // The data ends before a kick-off could show: the ball must go in, and play must not go on.
    let end = play.glances.last().map_or(0, |glance| glance.t);
    for side in Side::BOTH {
        let goal_x = play.direction(side) * half_length;
        let recent =
            (since..play.glances.len()).rev().take_while(|&index| end - play.glances[index].t < 60_000);
        let scored = recent.filter(|&index| enters_goal(play, index, goal_x)).find(|&index| {
            let is_near_goal = |ball: Vec3| ball.truncate().distance(Vec2::new(goal_x, 0.0)) < 6.0;
            let soon_after =
                play.glances[index..].iter().take_while(|glance| glance.t - play.glances[index].t < 3000);
            let restarts = play.spells.iter().any(|spell| spell.is_restart && spell.first > index);
            !restarts && soon_after.filter_map(|glance| glance.ball).all(is_near_goal)
        });
        goals.extend(scored.and_then(|index| goal_at(play, index, side, goal_x)));
    }
    for goal in &goals {
        let scorer = play.spells[goal.scorer_spell];
        let own_goal = scorer.side != goal.side;
        let provider = play.spells[..goal.scorer_spell]
            .last()
            .filter(|spell| spell.side == goal.side && spell.who != scorer.who);
        let assist = provider
            .filter(|_| !own_goal && !scorer.is_restart)
            .and_then(|spell| recording.roster.cite(spell.who));
        if let Some(player) = recording.roster.cite(scorer.who) {
            play.derive(
                goal.t,
                EventKind::Goal { player, team: team_id(goal.side), assist, own_goal },
                recording,
            );
        }
    }
    goals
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

fn goal_at(play: &Play<'_>, index: usize, side: Side, goal_x: f32) -> Option<Goal> {
    let glance = play.glances[index];
    let last = play.spells.iter().rposition(|spell| spell.first < index)?;
    let attacker = play.spells[..=last].iter().rposition(|spell| spell.side == side);
    let is_deflected = |&attacker: &usize| {
        attacker == last || play.spells[last].from - play.spells[attacker].until < DEFLECTION_MS
    };
    let (ball, frame) = (glance.ball?, play.goal());
    let entry =
        Vec3::new(goal_x, ball.y.clamp(-frame.half_width, frame.half_width), ball.z.clamp(0.1, frame.height));
    Some(Goal { t: glance.t, side, scorer_spell: attacker.filter(is_deflected).unwrap_or(last), entry })
}
