//! What an operator does with any camera: follow a steady line through the ball's path, and keep it in shot.

use std::iter::successors;

use glam::{Vec2, Vec3, Vec3Swizzles};
use touchline_model::{Frame, PersonIx, Timeline};

use crate::Camera;

/// The damper trails its target by 1/λ, so aiming this far ahead cancels the lag.
pub(super) const LEAD_MS: f64 = 250.0;
/// Cameras on the ground stay inside the advertising boards.
const RUN_OFF_METRES: f32 = 3.0;

pub(super) fn inside_boards(timeline: &Timeline, spot: Vec2) -> Vec2 {
    let reach = timeline.field_size() / 2.0 + RUN_OFF_METRES;
    spot.clamp(-reach, reach)
}

/// No camera follows the ball into the crowd.
pub(crate) fn ball_to_watch(timeline: &Timeline, ball: Vec3) -> Vec3 {
    let spot = inside_boards(timeline, ball.xy());
    spot.extend(ball.z / (1.0 + 0.5 * spot.distance(ball.xy())))
}

/// The ball's mean position within `reach_ms` either side of the lead, never looking across a cut.
/// Like a dead zone, it ignores small touches, but it keeps no state between frames.
pub(super) fn steady_ball(timeline: &Timeline, t: f64, reach_ms: f64) -> Vec3 {
    const TAPS: [(f64, f32); 7] =
        [(-1.0, 0.06), (-0.66, 0.13), (-0.33, 0.19), (0.0, 0.24), (0.33, 0.19), (0.66, 0.13), (1.0, 0.06)];
    let Some(frame) = timeline.frame_shown_at(t) else { return Vec3::ZERO };
    let centre = t + LEAD_MS;
    let first = successors(Some(frame), |&later| {
        later
            .previous()
            .filter(|earlier| later.t() as f64 > centre - reach_ms && earlier.ball_continues_to(later))
    });
    let last = successors(Some(frame), |&earlier| {
        earlier
            .next()
            .filter(|&later| (earlier.t() as f64) < centre + reach_ms && earlier.ball_continues_to(later))
    });
    let [first, last] = [first.last(), last.last()].map(|end| end.unwrap_or(frame).t() as f64);
    TAPS.iter()
        .map(|&(offset, weight)| {
            ball_to_watch(timeline, straight_ball(timeline, (centre + offset * reach_ms).clamp(first, last)))
                * weight
        })
        .sum()
}

/// The ball on the straight line between frames, which is all that an average needs.
fn straight_ball(timeline: &Timeline, t: f64) -> Vec3 {
    let Some(frame) = timeline.frame_shown_at(t) else { return Vec3::ZERO };
    let Some(next) = frame.next().filter(|&next| frame.ball_continues_to(next)) else { return frame.ball() };
    frame.ball().lerp(next.ball(), ((t - frame.t() as f64) / (next.t() - frame.t()) as f64).max(0.0) as f32)
}

/// Where someone is about to be, or else the ball's place on the grass.
pub(super) fn lead_person(timeline: &Timeline, ix: PersonIx, t: f64) -> Vec2 {
    let at = |t: f64| timeline.person_at(ix, t).map(|person| person.pos);
    let Some(now) = at(t) else { return steady_ball(timeline, t, 400.0).xy() };
    let nearby = |offset: f64| at(t + LEAD_MS + offset).filter(|pos| pos.distance(now) < 8.0).unwrap_or(now);
    (nearby(-200.0) + nearby(0.0) + nearby(200.0)) / 3.0
}

/// The middle of the players around a point, in which the nearer ones count for more.
pub(super) fn centre_of_players(frame: Frame<'_>, point: Vec2, reach: f32) -> Vec2 {
    let (mut sum, mut weights) = (point * 1e-3, 1e-3);
    for (_, placed) in frame.people() {
        let weight = 1.0 / (1.0 + (placed.pos.distance_squared(point) / (reach * reach)).powi(2));
        sum += placed.pos * weight;
        weights += weight;
    }
    sum / weights
}

impl Camera {
    /// A camera whose picture is `height` metres tall at its target.
    pub(crate) fn framing(position: Vec3, target: Vec3, height: f32) -> Self {
        Self {
            position,
            target,
            fov_y: 2.0 * (height / 2.0 / position.distance(target).max(1.0)).atan().min(0.7),
        }
    }

    /// Pans and tilts just enough to bring `point` inside the middle `share` of the picture.
    pub(crate) fn keeping_in_shot(mut self, point: Vec3, share: f32, aspect: f32) -> Self {
        let limit = Vec2::new(aspect, 1.0) * (self.fov_y / 2.0).tan() * share;
        // Turning shifts the picture's axes a little, which the second pass corrects.
        for _ in 0..2 {
            let view_from_world = self.view_from_world();
            let seen = view_from_world.transform_point3(point);
            let slope = seen.xy() / (-seen.z).max(1.0);
            let excess = slope - slope.clamp(-limit, limit);
            if excess == Vec2::ZERO {
                break;
            }
            let turn = excess / (1.0 + slope * (slope - excess));
            let aim = view_from_world.transpose().transform_vector3(turn.extend(-1.0)).normalize();
            self.target = self.position + aim * self.position.distance(self.target);
        }
        self
    }
}
