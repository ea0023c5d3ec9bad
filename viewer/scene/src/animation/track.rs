//! One person's unbroken run through the frames, and the same resampled to even ticks.

use glam::{Vec2, Vec3};
use touchline_model::{Anim, Frame, MAX_GAP_MS, PersonSample, Timeline, wrap_angle};

use super::curve::blur;

/// Plans are made in ticks of this length, counted from stream time 0.
pub const TICK_SECS: f32 = 0.1;
pub const TICK_MS: f64 = 100.0;
/// Asking a frame for its carrier is slow, so only someone this near the ball is asked about.
const CARRY_METRES: f32 = 2.0;
/// Past the last point, enough to finish the steps under way.
const RUN_ON_TICKS: usize = 24;
const MAX_SPEED: f32 = 11.0;

#[derive(Clone, Copy, Debug)]
pub struct TrackPoint {
    /// Since the track's origin.
    pub secs: f32,
    pub pos: Vec2,
    pub facing: f32,
    pub anim: Anim,
    pub ball: Vec3,
    pub ball_tracked: bool,
    pub carries: bool,
    /// He carries the ball while it is out of play.
    pub carries_dead_ball: bool,
}

pub struct Track {
    /// The stream time of tick 0.
    pub origin: f64,
    /// The stream time up to which it was asked for.
    pub end: f64,
    /// Never empty, and with no cut inside.
    pub points: Vec<TrackPoint>,
    /// The stream times between which this run is the one shown.
    pub shown: (f64, f64),
    /// Before the first point and after the last he runs straight on, so that no stride falters at a cut.
    pub ticks: Vec<TrackPoint>,
    /// At each tick, with the tracking noise taken out.
    pub positions: Vec<Vec2>,
    pub velocities: Vec<Vec2>,
}

impl Track {
    /// The run that `person`, sampled at `t`, is on.
    pub fn gather(
        timeline: &Timeline,
        person: &PersonSample,
        t: f64,
        origin: f64,
        tick_count: usize,
    ) -> Self {
        let (from, until) = Self::reads(origin, tick_count);
        let mut shown = (f64::NEG_INFINITY, f64::INFINITY);
        let mut points = Vec::with_capacity(512);
        let mut last: Option<Frame<'_>> = None;
        for frame in timeline.frames_between(from, until) {
            let Some(placed) = frame.person(person.ix) else { continue };
            if !last.is_some_and(|last| last.person_continues_to(frame, person.ix)) {
                if frame.t() as f64 > t {
                    shown.1 = frame.t() as f64;
                    break;
                }
                shown.0 = frame.t() as f64;
                points.clear();
            }
            last = Some(frame);
            let is_near = frame.ball().truncate().distance_squared(placed.pos) < CARRY_METRES * CARRY_METRES;
            let carries = is_near && frame.carrier() == Some(person.ix);
            points.push(TrackPoint {
                secs: ((frame.t() as f64 - origin) / 1000.0) as f32,
                pos: placed.pos,
                facing: placed.facing,
                anim: placed.anim,
                ball: frame.ball(),
                ball_tracked: frame.ball_tracked(),
                carries,
                carries_dead_ball: carries && !timeline.is_live(frame),
            });
        }
        if points.is_empty() {
            // He has been held still since before anything that a plan reads.
            let (pos, facing, anim) = (person.pos, person.facing, Anim::Idle);
            let ball = Vec3::ZERO;
            points.push(TrackPoint {
                secs: 0.0,
                pos,
                facing,
                anim,
                ball,
                ball_tracked: false,
                carries: false,
                carries_dead_ball: false,
            });
        }

        let last_tick = (points[points.len() - 1].secs / TICK_SECS) as usize;
        let ticks = resample(&points, tick_count.min(last_tick + RUN_ON_TICKS));
        let mut positions: Vec<Vec2> = ticks.iter().map(|tick| tick.pos).collect();
        blur(&mut positions, 1);
        let mut velocities = slopes(&positions);
        blur(&mut velocities, 1);
        let end = origin + tick_count as f64 * TICK_MS;
        Self { origin, end, points, shown, ticks, positions, velocities }
    }

