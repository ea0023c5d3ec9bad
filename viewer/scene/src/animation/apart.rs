//! Keeps bodies out of each other, and out of the posts.
//!
//! Plans have made room already, going by tracked places. This deals with what they cannot know, such as a dive or a
//! lean. It moves the hips and leaves the feet, and depends on nothing but the instant.

use glam::{Vec2, Vec3};
use touchline_model::Pitch;

use super::plan::Posed;

/// Between two trunks' axes, and between an axis and the side of a post.
const TRUNKS_METRES: f32 = 0.3;
const POST_METRES: f32 = 0.16;
/// Hips that are moved further than this take the feet with them.
const SWAY_METRES: f32 = 0.16;
const HOP_METRES: f32 = 0.02;
/// Parting one pair can push either into a third.
const ROUNDS: usize = 4;

/// Whoever `is_fixed` is drawn as he was measured.
pub fn keep_apart(people: &mut [Posed], is_fixed: &[bool], pitch: &Pitch) {
    let pairs = (0..people.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let is_near = |&(a, b): &(usize, usize)| people[a].root.pos.distance_squared(people[b].root.pos) < 6.0;
    let pairs: Vec<_> = pairs.filter(|&(a, b)| !is_fixed[a] && !is_fixed[b]).filter(is_near).collect();
    let axes: Vec<_> = people.iter().map(|posed| posed.pose.axis(&posed.root)).collect();
    let mut shifts = vec![Vec2::ZERO; people.len()];
    let axis = |index: usize, shifts: &[Vec2]| axes[index].map(|end| end + shifts[index].extend(0.0));
    for _ in 0..ROUNDS {
        for &(a, b) in &pairs {
            let push = parting(axis(a, &shifts), axis(b, &shifts), TRUNKS_METRES);
            // Whoever is more upright gives way, since he can step.
            let [upright_a, upright_b] =
                [a, b].map(|index| (axes[index][1].z - axes[index][0].z).max(0.05).powi(2));
            let share = upright_a / (upright_a + upright_b);
            shifts[a] -= push * share;
            shifts[b] += push * (1.0 - share);
        }
        let Some(goal) = pitch.goal else { continue };
        for index in (0..people.len()).filter(|&index| !is_fixed[index]) {
            let nearest = Vec2::new(pitch.size.x / 2.0, goal.half_width + goal.post_radius)
                .copysign(people[index].root.pos);
            let post = [nearest.extend(0.0), nearest.extend(goal.height)];
            let push = parting(post, axis(index, &shifts), POST_METRES + goal.post_radius);
            shifts[index] += push;
        }
    }
    for (posed, shift) in people.iter_mut().zip(shifts).filter(|(_, shift)| *shift != Vec2::ZERO) {
        let sway = shift.clamp_length_max(SWAY_METRES);
        posed.root.pos += shift - sway;
        // Feet that go with him are knocked off the grass, and not dragged over it.
        let lift = shift.distance(sway).min(HOP_METRES);
        posed.pose.legs.iter_mut().for_each(|leg| leg.ankle.z += lift);
        posed.pose.sway(posed.root.local_direction(sway) / posed.root.scale);
    }
}

/// How far `b` must move over the grass to be `room` from `a`.
fn parting(a: [Vec3; 2], b: [Vec3; 2], room: f32) -> Vec2 {
    let gap = trunk_gap(a, b);
    let needed = (room * room - gap.z * gap.z).max(0.0).sqrt() - gap.truncate().length();
    let middles = (b[0] + b[1] - a[0] - a[1]).truncate();
    (gap.truncate() + middles * 0.02).normalize_or(Vec2::X) * needed.max(0.0)
}

/// The shortest way from one line segment to another. See Ericson, Real-Time Collision Detection, 5.1.9.
pub fn trunk_gap([a, a_end]: [Vec3; 2], [b, b_end]: [Vec3; 2]) -> Vec3 {
    let (u, v, w) = (a_end - a, b_end - b, a - b);
    let (uu, uv, vv) = (u.length_squared().max(1e-6), u.dot(v), v.length_squared().max(1e-6));
    let along_a = ((uv * v.dot(w) - vv * u.dot(w)) / (uu * vv - uv * uv).max(1e-6)).clamp(0.0, 1.0);
    let along_b = ((uv * along_a + v.dot(w)) / vv).clamp(0.0, 1.0);
    let along_a = ((uv * along_b - u.dot(w)) / uu).clamp(0.0, 1.0);
    b + v * along_b - a - u * along_a
}
