//! What an operator does with any camera: follow a steady line through the ball's path, and keep it in shot.

use std::iter::successors;

use glam::{Vec2, Vec3, Vec3Swizzles};
use touchline_model::{Frame, PersonIx, PersonSample, Timeline};

use crate::Camera;

/// The damper trails its target by 1/λ, so aiming this far ahead cancels the lag.
pub(super) const LEAD_MS: f64 = 250.0;
/// How far the camera stands from the subject of a close-up.
pub(super) const CLOSE_UP_METRES: f32 = 15.0;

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
            straight_ball(timeline, (centre + offset * reach_ms).clamp(first, last)) * weight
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

/// The direction from which to take a close-up that starts at `t`. It reads nothing later, which a live
/// stream would not have, and so guesses that everyone keeps going.
pub fn clear_view_of(timeline: &Timeline, subject: &PersonSample, t: f64) -> Vec2 {
    // In front of him, leaning to camera 1's side and to the open pitch, where there is room.
    let best = Vec2::from_angle(subject.facing) + Vec2::NEG_Y * 0.5 - subject.pos / timeline.field_size();
    let best = best.normalize_or(Vec2::NEG_Y);
    let others = timeline.sample(t).map_or_else(Vec::new, |sample| sample.people);
    let passes = |other: &PersonSample| {
        [0.0, 0.7, 1.4, 2.1].map(|secs| other.pos - subject.pos + (other.vel - subject.vel) * secs)
    };
    let offsets: Vec<_> = others.iter().filter(|other| other.ix != subject.ix).flat_map(passes).collect();
    let cost = |turn: f32| {
        let from = Vec2::from_angle(turn).rotate(best);
        let hides = |offset: Vec2| {
            let is_between = (0.0..CLOSE_UP_METRES).contains(&offset.dot(from));
            f32::from(is_between) * (1.0 - offset.perp_dot(from).abs() / 1.2).max(0.0)
        };
        let blocked: f32 = offsets.iter().copied().map(hides).sum();
        // From behind a goal line, the net would be in the way.
        let behind = (subject.pos + from * CLOSE_UP_METRES).x.abs() - timeline.field_size().x / 2.0;
        blocked + behind.max(0.0) + 0.5 * turn.abs()
    };
    let turns = [0.0, 0.35, -0.35, 0.7, -0.7, 1.1, -1.1, 1.7, -1.7, 2.5].map(|turn| (cost(turn), turn));
    let (_, turn) = turns.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    Vec2::from_angle(turn).rotate(best)
}
