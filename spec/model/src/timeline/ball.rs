//! The ball between frames.
//!
//! In flight it follows a Catmull-Rom spline over the frames' real times. A spline through a kick or a
//! bounce swings the wrong way first (18 cm backwards before a 25 m/s kick at 10 Hz), so the curve is broken
//! at every frame where the velocity changes more abruptly than gravity and drag explain. When the impulse
//! fell between two frames, the paths in and out are extended to where they meet.

use glam::Vec3;

use super::{Frame, MAX_GAP_MS, Timeline};
use crate::BALL_RADIUS;

const GRAVITY: f32 = 9.81;
/// Gravity with the drag and swerve of a hard shot.
const MAX_FLIGHT_ACCELERATION: f32 = 18.0;
/// How far centimetre rounding can move a second difference of positions.
const ROUNDING_METRES: f32 = 0.025;
const COAST_SECS: f32 = 0.2;

/// The ball at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BallSample {
    /// As the stream gives it: some producers rest the ball at height 0.
    pub pos: Vec3,
    /// From the positions. The stream's own `vel` is not trusted.
    pub vel: Vec3,
    pub tracked: bool,
}

impl Timeline {
    /// The ball at `t`. `None` only while there are no frames.
    pub fn ball_at(&self, t: f64) -> Option<BallSample> {
        Some(self.frame_shown_at(t)?.ball_sample(t))
    }
}

impl Frame<'_> {
    /// The ball at `t`, where this is the frame shown then.
    pub(super) fn ball_sample(self, t: f64) -> BallSample {
        let secs = ((t - self.t() as f64) / 1000.0) as f32;
        let has_data_ahead = self.next().is_some_and(|next| next.t() - self.t() <= MAX_GAP_MS);
        let (mut pos, vel) = match Chord::leaving(self) {
            _ if secs < 0.0 => (self.ball(), Vec3::ZERO),
            Some(chord) => chord.interpolate(secs),
            None if has_data_ahead => (self.ball(), Vec3::ZERO),
            None => {
                let vel = Chord::reaching(self).map_or(Vec3::ZERO, |chord| chord.vel);
                (self.ball() + vel * secs.min(COAST_SECS), if secs < COAST_SECS { vel } else { Vec3::ZERO })
            }
        };
        let next_height = self.next().map_or(BALL_RADIUS, |next| next.ball().z);
        pos.z = pos.z.max(BALL_RADIUS.min(self.ball().z).min(next_height));
        BallSample { pos, vel, tracked: self.ball_tracked() }
    }
}

/// The straight line between two neighbouring frames that no cut separates.
#[derive(Clone, Copy)]
struct Chord<'a> {
    from: Frame<'a>,
    to: Frame<'a>,
    secs: f32,
    vel: Vec3,
}

impl<'a> Chord<'a> {
    fn leaving(from: Frame<'a>) -> Option<Self> {
        let to = from.next().filter(|&to| from.ball_continues_to(to))?;
        let secs = from.seconds_to(to);
        Some(Self { from, to, secs, vel: (to.ball() - from.ball()) / secs })
    }

    fn reaching(to: Frame<'a>) -> Option<Self> {
        Self::leaving(to.previous()?)
    }

    /// Position and velocity, `secs` after the first frame.
    fn interpolate(self, secs: f32) -> (Vec3, Vec3) {
        let tangent = |frame| Knot::at(frame).filter(Knot::is_smooth).map(|knot| knot.tangent());
        // At a break, the parabola that meets the other end's tangent carries the flight up to the impulse.
        let (start, end) = match (tangent(self.from), tangent(self.to)) {
            (Some(start), Some(end)) => (start, end),
            (Some(start), None) => (start, 2.0 * self.vel - start),
            (None, Some(end)) => (2.0 * self.vel - end, end),
            (None, None) => match self.impulse_within() {
                Some(impulse) => return self.through_corner(impulse, secs),
                None => (self.vel, self.vel),
            },
        };
        // Cubic Hermite.
        let s = secs / self.secs;
        let square = 3.0 * self.vel - 2.0 * start - end;
        let cube = start + end - 2.0 * self.vel;
        (
            self.from.ball() + secs * (start + s * (square + s * cube)),
            start + s * (2.0 * square + 3.0 * s * cube),
        )
    }

