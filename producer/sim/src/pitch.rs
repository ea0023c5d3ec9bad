//! The ground, in metres, and what each part of it is worth.
//!
//! Functions that take a point "as attacked" expect the goal under attack at +x.

use glam::Vec2;
use touchline_model::{FootballMeasures, GoalFrame, Pitch};

use crate::math::{curve, ramp};

// Every match is played on the standard pitch. These are short names for its measures.
const PITCH: Pitch = Pitch::STANDARD;
const FRAME: GoalFrame = PITCH.goal.expect("a football pitch has goals");
const MEASURES: FootballMeasures = PITCH.football.expect("a football pitch is marked");
pub const HALF_LENGTH: f32 = PITCH.size.x / 2.0;
pub const HALF_WIDTH: f32 = PITCH.size.y / 2.0;
pub const GOAL: Vec2 = PITCH.goal_centre(1.0);
pub const GOAL_HALF_WIDTH: f32 = FRAME.half_width;
pub const GOAL_HEIGHT: f32 = FRAME.height;
pub const POST_RADIUS: f32 = FRAME.post_radius;
pub const NET_DEPTH: f32 = FRAME.net_depth;
pub const BOX_EDGE: f32 = HALF_LENGTH - MEASURES.penalty_area.x;
pub const BOX_HALF_WIDTH: f32 = MEASURES.penalty_area.y;
pub const GOAL_AREA_EDGE: f32 = HALF_LENGTH - MEASURES.goal_area.x;
pub const PENALTY_SPOT: Vec2 = PITCH.before_goal(1.0, MEASURES.penalty_spot_depth);
/// How far opponents stand from a free kick.
pub const TEN_YARDS: f32 = MEASURES.circle_radius;
/// The advertising boards, as distances from the centre spot.
pub const BOARDS: Vec2 = Vec2::new(HALF_LENGTH + 4.4, HALF_WIDTH + 4.4);
/// Where substitutes come on and players go off.
pub const GATE: Vec2 = Vec2::new(0.0, -HALF_WIDTH - 1.0);
/// In front of each side's bench.
pub const DUGOUTS: [Vec2; 2] = [Vec2::new(-7.0, -HALF_WIDTH - 6.2), Vec2::new(7.0, -HALF_WIDTH - 6.2)];

/// How far inside the nearest line a point is. Negative outside.
#[inline]
pub fn margin(point: Vec2) -> f32 {
    (HALF_LENGTH - point.x.abs()).min(HALF_WIDTH - point.y.abs())
}

/// The nearest point that is at least `margin` inside the lines.
#[inline]
pub fn keep_inside(point: Vec2, margin: f32) -> Vec2 {
    let limit = Vec2::new(HALF_LENGTH - margin, HALF_WIDTH - margin);
    point.clamp(-limit, limit)
}

#[inline]
pub fn in_box(as_attacked: Vec2) -> bool {
    as_attacked.x >= BOX_EDGE && as_attacked.y.abs() <= BOX_HALF_WIDTH
}

pub fn in_net(point: Vec2) -> bool {
    (HALF_LENGTH..HALF_LENGTH + NET_DEPTH).contains(&point.x.abs())
        && point.y.abs() < GOAL_HALF_WIDTH + POST_RADIUS
}

/// Roughly the share of shots from here that score.
pub fn shot_value(as_attacked: Vec2) -> f32 {
    const BY_DISTANCE: [(f32, f32); 7] =
        [(3.0, 0.6), (6.0, 0.4), (11.0, 0.19), (16.0, 0.1), (22.0, 0.05), (30.0, 0.02), (38.0, 0.0)];
    let distance = as_attacked.distance(GOAL).max(0.1);
    let squareness = (HALF_LENGTH - as_attacked.x) / distance;
    curve(&BY_DISTANCE, distance) * ramp(squareness, 0.1, 0.9)
}

/// Roughly the chance of a goal later in the move, for a team with the ball here.
pub fn threat(as_attacked: Vec2) -> f32 {
    const BY_LENGTH: [(f32, f32); 7] = [
        (-52.0, 0.005),
        (-20.0, 0.009),
        (0.0, 0.014),
        (20.0, 0.023),
        (35.0, 0.035),
        (46.0, 0.044),
        (52.0, 0.036),
    ];
    // Until the last third the middle is no better than the flanks, where losing the ball costs less.
    let flank = 0.0006 * ramp(as_attacked.y.abs(), 10.0, 26.0) * ramp(as_attacked.x, -35.0, -10.0);
    curve(&BY_LENGTH, as_attacked.x) + flank
}

/// The next point to walk to on the way to `target`, so as not to go through a net.
pub fn round_the_net(from: Vec2, target: Vec2) -> Vec2 {
    const CLEAR_OF_SIDE: f32 = GOAL_HALF_WIDTH + 1.6;
    const IN_FRONT: f32 = HALF_LENGTH - 1.2;
    const BEHIND: f32 = HALF_LENGTH + NET_DEPTH + 1.2;
    if from.x.abs().max(target.x.abs()) < HALF_LENGTH {
        return target;
    }
    let end = if from.x.abs() > target.x.abs() { from.x.signum() } else { target.x.signum() };
    let mouth = |y: f32| Vec2::new(end * IN_FRONT, y.clamp(-2.5, 2.5));
    let faces_mouth = from.x * end <= HALF_LENGTH && from.y.abs() < GOAL_HALF_WIDTH - 0.3;
    let target = match (in_net(from), in_net(target)) {
        (true, true) => return target,
        (true, false) => return mouth(from.y),
        (false, true) if faces_mouth => return target,
        (false, true) => mouth(target.y),
        (false, false) => target,
    };
    let steps = (from.distance(target) * 4.0) as u32;
    if !(1..steps).any(|step| in_net(from.lerp(target, step as f32 / steps as f32))) {
        return target;
    }
    let beyond = |point: Vec2| point.x * end > HALF_LENGTH + NET_DEPTH / 2.0;
    let (goes_behind, side) = if from.y.abs() > GOAL_HALF_WIDTH + 0.6 {
        (beyond(target), from.y.signum())
    } else if (HALF_LENGTH..HALF_LENGTH + NET_DEPTH).contains(&(from.x * end)) {
        (beyond(from), from.y.signum())
    } else {
        (beyond(from), (from.y + target.y).signum())
    };
    Vec2::new(end * if goes_behind { BEHIND } else { IN_FRONT }, side * CLEAR_OF_SIDE)
}
