//! Kicks from the penalty mark: five each, then sudden death. All are taken at the +x end.

use glam::{Vec2, Vec3};
use touchline_model::{Anim, EventKind, PenaltyOutcome, ShootoutScore};

use super::restart::{Kind, Stoppage};
use super::{Game, Side, Who, keeper_of, side_of};
use crate::commentary::Topic;
use crate::pitch::{BOX_HALF_WIDTH, GOAL, PENALTY_SPOT};

const ROUNDS: u32 = 5;

pub(super) struct Shootout {
    /// Each side's takers, best first.
    takers: [Vec<Who>; 2],
    taken: [u32; 2],
    scored: [u32; 2],
    turn: Side,
    /// Where the latest kick was heading.
    pub target: Vec3,
}

impl Shootout {
    pub fn next_taker(&self) -> Who {
        let takers = &self.takers[self.turn];
        takers[self.taken[self.turn] as usize % takers.len()]
    }

    /// The side whose lead cannot be matched with the kicks left.
    fn winner(&self) -> Option<Side> {
        let rounds = ROUNDS.max(self.taken[0]).max(self.taken[1]);
        (0..2).find(|&side| self.scored[side] > self.scored[1 - side] + rounds - self.taken[1 - side])
    }
}

impl Game {
    pub fn shootout_score(&self) -> Option<[u32; 2]> {
        self.shootout.as_ref().map(|shootout| shootout.scored)
    }

    pub(super) fn begin_shootout(&mut self) {
        let takers = [0, 1].map(|side| {
            let mut takers: Vec<Who> = self.team(side).collect();
            takers.sort_by(|&a, &b| {
                self.players[b].skills.shooting.total_cmp(&self.players[a].skills.shooting)
            });
            takers
        });
        let turn = self.random.index(2);
        self.shootout = Some(Shootout { takers, taken: [0; 2], scored: [0; 2], turn, target: Vec3::ZERO });
        self.emit(EventKind::ShootoutStart);
        self.say(Topic::Shootout, keeper_of(turn), None);
        self.call_next_taker(turn);
    }

    fn call_next_taker(&mut self, side: Side) {
        (self.squads[side].direction, self.squads[1 - side].direction) = (1.0, -1.0);
        self.stop_play(Kind::Penalty, side, PENALTY_SPOT);
        self.restart_in(20.0);
    }

    /// The teams stand in the centre circle, and the idle keeper by the corner of the box.
    pub(super) fn shootout_places(&self, stoppage: &Stoppage) -> [Vec2; 22] {
        let mut places: [Vec2; 22] = std::array::from_fn(|who| {
            let flank = if side_of(who) == 0 { 1.0 } else { -1.0 };
            Vec2::new(0.5, flank * (0.6 + 0.75 * (who % 11) as f32))
        });
        places[keeper_of(1 - stoppage.side)] = GOAL - Vec2::X * 0.1;
        places[keeper_of(stoppage.side)] = Vec2::new(GOAL.x - 0.3, BOX_HALF_WIDTH + 1.0);
        places
    }

    pub(super) fn judge_shootout_kick(&mut self) {
        let Some(kick) = self.attempt else { return };
        let (side, keeper) = (side_of(kick.by), keeper_of(1 - side_of(kick.by)));
        self.run_errands();
        if self.is_goal_bound(1 - side) && !self.is_ball_out() && self.contact_with(keeper).is_some() {
            self.parry(keeper);
        }
        let has_gone = self.is_ball_out() || self.ball.vel.x < 0.0 || self.now > self.last_touch.at + 3.0;
        let outcome = match (self.is_in_goal(), self.is_goal_bound(1 - side)) {
            (true, _) => PenaltyOutcome::Scored,
            (false, false) if self.last_touch.by == keeper => PenaltyOutcome::Saved,
            (false, false) if has_gone => PenaltyOutcome::Missed,
            _ => return,
        };
        let Some(shootout) = &mut self.shootout else { return };
        let has_scored = outcome == PenaltyOutcome::Scored;
        shootout.taken[side] += 1;
        shootout.scored[side] += u32::from(has_scored);
        shootout.turn = 1 - side;
        let (winner, [home, away], target) = (shootout.winner(), shootout.scored, Some(shootout.target));
        let topic = match outcome {
            PenaltyOutcome::Scored => Topic::ShootoutScored,
            PenaltyOutcome::Saved => Topic::ShootoutSaved,
            _ => Topic::ShootoutMissed,
        };
        let (player, team) = (self.id(kick.by), self.team_id(side));
        self.emit(EventKind::PenaltyAttempt { player, team, outcome, keeper: Some(self.id(keeper)), target });
        self.say(topic, kick.by, Some(keeper));
        if has_scored {
            self.show(kick.by, Anim::Celebrate, 2.5);
        }
        match winner {
            Some(winner) => {
                self.emit(EventKind::ShootoutEnd {
                    winner: self.team_id(winner),
                    score: ShootoutScore { home, away },
                });
                self.say(Topic::ShootoutWon, keeper_of(winner), None);
                self.finish(Some(winner));
            }
            None => self.call_next_taker(1 - side),
        }
    }
}
