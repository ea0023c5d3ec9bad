//! The one damper that every camera writes through, and its stepping on match time.

use glam::FloatExt;
use touchline_model::Timeline;

use super::rig::Rig;
use crate::Camera;

const POSITION_LAMBDA: f32 = 5.0;
const TARGET_LAMBDA: f32 = 4.0;
const FOV_LAMBDA: f32 = 6.0;

/// Steps fall on fixed multiples of this in match time, so the frame rate cannot change the result.
const STEP_MS: f64 = 1000.0 / 30.0;
/// 2.5 s, after which the slowest damper has forgotten all but 1/20,000 of where it started.
const PRE_ROLL_STEPS: i64 = 75;
/// No rig reads further ahead.
const LOOK_AHEAD_MS: f64 = 2500.0;

impl Camera {
    pub(crate) fn damped_toward(self, goal: Self, dt_secs: f32) -> Self {
        let share = |lambda: f32| 1.0 - (-lambda * dt_secs).exp();
        Self {
            position: self.position.lerp(goal.position, share(POSITION_LAMBDA)),
            target: self.target.lerp(goal.target, share(TARGET_LAMBDA)),
            fov_y: self.fov_y.lerp(goal.fov_y, share(FOV_LAMBDA)),
        }
    }

    pub(crate) fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            target: self.target.lerp(other.target, share),
            fov_y: self.fov_y.lerp(other.fov_y, share),
        }
    }
}

/// A rig's damped camera at any time. A seek, a stall or another rig starts again from a short pre-roll.
#[derive(Clone, Debug, Default)]
pub(crate) struct Damper {
    checkpoint: Option<Checkpoint>,
}

#[derive(Clone, Copy, Debug)]
struct Checkpoint {
    rig: Rig,
    aspect: f32,
    step: i64,
    camera: Camera,
    one_step_before: Camera,
    /// The frames of the pre-roll. If more have arrived since, the checkpoint was made without them.
    frames_behind: usize,
    /// The time asked for, and the frames soon after it. While playing, new ones are taken up through the damper;
    /// while paused it stands still, and has to start again.
    ahead: (f64, usize),
}

impl Damper {
    /// The camera at `t`, and where it was `shutter_ms` earlier.
    pub fn camera_at(
        &mut self,
        rig: Rig,
        timeline: &Timeline,
        t: f64,
        aspect: f32,
        shutter_ms: f64,
    ) -> [Camera; 2] {
        let step = (t / STEP_MS).floor() as i64;
        let frames_behind = |step: i64| {
            timeline.frame_count_between((step - PRE_ROLL_STEPS) as f64 * STEP_MS, step as f64 * STEP_MS)
        };
        let ahead = (t, timeline.frame_count_between(t, t + LOOK_AHEAD_MS));
        let advance = |camera: Camera, from: f64, to: f64| {
            let goal = rig.goal(timeline, to, aspect);
            let is_cut = timeline.frames_between(from.next_up(), to).any(|frame| frame.is_cut());
            if is_cut {
                [goal, goal]
            } else {
                [camera.damped_toward(goal, ((to - from) / 1000.0) as f32), camera]
            }
        };
        let is_usable = |at: &Checkpoint| {
            (at.rig, at.aspect, at.frames_behind) == (rig, aspect, frames_behind(at.step))
                && (at.ahead.0 != t || at.ahead == ahead)
                && (0..=PRE_ROLL_STEPS).contains(&(step - at.step))
        };
        let mut at = self.checkpoint.filter(is_usable).unwrap_or_else(|| {
            let step = step - PRE_ROLL_STEPS;
            let camera = rig.goal(timeline, step as f64 * STEP_MS, aspect);
            Checkpoint { rig, aspect, step, camera, one_step_before: camera, frames_behind: 0, ahead }
        });
        while at.step < step {
            [at.camera, at.one_step_before] =
                advance(at.camera, at.step as f64 * STEP_MS, (at.step + 1) as f64 * STEP_MS);
            at.step += 1;
        }
        (at.frames_behind, at.ahead) = (frames_behind(step), ahead);
        self.checkpoint = Some(at);

        let [now, before] = advance(at.camera, step as f64 * STEP_MS, t);
        if before != at.camera {
            return [now, now];
        }
        let share = (shutter_ms / STEP_MS) as f32;
        let earlier = Camera {
            position: now.position + (at.one_step_before.position - at.camera.position) * share,
            target: now.target + (at.one_step_before.target - at.camera.target) * share,
            fov_y: now.fov_y + (at.one_step_before.fov_y - at.camera.fov_y) * share,
        };
        [now, earlier]
    }
}
