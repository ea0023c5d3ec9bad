//! The match itself: one ball, twenty-two players and three officials, moved on a step at a time.
//!
//! Five times a second everyone is given an [`Order`]; every step the bodies follow theirs and the ball
//! follows physics. Nothing decides whether a pass arrives: it belongs to whoever reaches it.

mod attack;
mod attendant;
mod bench;
mod chase;
mod choice;
mod contact;
mod defend;
mod dribble;
mod fetch;
mod keeper;
mod kick;
mod laws;
mod officials;
mod periods;
mod player;
mod restart;
mod set_piece;
mod shape;
mod shootout;
mod tackle;

use glam::{Vec2, Vec3, Vec3Swizzles};
use touchline_model::{EventKind, Id, Millis};

pub use self::attendant::Attendant;
use self::bench::Reserve;
use self::chase::Meeting;
use self::dribble::Carry;
use self::fetch::Hold;
use self::kick::Attempt;
pub use self::officials::Official;
use self::periods::MatchClock;
use self::player::{Player, Squad};
use self::restart::Stoppage;
use self::shootout::Shootout;
use crate::commentary::{Cue, Topic};
use crate::math::Random;
use crate::physics::{Ball, Order, Path, STEP, STEP_MS};
use crate::teams::Member;
use crate::{Teams, Tuning};

/// A place in [`Game::players`]: home's eleven and then away's, each with its keeper first.
type Who = usize;
/// 0 for home and 1 for away.
type Side = usize;

const THINK_SECS: f32 = 0.19;

fn side_of(who: Who) -> Side {
    who / 11
}

fn keeper_of(side: Side) -> Who {
    side * 11
}

fn is_keeper(who: Who) -> bool {
    who.is_multiple_of(11)
}

/// What a step reports.
pub enum Report {
    Event(EventKind),
    /// How the latest pass or shot ended.
    Outcome(Outcome),
    Remark(Cue),
}

pub enum Outcome {
    Received(Id),
    Saved,
    Scored,
    Failed,
}

#[derive(Clone, Copy)]
enum Phase {
    Play,
    Stopped(Stoppage),
    /// The final whistle has gone.
    Over {
        until: f32,
        winner: Option<Side>,
    },
}

#[derive(Clone, Copy)]
struct Touch {
    by: Who,
    at: f32,
}

pub struct Game {
    tuning: Tuning,
    random: Random,
    steps: i64,
    now: f32,
    last_thought: f32,
    next_thought: f32,
    phase: Phase,
    pub clock: MatchClock,
    shootout: Option<Shootout>,
    pub squads: [Squad; 2],
    pub players: Vec<Player>,
    pub officials: [Official; 3],
    pub attendant: Option<Attendant>,
    pub reserves: Vec<Reserve>,
    /// The pairs close enough to bump before orders are next given.
    neighbours: Vec<(Who, Who)>,
    pub ball: Ball,
    pub ball_before: Vec3,
    path: Path,
    pub possession: Side,
    /// When possession last changed.
    won_at: f32,
    /// Scales the patience of this spell on the ball: some are direct, and some go round the back first.
    calm: f32,
    /// Passes completed in it.
    passes_in_move: u32,
    carry: Option<Carry>,
    hold: Option<Hold>,
    last_touch: Touch,
    /// The pass or shot that is on its way.
    attempt: Option<Attempt>,
    /// Who made the last completed pass, and who took it.
    last_pass: Option<(Who, Who)>,
    /// The player of each side who is chasing the loose ball.
    meetings: [Option<Meeting>; 2],
    pub reports: Vec<Report>,
}

impl Game {
    pub fn new(seed: u64, teams: Teams, regulation_secs: f32, knockout: bool, tuning: Tuning) -> Self {
        let mut random = Random::new(seed);
        let [home, away] = teams.0;
        let squads = [Squad::new(home, 1.0, &mut random), Squad::new(away, -1.0, &mut random)];
        let players = squads.iter().flat_map(|squad| squad.starters(&mut random)).collect();
        let mut game = Self {
            tuning,
            clock: MatchClock::new(regulation_secs, knockout, random.index(2)),
            random,
            steps: 0,
            now: 0.0,
            last_thought: 0.0,
            next_thought: 0.0,
            phase: Phase::Play,
            shootout: None,
            squads,
            players,
            officials: Official::at_kickoff(),
            attendant: None,
            reserves: Vec::new(),
            neighbours: Vec::new(),
            ball: Ball::resting(Vec2::ZERO),
            ball_before: Ball::resting(Vec2::ZERO).pos,
            path: Path::default(),
            possession: 0,
            won_at: 0.0,
            calm: 2.0,
            passes_in_move: 0,
            carry: None,
            hold: None,
            last_touch: Touch { by: 0, at: 0.0 },
            attempt: None,
            last_pass: None,
            meetings: [None; 2],
            reports: Vec::new(),
        };
        game.path.foresee(game.ball);
        game.line_up_for_first_kickoff();
        game
    }

