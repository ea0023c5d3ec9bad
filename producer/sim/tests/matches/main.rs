//! Whole matches, judged only by the messages that they send.
//!
//! `PROPTEST_CASES=200 cargo test --release -p touchline-sim` tries more seeds.

mod laws;
mod motion;
mod stream;
mod teams;

use glam::{Vec2, Vec3Swizzles};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use touchline_model::{Event, EventKind, MatchInit, Message, Millis, PlayerState, State};
use touchline_sim::{Config, Simulation, Tuning};

const STEP_MS: Millis = 40;
const STEP: f32 = 0.04;

struct Played {
    init: Box<MatchInit>,
    /// One for every step.
    frames: Vec<State>,
    events: Vec<Event>,
}

impl Played {
    fn new(config: Config, tuning: Tuning) -> Self {
        let limit_ms = (config.minutes * 2.0 + 45.0) as Millis * 60_000;
        let mut messages = Simulation::with_tuning(config, tuning);
        let Some(Message::Init(init)) = messages.next() else { panic!("match.init must come first") };
        let mut played = Self { init, frames: Vec::new(), events: Vec::new() };
        for message in messages {
            assert!(message.t() < Some(limit_ms), "the match does not end");
            match message {
                Message::State(frame) => played.frames.push(frame),
                Message::Event(event) => played.events.push(event),
                other => panic!("unexpected {}", other.type_name()),
            }
        }
        played
    }

    fn at(&self, t: Millis) -> &State {
        &self.frames[(t / STEP_MS) as usize]
    }

    /// Each event, with the frame of the same instant.
    fn moments(&self) -> impl Iterator<Item = (&EventKind, &State)> {
        self.events.iter().map(|event| (&event.kind, self.at(event.t)))
    }

    fn side_of(&self, id: &str) -> usize {
        usize::from(self.init.teams[1].players.iter().any(|player| player.id == id))
    }

    fn team<'a>(&'a self, frame: &'a State, side: usize) -> impl Iterator<Item = &'a PlayerState> {
        frame.players.iter().filter(move |player| self.side_of(&player.id) == side)
    }

    /// 1 if `side` attacks +x.
    fn direction(&self, frame: &State, side: usize) -> f32 {
        if (frame.period.unwrap() % 2 == 1) == (side == 0) { 1.0 } else { -1.0 }
    }

    /// When open play is over for good.
    fn final_whistle(&self) -> Millis {
        self.events.iter().rfind(|event| matches!(event.kind, EventKind::PeriodEnd { .. })).unwrap().t
    }
}

#[track_caller]
fn find<'a>(frame: &'a State, id: &str) -> &'a PlayerState {
    frame
        .players
        .iter()
        .find(|player| player.id == id)
        .unwrap_or_else(|| panic!("{id} is not on at {}", frame.t))
}

fn ball(frame: &State) -> Vec2 {
    frame.ball.pos.xy()
}

/// Far more fouls, cards and shots than usual, so that rare things happen in a short match.
fn wild() -> Tuning {
    let usual = Tuning::default();
    Tuning { foul_chance: 0.5, card_chance: 0.5, shooting: 2.0 * usual.shooting, offside_error: 3.0, ..usual }
}

/// Checks `rule` on short matches of every kind, on the same seeds each run.
fn for_any_match(rule: impl Fn(&Played)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(5, |cases| cases.parse().unwrap());
    let rng_seed = RngSeed::Fixed(11);
    let config = ProptestConfig {
        cases,
        rng_seed,
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Default::default()
    };
    let matches = (any::<u64>(), 4..=14, any::<bool>(), any::<bool>());
    let result = TestRunner::new(config).run(&matches, |(seed, minutes, knockout, is_wild)| {
        let config = Config::seeded(seed).with_minutes(minutes as f32).with_knockout(knockout);
        rule(&Played::new(config, if is_wild { wild() } else { Tuning::default() }));
        Ok(())
    });
    result.unwrap();
}
