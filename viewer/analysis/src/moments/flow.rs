//! The flow of play that every kind of moment is read from: stretches of live ball, cut into possessions.

use std::ops::Range;

use glam::Vec2;
use touchline_model::touches::Spell;
use touchline_model::{EventKind, Frame, Millis, PersonIx, Side, Timeline};

use super::{Threshold, Thresholds};

/// Frames closer than this add nothing to a moment.
const STEP_MS: Millis = 95;
/// A ball is flagged live up to this long after the restart has been taken.
const RESTART_LAG_MS: Millis = 600;
/// An event is of a spell of that player's within this long.
const EVENT_ERROR_MS: Millis = 1500;
/// A ball is flagged dead up to this long after play has stopped.
const WHISTLE_LAG_MS: Millis = 1500;
const VELOCITY_MS: Millis = 280;

/// One player's time on the ball.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hold {
    pub who: PersonIx,
    pub side: Side,
    pub from: Millis,
    pub until: Millis,
}

/// Unbroken live play.
pub(super) struct Stretch<'a> {
    /// About ten a second, and never none.
    pub frames: Vec<Frame<'a>>,
    pub from: Millis,
    pub to: Millis,
    /// When the ball went dead before it, if it did.
    pub stopped_at: Option<Millis>,
    /// The tracking ends before the ball is dead.
    pub is_open: bool,
    pub holds: Vec<Hold>,
    pub possessions: Vec<Control>,
    home_direction: f32,
}

/// One team's possession.
pub(super) struct Control {
    pub side: Side,
    pub from: Millis,
    pub to: Millis,
    /// Places in the stretch's holds. They include opponents' touches that won nothing.
    pub holds: Range<usize>,
}

pub(super) fn stretches<'a>(
    timeline: &'a Timeline,
    (from, to): (Millis, Millis),
    thresholds: &Thresholds,
) -> Vec<Stretch<'a>> {
    let (mut all, mut stopped_at, mut previous) = (Vec::<Stretch>::new(), None, None::<Frame>);
    for frame in timeline.frames_between(from as f64, to as f64) {
        let is_live = timeline.is_live(frame);
        // Looking for a cut reads every player, so it is done only where the ball jumps.
        let runs_on = previous.is_some_and(|previous| previous.ball_continues_to(frame) || !frame.is_cut());
        match all.last_mut().filter(|_| runs_on) {
            Some(stretch) if is_live => {
                stretch.to = frame.t();
                if stretch.frames.last().is_some_and(|last| frame.t() - last.t() >= STEP_MS) {
                    stretch.frames.push(frame);
                }
            }
            Some(stretch) => stretch.is_open = false,
            None if is_live => all.push(Stretch {
                frames: vec![frame],
                from: frame.t(),
                to: frame.t(),
                stopped_at: stopped_at.take(),
                is_open: true,
                holds: Vec::new(),
                possessions: Vec::new(),
                home_direction: timeline.attack_direction(Side::Home, frame.t() as f64),
            }),
            None => {}
        }
        if !is_live {
            stopped_at.get_or_insert(frame.t());
        }
        previous = is_live.then_some(frame);
    }
    let spells = timeline.spells_between(from, to);
    let mut last_end = Millis::MIN;
    for stretch in &mut all {
        stretch.take_holds(timeline, &spells, (stretch.from - RESTART_LAG_MS).max(last_end + 1));
        stretch.divide(timeline, thresholds);
        last_end = stretch.to;
    }
    all
}