    /// The stream times whose frames and events a track and its cues depend on.
    pub fn reads(origin: f64, tick_count: usize) -> (f64, f64) {
        (origin - MAX_GAP_MS as f64, origin + tick_count as f64 * TICK_MS + MAX_GAP_MS as f64)
    }

    pub fn secs(&self, t: f64) -> f32 {
        ((t - self.origin) / 1000.0) as f32
    }

    pub fn time(&self, secs: f32) -> f64 {
        self.origin + f64::from(secs) * 1000.0
    }

    pub fn last(&self) -> TrackPoint {
        self.points[self.points.len() - 1]
    }

    pub fn pos(&self, secs: f32) -> Vec2 {
        at(&self.positions, secs)
    }

    pub fn vel(&self, secs: f32) -> Vec2 {
        at(&self.velocities, secs)
    }

    pub fn tick(&self, secs: f32) -> TrackPoint {
        // Rounds at 0.495, not 0.5, so that float error cannot send a time midway between ticks either way.
        self.ticks[((secs / TICK_SECS + 0.495) as usize).min(self.ticks.len() - 1)]
    }

    /// Where he is going, or where he faces if he is going nowhere.
    pub fn heading(&self, secs: f32) -> Vec2 {
        (Vec2::from_angle(self.tick(secs).facing) + self.vel(secs) * 0.6).normalize_or(Vec2::X)
    }
}

/// A value between ticks, on a straight line.
pub fn at<T: super::curve::Linear>(values: &[T], secs: f32) -> T {
    let place = (secs / TICK_SECS).clamp(0.0, values.len() as f32 - 1.001);
    values[place as usize].mix(values[place as usize + 1], place.fract())
}

/// The change a second at each tick.
pub fn slopes(values: &[Vec2]) -> Vec<Vec2> {
    let slope = |index: usize| {
        let index = index.clamp(1, values.len() - 2);
        (values[index + 1] - values[index - 1]) / (2.0 * TICK_SECS)
    };
    (0..values.len()).map(slope).collect()
}

fn resample(points: &[TrackPoint], tick_count: usize) -> Vec<TrackPoint> {
    let (first, last) = (points[0], points[points.len() - 1]);
    let velocity = |end: TrackPoint, inner: Option<&TrackPoint>| {
        inner.map_or(Vec2::ZERO, |inner| {
            ((end.pos - inner.pos) / (end.secs - inner.secs)).clamp_length_max(MAX_SPEED)
        })
    };
    let entry = velocity(first, points.iter().find(|seen| seen.secs > first.secs + 0.09));
    let exit = velocity(last, points.iter().rfind(|seen| seen.secs < last.secs - 0.09));
    let mut next = 0;
    let tick = |index: usize| {
        let secs = index as f32 * TICK_SECS;
        // The 0.2 ms absorbs float error, so that a frame exactly on a tick counts as before it in every plan.
        while points.get(next).is_some_and(|seen| seen.secs <= secs + 2e-4) {
            next += 1;
        }
        match (next.checked_sub(1).map(|before| points[before]), points.get(next)) {
            (None, _) => TrackPoint { secs, pos: first.pos + entry * (secs - first.secs), ..first },
            (_, None) => TrackPoint { secs, pos: last.pos + exit * (secs - last.secs), ..last },
            (Some(from), Some(to)) => {
                let share = ((secs - from.secs) / (to.secs - from.secs)).max(0.0);
                let facing = from.facing + wrap_angle(to.facing - from.facing) * share;
                let (pos, ball) = (from.pos.lerp(to.pos, share), from.ball.lerp(to.ball, share));
                TrackPoint { secs, pos, facing, ball, ..from }
            }
        }
    };
    (0..tick_count).map(tick).collect()
}
