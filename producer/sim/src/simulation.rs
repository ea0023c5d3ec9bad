//! The match as a stream of messages.

use std::collections::VecDeque;

use glam::Vec2;
use touchline_model::{
    Anim, BallState, Event, EventKind, Field, MatchInit, Message, Millis, PlayerState, State,
};

use crate::commentary::Commentator;
use crate::game::{Attendant, Game, Outcome, Report};
use crate::physics::{Body, STEP_MS};
use crate::pitch::{HALF_LENGTH, HALF_WIDTH};
use crate::{Config, Teams, Tuning};

/// Plays a match as it is read: `match.init`, then frames and events in order of `t`.
///
/// A pass or shot says how it ended, so messages are held back for the second or two that one is on its way.
pub struct Simulation {
    game: Game,
    commentator: Commentator,
    hz: i64,
    frames: i64,
    outbox: VecDeque<Message>,
    /// The place in `outbox` of the pass or shot whose end is not yet known.
    undecided: Option<usize>,
    has_ended: bool,
}

impl Simulation {
    pub fn new(config: Config) -> Self {
        Self::with_tuning(config, Tuning::default())
    }

    #[doc(hidden)]
    pub fn with_tuning(config: Config, tuning: Tuning) -> Self {
        let match_id = config.match_id();
        let Config { seed, minutes, hz, teams, knockout } = config;
        let minutes = minutes.max(*Config::MINUTES.start()).min(*Config::MINUTES.end());
        let teams = teams.unwrap_or_else(|| Teams::built_in(seed));
        let init = MatchInit {
            venue: teams.0[0].venue.clone(),
            competition: Some(if knockout { "Touchline Cup" } else { "Touchline League" }.to_owned()),
            producer: Some(concat!("touchline-sim ", env!("CARGO_PKG_VERSION")).to_owned()),
            start_time: "2026-08-15T15:00:00Z".to_owned(),
            ..MatchInit::new(
                match_id,
                Field::grass(2.0 * HALF_LENGTH, 2.0 * HALF_WIDTH),
                teams.0.each_ref().map(|club| club.to_team()),
            )
        };
        let mut simulation = Self {
            game: Game::new(seed, teams, minutes * 60.0, knockout, tuning),
            commentator: Commentator::new(seed),
            hz: hz.clamp(*Config::HZ.start(), *Config::HZ.end()).into(),
            frames: 0,
            outbox: VecDeque::from([init.into()]),
            undecided: None,
            has_ended: false,
        };
        simulation.record();
        simulation
    }

    /// Sends the frames that fall in the step just made, and then its events.
    fn record(&mut self) {
        while let Some(t) = Some((self.frames * 1000 + self.hz / 2) / self.hz).filter(|&t| t <= self.game.t())
        {
            self.frames += 1;
            self.outbox.push_back(frame(&self.game, t).into());
        }
        for report in std::mem::take(&mut self.game.reports) {
            match report {
                Report::Event(event) => self.send(event),
                Report::Outcome(outcome) => self.decide(outcome),
                Report::Remark(cue) => {
                    if let Some(line) = self.commentator.handle_cue(cue, &self.game) {
                        self.send(line);
                    }
                }
            }
        }
        if let Some(line) = self.commentator.poll_line(&self.game) {
            self.send(line);
        }
        if self.game.is_finished() {
            self.send(EventKind::MatchEnd);
            self.has_ended = true;
        }
    }

    fn send(&mut self, event: EventKind) {
        if let EventKind::Pass { .. } | EventKind::Shot { .. } = event {
            self.undecided = Some(self.outbox.len());
        }
        self.outbox.push_back(Event::new(self.game.t(), event).into());
    }

    fn decide(&mut self, outcome: Outcome) {
        let Some(Message::Event(event)) = self.undecided.take().and_then(|place| self.outbox.get_mut(place))
        else {
            return;
        };
        match (&mut event.kind, outcome) {
            (EventKind::Pass { to, success, .. }, Outcome::Received(id)) => {
                (*to, *success) = (Some(id), Some(true))
            }
            (EventKind::Pass { success, .. }, _) => *success = Some(false),
            (EventKind::Shot { on_target, saved, .. }, outcome) => {
                *on_target = matches!(outcome, Outcome::Saved | Outcome::Scored);
                *saved = Some(matches!(outcome, Outcome::Saved));
            }
            _ => {}
        }
    }
}

impl Iterator for Simulation {
    type Item = Message;

    fn next(&mut self) -> Option<Message> {
        while (self.outbox.is_empty() || self.undecided == Some(0)) && !self.has_ended {
            self.game.step();
            self.record();
        }
        self.undecided = self.undecided.and_then(|place| place.checked_sub(1));
        self.outbox.pop_front()
    }
}

/// The match at `t`, which is within the step just made.
fn frame(game: &Game, t: Millis) -> State {
    let share = 1.0 - (game.t() - t) as f32 / STEP_MS as f32;
    let person = |id, body: &Body, anim| {
        PlayerState::new(id, body.before.lerp(body.pos, share), libm::atan2f(body.face.y, body.face.x), anim)
    };
    let carrier = game.carrier();
    let mut players = Vec::with_capacity(game.players.len());
    for (who, player) in game.players.iter().enumerate().filter(|(_, player)| player.is_present()) {
        let has_ball = carrier == Some(who);
        let dribbles = has_ball && game.is_dribbling() && player.body.vel.length_squared() > 1.0;
        let moving = if dribbles { Anim::Dribble } else { gait(player.body.vel) };
        let mut state =
            person(game.member(who).id.clone(), &player.body, player.action(game.now()).unwrap_or(moving));
        state.has_ball = has_ball.then_some(true);
        state.fatigue = Some((player.fatigue * 100.0) as u8 as f32 / 100.0);
        players.push(state);
    }
    players.extend(game.reserves.iter().map(|him| person(him.id.clone(), &him.body, gait(him.body.vel))));
    let officials = game.officials.iter().map(|him| person(him.id.into(), &him.body, gait(him.body.vel)));
    let attendant = game.attendant.as_ref().map(|him| {
        person(Attendant::ID.into(), &him.body, him.action(game.now()).unwrap_or(gait(him.body.vel)))
    });
    State {
        t,
        ball: BallState {
            vel: Some(game.ball.vel),
            carrier: carrier.map(|who| game.member(who).id.clone()),
            ..BallState::at(game.ball_before.lerp(game.ball.pos, share))
        },
        players,
        period: Some(game.clock.period),
        clock_display: Some(game.clock.reading(t as f32 / 1000.0).to_string()),
        live: Some(game.is_live()),
        possession: Some(game.squads[game.possession].club.id.clone()),
        officials: officials.chain(attendant).collect(),
        ..State::default()
    }
}

fn gait(vel: Vec2) -> Anim {
    match vel.length() {
        ..0.3 => Anim::Idle,
        ..2.2 => Anim::Walk,
        ..5.5 => Anim::Run,
        _ => Anim::Sprint,
    }
}
