//! Keeps bodies out of each other.

use glam::Vec3;

/// The shortest way from one line segment to another. See Ericson, Real-Time Collision Detection, 5.1.9.
pub fn trunk_gap([a, a_end]: [Vec3; 2], [b, b_end]: [Vec3; 2]) -> Vec3 {
    let (u, v, w) = (a_end - a, b_end - b, a - b);
    let (uu, uv, vv) = (u.length_squared().max(1e-6), u.dot(v), v.length_squared().max(1e-6));
    let along_a = ((uv * v.dot(w) - vv * u.dot(w)) / (uu * vv - uv * uv).max(1e-6)).clamp(0.0, 1.0);
    let along_b = ((uv * along_a + v.dot(w)) / vv).clamp(0.0, 1.0);
    let along_a = ((uv * along_b - u.dot(w)) / uu).clamp(0.0, 1.0);
    b + v * along_b - a - u * along_a
}
