//! The frames in which someone is on the ball, and the spells that they make.

use std::ops::Range;

use super::motion::{impulses, velocity_after, velocity_before};
use super::{BallFrame, HEAD_HEIGHT, MAX_CONTROL_SPEED, MAX_TOUCH_HEIGHT, REACH, likeliest};
use crate::{Anim, Millis, Side};

const CONTROL_REACH: f32 = 1.0;
const RESTART_REACH: f32 = 3.5;
/// A ball that is at someone's feet for less than this, with no touch, only rolled past him.
const MIN_CONTROL_MS: Millis = 300;
/// A ball that is gone for longer than this has been out of play.
const MAX_LOST_MS: Millis = 2000;
/// A provider flags the ball as live up to this long after it has left whoever restarts play.
const LIVE_FLAG_LAG_MS: Millis = 300;
const MAX_TOUCH_INTERVAL_MS: Millis = 3000;
/// Whether a touch is part of a spell depends on those within this long of it.
pub(crate) const SPELL_CONTEXT_MS: Millis = MAX_TOUCH_INTERVAL_MS + MIN_CONTROL_MS;

/// Someone on the ball in one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch<P> {
    pub t: Millis,
    pub who: P,
    pub side: Side,
    /// He is known to have played it. Otherwise it is only at his feet.
    pub is_certain: bool,
    pub is_restart: bool,
}

/// One player's time on the ball.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spell<P> {
    pub who: P,
    pub side: Side,
    /// The times of its first and last frame.
    pub from: Millis,
    pub until: Millis,
    /// It puts the ball back into play.
    pub is_restart: bool,
    /// He played the ball, and did not only have it at his feet.
    pub has_touch: bool,
}

impl<P> Spell<P> {
    /// The places of its first and last frame among the `frames` that it was found in.
    pub fn indices<F: BallFrame>(&self, frames: &[F]) -> [usize; 2] {
        [self.from, self.until].map(|t| frames.partition_point(|frame| frame.t() < t))
    }

    /// How he sent the ball away at its end, if he did.
    pub fn strike<F: BallFrame>(&self, frames: &[F]) -> Option<Anim> {
        let [_, last] = self.indices(frames);
        let is_high = frames.get(last)?.ball()?.z > HEAD_HEIGHT;
        (self.has_touch && velocity_after(frames, last)?.length() > MAX_CONTROL_SPEED).then_some(if is_high {
            Anim::Header
        } else {
            Anim::Kick
        })
    }

    fn is_fleeting(&self) -> bool {
        !self.has_touch && self.until - self.from < MIN_CONTROL_MS
    }
}

/// Who had the ball and when, in order.
pub fn spells<F: BallFrame>(frames: &[F]) -> Vec<Spell<F::Player>> {
    join(touches(frames, 0..frames.len()))
}

/// Whoever is on the ball in each of the frames in `range`.
pub(crate) fn touches<F: BallFrame>(
    frames: &[F],
    range: Range<usize>,
) -> impl Iterator<Item = Touch<F::Player>> {
    let mut impulses = impulses(frames, range.clone()).into_iter().peekable();
    range.filter_map(move |index| {
        touch(frames, index, impulses.next_if(|impulse| impulse.index == index).is_some())
    })
}

fn touch<F: BallFrame>(frames: &[F], index: usize, has_impulse: bool) -> Option<Touch<F::Player>> {
    let frame = &frames[index];
    let is_low = frame.ball().filter(|_| !frame.is_dead())?.z < MAX_TOUCH_HEIGHT;
    let earlier =
        |millis| frames[..index].iter().rev().take_while(move |other| frame.t() - other.t() <= millis);
    let last_known = earlier(MAX_LOST_MS).find(|other| other.is_dead() || other.ball().is_some());
    let is_restart = last_known.is_none_or(F::is_dead);
    let taker = is_restart.then(|| earlier(LIVE_FLAG_LAG_MS).last().and_then(likeliest)).flatten();
    let (who, side, metres) = taker.filter(|&(.., metres)| metres < REACH).or_else(|| likeliest(frame))?;
    let is_certain =
        if is_restart { metres < RESTART_REACH } else { has_impulse && is_low && metres < REACH };
    // Where frames are too sparse to give a speed, being beside the ball is all that there is to go on.
    let is_slow = || {
        let velocity = velocity_after(frames, index).or_else(|| velocity_before(frames, index));
        velocity.is_none_or(|velocity| velocity.length() < MAX_CONTROL_SPEED)
    };
    (is_certain || metres < CONTROL_REACH && is_low && is_slow()).then_some(Touch {
        t: frame.t(),
        who,
        side,
        is_certain,
        is_restart,
    })
}

/// The spells that touches in order of time make.
pub(crate) fn join<P: Copy + PartialEq>(touches: impl Iterator<Item = Touch<P>>) -> Vec<Spell<P>> {
    let mut spells: Vec<Spell<P>> = Vec::new();
    for Touch { t, who, side, is_certain, is_restart } in touches {
        spells.pop_if(|last| last.who != who && last.is_fleeting());
        match spells.last_mut() {
            Some(last) if last.who == who && !is_restart && t - last.until <= MAX_TOUCH_INTERVAL_MS => {
                last.until = t;
                last.has_touch |= is_certain;
            }
            _ => spells.push(Spell { who, side, from: t, until: t, is_restart, has_touch: is_certain }),
        }
    }
    spells.retain(|spell| !spell.is_fleeting());
    spells
}
