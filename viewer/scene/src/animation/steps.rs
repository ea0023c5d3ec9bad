//! Footprints, and each foot's way from one to the next.
//!
//! A foot that is down stays on its print, rolling from heel to toe, so it cannot slide.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2, Vec3};
use touchline_model::wrap_angle;

use super::action::Cue;
use super::curve::{ease, envelope, hermite, lookup};
use super::gait::{Phase, duty};
use super::path::{Body, Path};
use super::pose::SIDES;
use crate::Look;
use crate::cast::chance;

/// From the joint of the toes, on which a foot pivots, to the ankle and the heel: forwards, then up.
const TOES_TO_ANKLE: Vec2 = Vec2::new(-0.135, 0.06);
const TOES_TO_HEEL: Vec2 = Vec2::new(-0.19, -0.02);
const TOES_HEIGHT: f32 = 0.02;
/// The furthest that the body travels over a planted foot.
const MAX_STANCE_METRES: f32 = 0.92;
/// A planted foot swivels on its toes rather than twist further than this from the hips.
const MAX_TWIST: f32 = 0.9;
const RUNNING_LIFT: [(f32, f32); 5] = [(1.5, 0.08), (2.7, 0.16), (3.5, 0.22), (5.2, 0.35), (8.0, 0.48)];

#[derive(Clone, Copy, Debug)]
struct Step {
    land: f32,
    lift: f32,
    toes: Vec2,
    yaw: f32,
    /// The foot's pitch on landing and on leaving; positive raises the heel.
    pitches: (f32, f32),
    /// The body on landing and on leaving.
    bodies: (Body, Body),
}

/// A foot in the world, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Foot {
    pub ankle: Vec3,
    pub pitch: f32,
    pub yaw: f32,
    /// How much it hangs from the shin, from 0 to 1.
    pub relax: f32,
    /// How far its lowest point is off the grass.
    pub clearance: f32,
    /// When it left the ground and when it will land, if it is in the air.
    pub swing: Option<(f32, f32)>,
}

#[derive(Clone)]
pub struct Steps {
    feet: [Vec<Step>; 2],
    scale: f32,
    /// How high he kicks his heels, against the usual.
    heel_lift: f32,
}

impl Steps {
    /// The steps that matter between two times.
    pub fn plan(path: &Path, phase: &Phase, cues: &[Cue], look: &Look, (from, until): (f32, f32)) -> Self {
        let mut feet = [Vec::new(), Vec::new()];
        let (first, last) =
            ((phase.at(from) * 2.0).floor() as i32 - 1, (phase.at(until) * 2.0).ceil() as i32 + 1);
        for number in first..=last {
            let side = number.rem_euclid(2) as usize;
            feet[side].push(Step::plan(path, phase, cues, look, number as f32 / 2.0, SIDES[side]));
        }
        Self { feet, scale: look.scale(), heel_lift: 0.85 + 0.3 * chance(look.seed, 23) }
    }

    pub fn foot(&self, side: usize, secs: f32, body: &Body) -> Foot {
        let steps = &self.feet[side];
        let next = steps.partition_point(|step| step.land <= secs).max(1);
        let step = &steps[next - 1];
        match steps.get(next) {
            Some(next) if secs > step.lift => self.swing(step, next, secs, body),
            _ => step.planted_foot(secs, body.yaw, self.scale),
        }
    }

    fn swing(&self, from: &Step, to: &Step, secs: f32, body: &Body) -> Foot {
        let (left, landing) = (from.bodies.1, to.bodies.0);
        let (start, end) = (
            from.planted_foot(from.lift, left.yaw, self.scale),
            to.planted_foot(to.land, landing.yaw, self.scale),
        );
        let duration = to.land - from.lift;
        let u = (secs - from.lift) / duration;
        let length = from.toes.distance(to.toes) + 0.1 * wrap_angle(to.yaw - from.yaw).abs();
        let run = (left.posture.run + landing.posture.run) / 2.0;

        // Measured from the body, so that a swing follows a swerve. A runner's foot is already turning back
        // as it leaves, and still moving as it lands.
        let grip = -duration * (1.0 - 0.35 * run);
        let offsets = (start.ankle.truncate() - left.pos, end.ankle.truncate() - landing.pos);
        // The foot lags behind the knee, or a runner would lift his feet too far in front.
        let trailing = u - 0.1 * run * (PI * u).sin().powi(2);
        let with_body =
            body.pos + hermite(offsets.0, left.vel * grip, offsets.1, landing.vel * grip, trailing);
        let direct = start.ankle.lerp(end.ankle, ease(0.0, 1.0, u)).truncate();
        let over_ground = direct.lerp(with_body, ease(0.1, 0.5, length));

        let travel = (left.vel + landing.vel) / 2.0;
        let forwards = ease(-0.2, 0.8, travel.normalize_or_zero().dot(Vec2::from_angle(body.yaw)));
        let running = 0.09.lerp(lookup(&RUNNING_LIFT, travel.length()) * self.heel_lift, forwards);
        let height = 0.05.lerp(running, run).min(0.45 * length) * self.scale;
        // The heel comes up early, and the foot reaches forward low.
        let rest = (1.0 - u).max(0.0);
        let arc = 6.75 * u * rest * rest;
        let clearance = height * arc.lerp((PI * u).sin(), 0.2 + 0.2 * ease(4.0, 8.0, travel.length()));
        let pitch = start.pitch.lerp(end.pitch, ease(0.05, 0.9, u));
        Foot {
            ankle: over_ground.extend(rolled_ankle(pitch).y * self.scale + clearance),
            pitch,
            clearance,
            yaw: start.yaw.lerp(end.yaw, ease(0.0, 1.0, u)),
            relax: envelope([0.0, 0.3, 0.55, 0.95], u) * run * forwards * ease(0.01, 0.14, clearance),
            swing: Some((from.lift, to.land)),
        }
    }
}