    pub fn step(&mut self) {
        self.steps += 1;
        self.now = self.steps as f32 * STEP;
        if self.now >= self.next_thought {
            self.think();
        }
        self.move_people();
        let struck_woodwork = self.move_ball();
        match self.phase {
            Phase::Play if self.shootout.is_some() => self.judge_shootout_kick(),
            Phase::Play => self.play(struck_woodwork),
            Phase::Stopped(stoppage) => self.prepare_restart(stoppage),
            Phase::Over { .. } => {}
        }
        self.keep_time();
    }

    pub fn t(&self) -> Millis {
        self.steps * STEP_MS
    }

    pub fn now(&self) -> f32 {
        self.now
    }

    pub fn is_live(&self) -> bool {
        matches!(self.phase, Phase::Play)
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Over { until, .. } if self.now >= until)
    }

    /// Who has the ball at his feet or in his hands.
    pub fn carrier(&self) -> Option<Who> {
        self.hold.map(|hold| hold.by).or(self.carry.map(|carry| carry.by))
    }

    pub fn is_dribbling(&self) -> bool {
        self.carry.is_some()
    }

    pub fn member(&self, who: Who) -> &Member {
        &self.squads[side_of(who)].club.members[self.players[who].member]
    }

    fn play(&mut self, struck_woodwork: bool) {
        if struck_woodwork {
            self.say(Topic::Woodwork, self.attempt.map_or(self.last_touch.by, |attempt| attempt.by), None);
            self.rethink();
        }
        match (self.hold, self.carry) {
            (Some(hold), _) => return self.distribute(hold),
            (None, Some(carry)) if !self.is_ball_out() => self.dribble(carry),
            (None, Some(_)) => {}
            (None, None) => self.find_contact(),
        }
        if self.is_live() && self.hold.is_none() {
            self.watch_lines();
        }
    }

    fn think(&mut self) {
        let elapsed = self.now - self.last_thought;
        (self.last_thought, self.next_thought) = (self.now, self.now + THINK_SECS);
        self.note_neighbours();
        self.tire(elapsed);
        self.note_offside_lines();
        match self.phase {
            Phase::Play if self.shootout.is_some() => {}
            Phase::Play => {
                self.race_for_ball();
                self.read_game(self.where_play_is(), elapsed);
                self.attack(self.possession, elapsed);
                self.defend(1 - self.possession);
                self.place_keepers();
                self.run_errands();
                self.send_chasers();
            }
            Phase::Stopped(stoppage) => self.take_up_positions(&stoppage, elapsed),
            Phase::Over { winner, .. } => self.leave_the_field(winner),
        }
        self.see_players_off();
        self.see_attendant_off();
        self.place_officials();
    }

    fn rethink(&mut self) {
        self.next_thought = self.now;
    }

    fn move_ball(&mut self) -> bool {
        self.ball_before = self.ball.pos;
        if let Some((body, grip)) = self.hands_on_ball() {
            self.move_held_ball(&body, grip);
            return false;
        }
        let struck_woodwork = self.ball.step();
        self.path.follow(self.ball);
        struck_woodwork
    }

    /// Every impulse that a person gives the ball goes through here.
    fn send_ball(&mut self, by: Who, vel: Vec3, spin: Vec3) {
        (self.ball.vel, self.ball.spin) = (vel, spin);
        self.hold = None;
        self.path.foresee(self.ball);
        self.last_touch = Touch { by, at: self.now };
    }

    fn ball_spot(&self) -> Vec2 {
        self.ball.pos.xy()
    }

    fn pos(&self, who: Who) -> Vec2 {
        self.players[who].body.pos
    }

    fn id(&self, who: Who) -> Id {
        self.member(who).id.clone()
    }

    fn team_id(&self, side: Side) -> Id {
        self.squads[side].club.id.clone()
    }

    /// Turns the pitch so that `side` attacks +x, and back again.
    #[inline]
    fn seen_by(&self, side: Side, point: Vec2) -> Vec2 {
        point * self.squads[side].direction
    }

    /// Those of `side` who are playing. It borrows nothing, so a loop over it may give orders.
    fn team(&self, side: Side) -> impl Iterator<Item = Who> + Clone + use<> {
        let playing = self.squads[side].playing;
        (0..11).filter(move |&slot| playing[slot]).map(move |slot| side * 11 + slot)
    }

    fn outfield(&self, side: Side) -> impl Iterator<Item = Who> + Clone + use<> {
        self.team(side).skip(1)
    }

    fn everyone(&self) -> impl Iterator<Item = Who> + Clone + use<> {
        self.team(0).chain(self.team(1))
    }

    /// How far the nearest opponent of `side` is from `point`.
    fn room(&self, side: Side, point: Vec2) -> f32 {
        self.team(1 - side).map(|who| self.pos(who).distance_squared(point)).fold(f32::MAX, f32::min).sqrt()
    }

    /// The man on the ball takes no orders: he is following his own touch.
    fn order(&mut self, who: Who, order: Order) {
        if self.carry.is_none_or(|carry| carry.by != who) {
            self.players[who].order = order;
        }
    }

    fn emit(&mut self, event: EventKind) {
        self.reports.push(Report::Event(event));
    }

    fn say(&mut self, topic: Topic, who: Who, other: Option<Who>) {
        let other = other.map(|other| self.member(other).surname().to_owned());
        let player = self.member(who).surname().to_owned();
        self.reports.push(Report::Remark(Cue { topic, side: side_of(who), player, other }));
    }
}
