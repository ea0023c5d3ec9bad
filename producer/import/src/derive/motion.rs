//! Which way each person faces, and what he is doing.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};

use glam::Vec2;
use touchline_model::{Anim, EventKind, Millis, Skeleton};

use super::MAX_STEP_MS;
use crate::recording::{Frame, Happening, Placed, Roster, Who};

/// Velocity is measured from this long before a frame to this long after.
pub const WINDOW_MS: Millis = 200;
/// Radians a second.
const MAX_TURN_RATE: f32 = 7.0;
const TURN_SECONDS: f32 = 0.05;
/// A player turns to his target this long before he plays the ball.
const WIND_UP_MS: Millis = 350;
/// Gaits from slow to fast, each with the speed at which it begins and the speed below which it ends.
const GAITS: [(Anim, f32, f32); 4] =
    [(Anim::Idle, 0.0, 0.0), (Anim::Walk, 0.5, 0.2), (Anim::Run, 2.5, 2.1), (Anim::Sprint, 5.0, 4.5)];

/// One player's part in an event.
#[derive(Clone, Copy)]
pub struct Cue {
    t: Millis,
    until: Millis,
    who: Who,
    anim: Anim,
    target: Option<Vec2>,
}

impl Cue {
    pub fn of(event: &Happening, roster: &Roster) -> Option<Self> {
        let (player, anim, lasts_ms, target) = match &event.kind {
            EventKind::Pass { from, target, .. } => (from, Anim::Pass, 400, Some(*target)),
            EventKind::Shot { player, target, .. } => (player, Anim::Shoot, 600, Some(target.truncate())),
            EventKind::PenaltyAttempt { player, target, .. } => {
                (player, Anim::Shoot, 600, target.map(|at| at.truncate()))
            }
            EventKind::Tackle { player, .. } => (player, Anim::Tackle, 800, None),
            EventKind::Foul { victim: Some(victim), .. } => (victim, Anim::Fall, 1000, None),
            EventKind::Save { keeper } => (keeper, Anim::Catch, 600, None),
            EventKind::Goal { player, own_goal: false, .. } => (player, Anim::Celebrate, 3000, None),
            _ => return None,
        };
        Some(Self {
            t: event.t,
            until: event.t + lasts_ms,
            who: roster.with_id(player)?,
            anim: event.pose.unwrap_or(anim),
            target,
        })
    }
}

/// Adds the kicks and headers that no event tells of, such as clearances, to `cues`, which are in order.
pub fn with_strikes(mut cues: Vec<Cue>, strikes: impl Iterator<Item = (Millis, Who, Anim)>) -> VecDeque<Cue> {
    const SAME_KICK_MS: Millis = 1500;
    let told = cues.len();
    for (t, who, anim) in strikes {
        let from = cues[..told].partition_point(|cue| cue.t < t - SAME_KICK_MS);
        if !cues[from..told].iter().take_while(|cue| cue.t <= t + SAME_KICK_MS).any(|cue| cue.who == who) {
            cues.push(Cue { t, until: t + 400, who, anim, target: None });
        }
    }
    cues.sort_by_key(|cue| cue.t);
    cues.into()
}

#[derive(Clone, Copy, Default)]
struct Bearing {
    last_seen: Option<Millis>,
    facing: f32,
    gait: usize,
}

/// A frame with its neighbours at either end of the window, or itself where there are none.
pub struct Surroundings<'a> {
    pub before: &'a Frame,
    pub now: &'a Frame,
    pub after: &'a Frame,
    /// Where the ball is, or last was.
    pub ball: Vec2,
    pub carrier: Option<Who>,
}

impl<'a> Surroundings<'a> {
    /// Around `frames[index]`, never across a gap or into another period.
    pub fn neighbours(frames: &'a VecDeque<Frame>, index: usize) -> (&'a Frame, &'a Frame) {
        let now = &frames[index];
        let furthest = |others: &mut dyn Iterator<Item = &'a Frame>| {
            let mut reached = now;
            for other in others {
                if other.period != now.period
                    || (other.t - reached.t).abs() > MAX_STEP_MS
                    || (reached.t - now.t).abs() >= WINDOW_MS
                {
                    break;
                }
                reached = other;
            }
            reached
        };
        (furthest(&mut frames.range(..index).rev()), furthest(&mut frames.range(index + 1..)))
    }

    fn velocity(&self, placed: &Placed) -> Vec2 {
        let at =
            |frame: &Frame| frame.position(placed.who).map_or((self.now.t, placed.pos), |pos| (frame.t, pos));
        let ((start, from), (end, to)) = (at(self.before), at(self.after));
        (to - from) * 1000.0 / (end - start).max(1) as f32
    }
}

