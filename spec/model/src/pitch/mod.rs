//! The field of play as one value, in metres. Whatever draws it or measures on it asks here.
//!
//! Football's measures are those of Law 1. A pitch too small to hold them gets them all at one smaller scale.

mod markings;
mod periods;

use glam::{Vec2, Vec3};
pub use markings::Marking;
pub use periods::Periods;

use crate::{BALL_RADIUS, MatchInit, Sport};

/// The smallest pitch that is marked at full size.
const FULL_SCALE_SIZE: Vec2 = Vec2::new(64.0, 45.0);
/// Futsal's, the smallest in common use. Only a pitch under five times as wide gets a smaller goal.
const SMALLEST_GOAL: Vec2 = Vec2::new(3.0, 2.0);
/// Tracking puts whoever takes a throw-in this far inside the touchline.
const THROW_IN_MARGIN: f32 = 2.0;

/// The boundary, markings, goals, ball and periods of a match. The origin is the centre spot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pitch {
    /// Length and width, to the outer edges of the lines.
    pub size: Vec2,
    /// The goal at each end. `None` on a plain field.
    pub goal: Option<GoalFrame>,
    /// `None` on a plain field.
    pub football: Option<FootballMeasures>,
    pub ball_radius: f32,
    pub periods: Periods,
}

/// A goal, which stands on the middle of a goal line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GoalFrame {
    /// From the middle to the inside of a post.
    pub half_width: f32,
    /// To the underside of the bar.
    pub height: f32,
    pub post_radius: f32,
    /// From the goal line to the back of the net.
    pub net_depth: f32,
}

/// Where football's markings are. Depths run from the goal line, and all are to the outer edge of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FootballMeasures {
    /// Depth, and half the width.
    pub penalty_area: Vec2,
    /// Depth, and half the width.
    pub goal_area: Vec2,
    pub penalty_spot_depth: f32,
    /// Of the centre circle and the penalty arc. Opponents stand this far from a free kick.
    pub circle_radius: f32,
    pub corner_radius: f32,
}

impl Pitch {
    /// 105 x 68 m.
    pub const STANDARD: Self = Self::football(Vec2::new(105.0, 68.0));
    pub const LINE_WIDTH: f32 = 0.12;

    pub fn of(init: &MatchInit) -> Self {
        let size = init.field.size_metres();
        if init.sport == Sport::Soccer { Self::football(size) } else { Self::plain(size) }
    }

    /// A boundary and nothing else, for another sport.
    pub const fn plain(size: Vec2) -> Self {
        Self { size, goal: None, football: None, ball_radius: BALL_RADIUS, periods: Periods::Numbered }
    }

    pub const fn football(size: Vec2) -> Self {
        let scale = (size.x / FULL_SCALE_SIZE.x).min(size.y / FULL_SCALE_SIZE.y).min(1.0);
        let width = (7.32 * scale).max(SMALLEST_GOAL.x.min(size.y / 5.0));
        let goal = GoalFrame {
            half_width: width / 2.0,
            height: (2.44 * scale).max(SMALLEST_GOAL.y.min(width)),
            post_radius: 0.06,
            net_depth: 2.1 * scale.max(0.5),
        };
        let (penalty_depth, goal_area_depth) = (16.5 * scale, 5.5 * scale);
        let measures = FootballMeasures {
            penalty_area: Vec2::new(penalty_depth, goal.half_width + penalty_depth),
            goal_area: Vec2::new(goal_area_depth, goal.half_width + goal_area_depth),
            penalty_spot_depth: 11.0 * scale,
            circle_radius: 9.15 * scale,
            corner_radius: scale.max(0.25),
        };
        Self { goal: Some(goal), football: Some(measures), periods: Periods::Halves, ..Self::plain(size) }
    }

    /// Whether football's laws apply: offside, throw-ins, corners and penalties.
    pub const fn is_football(&self) -> bool {
        self.football.is_some()
    }

    /// The middle of the goal line at the end whose x has the sign of `end`.
    pub const fn goal_centre(&self, end: f32) -> Vec2 {
        Vec2::new((self.size.x / 2.0).copysign(end), 0.0)
    }

    /// The point `depth` in front of [`goal_centre`](Self::goal_centre).
    pub const fn before_goal(&self, end: f32, depth: f32) -> Vec2 {
        Vec2::new((self.size.x / 2.0 - depth).copysign(end), 0.0)
    }

    /// How far a point is beyond the goal lines and beyond the touchlines. Negative inside.
    pub fn beyond_lines(&self, point: Vec2) -> Vec2 {
        point.abs() - self.size / 2.0
    }

    /// Whether a point is as near to a touchline as one who takes a throw-in, or beyond it.
    pub fn is_by_touchline(&self, point: Vec2) -> bool {
        self.beyond_lines(point).y > -THROW_IN_MARGIN
    }

    /// Whether play that restarts here does so with a throw-in: by a touchline, and away from the corners.
    pub fn is_throw_in_place(&self, point: Vec2) -> bool {
        self.is_football() && self.is_by_touchline(point) && self.beyond_lines(point).x < -THROW_IN_MARGIN
    }

    /// From a point to the axis of the nearest post or bar. `None` on a field with no goals.
    pub fn distance_to_woodwork(&self, point: Vec3) -> Option<f32> {
        let goal = self.goal?;
        let along = point.x.abs() - (self.size.x / 2.0 - goal.post_radius);
        let outside = goal.outside(point) - goal.post_radius;
        let is_within = outside.max_element() < 0.0;
        Some(along.hypot(if is_within { outside.max_element() } else { outside.max(Vec2::ZERO).length() }))
    }
}

impl GoalFrame {
    /// How far a point is wide of the posts, and over the bar. Negative inside. Its x plays no part.
    pub fn outside(&self, point: Vec3) -> Vec2 {
        Vec2::new(point.y.abs() - self.half_width, point.z - self.height)
    }

    /// Whether a point is between the posts and under the bar. Its x plays no part.
    pub fn contains(&self, point: Vec3) -> bool {
        self.outside(point).max_element() < 0.0
    }
}
