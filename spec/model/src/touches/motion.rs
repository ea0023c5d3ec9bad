//! The ball's velocity, and the sudden changes in it.

use std::ops::Range;

use glam::Vec3;

use super::{BallFrame, MAX_STEP_MS};
use crate::Millis;

/// Velocities are measured over this long, which rides out tracking noise. It holds at most one impulse.
const WINDOW_MS: Millis = 200;
/// The least change of velocity that is an impulse: this many m/s, and a share of the speed, which drag takes.
const MIN_CHANGE: f32 = 2.5;
const MIN_CHANGE_SHARE: f32 = 0.2;
/// An impulse is looked for this long to each side of the frame at which it shows most.
const TIMING_MS: Millis = 70;

/// A sudden change of the ball's velocity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impulse {
    /// The frame at which it shows most.
    pub index: usize,
    pub before: Vec3,
    pub after: Vec3,
}

/// The ball's velocity just after frame `index`, if it is tracked on from there.
pub fn velocity_after<F: BallFrame>(frames: &[F], index: usize) -> Option<Vec3> {
    velocity(frames, index, reached(frames, index, 1, WINDOW_MS))
}

pub(super) fn velocity_before<F: BallFrame>(frames: &[F], index: usize) -> Option<Vec3> {
    velocity(frames, index, reached(frames, index, -1, WINDOW_MS))
}

fn velocity<F: BallFrame>(frames: &[F], from: usize, to: usize) -> Option<Vec3> {
    let (from, to) = (&frames[from], &frames[to]);
    (to.t() != from.t()).then_some((to.ball()? - from.ball()?) * 1000.0 / (to.t() - from.t()) as f32)
}

/// The first frame that is `millis` from `index` in the direction `step`, or else the last that the ball is
/// followed to.
fn reached<F: BallFrame>(frames: &[F], index: usize, step: isize, millis: Millis) -> usize {
    let mut reached = index;
    while (frames[reached].t() - frames[index].t()).abs() < millis
        && let Some(next) = reached.checked_add_signed(step).filter(|&next| next < frames.len())
        && frames[next].ball().is_some()
        && (frames[next].t() - frames[reached].t()).abs() <= MAX_STEP_MS
        && !frames[next.max(reached)].follows_cut()
    {
        reached = next;
    }
    reached
}

/// The impulses at the frames in `range`, in order.
pub(crate) fn impulses<F: BallFrame>(frames: &[F], range: Range<usize>) -> Vec<Impulse> {
    if range.is_empty() {
        return Vec::new();
    }
    let within_window = |first: usize, last: usize| {
        let start = frames[..first].partition_point(|frame| frames[first].t() - frame.t() > WINDOW_MS);
        start..last + frames[last..].partition_point(|frame| frame.t() - frames[last].t() <= WINDOW_MS)
    };
    let at = |index: usize| {
        Some(Impulse {
            index,
            before: velocity_before(frames, index)?,
            after: velocity_after(frames, index)?,
        })
    };
    let measured = within_window(range.start, range.end - 1);
    let sizes: Vec<f32> = measured.clone().map(|index| at(index).map_or(0.0, Impulse::size)).collect();
    let size = |index: usize| sizes[index - measured.start];
    // Of equals, the first counts.
    let is_peak = |&index: &usize| {
        let is_smaller =
            |other: usize| size(other) < size(index) || size(other) == size(index) && other >= index;
        size(index) > MIN_CHANGE && within_window(index, index).all(is_smaller)
    };
    range.filter(is_peak).filter_map(at).collect()
}

impl Impulse {
    /// Along the ground, so that a bounce is not one.
    fn size(self) -> f32 {
        let (before, after) = (self.before.truncate(), self.after.truncate());
        before.distance(after) - MIN_CHANGE_SHARE * before.length()
    }

    /// When the ball's paths in and out meet, which may be between frames.
    pub fn time<F: BallFrame>(self, frames: &[F]) -> Millis {
        let [first, last] = [-1, 1].map(|step| reached(frames, self.index, step, TIMING_MS));
        let share_before = || {
            let way_in = velocity(frames, first, reached(frames, first, -1, 1))?.truncate();
            let way_out = velocity(frames, last, reached(frames, last, 1, 1))?.truncate();
            let (mean, change) = (velocity(frames, first, last)?.truncate(), way_in - way_out);
            Some((mean - way_out).dot(change) / change.length_squared())
        };
        let (from, until) = (frames[first].t(), frames[last].t());
        let share = share_before().filter(|share| (0.0..=1.0).contains(share));
        share.map_or(frames[self.index].t(), |share| from + ((until - from) as f32 * share).round() as Millis)
    }
}
