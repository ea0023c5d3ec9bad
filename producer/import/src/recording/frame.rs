use glam::{Vec2, Vec3};
use touchline_model::{Millis, Side, Skeleton};

use super::Who;

/// One instant, or part of one: frames pushed with the same period and time are joined.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub period: u8,
    /// On any clock that the reader likes; see `Recording::period_starts`.
    pub t: Millis,
    /// z is NaN where the source has no height.
    pub ball: Option<Vec3>,
    pub live: Option<bool>,
    pub possession: Option<Side>,
    pub carrier: Option<Who>,
    /// In order of `who` when read back.
    pub people: Vec<Placed>,
    pub skeletons: Vec<Posed>,
}

#[derive(Clone, Copy, Debug)]
pub struct Posed {
    pub who: Who,
    pub hips: Vec2,
    /// Measured from `hips`.
    pub skeleton: Skeleton,
}

#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub who: Who,
    pub pos: Vec2,
    pub estimated: bool,
}

impl Frame {
    pub fn new(period: u8, t: Millis) -> Self {
        Self { period, t, people: Vec::with_capacity(26), ..Self::default() }
    }

    pub fn place(&mut self, who: Who, pos: Vec2) {
        self.people.push(Placed { who, pos, estimated: false });
    }

    pub fn place_ball(&mut self, pos: Option<Vec2>, height: Option<f64>) {
        self.ball = pos.map(|pos| pos.extend(height.map_or(f32::NAN, |height| height as f32)));
    }

    pub fn skeleton(&self, who: Who) -> Option<&Skeleton> {
        self.skeletons.iter().rfind(|posed| posed.who == who).map(|posed| &posed.skeleton)
    }

    pub fn position(&self, who: Who) -> Option<Vec2> {
        self.people.binary_search_by_key(&who, |placed| placed.who).ok().map(|index| self.people[index].pos)
    }
}
