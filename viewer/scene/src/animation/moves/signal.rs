//! An official's arm: pointing, or holding up a card or a flag.

use glam::FloatExt;

use super::super::action::{Action, Cue};
use super::super::curve::{Linear, envelope};
use super::super::plan::Moment;
use super::super::pose::{Pose, SIDES, arm};

pub fn signal(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) {
    let weight = envelope([cue.start, cue.start + 0.55, cue.end - 0.55, cue.end], secs);
    let raised = if cue.action == Action::Point {
        // On the run he cannot turn all the way, so the arm makes up the rest.
        let aside = now.root.local_direction(cue.toward).y * SIDES[cue.side];
        arm(1.75, (1.3 * aside).max(-0.2), 0.0, 0.06)
    } else {
        arm(2.85, 0.14, 0.0, 0.1)
    };
    pose.arms[cue.side] = pose.arms[cue.side].mix(raised, weight);
    pose.chest.y = pose.chest.y.lerp(-0.04, weight);
    pose.head.z *= 1.0 - weight;
}
