//! What each action does to a pose. Poses are written with the left side leading, and tuned by eye.

mod emotion;
mod ground;
mod kick;
mod leap;
mod signal;
mod throw;

use glam::Vec2;
use touchline_model::Role;

use super::action::{Action, Cue};
use super::curve::{Linear, envelope};
use super::plan::Moment;
use super::pose::{Arm, Pose};

/// No action eases in or out for longer than this beyond its own time.
const MARGIN_SECS: f32 = 0.7;

/// Plays a cue over a pose at `secs`, and says how much it has taken the ball into the left and the right hand.
pub fn play(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) -> Vec2 {
    if secs < cue.start - MARGIN_SECS || secs > cue.end + MARGIN_SECS {
        return Vec2::ZERO;
    }
    match cue.action {
        Action::Tackle if cue.slides => ground::slide(cue, secs, pose),
        Action::Pass | Action::Kick | Action::Shoot | Action::Trap | Action::Tackle => {
            kick::kick(cue, secs, now, pose)
        }
        Action::Header | Action::Jump => leap::leap(cue, secs, now, pose),
        Action::Challenge => {
            leap::challenge(cue, secs, pose);
            return Vec2::ZERO;
        }
        Action::ChestControl => leap::chest(cue, secs, pose),
        Action::Stumble => ground::stumble(cue, secs, now, pose),
        Action::Block => ground::block(cue, secs, now, pose),
        Action::KneeSlide => ground::knee_slide(cue, secs, pose),
        Action::Dismay | Action::Appeal | Action::Protest | Action::Greet => {
            emotion::gesture(cue, secs, now, pose)
        }
        Action::Catch => leap::catch(cue, secs, now, pose),
        Action::Fall => ground::fall(cue, secs, pose),
        Action::Dive => ground::dive(cue, secs, now, pose),
        Action::Celebrate | Action::Cheer => emotion::celebrate(cue, secs, now, pose),
        Action::Point | Action::YellowCard | Action::RedCard | Action::Flag => {
            signal::signal(cue, secs, now, pose)
        }
        Action::Despair => emotion::despair(cue, secs, now, pose),
        Action::Throw if now.look.role == Role::Keeper => return throw::overarm(cue, secs, pose),
        Action::Throw => return throw::throw_in(cue, secs, now, pose),
    }
    Vec2::splat(0.5)
        * f32::from(cue.holds)
        * envelope([cue.moment, cue.moment + 0.15, cue.end - 0.3, cue.end + 0.1], secs)
}

/// Blends in a leading arm, on `side`, and a trailing one.
fn blend_arms(pose: &mut Pose, side: usize, [leading, trailing]: [Arm; 2], weight: f32) {
    pose.arms[side] = pose.arms[side].mix(leading, weight);
    pose.arms[1 - side] = pose.arms[1 - side].mix(trailing, weight);
}
