//! Which player, and which side, has the ball.

use crate::touches::{self, CONTEXT_MS, SPELL_CONTEXT_MS, Spell, Touch};
use crate::{EventKind, Frame, Millis, PersonIx, Side, Timeline};

/// A dribbler keeps the ball between touches, this long and this far.
const DRIBBLE_MS: Millis = 1500;
const DRIBBLE_METRES: f32 = 3.5;
/// How long a side keeps possession with nothing to confirm it.
const MEMORY_MS: Millis = 45_000;
/// Possession is nearly always confirmed within this long, which is quicker to look through.
const SHORT_MEMORY_MS: Millis = 4000;

/// The state of play in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayState {
    pub live: bool,
    pub possession: Option<Side>,
}

impl Timeline {
    /// The spells on the ball that overlap `from` to `until`, in order. One that goes on for more than a few
    /// seconds outside that range is cut short.
    pub fn spells_between(&self, from: Millis, until: Millis) -> Vec<Spell<PersonIx>> {
        let (first, last) = (from.saturating_sub(SPELL_CONTEXT_MS), until.saturating_add(SPELL_CONTEXT_MS));
        let find = |from, until| self.find_touches(from, until);
        let mut spells = touches::join(self.play.touches.around(self, first, last, find));
        spells.retain(|spell| spell.until >= from && spell.from <= until);
        spells
    }

    /// The player on the ball: the stream's carrier, or else whoever last had it and is still beside it.
    pub fn carrier(&self, frame: Frame<'_>) -> Option<PersonIx> {
        self.carriers(frame.t())(frame)
    }

    /// Gives the [`carrier`](Self::carrier) of frames that are asked about in order of time, up to `until`. It is
    /// much quicker than asking for each.
    pub fn carriers(&self, until: Millis) -> impl FnMut(Frame<'_>) -> Option<PersonIx> {
        // Found only once a frame fails to state its carrier.
        let mut spells = None;
        move |frame| {
            frame.carrier().or_else(|| {
                let (t, since) = frame.ball_tracked().then(|| (frame.t(), frame.t() - DRIBBLE_MS))?;
                let spells = spells.get_or_insert_with(|| self.spells_between(since, until));
                let spell = spells.iter().rfind(|spell| spell.from <= t && spell.until >= since)?;
                let metres = frame.person(spell.who)?.pos.distance(frame.ball().truncate());
                let last_touch = self.frame_at(spell.until.min(t) as f64)?;
                (metres <= DRIBBLE_METRES && last_touch.continues_to(frame)).then_some(spell.who)
            })
        }
    }

    /// The side with the ball: the stream's, or else the last to have kicked or carried it since any cut.
    pub fn possession(&self, frame: Frame<'_>) -> Option<Side> {
        frame.possession().or_else(|| self.last_evidence(frame).map(|(_, side)| side))
    }

    /// Each frame with `from <= t <= until`, with its [`is_live`](Self::is_live) and its
    /// [`possession`](Self::possession). It is much quicker than asking for each.
    pub fn play_states(&self, from: Millis, until: Millis) -> impl Iterator<Item = (Frame<'_>, PlayState)> {
        let before = self.frame_at(from.saturating_sub(1) as f64).and_then(|frame| self.last_evidence(frame));
        self.follow_possession(from, until, before).map(|(frame, evidence)| {
            (frame, PlayState { live: self.is_live(frame), possession: evidence.map(|(_, side)| side) })
        })
    }

    /// The latest sign of which side has the ball, and its time.
    fn last_evidence(&self, frame: Frame<'_>) -> Option<(Millis, Side)> {
        [0, SHORT_MEMORY_MS, MEMORY_MS]
            .into_iter()
            .find_map(|millis| self.follow_possession(frame.t() - millis, frame.t(), None).last()?.1)
    }

    fn follow_possession(
        &self,
        from: Millis,
        until: Millis,
        mut evidence: Option<(Millis, Side)>,
    ) -> impl Iterator<Item = (Frame<'_>, Option<(Millis, Side)>)> {
        // Found only once a frame fails to state the possession.
        let mut spells = None;
        self.frames_between(from as f64, until as f64).map(move |frame| {
            let (t, previous) = (frame.t(), frame.previous());
            let on_the_ball = || {
                let spells =
                    spells.get_or_insert_with(|| self.spells_between(t, until).into_iter().peekable());
                while spells.next_if(|spell| spell.until < t).is_some() {}
                spells.peek().filter(|spell| spell.from <= t).map(|spell| spell.side)
            };
            let kicker = || self.last_kicker(previous.map_or(t - 1, Frame::t), t);
            let is_unbroken = previous.is_none_or(|previous| previous.continues_to(frame));
            let remembered = evidence.filter(|&(since, _)| is_unbroken && t - since <= MEMORY_MS);
            evidence =
                frame.possession().or_else(kicker).or_else(on_the_ball).map(|side| (t, side)).or(remembered);
            (frame, evidence)
        })
    }

    /// The side of the last to pass or shoot, by the events with `after < t <= until`.
    fn last_kicker(&self, after: Millis, until: Millis) -> Option<Side> {
        self.events_between(after as f64, until as f64).iter().rev().find_map(|event| match &event.kind {
            EventKind::Pass { from: player, .. } | EventKind::Shot { player, .. } => self.side_of(player),
            _ => None,
        })
    }

    fn find_touches(&self, from: Millis, until: Millis) -> Vec<Touch<PersonIx>> {
        let (frames, range) = self.ball_frames(from, until, CONTEXT_MS);
        let mut found = touches::touches(&frames, range.clone()).peekable();
        let stated_or_found = frames[range].iter().filter_map(|stored| {
            let t = stored.frame.t();
            let found = found.next_if(|touch| touch.t == t);
            let Some(who) = stored.frame.carrier() else { return found };
            let is_restart = found.is_some_and(|touch| touch.is_restart);
            Some(Touch { t, who, side: self.person(who).side?, is_certain: true, is_restart })
        });
        stated_or_found.collect()
    }
}
