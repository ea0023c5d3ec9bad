//! Keeps a foot on its print while a [correction](super::correction) moves the body over it.
//!
//! A new plan may move a footprint, or have in the air a foot that was shown on the grass. So this goes by the foot
//! as it is drawn, and not by the plan: once it is down it stays, and it makes up the difference with a step.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use super::curve::ease;
use super::plan::Posed;
use super::pose::shortfall;
use crate::Bone;

/// With the ball of it lower than this, a foot is on the grass.
const DOWN_METRES: f32 = 0.004;
/// A foot is picked up rather than be left further than this from its place, or pull the hips down by more.
const MAX_LAG_METRES: f32 = 0.22;
const MAX_SINK_METRES: f32 = 0.05;
/// Less than this is not worth a step of its own.
const SHUFFLE_METRES: f32 = 0.02;
const STEP_MS: f64 = 200.0;
/// With his hips lower than this he is sliding or falling, and his feet go with him.
const STANDING_METRES: f32 = 0.6;

#[derive(Clone, Copy, Default)]
pub struct Footholds([Foothold; 2]);

#[derive(Clone, Copy, Default, PartialEq)]
enum Foothold {
    #[default]
    Free,
    /// The ball of the foot is at this place in the world.
    Down(Vec2),
    /// It left the grass this far from where the pose has it, and is this share of the way to catching up.
    Stepping(Vec2, f32),
}

impl Footholds {
    /// Notes where his feet are, just before he is shifted.
    pub fn take_hold(&mut self, shown: &Posed) {
        for (side, foothold) in self.0.iter_mut().enumerate().filter(|(_, hold)| **hold == Foothold::Free) {
            let toes = shown.pose.leg(side)[3].pos;
            if height(toes) < DOWN_METRES && shown.pose.pelvis.z > STANDING_METRES {
                *foothold = Foothold::Down(shown.root.world(toes).truncate());
            }
        }
    }

    /// Feet are held only while the body `is_shifting`. A step after that, the pose is left as it is.
    pub fn keep(&mut self, posed: &mut Posed, is_shifting: bool, elapsed_ms: f64) {
        if !is_shifting && self.0 == [Foothold::Free; 2] {
            return;
        }
        let (root, pose) = (posed.root, &mut posed.pose);
        let (may_hold, stride) =
            (is_shifting && pose.pelvis.z > STANDING_METRES, (elapsed_ms / STEP_MS) as f32);
        let mut sink = 0.0_f32;
        let targets = [0, 1].map(|side| {
            let [hip, _, ankle, toes] = pose.leg(side).map(|joint| joint.pos);
            let (foothold, place) = (&mut self.0[side], root.world(toes).truncate());
            let is_down = may_hold && height(toes) < DOWN_METRES;
            let shift = |lag: Vec2, lift: f32| {
                (root.local_direction(lag) / root.scale).extend(lift + (-height(toes)).max(0.0))
            };
            let most = if posed.planted[side] { MAX_LAG_METRES } else { SHUFFLE_METRES };
            let can_stay =
                |lag: Vec2| lag.length() < most && shortfall(hip, ankle + shift(lag, 0.0)) < MAX_SINK_METRES;
            *foothold = match *foothold {
                Foothold::Down(print) if is_down && can_stay(print - place) => *foothold,
                Foothold::Down(print) if stride < 1.0 => Foothold::Stepping(print - place, stride),
                Foothold::Stepping(lag, share) if share + stride < 1.0 => {
                    Foothold::Stepping(lag, share + stride)
                }
                _ if is_down => Foothold::Down(place),
                _ => Foothold::Free,
            };
            let shift = match *foothold {
                Foothold::Free => return None,
                Foothold::Down(print) => shift(print - place, 0.0),
                Foothold::Stepping(lag, share) => {
                    let arc = (0.4 * lag.length()).min(0.06) * (PI * share).sin().sqrt();
                    shift(lag * ease(1.0, 0.0, share), DOWN_METRES + arc)
                }
            };
            pose.legs[side].ankle = ankle + shift;
            sink = sink.max(shortfall(hip, ankle + shift));
            Some(toes + shift)
        });
        pose.pelvis.z -= sink.min(MAX_SINK_METRES);
        // A foot that hangs from the shin has turned with it.
        for (side, target) in targets.into_iter().enumerate() {
            if let Some(target) = target.filter(|_| pose.legs[side].relax != 0.0) {
                let miss = target - pose.leg(side)[3].pos;
                pose.legs[side].ankle += miss;
            }
        }
    }
}

/// Of the ball of a foot, above the grass.
fn height(toes: Vec3) -> f32 {
    toes.z - Bone::LeftToes.rest().z
}
