//! A range of the match, with each frame marked live or dead and with who has the ball. Every aggregate
//! starts from one.

use glam::{UVec2, Vec2};
use serde::Serialize;
use touchline_model::{Frame, Millis, PersonIx, PlayState, Side, Timeline};

use crate::Grid;

const HEAT_POINTS: UVec2 = UVec2::new(71, 46);
/// In grid steps of about 1.5 m.
const HEAT_BLUR: f32 = 1.6;
const HEAT_SAMPLES: usize = 20_000;

/// Which frames an aggregate counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Filter {
    pub live_only: bool,
    pub possession: Possession,
}

/// From the point of view of whichever team or player is being measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Possession {
    #[default]
    Any,
    In,
    Out,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    pub live: bool,
    pub possession: Option<Side>,
}

impl Filter {
    #[inline]
    pub fn admits(self, phase: Phase, side: Side) -> bool {
        (phase.live || !self.live_only)
            && match self.possession {
                Possession::Any => true,
                Possession::In => phase.possession == Some(side),
                Possession::Out => phase.possession == Some(side.opponent()),
            }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tick {
    pub phase: Phase,
    /// The time to the next frame: zero before a gap or a cut, and at the end.
    pub secs: f32,
    pub home_direction: f32,
}

impl Tick {
    pub fn direction(self, side: Side) -> f32 {
        self.home_direction * side.sign()
    }
}

#[derive(Clone, Debug)]
pub struct Passage {
    /// Stream milliseconds, both included.
    pub from: Millis,
    pub to: Millis,
    pub(crate) ticks: Vec<Tick>,
}

impl Passage {
    pub fn whole(timeline: &Timeline) -> Self {
        let (from, to) = timeline.span().unwrap_or_default();
        Self::new(timeline, from, to)
    }

    pub fn new(timeline: &Timeline, from: Millis, to: Millis) -> Self {
        let mut ends =
            timeline.periods().into_iter().map(|period| period.start).filter(|&t| t > from).peekable();
        let mut home_direction = timeline.attack_direction(Side::Home, from as f64);
        let tick = |(frame, PlayState { live, possession, .. }): (Frame<'_>, _)| {
            while ends.next_if(|&start| start <= frame.t()).is_some() {
                home_direction = timeline.attack_direction(Side::Home, frame.t() as f64);
            }
            let next = frame.next().filter(|next| next.t() <= to && !next.is_cut());
            Tick {
                phase: Phase { live, possession },
                secs: next.map_or(0.0, |next| frame.seconds_to(next)),
                home_direction,
            }
        };
        Self { from, to, ticks: timeline.play_states(from, to).map(tick).collect() }
    }

    pub(crate) fn frames<'a>(&'a self, timeline: &'a Timeline) -> impl Iterator<Item = (Frame<'a>, Tick)> {
        timeline.frames_between(self.from as f64, self.to as f64).zip(self.ticks.iter().copied())
    }

    /// Seconds of tracking in which `counts` holds.
    pub fn secs_where(&self, counts: impl Fn(Phase) -> bool) -> f64 {
        self.ticks
            .iter()
            .filter(|tick| counts(tick.phase))
            .fold(0.0, |secs, tick| secs + f64::from(tick.secs))
    }

    /// A side's part of the live time in which either had the ball.
    pub fn possession_share(&self, side: Side) -> Option<f64> {
        let total = self.secs_where(|phase| phase.live && phase.possession.is_some());
        (total > 0.0).then(|| self.secs_where(|phase| phase.live && phase.possession == Some(side)) / total)
    }

    /// The part of the live time that the ball spent in the half that a side attacks.
    pub fn territory_share(&self, timeline: &Timeline, side: Side) -> Option<f64> {
        let (mut attacking, mut total) = (0.0, 0.0);
        for (frame, tick) in
            self.frames(timeline).filter(|(frame, tick)| tick.phase.live && frame.ball_tracked())
        {
            let advance = frame.ball().x * tick.direction(side);
            if advance != 0.0 {
                attacking += if advance > 0.0 { f64::from(tick.secs) } else { 0.0 };
                total += f64::from(tick.secs);
            }
        }
        (total > 0.0).then(|| attacking / total)
    }

    /// Where these players spent their time, with every period turned so that home attacks +x.
    pub fn heat(&self, timeline: &Timeline, players: &[PersonIx], filter: Filter) -> Grid {
        let mut grid = Grid::from_fn(timeline.field_size(), HEAT_POINTS, |_: Vec2| 0.0);
        let stride = self.ticks.len().div_ceil(HEAT_SAMPLES).max(1);
        for (frame, tick) in self.frames(timeline).step_by(stride) {
            for &ix in players {
                let counts = timeline.person(ix).side.is_some_and(|side| filter.admits(tick.phase, side));
                if let Some(placed) = frame.person(ix).filter(|_| counts) {
                    grid.add(placed.pos * tick.home_direction, tick.secs * stride as f32);
                }
            }
        }
        grid.blur(HEAT_BLUR);
        grid
    }
}