impl Step {
    fn plan(path: &Path, phase: &Phase, cues: &[Cue], look: &Look, middle: f32, side: f32) -> Self {
        let (secs, scale) = (phase.secs_of(middle), look.scale());
        let body = path.body(secs);
        let (speed, run) = (body.vel.length(), body.posture.run);
        let kicking = |cue: &Cue| envelope([-0.9, -0.55, 0.55, 0.9], secs - cue.moment);
        let kicking = cues.iter().filter(|cue| cue.swings_a_foot()).map(kicking).fold(0.0, f32::max);
        let share = duty(speed, run);
        let share = share.lerp(share.min(0.42), kicking);
        let (mut land, mut lift) = (phase.secs_of(middle - share / 2.0), phase.secs_of(middle + share / 2.0));

        let forward = Vec2::from_angle(body.yaw);
        let (mut bodies, sideways) = (
            (path.body(land), path.body(lift)),
            ease(0.3, 0.9, forward.perp_dot(body.vel).abs() / speed.max(0.3)),
        );
        let fastest =
            |bodies: &(Body, Body)| bodies.0.pos.distance(body.pos).max(bodies.1.pos.distance(body.pos));
        let allowed = MAX_STANCE_METRES.lerp(0.42, sideways) * scale / 2.0;
        if fastest(&bodies) > allowed {
            let keep = allowed / fastest(&bodies);
            (land, lift) = (secs.lerp(land, keep), secs.lerp(lift, keep));
            bodies = (path.body(land), path.body(lift));
        }

        let stance = bodies.1.pos - bodies.0.pos;
        let (ahead, across) = (forward.dot(stance), forward.perp_dot(stance).abs());
        // Feet close in on a line with speed, and spread so as not to cross in a side-step.
        let width =
            0.14.lerp(0.075, ease(0.2, 1.2, speed)) - 0.02 * run + 0.07 * kicking + 0.14 * body.posture.ready;
        let posture = body.posture;
        let braced = posture.company.jockey.max(posture.company.rival.length()) * ease(4.5, 2.5, speed);
        let width = width
            + (0.21 * posture.cut).max(0.13 * braced) * (1.0 - kicking)
            + 0.1 * (chance(look.seed, 22) - 0.75) * run;
        let step_secs = phase.secs_of(middle + 0.25) - phase.secs_of(middle - 0.25);
        let width = width.max((0.055 + forward.perp_dot(body.vel).abs() * step_secs / 2.0 / scale).min(0.27));
        // A foot lands closer to the hips than it lifts off, and is placed against his acceleration.
        let under = (bodies.0.pos + bodies.1.pos + body.pos) / 3.0
            - forward * ahead.max(0.0) * 0.04.lerp(0.12, run)
            - body.posture.acceleration.clamp_length_max(5.0) * 0.035;
        let yaw = body.yaw + side * (0.2.lerp(0.08, ease(0.2, 2.5, speed)));
        // Nobody stands with his feet quite level.
        let stagger =
            (chance(look.seed, 21) - 0.5) * 0.24 * ease(0.6, 0.1, speed) * (1.0 - body.posture.ready);
        // A jockeying defender is side on, with one foot well ahead.
        let stagger = stagger
            + 0.16_f32.copysign(chance(look.seed, 21) - 0.5) * posture.company.jockey * ease(1.8, 0.6, speed);
        let toes = under
            + ((forward.perp() * width + forward * stagger) * side + Vec2::from_angle(yaw) * 0.115) * scale;
        let (striding, backing) = (ease(0.1, 0.85, ahead), ease(-0.05, -0.5, ahead));
        let landing = striding * (-0.3).lerp((-0.12).lerp(0.2, ease(3.5, 6.5, speed)), run) + 0.45 * backing;
        let leaving = striding * 0.9.lerp(1.0, run) + 0.3 * sideways * ease(0.1, 0.4, across);
        Self { land, lift, toes, yaw, pitches: (landing, leaving), bodies }
    }

    fn planted_foot(&self, secs: f32, hips_yaw: f32, scale: f32) -> Foot {
        let u = ((secs - self.land) / (self.lift - self.land).max(1e-3)).clamp(0.0, 1.0);
        let push = ((u - 0.42) / 0.58).max(0.0);
        let pitch = self.pitches.0 * ease(0.25, 0.0, u) + self.pitches.1 * push * push;
        let yaw = self.yaw.clamp(hips_yaw - MAX_TWIST, hips_yaw + MAX_TWIST);
        let ankle = rolled_ankle(pitch) * scale;
        let ankle = (self.toes + Vec2::from_angle(yaw) * ankle.x).extend(ankle.y);
        Foot { ankle, pitch, yaw, relax: 0.0, clearance: 0.0, swing: None }
    }
}

/// The ankle of a foot that has rolled onto its heel or its toes: ahead of the print, and above the grass.
fn rolled_ankle(pitch: f32) -> Vec2 {
    let pivot = if pitch < 0.0 { TOES_TO_HEEL } else { Vec2::ZERO };
    pivot + Vec2::from_angle(-pitch).rotate(TOES_TO_ANKLE - pivot) + Vec2::Y * TOES_HEIGHT
}
