//! The camera that follows play: on the gantry for a wide picture, and on a cable for an upright one.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use touchline_model::{Pitch, Timeline};

use super::framing::{centre_of_players, steady_ball};
use crate::Camera;

/// The main camera's distance and height, against those on a standard pitch. The stands are one size whatever
/// the pitch, so further back it would be outside them, and nearer it would be among the front rows.
const GANTRY_SCALES: (f32, f32) = (0.4, 1.2);

/// An upright picture has no room for both ball and goal from the side. So as play nears a goal this swings round
/// behind the ball, until the goal is above it in the picture.
pub(super) fn cable(timeline: &Timeline, t: f64, half: Vec2) -> Camera {
    let (ball, slow) = (steady_ball(timeline, t, 600.0).xy(), steady_ball(timeline, t, 2000.0).xy());
    let (end, scale) =
        (slow.x.signum(), (half.x / (Pitch::STANDARD.size.x / 2.0)).clamp(GANTRY_SCALES.0, 1.0));
    let share = ((slow.x.abs() / half.x - 0.1) / 0.36).clamp(0.0, 1.0);
    let attack = share * share * (3.0 - 2.0 * share);
    let to_goal = timeline.pitch().goal_centre(end) - slow;
    let heading = FRAC_PI_2.lerp(to_goal.y.atan2((to_goal.x * end).max(0.0) + 3.0), attack);
    let way = Vec2::from_angle(if end > 0.0 { heading } else { PI - heading });
    let aim = ball + (timeline.pitch().goal_centre(end) - ball).clamp_length_max(20.0) * 0.22 * attack;
    let position = (aim - way * 27.0 * scale).clamp(-half - 16.0, half + 16.0).extend(14.0 * scale);
    Camera::framing(position, aim.extend(0.5), 23.0.lerp(21.0, attack) * scale)
}

pub(super) fn gantry(timeline: &Timeline, t: f64, half: Vec2, narrowness: f32) -> Camera {
    // World Cup gantries average 45 m behind the touchline and 17 m up. A little higher separates players on the far side.
    let standard_half = Pitch::STANDARD.size.x / 2.0;
    let scale = (half.max_element() / standard_half).clamp(GANTRY_SCALES.0, GANTRY_SCALES.1);
    let ball = steady_ball(timeline, t, 800.0);
    // On a pitch too long for one place to cover, the camera runs along the stand.
    let run = (1.0 - standard_half * GANTRY_SCALES.1 / half.x).max(0.0);
    let position = Vec3::new(ball.x.clamp(-half.x, half.x) * run, -half.y - 44.0 * scale, 21.0 * scale);
    let frame = timeline.frame_shown_at(t);
    let players = frame.map_or(ball.xy(), |frame| centre_of_players(frame, ball.xy(), 22.0));
    let is_tracked = frame.is_some_and(|frame| frame.ball_tracked());
    let mut aim = ball.xy().lerp(players, if is_tracked { 0.35 } else { 1.0 });

    // Near a goal, the picture holds the goal as well as the ball.
    let attack = ((aim.x.abs() / half.x - 0.45) / 0.3).clamp(0.0, 1.0);
    aim = aim.lerp(timeline.pitch().goal_centre(aim.x), 0.28 * attack);
    aim.x = aim.x.clamp(-half.x * 0.76, half.x * 0.76);
    aim.y = (aim.y + 1.0 * scale).clamp(-half.y * 0.58, half.y * 0.5);

    // The zoom is averaged over a longer time than the pan: wider for set pieces and for a long ball.
    let around = [-1500.0, -750.0, 0.0, 500.0].map(|offset| timeline.frame_shown_at(t + offset));
    let dead = around.iter().flatten().filter(|&&frame| !timeline.is_live(frame)).count() as f32 / 4.0;
    let travel = steady_ball(timeline, t - 700.0, 1000.0).distance(steady_ball(timeline, t + 300.0, 1000.0));
    let wider = 1.0 + 0.14 * dead + 0.16 * (travel / 18.0).min(1.0) + 0.1 * (ball.z / 10.0).clamp(0.0, 1.0);
    let distance = position.distance(aim.extend(0.0)) / scale;
    let height = 20.0.lerp(21.0, attack) * (distance / 80.0).powf(0.2) * scale;
    let camera = Camera::framing(position, aim.extend(0.6 + ball.z * 0.1), height * wider * narrowness);
    tilted_to_the_grass(camera, half)
}

/// Tilts down until the stands take no more of the picture than they do on television.
fn tilted_to_the_grass(mut camera: Camera, half: Vec2) -> Camera {
    const STANDS_SHARE: f32 = 0.3;
    let (height, offset) = (camera.position.z, camera.target - camera.position);
    let (heading, range) = (offset.xy().normalize(), offset.xy().length());
    let boards = half + 5.0 - camera.position.xy() * Vec2::new(heading.x.signum(), 1.0);
    let range_of_boards = (boards / heading.abs()).min_element();
    let least_tilt = (height / range_of_boards).atan() + (0.5 - STANDS_SHARE) * camera.fov_y;
    camera.target.z = camera.target.z.min(height - range * least_tilt.tan());
    camera
}
