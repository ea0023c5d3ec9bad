//! Who plays the ball and when, from plain samples of it. The importer calls this on a match that it streams,
//! and a [`Timeline`](crate::Timeline) on the frames that it holds.
//!
//! Being near the ball is not enough, as passes fly by players all the time. A touch is a sudden change of
//! the ball's velocity within someone's reach, and control is the ball staying at his feet. One player's touches
//! and control, unbroken by anyone else's, make a [`Spell`]. Thresholds were tuned on six minutes of Tracab data.

mod motion;
mod spells;

use glam::Vec3;
pub use motion::velocity_after;
pub(crate) use motion::{Impulse, impulses};
pub(crate) use spells::{SPELL_CONTEXT_MS, Touch, join, touches};
pub use spells::{Spell, spells};

use crate::{Millis, Side};

/// Samples further apart than this are not one movement.
pub const MAX_STEP_MS: Millis = 520;
/// A ball above this many metres is played with the head or the hands.
pub const HEAD_HEIGHT: f32 = 1.4;

/// Metres from a player's centre. Wider than a leg, as the ball and the players are tracked separately.
pub(crate) const REACH: f32 = 2.0;
pub(crate) const MAX_TOUCH_HEIGHT: f32 = 2.9;
/// In m/s. A faster ball has been struck, and a slower one can be kept.
pub(crate) const MAX_CONTROL_SPEED: f32 = 7.5;
/// No sample bears on what is found more than this long before or after it.
pub(crate) const CONTEXT_MS: Millis = 2400;
/// Metres by which the side that the provider says is in possession is favoured.
const POSSESSION_BIAS: f32 = 0.5;

/// One frame, as far as it concerns the ball. Functions here take a slice of them, in order of time.
pub trait BallFrame {
    type Player: Copy + PartialEq;

    fn t(&self) -> Millis;

    /// `None` while it is not tracked.
    fn ball(&self) -> Option<Vec3>;

    /// The source says that the ball is out of play.
    fn is_dead(&self) -> bool;

    /// The side that the source says has the ball.
    fn possession(&self) -> Option<Side>;

    /// Home's and away's nearest player, with his distance from the ball along the ground.
    fn nearest(&self) -> [Option<(Self::Player, f32)>; 2];

    /// The ball cannot have got here from the frame before.
    fn follows_cut(&self) -> bool {
        false
    }
}

/// Whoever is likeliest to be on the ball, and his distance from it.
pub(crate) fn likeliest<F: BallFrame>(frame: &F) -> Option<(F::Player, Side, f32)> {
    let sides = Side::BOTH.into_iter().zip(frame.nearest());
    let candidates = sides.filter_map(|(side, nearest)| nearest.map(|(who, metres)| (who, side, metres)));
    let biased = |&(_, side, metres): &(F::Player, Side, f32)| {
        metres - if frame.possession() == Some(side) { POSSESSION_BIAS } else { 0.0 }
    };
    candidates.min_by(|a, b| biased(a).total_cmp(&biased(b)))
}
