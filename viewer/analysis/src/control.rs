//! Pitch control: the chance that a team would keep a ball played to a point (Spearman 2018, with the
//! constants of Shaw's LaurieOnTracking).
//!
//! The model integrates a logistic arrival curve for each player over as many as 250 time steps, at every
//! point. Done plainly, that is millions of exponentials a frame. But a step only multiplies the odds
//! against a player's arrival by a constant, so one exponential per player and point is enough, and the
//! steps run on four players at a time.

use std::f32::consts::PI;

use glam::{UVec2, Vec2, Vec4};
use touchline_model::Side;

use crate::{Grid, Settings, Snapshot};

pub(crate) const REACTION_SECS: f32 = 0.7;
pub(crate) const RUN_SPEED: f32 = 5.0;
pub(crate) const BALL_SPEED: f32 = 15.0;
const ARRIVAL_SIGMA_SECS: f32 = 0.45;
const STEEPNESS: f32 = PI / (1.732_050_8 * ARRIVAL_SIGMA_SECS);
const CONTROL_RATE: f32 = 4.3;
const KEEPER_ADVANTAGE: f32 = 3.0;
const STEP_SECS: f32 = 0.04;
const MAX_STEPS: u32 = 250;
const CONVERGED: f32 = 0.99;
/// A team that arrives this much sooner has all the control.
const DECISIVE_SECS: f32 = 3.32;
/// Keeps the odds finite for a player who is very late, and out of the slow denormal range for an early one.
const EXPONENT_RANGE: (f32, f32) = (-30.0, 80.0);

pub struct PitchControl {
    pitch: Vec2,
    ball: Option<Vec2>,
    teams: [Vec<Runner>; 2],
}

#[derive(Clone, Copy)]
struct Runner {
    /// Where he will be once he has reacted.
    start: Vec2,
    /// The part of what is unclaimed that he takes in a step, once he is there.
    rate: f32,
}

/// Scratch space for one team at one point.
#[derive(Default)]
struct Race {
    arrivals: Vec<f32>,
    /// Each contender's rate, and the odds against his being there yet.
    contenders: Vec<(Vec4, Vec4)>,
}

impl PitchControl {
    /// The grid that is drawn: a point about every 1.7 m.
    pub const POINTS: UVec2 = UVec2::new(64, 42);

    /// With no ball, its travel time is zero everywhere; with no side in possession nobody defends.
    pub fn new(snapshot: &Snapshot, settings: &Settings) -> Self {
        let offside = if settings.count_offside { Vec::new() } else { snapshot.offside_players() };
        let team = |side: Side| {
            let defends = snapshot.possession == Some(side.opponent());
            let runners = snapshot.team(side).filter(|body| !offside.contains(&body.ix)).map(|body| {
                let hands = if body.is_keeper { KEEPER_ADVANTAGE } else { 1.0 };
                let advantage = if defends { settings.defender_advantage * hands } else { 1.0 };
                Runner {
                    start: body.pos + REACTION_SECS * body.vel,
                    rate: CONTROL_RATE * advantage * STEP_SECS,
                }
            });
            runners.collect()
        };
        Self { pitch: snapshot.pitch, ball: snapshot.ball, teams: Side::BOTH.map(team) }
    }

    /// Home's control, from 0 to 1. `None` with no players.
    pub fn home_at(&self, place: Vec2) -> Option<f32> {
        self.teams
            .iter()
            .any(|team| !team.is_empty())
            .then(|| self.shares(place, &mut Default::default())[0].min(1.0))
    }

    /// Home's part of the two teams' control, all over the pitch.
    pub fn grid(&self, points: UVec2) -> Grid {
        let mut races = Default::default();
        Grid::from_fn(self.pitch, points, |place| {
            let [home, away] = self.shares(place, &mut races);
            if home + away > 0.0 { home / (home + away) } else { 0.5 }
        })
    }

    fn shares(&self, place: Vec2, [home, away]: &mut [Race; 2]) -> [f32; 2] {
        let ball_secs = self.ball.map_or(0.0, |ball| ball.distance(place) / BALL_SPEED);
        let (home_first, away_first) = (home.time(&self.teams[0], place), away.time(&self.teams[1], place));
        if away_first - home_first.max(ball_secs) >= DECISIVE_SECS {
            return [1.0, 0.0];
        }
        if home_first - away_first.max(ball_secs) >= DECISIVE_SECS {
            return [0.0, 1.0];
        }
        home.line_up(&self.teams[0], home_first, ball_secs);
        away.line_up(&self.teams[1], away_first, ball_secs);

        let decay = (-STEEPNESS * STEP_SECS).exp();
        let (mut home_share, mut away_share) = (0.0, 0.0);
        for _ in 0..MAX_STEPS {
            let unclaimed = 1.0 - home_share - away_share;
            home_share += unclaimed * home.step(decay);
            away_share += unclaimed * away.step(decay);
            if home_share + away_share > CONVERGED {
                break;
            }
        }
        [home_share, away_share]
    }
}

impl Race {
    /// Works out when each runner arrives, and gives the earliest.
    #[inline]
    fn time(&mut self, runners: &[Runner], place: Vec2) -> f32 {
        self.arrivals.clear();
        self.arrivals
            .extend(runners.iter().map(|runner| REACTION_SECS + runner.start.distance(place) / RUN_SPEED));
        self.arrivals.iter().fold(f32::INFINITY, |first, &secs| if secs < first { secs } else { first })
    }

    #[inline]
    fn line_up(&mut self, runners: &[Runner], first_secs: f32, ball_secs: f32) {
        self.contenders.clear();
        let in_time =
            runners.iter().zip(&self.arrivals).filter(|&(_, secs)| secs - first_secs < DECISIVE_SECS);
        for (place, (runner, secs)) in in_time.enumerate() {
            if place % 4 == 0 {
                self.contenders.push((Vec4::ZERO, Vec4::ONE));
            }
            let (rates, odds) = &mut self.contenders[place / 4];
            rates[place % 4] = runner.rate;
            odds[place % 4] =
                (STEEPNESS * (secs - ball_secs)).clamp(EXPONENT_RANGE.0, EXPONENT_RANGE.1).exp();
        }
    }

    /// The part of what is unclaimed that the team takes in this step.
    #[inline]
    fn step(&mut self, decay: f32) -> f32 {
        let mut taken = Vec4::ZERO;
        for (rates, odds) in &mut self.contenders {
            taken += *rates / (Vec4::ONE + *odds);
            *odds *= decay;
        }
        taken.element_sum()
    }
}