pub struct Motion {
    bearings: Vec<Bearing>,
    /// In order of time.
    waiting: VecDeque<Cue>,
    active: Vec<Cue>,
}

impl Motion {
    pub fn new(people: usize, cues: VecDeque<Cue>) -> Self {
        Self { bearings: vec![Bearing::default(); people], waiting: cues, active: Vec::new() }
    }

    /// Call once for each frame, before [`pose`](Self::pose).
    pub fn advance(&mut self, t: Millis) {
        while let Some(cue) = self.waiting.pop_front_if(|cue| cue.t - WIND_UP_MS <= t) {
            self.active.push(cue);
        }
        self.active.retain(|cue| t < cue.until);
    }

    pub fn pose(&mut self, placed: &Placed, around: &Surroundings<'_>) -> (f32, Anim) {
        let (t, velocity) = (around.now.t, around.velocity(placed));
        let (speed, has_ball) = (velocity.length(), around.carrier == Some(placed.who));
        let mut cues = self.active.iter().filter(|cue| cue.who == placed.who);
        let bearing = &mut self.bearings[usize::from(placed.who)];

        let to_ball = around.ball - placed.pos;
        let is_watching = !has_ball && around.now.live != Some(false);
        let stance = hips(velocity, to_ball, is_watching).unwrap_or(bearing.facing);
        let aim = cues
            .clone()
            .filter(|cue| t <= cue.t + 200)
            .find_map(|cue| cue.target)
            .map(|target| target - placed.pos);
        let wanted = aim.map_or(stance, Vec2::to_angle);
        bearing.facing = match bearing.last_seen.replace(t).filter(|last| t - last <= 2 * MAX_STEP_MS) {
            Some(last) => {
                let seconds = (t - last) as f32 / 1000.0;
                let turn = wrapped(wanted - bearing.facing) * seconds / (seconds + TURN_SECONDS);
                wrapped(bearing.facing + turn.clamp(-MAX_TURN_RATE * seconds, MAX_TURN_RATE * seconds))
            }
            None => wanted,
        };
        bearing.facing = around.now.skeleton(placed.who).and_then(Skeleton::facing).unwrap_or(bearing.facing);

        while GAITS.get(bearing.gait + 1).is_some_and(|&(_, begins, _)| speed >= begins) {
            bearing.gait += 1;
        }
        while speed < GAITS[bearing.gait].2 {
            bearing.gait -= 1;
        }
        let gait = if has_ball && speed > 1.5 { Anim::Dribble } else { GAITS[bearing.gait].0 };
        (bearing.facing, cues.rfind(|cue| cue.t <= t).map_or(gait, |cue| cue.anim))
    }
}

/// Where a player's hips point: along his way while his neck can keep the ball in sight, and beyond that turned
/// towards it, so that he gives ground sideways or backwards. The amounts are fitted to measured skeletons.
fn hips(velocity: Vec2, to_ball: Vec2, is_watching: bool) -> Option<f32> {
    let ramp = |from: f32, to: f32, value: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
    let (speed, distance) = (velocity.length(), to_ball.length());
    if speed < 0.3 && distance < 0.3 {
        return None;
    }
    let bearing = wrapped(to_ball.to_angle() - velocity.to_angle());
    let neck = 0.8 + ramp(5.0, 30.0, distance);
    let turn = (0.2 * bearing.abs().min(neck) + 1.6 * (bearing.abs() - neck).max(0.0)).min(bearing.abs());
    let turn =
        turn.copysign(bearing) * f32::from(is_watching) * ramp(5.5, 3.5, speed) * ramp(50.0, 35.0, distance);
    let turn = (turn + (bearing - turn) * ramp(0.9, 0.1, speed)) * ramp(0.3, 1.5, distance);
    Some(wrapped(velocity.to_angle() + turn))
}

/// An angle of at most one and a half turns either way, brought into −π..π.
fn wrapped(angle: f32) -> f32 {
    if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle }
}
