//! How far and how fast a player ran.

use touchline_model::{Millis, PersonIx, Side, Timeline};

use crate::motion::{Fix, Smoother, is_step};
use crate::passage::Tick;
use crate::{Filter, Passage, Settings};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workload {
    /// How long he was tracked.
    pub secs: f64,
    /// Metres in each of [`ZONE_NAMES`](crate::ZONE_NAMES).
    pub zone_metres: [f64; 5],
    pub sprints: Vec<Sprint>,
    /// In m/s.
    pub top_speed: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprint {
    pub start: Millis,
    pub end: Millis,
    pub metres: f32,
}

impl Workload {
    pub fn of(
        timeline: &Timeline,
        passage: &Passage,
        ix: PersonIx,
        filter: Filter,
        settings: &Settings,
    ) -> Self {
        let mut workload = Self::default();
        let Some(side) = timeline.person(ix).side.filter(|_| timeline.seen_span(ix).is_some()) else {
            return workload;
        };
        let mut stint = Vec::<Fix>::new();
        let mut end_stint = |stint: &mut Vec<Fix>, end: usize| {
            workload.add_stint(stint, &passage.ticks[end - stint.len()..end], side, filter, settings);
            stint.clear();
        };
        let mut seen = 0;
        for (frame, tick) in passage.frames(timeline) {
            let fix = frame.person(ix).map(|placed| Fix { t: frame.t(), pos: placed.pos });
            if stint.last().is_some_and(|&last| fix.is_none_or(|fix| !is_step(last, fix, settings))) {
                end_stint(&mut stint, seen);
            }
            stint.extend(fix);
            seen += 1;
            if tick.secs == 0.0 {
                end_stint(&mut stint, seen);
            }
        }
        end_stint(&mut stint, seen);
        workload
    }

    pub fn metres(&self) -> f64 {
        self.zone_metres.iter().sum()
    }

    fn add_stint(&mut self, fixes: &[Fix], ticks: &[Tick], side: Side, filter: Filter, settings: &Settings) {
        let Some(mut smoother) = Smoother::new(fixes, settings) else { return };
        // A stint shorter than the window is hardly smoothed, so it cannot set the top speed.
        let is_smoothed = (fixes[fixes.len() - 1].t - fixes[0].t) as f32 >= settings.smoothing_secs * 1000.0;
        let mut sprint: Option<Sprint> = None;
        for (pair, tick) in fixes.windows(2).zip(ticks) {
            let mut is_sprinting = false;
            if filter.admits(tick.phase, side) {
                let speed =
                    smoother.velocity((pair[0].t + pair[1].t) as f64 / 2.0).length().min(settings.max_speed);
                let zone = settings.zone_of(speed);
                self.secs += f64::from(tick.secs);
                self.zone_metres[zone] += f64::from(speed * tick.secs);
                if is_smoothed && speed > self.top_speed {
                    self.top_speed = speed;
                }
                is_sprinting = zone == settings.zone_speeds.len();
                if is_sprinting {
                    let sprint = sprint.get_or_insert(Sprint { start: pair[0].t, end: 0, metres: 0.0 });
                    sprint.end = pair[1].t;
                    sprint.metres += speed * tick.secs;
                }
            }
            if !is_sprinting && sprint.is_some() {
                self.keep_if_held(sprint.take(), settings);
            }
        }
        self.keep_if_held(sprint, settings);
    }

    fn keep_if_held(&mut self, sprint: Option<Sprint>, settings: &Settings) {
        let least_ms = (settings.sprint_secs * 1000.0).round() as Millis;
        self.sprints.extend(sprint.filter(|sprint| sprint.end - sprint.start >= least_ms));
    }
}
