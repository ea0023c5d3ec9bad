//! A frame as whole numbers. Both ends predict from these, so rounding errors cannot build up.

use std::f64::consts::TAU;

use touchline_model::{Anim, BallState, Id, MAX_PLAYERS, Millis, PlayerState, Skeleton, State};

use super::bits;

const FACING_STEPS: i64 = 256;
/// 10 km, the most that a reader of JSON accepts.
const MAX_VALUE: i64 = 1_000_000;
pub(super) const MAX_ABS_T: Millis = 10_000_000_000_000;
const HAS_FATIGUE: u8 = 0x80;
const ESTIMATED: u8 = 0x40;

/// The runs of numbers in a frame, in the order they are sent.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Run {
    Ball,
    Velocity,
    Places,
    Facings,
    Fatigues,
}

impl Run {
    pub const ALL: [Self; 5] = [Self::Ball, Self::Velocity, Self::Places, Self::Facings, Self::Fatigues];

    /// Facings, and their differences, go round.
    pub fn wrap(self, value: i64) -> i64 {
        if self == Self::Facings { wrap_facing(value) } else { value }
    }

    /// `None` for a value that no encoder sends.
    pub fn checked(self, value: i64) -> Option<i64> {
        Some(self.wrap(value)).filter(|value| value.abs() <= MAX_VALUE)
    }
}

#[derive(Clone, Default)]
pub(super) struct Grid {
    pub t: Millis,
    /// Players, then officials.
    pub ids: Vec<Id>,
    pub officials: usize,
    /// Period (9 bits, 0 for none), `x_live` (2), `x_tracked` (1), has velocity (1).
    pub status: u16,
    /// Clock, possession, carrier.
    pub texts: [Option<String>; 3],
    /// For each person: has fatigue (1 bit), estimated (1), `has_ball` (2), `anim` (4).
    pub tags: Vec<u8>,
    pub runs: [Vec<i64>; 5],
}

impl Grid {
    pub const STATUS_BITS: u32 = 13;

    /// `None` for a frame that holds something the encoding has no place for.
    pub fn from_state(state: &State) -> Option<Self> {
        let people = || state.players.iter().chain(&state.officials);
        let ball = &state.ball;
        let text = |id: &Option<Id>| id.as_deref().map(str::to_owned);
        let grid = Self {
            t: state.t,
            ids: people().map(|person| person.id.clone()).collect(),
            officials: state.officials.len(),
            status: state.period.map_or(0, |period| u16::from(period) + 1) << 4
                | u16::from(three_way(state.live)) << 2
                | u16::from(ball.tracked) << 1
                | u16::from(ball.vel.is_some()),
            texts: [state.clock_display.clone(), text(&state.possession), text(&ball.carrier)],
            tags: people().map(tag).collect(),
            runs: [
                whole(ball.pos.to_array(), 100.0)?,
                whole(ball.vel.unwrap_or_default().to_array(), 100.0)?,
                whole(people().flat_map(|person| person.pos.to_array()), 100.0)?,
                whole(people().map(|person| person.facing), FACING_STEPS as f64 / TAU)?
                    .into_iter()
                    .map(wrap_facing)
                    .collect(),
                whole(people().map(|person| person.fatigue.unwrap_or_default()), 1000.0)?,
            ],
        };
        let fits = state.extra.is_empty()
            && ball.extra.is_empty()
            && state.t.unsigned_abs() <= MAX_ABS_T as u64
            && grid.ids.len() <= MAX_PLAYERS
            && people().all(|person| {
                person.extra.keys().all(|name| name == Skeleton::FIELD) && bits::fits(&person.id)
            })
            && grid.texts.iter().flatten().all(|text| bits::fits(text));
        fits.then_some(grid)
    }

    /// All zeros for these people: what a keyframe is predicted from.
    pub fn blank(ids: Vec<Id>, officials: usize) -> Self {
        let count = ids.len();
        let runs = [3, 3, 2 * count, count, count].map(|length| vec![0; length]);
        Self { ids, officials, tags: vec![0; count], runs, ..Self::default() }
    }

    pub fn to_state(&self) -> Option<State> {
        let [ball, velocity, places, facings, fatigues] = &self.runs;
        let metres = |value: i64| (value as f64 / 100.0) as f32;
        let point = |run: &[i64]| [0, 1, 2].map(|axis| metres(run[axis])).into();
        let mut players = Vec::with_capacity(self.ids.len());
        for (index, (id, &tag)) in self.ids.iter().zip(&self.tags).enumerate() {
            players.push(PlayerState {
                has_ball: from_three_way(tag >> 4),
                fatigue: (tag & HAS_FATIGUE != 0).then(|| (fatigues[index] as f64 / 1000.0) as f32),
                estimated: tag & ESTIMATED != 0,
                ..PlayerState::new(
                    id.clone(),
                    [metres(places[2 * index]), metres(places[2 * index + 1])].into(),
                    (facings[index] as f64 * TAU / FACING_STEPS as f64) as f32,
                    *Anim::ALL.get(usize::from(tag & 0xf))?,
                )
            });
        }
        let officials = players.split_off(players.len() - self.officials);
        let [clock, possession, carrier] = &self.texts;
        Some(State {
            t: self.t,
            ball: BallState {
                vel: (self.status & 1 != 0).then(|| point(velocity)),
                carrier: carrier.as_deref().map(Id::from),
                tracked: self.status & 2 != 0,
                ..BallState::at(point(ball))
            },
            players,
            period: (self.status >> 4).checked_sub(1).map(u8::try_from).transpose().ok()?,
            clock_display: clock.clone(),
            live: from_three_way((self.status >> 2) as u8),
            possession: possession.as_deref().map(Id::from),
            officials,
            ..State::default()
        })
    }
}

fn wrap_facing(steps: i64) -> i64 {
    (steps + FACING_STEPS / 2).rem_euclid(FACING_STEPS) - FACING_STEPS / 2
}

fn whole(values: impl IntoIterator<Item = f32>, scale: f64) -> Option<Vec<i64>> {
    let scaled = values.into_iter().map(|value| (f64::from(value) * scale).round());
    scaled.map(|value| (value.abs() <= MAX_VALUE as f64).then_some(value as i64)).collect()
}

fn tag(person: &PlayerState) -> u8 {
    (u8::from(person.fatigue.is_some()) * HAS_FATIGUE)
        | (u8::from(person.estimated) * ESTIMATED)
        | three_way(person.has_ball) << 4
        | person.anim as u8
}

fn three_way(value: Option<bool>) -> u8 {
    value.map_or(0, |value| 2 | u8::from(value))
}

fn from_three_way(bits: u8) -> Option<bool> {
    (bits & 2 != 0).then_some(bits & 1 != 0)
}
