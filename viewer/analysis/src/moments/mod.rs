//! Moments: every time that something happened, found from the tracking and whatever events there are.

mod flow;
mod kind;
mod list;
mod passes;
mod possessions;
mod query;
mod restarts;
mod running;
mod shots;
mod stated;
mod thresholds;

use std::cell::OnceCell;

use glam::Vec2;
use touchline_model::{Millis, PersonIx, Side, Timeline, printable};

use flow::{Control, Stretch};
pub use kind::{Ending, MomentKind};
pub use list::MomentList;
pub use query::{Query, Zone};
pub use stated::event_kinds;
pub use thresholds::{Threshold, Thresholds};

use crate::{Settings, is_reconstruction};

/// What is shown before a moment, and the least and the usual most that is shown after it.
const LEAD_MS: Millis = 4000;
const TAIL_MS: Millis = 3000;
const FOLLOW_MS: Millis = 10_000;
/// A shot this soon after a moment is shown with it.
const SHOT_FOLLOWS_MS: Millis = 20_000;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    pub kind: MomentKind,
    /// When it happens, and the stretch that shows it.
    pub t: Millis,
    pub from: Millis,
    pub to: Millis,
    pub side: Side,
    /// The team's own players, the chief one first.
    pub players: Vec<PersonIx>,
    /// Where it happens and where the ball or the runner goes, turned so that the team attacks +x.
    pub place: Option<Vec2>,
    pub end: Option<Vec2>,
    pub ending: Option<Ending>,
    /// Of a shot or a goal.
    pub xg: Option<f32>,
    /// Who did what, without the kind or the outcome.
    pub detail: String,
    /// It rests on positions that were not measured.
    pub is_estimated: bool,
}

impl Moment {
    /// One line, such as `High turnover: Ana from Bo, 31 m from goal (shot)`.
    pub fn title(&self) -> String {
        let ending = self.ending.filter(|_| self.kind != MomentKind::Goal);
        let ending = ending.map(|ending| format!(" ({})", ending.words())).unwrap_or_default();
        format!("{}: {}{ending}", self.kind.title(), self.detail)
    }
}

/// Finds the moments of a match, or of a part of one. The work that the kinds share is done once.
pub struct Finder<'a> {
    timeline: &'a Timeline,
    span: (Millis, Millis),
    thresholds: Thresholds,
    settings: Settings,
    stretches: Vec<Stretch<'a>>,
    shots: OnceCell<Vec<Moment>>,
    passes: OnceCell<Vec<passes::Delivery>>,
}

impl<'a> Finder<'a> {
    pub fn new(timeline: &'a Timeline, thresholds: &Thresholds, settings: &Settings) -> Self {
        Self::between(timeline, timeline.span().unwrap_or_default(), thresholds, settings)
    }

    pub(crate) fn between(
        timeline: &'a Timeline,
        span: (Millis, Millis),
        thresholds: &Thresholds,
        settings: &Settings,
    ) -> Self {
        let shootout = timeline.events().get(timeline.events_in_play(f64::MIN, f64::MAX).len());
        let span = (span.0, shootout.map_or(span.1, |start| span.1.min(start.t - 1)));
        Self {
            timeline,
            span,
            thresholds: *thresholds,
            settings: *settings,
            stretches: flow::stretches(timeline, span, thresholds),
            shots: OnceCell::new(),
            passes: OnceCell::new(),
        }
    }

    /// In order of time.
    pub fn find(&self, kind: &MomentKind) -> Vec<Moment> {
        use MomentKind::*;
        let mut found = match kind {
            Possession => self.possessions(),
            Turnover | HighTurnover | CounterAttack => self.turnovers(kind),
            FinalThirdEntry => self.entries(kind, Zone::FinalThird),
            BoxEntry => self.entries(kind, Zone::Box),
            Press => self.presses(),
            RunInBehind => self.runs_in_behind(),
            LineBreak | Switch | Cross | Pass => self.passes_of(kind),
            Shot => self.shots().to_vec(),
            Goal => self.goals(),
            Corner | FreeKick | Penalty | ThrowIn | GoalKick => self.restarts(kind),
            Sprint => self.sprints(),
            Involvement => self.involvements(),
            Event(name) => self.events_named(name, kind),
        };
        let (first, last) = self.timeline.span().unwrap_or_default();
        for moment in &mut found {
            let period = self.timeline.period_at(moment.t as f64);
            let (first, last) = period.map_or((first, last), |period| (period.start, period.end));
            moment.from = moment.from.max(first).min(moment.t);
            moment.to = moment.to.min(last).max(moment.t);
        }
        found.sort_by_key(|moment| moment.t);
        found
    }

