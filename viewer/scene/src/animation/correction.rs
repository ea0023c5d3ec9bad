//! Eases in what newer data says about the instant being played.
//!
//! At the edge of a live stream each frame that arrives changes the plan a little, and a kick is known of
//! only as it happens. The difference from what was shown is kept, and fades.

use glam::Vec2;
use touchline_model::wrap_angle;

use super::plan::Posed;
use super::pose::Pose;

const HALF_LIFE_MS: f64 = 70.0;
/// A bigger change is not eased: the body jumps.
const MAX_METRES: f32 = 2.0;
const NEGLIGIBLE: f32 = 0.004;

/// What was shown, less what should have been.
#[derive(Clone, Copy)]
pub struct Correction {
    pos: Vec2,
    yaw: f32,
    pose: Pose,
    weight: f32,
}

impl Correction {
    pub fn between(shown: &Posed, right: &Posed) -> Option<Self> {
        let pos = shown.root.pos - right.root.pos;
        let (yaw, mut pose) = (wrap_angle(shown.root.yaw - right.root.yaw), shown.pose + right.pose * -1.0);
        pose.legs.iter_mut().for_each(|leg| leg.yaw = wrap_angle(leg.yaw));
        let is_same = pos == Vec2::ZERO && shown.pose == right.pose;
        (!is_same && pos.length() < MAX_METRES).then_some(Self { pos, yaw, pose, weight: 1.0 })
    }

    /// What is left of it `elapsed_ms` later.
    pub fn faded(mut self, elapsed_ms: f64) -> Option<Self> {
        self.weight *= 0.5_f64.powf(elapsed_ms / HALF_LIFE_MS) as f32;
        (self.weight > NEGLIGIBLE).then_some(self)
    }

    pub fn apply(correction: Option<Self>, right: Posed) -> Posed {
        let Some(Self { pos, yaw, pose, weight }) = correction else { return right };
        let mut shown = right;
        shown.root.pos += pos * weight;
        shown.root.yaw += yaw * weight;
        shown.pose = shown.pose + pose * weight;
        shown
    }
}
