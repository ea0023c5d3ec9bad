//! The counts of a stretch of the match. Every table and graphic takes its figures from here.

use super::{Goal, PersonIx, Role, Timeline};
use crate::{Anim, Event, EventKind, Millis, Restart, Severity, Side};

/// The longest that a shot can take to become a goal.
const GOAL_FOLLOWS_MS: Millis = 6000;
/// A shot that an opponent meets later than this had already missed.
const BLOCK_MS: Millis = 800;

/// What a team or a player did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// A team's include own goals in its favour. A player's leave his own goals out.
    pub goals: u32,
    pub shots: u32,
    /// With any that went in, whatever their events say.
    pub shots_on_target: u32,
    pub passes: u32,
    pub passes_completed: u32,
    /// A team's alone: those that it won.
    pub corners: u32,
    pub fouls: u32,
    pub offsides: u32,
    pub cards: u32,
}

/// The counts between two times, without a shoot-out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Home, then away.
    pub teams: [Counts; 2],
    /// In the order of [`Timeline::people`].
    pub players: Vec<Counts>,
    /// Whether the stream says of any pass what came of it.
    pub knows_pass_outcomes: bool,
}

impl Timeline {
    /// Counts the events with `from <= t <= until`. A goal is left out if it has been disallowed by `until`.
    pub fn tally(&self, from: f64, until: f64) -> Tally {
        let players = vec![Counts::default(); self.people().len()];
        let mut tally = Tally { teams: Default::default(), players, knows_pass_outcomes: false };
        for event in self.events_in_play(from, until) {
            let Some(ix) = event.kind.actor().and_then(|id| self.find(id)) else { continue };
            let Some(side) = self.person(ix).side else { continue };
            let mut count = |counter: fn(&mut Counts) -> &mut u32, applies: bool| {
                *counter(&mut tally.teams[side.index()]) += u32::from(applies);
                *counter(&mut tally.players[ix.index()]) += u32::from(applies);
            };
            match &event.kind {
                EventKind::Shot { .. } => {
                    count(|counts| &mut counts.shots, true);
                    count(|counts| &mut counts.shots_on_target, self.is_on_target(event));
                }
                EventKind::Pass { .. } => {
                    let outcome = self.is_completed(event);
                    count(|counts| &mut counts.passes, true);
                    count(|counts| &mut counts.passes_completed, outcome == Some(true));
                    tally.knows_pass_outcomes |= outcome.is_some();
                }
                EventKind::Foul { severity, .. } => {
                    count(|counts| &mut counts.fouls, true);
                    count(|counts| &mut counts.cards, matches!(severity, Severity::Yellow | Severity::Red));
                }
                EventKind::Offside { .. } => count(|counts| &mut counts.offsides, true),
                EventKind::OutOfBounds { restart: Restart::Corner, .. } => {
                    tally.teams[side.opponent().index()].corners += 1;
                }
                _ => {}
            }
        }
        for goal in self.goals_at(until).filter(|goal| goal.t as f64 >= from) {
            tally.teams[goal.side.index()].goals += 1;
            if let Some(scorer) = goal.scorer.filter(|_| !goal.own_goal) {
                tally.players[scorer.index()].goals += 1;
            }
        }
        tally
    }

    /// The events with `from <= t <= until`, up to any shoot-out.
    pub fn events_in_play(&self, from: f64, until: f64) -> &[Event] {
        let shootout = self.milestones.as_slice().iter().find(|event| event.kind == EventKind::ShootoutStart);
        self.events_between(from.next_down(), shootout.map_or(until, |start| until.min((start.t - 1) as f64)))
    }

    /// The team-mate to whom a pass was played.
    pub fn receiver_of(&self, pass: &Event) -> Option<PersonIx> {
        let EventKind::Pass { from, to: Some(to), .. } = &pass.kind else { return None };
        self.find(to).filter(|_| to != from && self.side_of(to) == self.side_of(from))
    }

    /// Whether a pass arrived: by its `success`, or else by whom it names. `None` if it has neither.
    pub fn is_completed(&self, pass: &Event) -> Option<bool> {
        let EventKind::Pass { to, success, .. } = &pass.kind else { return None };
        success.or_else(|| to.as_ref().map(|_| self.receiver_of(pass).is_some()))
    }

    /// Whether a shot is said to be on target, or went in.
    pub fn is_on_target(&self, shot: &Event) -> bool {
        matches!(shot.kind, EventKind::Shot { on_target: true, .. }) || self.goal_from(shot).is_some()
    }

    /// Whether an outfield opponent stopped a shot: by its `x_blocked`, or else by the ball's next contact.
    pub fn is_blocked(&self, shot: &Event) -> bool {
        let EventKind::Shot { player, .. } = &shot.kind else { return false };
        let by_contact = || {
            let shooter = self.find(player)?;
            let struck = self.kick_near(shooter, shot.t, Anim::Shoot).t;
            let mut soon = self.contacts_between(struck as f64, (struck + BLOCK_MS) as f64);
            let next = self.person(soon.find(|contact| contact.player != Some(shooter))?.player?);
            Some(next.role == Role::Outfield && next.side != self.person(shooter).side)
        };
        let stated = shot.extra.get("x_blocked").and_then(|flag| flag.as_bool());
        !self.is_on_target(shot) && stated.or_else(by_contact) == Some(true)
    }

    /// The goal, disallowed or not, that a shot became: its side's, soon after it and before any other shot.
    pub fn goal_from(&self, shot: &Event) -> Option<Goal> {
        let EventKind::Shot { player, .. } = &shot.kind else { return None };
        let goals = self.all_goals();
        let goal = *goals.get(goals.partition_point(|goal| goal.t < shot.t))?;
        let is_shot = |event: &Event| matches!(event.kind, EventKind::Shot { .. });
        let is_his = goal.t - shot.t <= GOAL_FOLLOWS_MS
            && !goal.own_goal
            && self.side_of(player) == Some(goal.side)
            && !self.events_between(shot.t as f64, goal.t as f64).iter().any(is_shot);
        is_his.then_some(goal)
    }

    /// The side of the player with this id.
    pub fn side_of(&self, player: &str) -> Option<Side> {
        self.person(self.find(player)?).side
    }
}