impl Stretch<'_> {
    /// 1 if `side` attacks +x, and −1 if it attacks −x.
    pub fn direction(&self, side: Side) -> f32 {
        self.home_direction * side.sign()
    }

    /// The places in `frames` of those from `from` to `to`.
    pub fn between(&self, from: Millis, to: Millis) -> Range<usize> {
        self.frames.partition_point(|frame| frame.t() < from)
            ..self.frames.partition_point(|frame| frame.t() <= to)
    }

    pub fn hold_at(&self, t: Millis) -> Option<&Hold> {
        self.holds[..self.holds.partition_point(|hold| hold.from <= t)].last().filter(|hold| t <= hold.until)
    }

    /// The holds of the team in control.
    pub fn own_holds(&self, control: &Control) -> impl DoubleEndedIterator<Item = &Hold> + Clone {
        let side = control.side;
        self.holds[control.holds.clone()].iter().filter(move |hold| hold.side == side)
    }

    /// A player's place and velocity at one of `frames`.
    pub fn motion(&self, index: usize, ix: PersonIx) -> Option<(Vec2, Vec2)> {
        let around = |reach: usize| {
            (
                self.frames[index.saturating_sub(reach)],
                self.frames[(index + reach).min(self.frames.len() - 1)],
            )
        };
        let (earlier, later) =
            Some(around(1)).filter(|(a, b)| b.t() - a.t() >= VELOCITY_MS).unwrap_or_else(|| around(2));
        let step = later.person(ix)?.pos - earlier.person(ix)?.pos;
        let vel = step / earlier.seconds_to(later).max(0.01);
        Some((self.frames[index].person(ix)?.pos, vel))
    }

    /// The spells, and any pass or shot that the tracking did not see.
    fn take_holds(&mut self, timeline: &Timeline, spells: &[Spell<PersonIx>], since: Millis) {
        let (from, to) = (self.from, self.to);
        let own = spells[spells.partition_point(|spell| spell.until < since)..].iter();
        self.holds.extend(own.take_while(|spell| spell.from <= to).map(|spell| Hold {
            who: spell.who,
            side: spell.side,
            from: spell.from.max(from),
            until: spell.until.clamp(from, to),
        }));
        for event in timeline.events_between((since - 1) as f64, to as f64) {
            let (EventKind::Pass { from: player, .. } | EventKind::Shot { player, .. }) = &event.kind else {
                continue;
            };
            let Some((who, side)) = timeline.find(player).zip(timeline.side_of(player)) else { continue };
            let t = event.t.max(from);
            let place = self.holds.partition_point(|hold| hold.from <= t);
            let near = &self.holds[place.saturating_sub(3)..(place + 3).min(self.holds.len())];
            let is_seen = |hold: &Hold| {
                hold.who == who && (hold.from - EVENT_ERROR_MS..=hold.until + EVENT_ERROR_MS).contains(&t)
            };
            if !near.iter().any(is_seen) {
                self.holds.insert(place, Hold { who, side, from: t, until: t });
            }
        }
    }

    /// A team gains control by restarting play, by two touches running, or by time on the ball.
    fn divide(&mut self, timeline: &Timeline, thresholds: &Thresholds) {
        let mut start = 0;
        for run in self.holds.chunk_by(|a, b| a.side == b.side) {
            let (first, end) = (run[0], start + run.len());
            let has_two_touches = || {
                let contacts =
                    timeline.contacts_between(first.from as f64 - 100.0, first.until as f64 + 100.0);
                contacts.filter(|contact| contact.player == Some(first.who)).nth(1).is_some()
            };
            let gains_control = || {
                run.len() > 1
                    || first.until - first.from >= thresholds.millis(Threshold::ControlTime)
                    || first.until > first.from && has_two_touches()
            };
            let is_after_the_whistle = || {
                let mut events = timeline.events_between(first.from as f64 - 1.0, self.to as f64).iter();
                self.to - first.from < WHISTLE_LAG_MS
                    && !events.any(|it| matches!(it.kind, EventKind::Shot { .. } | EventKind::Goal { .. }))
            };
            match self.possessions.last_mut() {
                Some(last) if last.side == first.side || !gains_control() || is_after_the_whistle() => {
                    last.holds.end = end
                }
                last => {
                    last.into_iter().for_each(|last| last.to = first.from);
                    let control =
                        Control { side: first.side, from: first.from, to: self.to, holds: start..end };
                    self.possessions.push(control);
                }
            }
            start = end;
        }
    }
}
