//! The ball attendant, who returns a ball that has gone over the boards. He is in the stream only while he is needed.

use glam::{Vec2, Vec3Swizzles};
use touchline_model::Anim;

use super::Game;
use super::fetch::{Grip, is_beyond_boards};
use crate::physics::{Body, Order};
use crate::pitch::{self, BOARDS};

/// His seat is this far behind the boards, and this far along them from the ball.
const SEAT: Vec2 = Vec2::new(2.4, 6.0);
/// He keeps this far behind the boards.
const CLEAR_OF_BOARDS: f32 = 0.75;
const REACH: f32 = 0.8;
/// From picking the ball up: to lifting it over his head, to throwing it, and to turning away.
const LIFT_SECS: f32 = 1.2;
const THROW_SECS: f32 = 2.1;
const FOLLOW_THROUGH_SECS: f32 = 0.3;

pub struct Attendant {
    pub body: Body,
    pub(super) order: Order,
    seat: Vec2,
    task: Task,
}

#[derive(Clone, Copy)]
enum Task {
    Fetch,
    /// Since this time.
    Hold(f32),
    Return(f32),
}

impl Attendant {
    pub const ID: &str = "ball-attendant";

    fn seated_near(ball: Vec2) -> Self {
        let across = axis_across_boards(ball);
        let mut seat = ball;
        seat[across] = (BOARDS[across] + SEAT.x).copysign(ball[across]);
        // Away from the goal or the dugouts, unless that is round the corner.
        let along = ball[1 - across].abs();
        let along = if along + SEAT.y < BOARDS[1 - across] { along + SEAT.y } else { along - SEAT.y };
        seat[1 - across] = along.copysign(ball[1 - across]);
        let body = Body::standing(seat, -seat.normalize(), 6.0);
        Self { body, order: Order::go(seat, 0.0), seat, task: Task::Fetch }
    }

    /// How he has the ball, if he does.
    pub(super) fn grip(&self, now: f32) -> Option<Grip> {
        let Task::Hold(since) = self.task else { return None };
        Some(if now < since + LIFT_SECS { Grip::Chest } else { Grip::Overhead })
    }

    pub fn action(&self, now: f32) -> Option<Anim> {
        match self.task {
            Task::Hold(_) => Some(Anim::Throw),
            Task::Return(since) if now < since + FOLLOW_THROUGH_SECS => Some(Anim::Throw),
            _ => None,
        }
    }
}

/// 0 if the ball is behind the boards at an end, and 1 if it is behind those at a side.
fn axis_across_boards(ball: Vec2) -> usize {
    usize::from(ball.y.abs() - BOARDS.y > ball.x.abs() - BOARDS.x)
}

impl Game {
    pub(super) fn is_ball_with_attendant(&self) -> bool {
        is_beyond_boards(self.ball_spot())
            || self.attendant.as_ref().is_some_and(|attendant| attendant.grip(self.now).is_some())
    }

    /// One step of getting the ball back towards `spot`. Says whether he has just thrown it.
    pub(super) fn attend_to_ball(&mut self, spot: Vec2) -> bool {
        let (ball, rest, now) = (self.ball, self.path.after(6.0).xy(), self.now);
        let is_just_thrown =
            matches!(self.attendant, Some(Attendant { task: Task::Return(since), .. }) if now < since + 1.5);
        if is_just_thrown || !is_beyond_boards(rest) && self.attendant.is_none() {
            return false;
        }
        let attendant = self.attendant.get_or_insert_with(|| Attendant::seated_near(rest));
        let pos = attendant.body.pos;
        match attendant.task {
            Task::Hold(since) if now >= since + THROW_SECS => {
                attendant.task = Task::Return(now);
                self.lob_towards(spot);
                return true;
            }
            Task::Hold(_) => attendant.order = Order::go(pos, 0.0).looking_at(pitch::keep_inside(spot, 3.0)),
            _ if pos.distance(ball.pos.xy()) < REACH && ball.pos.z < 0.4 && ball.vel.length() < 2.0 => {
                attendant.task = Task::Hold(now);
            }
            _ => {
                let mut place = rest.move_towards(pos, 0.4);
                let across = axis_across_boards(rest);
                place[across] =
                    place[across].abs().max(BOARDS[across] + CLEAR_OF_BOARDS).copysign(rest[across]);
                if place.distance(rest) > 0.5 {
                    place[1 - across] = rest[1 - across];
                }
                (attendant.task, attendant.order) = (Task::Fetch, Order::go(place, 3.5).urgently(0.5));
            }
        }
        false
    }

    pub(super) fn see_attendant_off(&mut self) {
        let (now, has_work) = (self.now, self.is_ball_with_attendant());
        let Some(attendant) = self.attendant.as_mut().filter(|_| !has_work) else { return };
        match attendant.task {
            Task::Return(since) if now > since + 1.0 => attendant.order = Order::go(attendant.seat, 1.6),
            Task::Fetch => attendant.task = Task::Return(now - 1.0),
            _ => {}
        }
        self.attendant.take_if(|attendant| attendant.body.pos.distance(attendant.seat) < 0.15);
    }
}
