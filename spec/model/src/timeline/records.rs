//! The score, the shoot-out and the line-up at any time, from the events up to it.

use super::{Goal, PersonIx, Timeline};
use crate::{Event, EventKind, Millis, PenaltyOutcome, Severity, Side};

/// A penalty shoot-out, finished or not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shootout {
    /// Whether each kick scored, for home and for away.
    pub kicks: [Vec<bool>; 2],
    pub score: [u32; 2],
    pub winner: Option<Side>,
}

/// What a player's match has been so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayerRecord {
    pub ix: PersonIx,
    pub on_pitch: bool,
    pub goals: u32,
    pub yellow_cards: u32,
    pub sent_off: bool,
    pub came_on: Option<Millis>,
    pub went_off: Option<Millis>,
}

impl EventKind {
    /// Whether the score, the cards or the line-up depend on it.
    pub fn is_milestone(&self) -> bool {
        use EventKind::*;
        matches!(
            self,
            Goal { .. }
                | ScoreChange { .. }
                | Substitution { .. }
                | Foul { severity: Severity::Yellow | Severity::Red, .. }
                | ShootoutStart
                | PenaltyAttempt { .. }
                | ShootoutEnd { .. }
                | MatchEnd
        )
    }
}

impl Timeline {
    /// Home, then away, without any shoot-out.
    pub fn score_at(&self, t: f64) -> [u32; 2] {
        let in_play = self.milestones_until(t).split(|event| event.kind == EventKind::ShootoutStart).next();
        let stated = in_play.unwrap_or_default().iter().rev().find_map(|event| match event.kind {
            EventKind::ScoreChange { home, away } => Some([home, away]),
            _ => None,
        });
        stated.unwrap_or_else(|| {
            Side::BOTH.map(|side| self.goals_at(t).filter(|goal| goal.side == side).count() as u32)
        })
    }

    /// The shoot-out as it stands at `t`, once one has begun.
    pub fn shootout_at(&self, t: f64) -> Option<Shootout> {
        let mut shootout: Option<Shootout> = None;
        for event in self.milestones_until(t) {
            match &event.kind {
                EventKind::ShootoutStart => _ = shootout.get_or_insert_default(),
                // Before a shoot-out has begun, this is a penalty in play.
                EventKind::PenaltyAttempt { team, outcome, .. } => {
                    if let Some((shootout, side)) = shootout.as_mut().zip(self.init.side_of_team(team)) {
                        let scored = *outcome == PenaltyOutcome::Scored;
                        shootout.kicks[side.index()].push(scored);
                        shootout.score[side.index()] += u32::from(scored);
                    }
                }
                EventKind::ShootoutEnd { winner, score } => {
                    let shootout = shootout.get_or_insert_default();
                    shootout.score = [score.home, score.away];
                    shootout.winner = self.init.side_of_team(winner);
                }
                _ => {}
            }
        }
        shootout
    }

    /// Whether the final whistle has gone by `t`.
    pub fn has_ended_at(&self, t: f64) -> bool {
        self.milestones_until(t).iter().any(|event| event.kind == EventKind::MatchEnd)
    }

    /// A record for each of a side's players, substitutes included, in roster order.
    pub fn lineup_at(&self, side: Side, t: f64) -> Vec<PlayerRecord> {
        let squad = self.people().iter().filter(|person| person.side == Some(side));
        squad.map(|person| self.record_at(person.ix, t)).collect()
    }

    /// One player's goals, cards and substitutions up to `t`.
    pub fn record_at(&self, ix: PersonIx, t: f64) -> PlayerRecord {
        let id = &self.person(ix).player.id;
        let scored = |goal: &Goal| goal.scorer == Some(ix) && !goal.own_goal;
        let mut record = PlayerRecord {
            ix,
            on_pitch: false,
            goals: self.goals_at(t).filter(scored).count() as u32,
            yellow_cards: 0,
            sent_off: false,
            came_on: None,
            went_off: None,
        };
        for event in self.milestones_until(t) {
            match &event.kind {
                EventKind::Foul { player, severity, .. } if player == id => {
                    record.yellow_cards += u32::from(*severity == Severity::Yellow);
                    record.sent_off |= *severity == Severity::Red || record.yellow_cards >= 2;
                }
                EventKind::Substitution { player_in, .. } if player_in == id => {
                    (record.came_on, record.went_off) = (Some(event.t), None);
                }
                EventKind::Substitution { player_out, .. } if player_out == id => {
                    record.went_off = Some(event.t)
                }
                _ => {}
            }
        }
        let has_left = record.sent_off || record.went_off.is_some();
        record.on_pitch = !has_left && (record.came_on.is_some() || self.person_at(ix, t).is_some());
        record
    }

    fn milestones_until(&self, t: f64) -> &[Event] {
        let milestones = self.milestones.as_slice();
        &milestones[..milestones.partition_point(|event| event.t as f64 <= t)]
    }
}
