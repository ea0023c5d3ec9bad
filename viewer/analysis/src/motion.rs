//! Velocity from noisy positions.
//!
//! A player's track is split into stints wherever he is missing, jumps, or the stream has a cut. Smoothing
//! never looks outside a stint: near its ends the window slides inward instead.

use std::iter::successors;

use glam::Vec2;
use touchline_model::{Frame, Millis, PersonIx, Timeline};

use crate::Settings;

/// Positions are rounded to the centimetre, which matters when frames are a millisecond apart.
const ROUNDING_METRES: f32 = 0.015;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    pub t: Millis,
    pub pos: Vec2,
}

/// Whether a player could have run between two neighbouring frames.
#[inline]
pub(crate) fn is_step(from: Fix, to: Fix, settings: &Settings) -> bool {
    let reach = settings.max_speed * (to.t - from.t) as f32 / 1000.0 + ROUNDING_METRES;
    from.pos.distance_squared(to.pos) <= reach * reach
}

/// An unbroken stretch of one player's track, read at rising times.
pub(crate) struct Smoother<'a> {
    fixes: &'a [Fix],
    window_ms: f64,
    cursors: [usize; 2],
}

impl<'a> Smoother<'a> {
    /// `None` for fewer than two fixes.
    pub fn new(fixes: &'a [Fix], settings: &Settings) -> Option<Self> {
        let length_ms = (fixes.get(1..)?.last()?.t - fixes[0].t) as f64;
        let window_ms = (f64::from(settings.smoothing_secs) * 1000.0).max(1.0).min(length_ms);
        Some(Self { fixes, window_ms, cursors: [0; 2] })
    }

    #[inline]
    pub fn velocity(&mut self, t: f64) -> Vec2 {
        let (first, last) = (self.fixes[0].t as f64, self.fixes[self.fixes.len() - 1].t as f64);
        let start = (t - self.window_ms / 2.0).min(last - self.window_ms).max(first);
        (self.position(1, start + self.window_ms) - self.position(0, start))
            * (1000.0 / self.window_ms as f32)
    }

    #[inline]
    fn position(&mut self, cursor: usize, t: f64) -> Vec2 {
        let index = &mut self.cursors[cursor];
        while *index + 2 < self.fixes.len() && (self.fixes[*index + 1].t as f64) < t {
            *index += 1;
        }
        let (from, to) = (self.fixes[*index], self.fixes[*index + 1]);
        from.pos.lerp(to.pos, (t - from.t as f64) as f32 / (to.t - from.t) as f32)
    }
}

/// A player's unbroken track through the frame at `t`, reaching just past `from` and `to` if it can.
pub fn track(
    timeline: &Timeline,
    ix: PersonIx,
    t: f64,
    (from, to): (f64, f64),
    settings: &Settings,
) -> Vec<Fix> {
    let fix = |frame: Frame<'_>| Some(Fix { t: frame.t(), pos: frame.person(ix)?.pos });
    let joins = |earlier: Frame<'_>, later: Frame<'_>| {
        let is_run = fix(earlier).zip(fix(later)).is_some_and(|(from, to)| is_step(from, to, settings));
        // Between sparse frames a reset can pass for a run; only the other players' jumps give it away.
        let is_sparse = later.t() - earlier.t() > 200;
        is_run && earlier.continues_to(later) && !(is_sparse && later.is_cut())
    };
    let middle = timeline.frame_at(t);
    let before = successors(middle, |&frame| {
        frame.previous().filter(|&earlier| frame.t() as f64 > from && joins(earlier, frame))
    });
    let after = successors(middle, |&frame| {
        frame.next().filter(|&later| (frame.t() as f64) < to && joins(frame, later))
    });
    let mut fixes: Vec<Fix> = before.filter_map(fix).collect();
    fixes.reverse();
    fixes.extend(after.skip(1).filter_map(fix));
    fixes
}

/// Smoothed velocity in m/s, or `None` where the player is not tracked in two frames running.
pub fn velocity(timeline: &Timeline, ix: PersonIx, t: f64, settings: &Settings) -> Option<Vec2> {
    let reach_ms = f64::from(settings.smoothing_secs) * 1000.0 + 1.0;
    let fixes = track(timeline, ix, t, (t - reach_ms, t + reach_ms), settings);
    let is_stale = t - fixes.last()?.t as f64 > touchline_model::MAX_GAP_MS as f64;
    Smoother::new(&fixes, settings).filter(|_| !is_stale).map(|mut smoother| smoother.velocity(t))
}
