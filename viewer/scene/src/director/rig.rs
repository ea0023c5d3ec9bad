//! The camera positions around the ground, and where each wants to point at any instant.

use glam::{Vec2, Vec3, Vec3Swizzles};
use touchline_analysis::Snapshot;
use touchline_model::{Millis, PersonIx, Side, Timeline};

use super::framing::{LEAD_MS, centre_of_players, lead_person, steady_ball};
use super::{close_up, main_camera};
use crate::Camera;

const WIDESCREEN: f32 = 16.0 / 9.0;
/// Under this aspect a picture is upright.
const UPRIGHT: f32 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rig {
    /// Television's camera 1: a long lens on a fixed head, high above the −y touchline.
    Broadcast,
    /// The director's choice for play: that, or a cable camera for an upright picture.
    Main,
    /// High behind the goal at this end: 1 or −1.
    BehindGoal { end: f32 },
    /// From there too, on the players who wait for a set piece.
    Box { end: f32 },
    /// A close-up from this direction, whose picture is `height` metres tall.
    PlayerTrack { ix: PersonIx, from: Vec2, height: f32 },
    /// This side's supporters.
    Crowd(Side),
    /// The whole ground, in a slow sweep that began at this time.
    Stadium { since: Millis },
    /// Along the offside line that this side holds, or else the side whose half the ball is in.
    Offside(Option<Side>),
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
        matches!(
            self,
            Self::Broadcast
                | Self::Main
                | Self::BehindGoal { .. }
                | Self::GoalLine { .. }
                | Self::Follow(None)
        )
    }

    pub fn goal(self, timeline: &Timeline, t: f64, aspect: f32) -> Camera {
        let half = timeline.field_size() / 2.0;
        let subject = |who: Option<PersonIx>| {
            who.map_or_else(|| steady_ball(timeline, t, 600.0).xy(), |ix| lead_person(timeline, ix, t))
        };
        // A narrow picture gives up some height to keep its width.
        let narrowness = (WIDESCREEN / aspect).max(1.0).powf(0.4);
        let camera = match self {
            Self::Main if aspect < UPRIGHT => main_camera::cable(timeline, t, half),
            Self::Broadcast | Self::Main => main_camera::gantry(timeline, t, half, narrowness),
            Self::Box { end } => {
                let spot = timeline.pitch().before_goal(end, 8.0);
                let aim =
                    timeline.frame_shown_at(t).map_or(spot, |frame| centre_of_players(frame, spot, 8.0));
                Camera::framing(
                    Vec3::new(end * (half.x + 6.0), -11.0, 5.5),
                    aim.extend(0.9),
                    7.5 * narrowness,
                )
            }
            Self::Crowd(side) => {
                // Visitors have the far right corner.
                let (end, y) = if side == Side::Home { (-1.0, -0.2 * half.y) } else { (1.0, 0.55 * half.y) };
                let target = Vec3::new(end * (half.x + 17.0), y + 2.0 * (t / 5000.0).sin() as f32, 6.0);
                Camera::framing(Vec3::new(end * (half.x - 14.0), y - 12.0, 4.0), target, 7.5)
            }
            Self::Stadium { since } => {
                let around = Vec2::from_angle(3.7 + ((t - since as f64) / 30_000.0) as f32);
                Camera { position: (around * (half + 8.0)).extend(20.0), target: Vec3::Z * 4.0, fov_y: 0.8 }
            }
            Self::Offside(defenders) => {
                let x = offside_x(timeline, t + LEAD_MS, defenders).unwrap_or(0.0);
                Camera::framing(
                    Vec3::new(x, -half.y - 22.0, 15.0),
                    Vec3::new(x, -0.3 * half.y, 0.0),
                    0.62 * half.y,
                )
            }
            Self::BehindGoal { end } => {
                let ball = steady_ball(timeline, t, 500.0);
                let goal = timeline.pitch().goal_centre(end);
                let position = Vec3::new(goal.x + end * 8.0, ball.y.clamp(-20.0, 20.0) * -0.1, 6.0);
                let mut aim = ball.xy().lerp(goal, 0.3);
                aim.x = end * (aim.x * end).min(half.x - 4.0);
                let distance = position.xy().distance(aim);
                Camera::framing(position, aim.extend(0.5), (6.0 + 0.27 * distance) * narrowness)
            }
            Self::PlayerTrack { ix, from, height } => {
                let player = lead_person(timeline, ix, t);
                // His head is near the top, which leaves the foot of the picture to a caption.
                let aim = player.extend(1.85 - 0.33 * height);
                Camera::framing(
                    close_up::position(timeline, player, from).extend(1.8),
                    aim,
                    height * narrowness.sqrt(),
                )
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

fn offside_x(timeline: &Timeline, t: f64, defenders: Option<Side>) -> Option<f32> {
    let now = Snapshot::of_places(timeline, t)?;
    let is_home_half = now.ball.unwrap_or_default().x * now.home_direction < 0.0;
    now.offside_x(defenders.unwrap_or(if is_home_half { Side::Home } else { Side::Away }))
}
