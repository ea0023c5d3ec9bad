//! The camera positions around the ground, and where each wants to point at any instant.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use touchline_model::{PersonIx, Pitch, Timeline};

use super::framing::{CLOSE_UP_METRES, LEAD_MS, centre_of_players, lead_person, steady_ball};
use crate::Camera;

const WIDESCREEN: f32 = 16.0 / 9.0;
/// Cameras on the ground stay inside the advertising boards.
const RUN_OFF_METRES: f32 = 3.0;
/// The main camera's distance and height, against those on a standard pitch. The stands are one size whatever
/// the pitch, so further back it would be outside them, and nearer it would be among the front rows.
const GANTRY_SCALES: (f32, f32) = (0.4, 1.2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rig {
    /// Television's camera 1: a long lens on a fixed head, high above the −y touchline.
    Broadcast,
    /// High behind the goal at this end: 1 or −1.
    BehindGoal { end: f32 },
    /// A full-height close-up, from this direction.
    PlayerTrack { ix: PersonIx, from: Vec2 },
    /// Low and tight beside the goal at this end, on this side of it.
    GoalLine { end: f32, side: f32 },
    /// Close and low, on a player or else the ball.
    Follow(Option<PersonIx>),
    /// What the free camera orbits: a player or else the ball.
    Pivot(Option<PersonIx>),
    /// Straight down from far above, to ease into the tactical board.
    Overhead,
}

impl Rig {
    /// Whether the ball must stay in this rig's picture.
    pub fn watches_ball(self) -> bool {
        matches!(self, Self::Broadcast | Self::BehindGoal { .. } | Self::GoalLine { .. } | Self::Follow(None))
    }

    pub fn goal(self, timeline: &Timeline, t: f64, aspect: f32) -> Camera {
        let half = timeline.field_size() / 2.0;
        let inside_boards = |spot: Vec2| spot.clamp(-half - RUN_OFF_METRES, half + RUN_OFF_METRES);
        let subject = |who: Option<PersonIx>| {
            who.map_or_else(|| steady_ball(timeline, t, 600.0).xy(), |ix| lead_person(timeline, ix, t))
        };
        // A narrow picture gives up some height to keep its width.
        let narrowness = (WIDESCREEN / aspect).max(1.0).powf(0.4);
        let camera = match self {
            Self::Broadcast => broadcast(timeline, t, half, narrowness),
            Self::BehindGoal { end } => {
                let ball = steady_ball(timeline, t, 500.0);
                let goal = timeline.pitch().goal_centre(end);
                let position = Vec3::new(goal.x + end * 8.0, ball.y.clamp(-20.0, 20.0) * -0.1, 6.0);
                let mut aim = ball.xy().lerp(goal, 0.3);
                aim.x = end * (aim.x * end).min(half.x - 4.0);
                let distance = position.xy().distance(aim);
                Camera::framing(position, aim.extend(0.5), (6.0 + 0.27 * distance) * narrowness)
            }
            Self::PlayerTrack { ix, from } => {
                let player = lead_person(timeline, ix, t);
                let position = inside_boards(player + from * CLOSE_UP_METRES).extend(2.1);
                Camera::framing(position, player.extend(1.05), 3.3)
            }
            Self::GoalLine { end, side } => {
                let ball = steady_ball(timeline, t, 250.0);
                let position = Vec3::new(end * (half.x + 2.5), side * (half.y * 0.5).min(20.0), 1.5);
                Camera::framing(position, ball.with_z(0.8 + ball.z * 0.4), 5.5 * narrowness)
            }
            Self::Follow(who) => {
                let spot = subject(who);
                let position = Vec2::new(spot.x * 0.88, (spot.y - 15.0).max(-half.y - 8.0)).extend(4.6);
                Camera::framing(
                    position,
                    spot.extend(1.0),
                    if who.is_some() { 7.0 } else { 9.5 } * narrowness,
                )
            }
            Self::Pivot(who) => {
                let target = subject(who).extend(1.0);
                Camera::framing(target + Vec3::NEG_Y, target, 1.0)
            }
            Self::Overhead => {
                let height = 2.0 * (half.y + 5.0).max((half.x + 5.0) / aspect);
                Camera::framing(Vec3::new(0.0, -1.0, 300.0), Vec3::ZERO, height)
            }
        };
        match timeline.frame_shown_at(t + LEAD_MS).filter(|frame| self.watches_ball() && frame.ball_tracked())
        {
            Some(_) => camera.keeping_in_shot(steady_ball(timeline, t, 120.0), 0.66, aspect),
            None => camera,
        }
    }
}

fn broadcast(timeline: &Timeline, t: f64, half: Vec2, narrowness: f32) -> Camera {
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
