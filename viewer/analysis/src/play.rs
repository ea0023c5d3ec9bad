//! Passes and shots, from the events. Places are turned so that home attacks +x in every period.

use std::collections::BTreeMap;

use glam::Vec2;
use touchline_model::{Event, EventKind, Millis, PersonIx, Side, Timeline};

use crate::{Filter, Possession};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pass {
    pub t: Millis,
    pub side: Side,
    pub passer: PersonIx,
    pub receiver: Option<PersonIx>,
    pub completed: bool,
    /// `None` if the passer was not tracked.
    pub from: Option<Vec2>,
    pub to: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Goal,
    OnTarget,
    OffTarget,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attempt {
    pub t: Millis,
    pub side: Side,
    pub shooter: PersonIx,
    pub outcome: Outcome,
    pub from: Option<Vec2>,
    pub to: Vec2,
}

impl Attempt {
    /// The event that it was read from.
    pub fn event<'a>(&self, timeline: &'a Timeline) -> Option<&'a touchline_model::Event> {
        let events = timeline.events_between(self.t as f64 - 1.0, self.t as f64);
        events.iter().find(|event| matches!(event.kind, EventKind::Shot { .. }))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Play {
    pub passes: Vec<Pass>,
    /// Without those of a shoot-out.
    pub shots: Vec<Attempt>,
}

/// Who passed to whom in one team.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    /// Each player's mean place when passing or receiving, and how often he did either.
    pub nodes: BTreeMap<PersonIx, (Vec2, u32)>,
    /// Completed passes between two players, in either direction.
    pub links: BTreeMap<(PersonIx, PersonIx), u32>,
}

impl Play {
    /// Whoever passes or shoots has a live ball, so only the out-of-possession filter removes any.
    pub fn of(timeline: &Timeline, from: Millis, to: Millis, filter: Filter) -> Self {
        let is_wanted = |kind: &EventKind| matches!(kind, EventKind::Pass { .. } | EventKind::Shot { .. });
        Self::gather(timeline, from, to, |kind| filter.possession != Possession::Out && is_wanted(kind))
    }

    /// The shots alone, which are few and so quick to find.
    pub fn shots(timeline: &Timeline, from: Millis, to: Millis) -> Vec<Attempt> {
        Self::gather(timeline, from, to, |kind| matches!(kind, EventKind::Shot { .. })).shots
    }

    fn gather(timeline: &Timeline, from: Millis, to: Millis, is_wanted: impl Fn(&EventKind) -> bool) -> Self {
        let mut play = Self::default();
        for event in timeline.events_in_play(from as f64, to as f64) {
            if is_wanted(&event.kind) {
                play.add(timeline, event, to);
            }
        }
        play
    }

    /// A goal that has been disallowed by `until` was only a shot on target.
    fn add(&mut self, timeline: &Timeline, event: &Event, until: Millis) -> Option<()> {
        let (t, ix) = (event.t, timeline.find(event.kind.actor()?)?);
        let side = timeline.person(ix).side?;
        let turn = timeline.attack_direction(Side::Home, t as f64);
        let from = timeline.person_at(ix, t as f64).map(|seen| seen.pos * turn);
        match &event.kind {
            EventKind::Pass { target, .. } => {
                let (receiver, completed) =
                    (timeline.receiver_of(event), timeline.is_completed(event) == Some(true));
                self.passes.push(Pass { t, side, passer: ix, receiver, completed, from, to: *target * turn });
            }
            EventKind::Shot { target, .. } => {
                let scores =
                    timeline.goal_from(event).is_some_and(|goal| !goal.is_disallowed_by(until as f64));
                let outcome = match (scores, timeline.is_on_target(event)) {
                    (true, _) => Outcome::Goal,
                    (false, true) => Outcome::OnTarget,
                    (false, false) => Outcome::OffTarget,
                };
                self.shots.push(Attempt {
                    t,
                    side,
                    shooter: ix,
                    outcome,
                    from,
                    to: target.truncate() * turn,
                });
            }
            _ => {}
        }
        Some(())
    }

    pub fn network(&self, side: Side) -> Network {
        let mut network = Network::default();
        for pass in self.passes.iter().filter(|pass| pass.side == side) {
            let receiver = pass.receiver.filter(|_| pass.completed);
            let touches = [pass.from.map(|from| (pass.passer, from)), receiver.map(|ix| (ix, pass.to))];
            for (ix, place) in touches.into_iter().flatten() {
                let (mean, count) = network.nodes.entry(ix).or_default();
                *count += 1;
                *mean = mean.lerp(place, 1.0 / *count as f32);
            }
            if let Some(receiver) = receiver {
                *network.links.entry((pass.passer.min(receiver), pass.passer.max(receiver))).or_default() +=
                    1;
            }
        }
        network
    }
}
