//! Eases in what newer data says about the instant being played.
//!
//! At the edge of a live stream each frame that arrives changes the plan a little, and a kick is known of
//! only as it happens. The difference from what was shown is kept, and fades.

use glam::{Vec2, Vec3};
use touchline_model::wrap_angle;

use super::plan::Posed;
use super::pose::Pose;

const HALF_LIFE_MS: f64 = 70.0;
/// While paused, each frame drawn fades it as if this long had passed, so that a still picture ends up exact.
const PAUSED_FRAME_MS: f64 = 16.0;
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
    /// Each foot's x, y and yaw in the world, with its own weight, which fades only while it is in the air.
    feet: [(Vec3, f32); 2],
}

impl Correction {
    pub fn between(shown: &Posed, right: &Posed) -> Option<Self> {
        let pos = shown.root.pos - right.root.pos;
        let (yaw, pose) = (wrap_angle(shown.root.yaw - right.root.yaw), shown.pose + right.pose * -1.0);
        let feet = [0, 1].map(|side| {
            let offset = footing(shown, side) - footing(right, side);
            (offset.with_z(wrap_angle(offset.z)), 1.0)
        });
        let is_same = pos == Vec2::ZERO && shown.pose == right.pose;
        (!is_same && pos.length() < MAX_METRES).then_some(Self { pos, yaw, pose, weight: 1.0, feet })
    }

    /// What is left of it `elapsed_ms` later, when the true pose is `right`.
    pub fn faded(mut self, elapsed_ms: f64, right: &Posed) -> Option<Self> {
        let is_paused = elapsed_ms == 0.0;
        let fade = 0.5_f64.powf(if is_paused { PAUSED_FRAME_MS } else { elapsed_ms } / HALF_LIFE_MS) as f32;
        self.weight *= fade;
        for ((offset, weight), is_planted) in self.feet.iter_mut().zip(right.planted) {
            let stays = is_planted && !is_paused && offset.truncate().length() * *weight < 0.25;
            *weight *= if stays { 1.0 } else { fade };
        }
        (self.weight.max(self.feet[0].1).max(self.feet[1].1) > NEGLIGIBLE).then_some(self)
    }

    pub fn apply(correction: Option<Self>, right: Posed) -> Posed {
        let Some(Self { pos, yaw, pose, weight, feet }) = correction else { return right };
        let mut shown = right;
        shown.root.pos += pos * weight;
        shown.root.yaw += yaw * weight;
        shown.pose = shown.pose + pose * weight;
        for (side, (offset, weight)) in feet.into_iter().enumerate() {
            let (place, leg) = (footing(&right, side) + offset * weight, &mut shown.pose.legs[side]);
            leg.ankle = shown.root.local(place).with_z(leg.ankle.z);
            leg.yaw += wrap_angle(place.z - shown.root.yaw - leg.yaw);
        }
        shown
    }
}

fn footing(Posed { root, pose, .. }: &Posed, side: usize) -> Vec3 {
    let leg = pose.legs[side];
    (root.pos + Vec2::from_angle(root.yaw).rotate(leg.ankle.truncate()) * root.scale)
        .extend(root.yaw + leg.yaw)
}
