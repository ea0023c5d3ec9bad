//! Frames as they were recorded, and the cuts between them.

use glam::{Vec2, Vec3};

use super::columns::{Columns, Row};
use super::{MAX_GAP_MS, PersonIx, Timeline};
use crate::{Anim, Millis, Side, Skeleton};

// A move is a jump if it beats the fastest real speed by more than tracking noise explains.
const PERSON_MAX_SPEED: f32 = 12.5;
const BALL_MAX_SPEED: f32 = 50.0;
const NOISE_METRES: f32 = 1.0;

/// One person in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    pub pos: Vec2,
    pub facing: f32,
    pub anim: Anim,
    pub has_ball: bool,
    pub estimated: bool,
    pub fatigue: Option<f32>,
}

/// A view of one stored frame.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    columns: &'a Columns,
    index: usize,
    t: Millis,
    row: usize,
}

impl Timeline {
    pub fn frame_count(&self) -> usize {
        self.columns.rows.len()
    }

    /// Frames are numbered in order of time, so a late arrival renumbers those after it.
    pub fn frame(&self, index: usize) -> Option<Frame<'_>> {
        Frame::new(&self.columns, index)
    }

    /// The last frame at or before `t`.
    pub fn frame_at(&self, t: f64) -> Option<Frame<'_>> {
        self.frame(
            self.columns.order.as_slice().partition_point(|&(time, _)| time as f64 <= t).checked_sub(1)?,
        )
    }

    /// The frame that is shown at `t`: the last at or before it, or else the first.
    pub fn frame_shown_at(&self, t: f64) -> Option<Frame<'_>> {
        self.frame_at(t).or_else(|| self.frame(0))
    }

    /// The frames with `from <= t <= to`.
    pub fn frames_between(&self, from: f64, to: f64) -> impl DoubleEndedIterator<Item = Frame<'_>> + Clone {
        let start = self.columns.order.as_slice().partition_point(|&(time, _)| (time as f64) < from);
        let end = self.columns.order.as_slice().partition_point(|&(time, _)| time as f64 <= to);
        (start..end).filter_map(|index| self.frame(index))
    }

    /// Every frame, in order of time.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = Frame<'_>> + Clone {
        self.frames_between(f64::NEG_INFINITY, f64::INFINITY)
    }

    /// The first and last time at which someone is in a frame.
    pub fn seen_span(&self, ix: PersonIx) -> Option<(Millis, Millis)> {
        self.columns.tracks.get(ix.index())?.seen
    }

    /// Whether any frame has given this person a [skeleton](Frame::skeleton).
    pub fn has_skeletons(&self, ix: PersonIx) -> bool {
        self.columns.tracks.get(ix.index()).is_some_and(|track| !track.skeletons.is_empty())
    }
}

impl<'a> Frame<'a> {
    #[inline]
    fn new(columns: &'a Columns, index: usize) -> Option<Self> {
        columns.order.as_slice().get(index).map(|&(t, row)| Self { columns, index, t, row: row as usize })
    }

    #[inline]
    fn row(self) -> &'a Row {
        &self.columns.rows[self.row]
    }

    /// Its place in order of time.
    pub fn index(self) -> usize {
        self.index
    }

    #[inline]
    pub fn t(self) -> Millis {
        self.t
    }

    #[inline]
    pub fn previous(self) -> Option<Self> {
        Self::new(self.columns, self.index.checked_sub(1)?)
    }

    #[inline]
    pub fn next(self) -> Option<Self> {
        Self::new(self.columns, self.index + 1)
    }

    /// The last known position, if the ball is not [tracked](Self::ball_tracked).
    #[inline]
    pub fn ball(self) -> Vec3 {
        self.row().ball
    }

    pub fn ball_tracked(self) -> bool {
        self.row().ball_tracked
    }

    /// `ball.carrier`, or else the player with `has_ball`.
    pub fn carrier(self) -> Option<PersonIx> {
        self.row().carrier.or_else(|| self.people().find(|(_, placed)| placed.has_ball).map(|(ix, _)| ix))
    }

    pub fn period(self) -> Option<u8> {
        self.row().period
    }

    /// Whether the ball is in play, if the stream says.
    pub fn live(self) -> Option<bool> {
        self.row().live
    }

    pub fn possession(self) -> Option<Side> {
        self.row().possession
    }

    /// The producer's own text.
    pub fn clock_display(self) -> Option<&'a str> {
        self.row().clock_display.map(|index| &*self.columns.clock_displays[index as usize])
    }

    /// `None` if he is not in this frame.
    #[inline]
    pub fn person(self, ix: PersonIx) -> Option<Placement> {
        self.columns.tracks.get(ix.index())?.get(self.row)
    }

    /// His measured joints in this frame, if it has them.
    #[inline]
    pub fn skeleton(self, ix: PersonIx) -> Option<&'a Skeleton> {
        self.columns.tracks.get(ix.index())?.skeletons.get(self.row)?.as_ref()
    }

    /// Everyone in the frame, officials included, in order of index.
    pub fn people(self) -> impl Iterator<Item = (PersonIx, Placement)> + 'a {
        let tracks = self.columns.tracks.iter().enumerate();
        tracks.filter_map(move |(index, track)| Some((PersonIx(index as u8), track.get(self.row)?)))
    }

    /// Whether time runs on from this frame to a later one: the same period, and no long gap.
    #[inline]
    pub fn continues_to(self, later: Self) -> bool {
        let begun_by = |frame: Self| self.columns.period_starts.partition_point(|&start| start <= frame.t);
        let changes_period = match self.period().zip(later.period()) {
            Some((from, to)) => from != to,
            None => begun_by(self) != begun_by(later),
        };
        later.t - self.t <= MAX_GAP_MS && !changes_period
    }

    /// Whether someone is in both frames and could have run from this one to the later one.
    #[inline]
    pub fn person_continues_to(self, later: Self, ix: PersonIx) -> bool {
        let (Some(from), Some(to)) = (self.person(ix), later.person(ix)) else { return false };
        self.continues_to(later) && self.is_reachable(later, from.pos.distance(to.pos), PERSON_MAX_SPEED)
    }

    /// Whether the ball is tracked in both frames and could have flown from this one to the later one.
    pub fn ball_continues_to(self, later: Self) -> bool {
        self.ball_tracked()
            && later.ball_tracked()
            && self.continues_to(later)
            && self.is_reachable(later, self.ball().distance(later.ball()), BALL_MAX_SPEED)
    }

    /// Whether the whole picture changes at this frame: a new period, a long gap, or most people jumping.
    pub fn is_cut(self) -> bool {
        let Some(previous) = self.previous() else { return false };
        let (mut in_both, mut jumped) = (0, 0);
        for (ix, _) in self.people().filter(|&(ix, _)| previous.person(ix).is_some()) {
            in_both += 1;
            jumped += usize::from(!previous.person_continues_to(self, ix));
        }
        !previous.continues_to(self) || jumped * 2 > in_both
    }

    #[inline]
    fn is_reachable(self, later: Self, metres: f32, max_speed: f32) -> bool {
        metres <= NOISE_METRES + max_speed * self.seconds_to(later)
    }

    #[inline]
    pub fn seconds_to(self, later: Self) -> f32 {
        (later.t - self.t) as f32 / 1000.0
    }
}
