//! Facts about play: contacts, kicks, the carrier, possession and whether the ball is live.
//!
//! The stream's word is taken where it gives one, and the rest comes from [`touches`](crate::touches). Each
//! fact depends only on the frames and events near it, so it is the same whatever order they came in.

mod cache;
mod contacts;
mod kicks;
mod live;
mod possession;

use cache::BySecond;
pub use contacts::Contact;
use glam::Vec3;
pub use kicks::Kick;
pub use possession::PlayState;

use super::{Frame, PersonIx, Timeline};
use crate::touches::{BallFrame, CONTEXT_MS, MAX_STEP_MS, Touch};
use crate::{Event, EventKind, Millis, Side};

/// What has been worked out so far. A message discards whatever it could change.
#[derive(Clone, Default)]
pub(super) struct PlayCache {
    contacts: BySecond<Contact>,
    tags: BySecond<kicks::Claim>,
    kicks: BySecond<Kick>,
    touches: BySecond<Touch<PersonIx>>,
}

impl PlayCache {
    pub fn note_frame(&mut self, t: Millis) {
        self.contacts.discard(t, contacts::CONTEXT_MS);
        self.tags.discard(t, kicks::TAG_CONTEXT_MS);
        self.kicks.discard(t, kicks::CONTEXT_MS);
        self.touches.discard(t, CONTEXT_MS);
    }

    pub fn note_event(&mut self, event: &Event) {
        match event.kind {
            // It may move a cut anywhere.
            EventKind::PeriodStart { .. } => *self = Self::default(),
            _ => self.kicks.discard_between(
                event.t - kicks::CONTEXT_MS,
                event.t + live::LONGEST_STOPPAGE_MS + kicks::CONTEXT_MS,
            ),
        }
    }
}

/// A stored frame, with its ball read once.
struct StoredFrame<'a> {
    timeline: &'a Timeline,
    frame: Frame<'a>,
    ball: Option<Vec3>,
    follows_cut: bool,
}

impl Timeline {
    /// The frames within `context` of those from `from` to `until`, and the places of those among them.
    fn ball_frames(
        &self,
        from: Millis,
        until: Millis,
        context: Millis,
    ) -> (Vec<StoredFrame<'_>>, std::ops::Range<usize>) {
        let is_joined = |earlier: Frame<'_>, later: Frame<'_>| {
            later.t() - earlier.t() <= MAX_STEP_MS && earlier.ball_continues_to(later)
        };
        let frames: Vec<_> = self
            .frames_between((from - context) as f64, (until + context) as f64)
            .map(|frame| StoredFrame {
                timeline: self,
                frame,
                ball: frame.ball_tracked().then(|| frame.ball()),
                follows_cut: !frame.previous().is_some_and(|previous| is_joined(previous, frame)),
            })
            .collect();
        let range = frames.partition_point(|frame| frame.t() < from)
            ..frames.partition_point(|frame| frame.t() <= until);
        (frames, range)
    }
}

impl BallFrame for StoredFrame<'_> {
    type Player = PersonIx;

    fn t(&self) -> Millis {
        self.frame.t()
    }

    fn ball(&self) -> Option<Vec3> {
        self.ball
    }

    fn is_dead(&self) -> bool {
        self.frame.live() == Some(false)
    }

    fn possession(&self) -> Option<Side> {
        self.frame.possession()
    }

    fn nearest(&self) -> [Option<(PersonIx, f32)>; 2] {
        let mut nearest = [None::<(PersonIx, f32)>; 2];
        let Some(ball) = self.ball else { return nearest };
        for (ix, placed) in self.frame.people() {
            let Some(side) = self.timeline.person(ix).side else { continue };
            let (best, squared) = (&mut nearest[side.index()], placed.pos.distance_squared(ball.truncate()));
            if best.is_none_or(|(_, least)| squared < least) {
                *best = Some((ix, squared));
            }
        }
        nearest.map(|best| best.map(|(ix, squared)| (ix, squared.sqrt())))
    }

    fn follows_cut(&self) -> bool {
        self.follows_cut
    }
}