    /// A moment that is shown with what followed, and that ends as its team's possession does.
    fn moment(&self, kind: &MomentKind, t: Millis, side: Side, players: Vec<PersonIx>) -> Moment {
        let mut moment = self.bare(kind, t, side, players);
        let Some((stretch, control)) = self.control_at(t).filter(|(_, control)| control.side == side) else {
            return moment;
        };
        let is_own =
            |own_side: Side, at: Millis, late| own_side == side && (t..=control.to + late).contains(&at);
        let shot = self.shots().iter().find(|shot| is_own(shot.side, shot.t, 0));
        let goal = self.timeline.goals().find(|goal| is_own(goal.side, goal.t, TAIL_MS));
        moment.ending = match (goal, shot) {
            (Some(_), _) => Some(Ending::Goal),
            (_, Some(_)) => Some(Ending::Shot),
            _ if control.to < stretch.to => Some(Ending::Lost),
            _ => (!stretch.is_open).then_some(Ending::Stoppage),
        };
        let chance =
            goal.map(|goal| goal.t).or(shot.map(|shot| shot.t)).filter(|at| at - t <= SHOT_FOLLOWS_MS);
        moment.to = moment.to.max(chance.map_or((control.to + 1000).min(t + FOLLOW_MS), |at| at + TAIL_MS));
        moment
    }

    /// A moment at the place of its first player, and named after him.
    fn bare(&self, kind: &MomentKind, t: Millis, side: Side, players: Vec<PersonIx>) -> Moment {
        let frame = self.frame_at(t);
        let placed = players.first().zip(frame).and_then(|(&ix, frame)| frame.person(ix));
        Moment {
            kind: kind.clone(),
            t,
            from: t - LEAD_MS,
            to: t + TAIL_MS,
            side,
            place: placed.map(|placed| placed.pos * self.direction(side, t)),
            end: None,
            ending: None,
            xg: None,
            detail: players.first().map(|&ix| self.name(ix)).unwrap_or_default(),
            players,
            is_estimated: is_reconstruction(self.timeline) || placed.is_some_and(|placed| placed.estimated),
        }
    }

    fn controls(&self) -> impl Iterator<Item = (&Stretch<'a>, &Control)> {
        self.stretches
            .iter()
            .flat_map(|stretch| stretch.possessions.iter().map(move |control| (stretch, control)))
    }

    /// The stretch that `t` is in, or is the restart of.
    fn stretch_at(&self, t: Millis) -> Option<&Stretch<'a>> {
        let next = self.stretches.get(self.stretches.partition_point(|stretch| stretch.to < t));
        next.filter(|stretch| stretch.from - t <= 1000)
    }

    fn control_at(&self, t: Millis) -> Option<(&Stretch<'a>, &Control)> {
        let stretch = self.stretch_at(t)?;
        let begun = stretch.possessions.partition_point(|control| control.from <= t);
        Some((stretch, stretch.possessions.get(begun.saturating_sub(1))?))
    }

    fn direction(&self, side: Side, t: Millis) -> f32 {
        let stretch = self.stretch_at(t);
        stretch
            .map_or_else(|| self.timeline.attack_direction(side, t as f64), |stretch| stretch.direction(side))
    }

    /// `None` outside the tracking.
    fn frame_at(&self, t: Millis) -> Option<touchline_model::Frame<'a>> {
        self.timeline.frame_at(t as f64).filter(|frame| t - frame.t() <= touchline_model::MAX_GAP_MS)
    }

    /// Where the ball is, turned so that `side` attacks +x.
    fn ball_at(&self, t: Millis, side: Side) -> Option<Vec2> {
        let frame = self.frame_at(t).filter(|frame| frame.ball_tracked())?;
        Some(frame.ball().truncate() * self.direction(side, t))
    }

    fn events(&self) -> &'a [touchline_model::Event] {
        self.timeline.events_in_play(self.span.0 as f64, self.span.1 as f64)
    }

    fn name(&self, ix: PersonIx) -> String {
        let player = &self.timeline.person(ix).player;
        printable(if player.name.trim().is_empty() { &player.id } else { &player.name }).into_owned()
    }
}

/// Whether passes and shots come as events. If not, they are read from the ball's movement.
fn states_kicks(timeline: &Timeline) -> bool {
    timeline.events().iter().any(|event| matches!(event.kind, touchline_model::EventKind::Pass { .. }))
}

fn without_repeats(players: impl IntoIterator<Item = PersonIx>) -> Vec<PersonIx> {
    players.into_iter().fold(Vec::new(), |mut seen, ix| {
        if !seen.contains(&ix) {
            seen.push(ix);
        }
        seen
    })
}