    /// When and where the paths before and after this chord meet, if they do.
    fn impulse_within(self) -> Option<(f32, Vec3)> {
        let (before, after) = (Self::reaching(self.from)?, Self::leaving(self.to)?);
        let vel_in = before.vel + before.fall() * (before.secs + self.secs / 2.0) / 2.0;
        let vel_out = after.vel - after.fall() * (after.secs + self.secs / 2.0) / 2.0;
        let change = vel_in - vel_out;
        let secs = self.secs * (self.vel - vel_out).dot(change) / change.length_squared();
        let by_way_in = self.from.ball() + vel_in * secs;
        let by_way_out = self.to.ball() - vel_out * (self.secs - secs);
        let is_inside = (0.02..0.98).contains(&(secs / self.secs));
        let do_meet = by_way_in.distance(by_way_out) < 0.1 * change.length() * self.secs;
        // The slower path is the surer one: a ball at rest stays exactly where it is until it is kicked.
        let trust_in = vel_out.length() / (vel_in.length() + vel_out.length());
        (is_inside && do_meet).then(|| (secs, by_way_out.lerp(by_way_in, trust_in)))
    }

    fn through_corner(self, (corner_secs, corner): (f32, Vec3), secs: f32) -> (Vec3, Vec3) {
        let vel = if secs < corner_secs {
            (corner - self.from.ball()) / corner_secs
        } else {
            (self.to.ball() - corner) / (self.secs - corner_secs)
        };
        (corner + vel * (secs - corner_secs), vel)
    }

    /// Gravity, unless the ball is rolling or being held.
    fn fall(self) -> Vec3 {
        if self.vel.z.abs() > 0.5 { Vec3::NEG_Z * GRAVITY } else { Vec3::ZERO }
    }
}

/// A frame with a chord on each side.
struct Knot<'a> {
    before: Chord<'a>,
    after: Chord<'a>,
}

impl<'a> Knot<'a> {
    fn at(frame: Frame<'a>) -> Option<Self> {
        Some(Self { before: Chord::reaching(frame)?, after: Chord::leaving(frame)? })
    }

    /// The slope of the parabola through the three frames, which is Catmull-Rom's for uneven times.
    fn tangent(&self) -> Vec3 {
        self.before.vel.lerp(self.after.vel, self.before.secs / (self.before.secs + self.after.secs))
    }

    fn acceleration(&self) -> Vec3 {
        (self.after.vel - self.before.vel) * 2.0 / (self.before.secs + self.after.secs)
    }

    fn is_smooth(&self) -> bool {
        let (vel_in, vel_out) = (self.before.vel, self.after.vel);
        let acceleration = self.acceleration();
        let is_steady = [self.before.from, self.after.to].into_iter().all(|neighbour| {
            Self::at(neighbour)
                .is_some_and(|knot| knot.acceleration().distance(acceleration) < 0.5 * acceleration.length())
        });
        let rounding = ROUNDING_METRES / (self.before.secs * self.after.secs);
        let is_abrupt = acceleration.length() > MAX_FLIGHT_ACCELERATION + rounding;
        // Nothing but the ground or a player pushes a ball upwards.
        let is_lifted = acceleration.z > 2.0 + rounding;
        let starts_or_stops =
            vel_in.length().min(vel_out.length()) < 0.3 * vel_in.length().max(vel_out.length());
        let turns_back = vel_in.truncate().dot(vel_out.truncate()) < 0.0;
        // A long chord beside a short one would take its whole shape from the short one's noise.
        let is_lopsided = self.before.secs.max(self.after.secs) > 8.0 * self.before.secs.min(self.after.secs);
        !is_lopsided && (is_steady || !(is_abrupt || is_lifted || starts_or_stops || turns_back))
    }
}
