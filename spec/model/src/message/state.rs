//! `state`: where everyone is at one instant.

use glam::{Vec2, Vec3};

use super::{Extra, Id};
use crate::Millis;

/// One frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub t: Millis,
    pub ball: BallState,
    pub players: Vec<PlayerState>,
    pub period: Option<u8>,
    pub clock_display: Option<String>,
    /// `x_live`: whether the ball is in play, if the producer says.
    pub live: Option<bool>,
    /// `x_possession`: a team id.
    pub possession: Option<Id>,
    /// `x_officials`: the referees.
    pub officials: Vec<PlayerState>,
    pub extra: Extra,
}

/// The ball in a frame. `vel` is per second.
#[derive(Clone, Debug, PartialEq)]
pub struct BallState {
    pub pos: Vec3,
    pub vel: Option<Vec3>,
    pub carrier: Option<Id>,
    /// `x_tracked`. When false, `pos` repeats the last known position.
    pub tracked: bool,
    pub extra: Extra,
}

impl BallState {
    /// A tracked ball with no velocity or carrier.
    pub fn at(pos: Vec3) -> Self {
        Self { pos, vel: None, carrier: None, tracked: true, extra: Extra::new() }
    }
}

impl Default for BallState {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

/// A player or an official in a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerState {
    pub id: Id,
    pub pos: Vec2,
    /// Yaw in radians: 0 faces +x, π/2 faces +y.
    pub facing: f32,
    /// An unknown tag reads as `Idle`, and stays in `extra` under `anim`.
    pub anim: Anim,
    pub has_ball: Option<bool>,
    pub fatigue: Option<f32>,
    /// `x_estimated`: the provider guessed this position.
    pub estimated: bool,
    pub extra: Extra,
}

impl PlayerState {
    pub fn new(id: impl Into<Id>, pos: Vec2, facing: f32, anim: Anim) -> Self {
        Self { id: id.into(), pos, facing, anim, ..Self::default() }
    }
}

/// What the producer says a player is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Anim {
    #[default]
    Idle,
    Walk,
    Run,
    Sprint,
    Dribble,
    Kick,
    Pass,
    Header,
    Shoot,
    Tackle,
    Fall,
    Celebrate,
    Throw,
    Catch,
    Jump,
}

impl Anim {
    /// In the order of their discriminants.
    pub const ALL: [Self; 15] = {
        use Anim::*;
        [
            Idle, Walk, Run, Sprint, Dribble, Kick, Pass, Header, Shoot, Tackle, Fall, Celebrate, Throw,
            Catch, Jump,
        ]
    };

    #[rustfmt::skip]
    pub(crate) const NAMES: [&str; 15] = [
        "idle", "walk", "run", "sprint", "dribble", "kick", "pass", "header", "shoot", "tackle", "fall",
        "celebrate", "throw", "catch", "jump",
    ];

    /// As a stream spells it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    #[inline]
    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|known| *known == name).map(|index| Self::ALL[index])
    }
}
