//! The teams' shapes through a passage, sampled evenly in time.

use touchline_model::{Millis, Side, Timeline};

use crate::{Filter, Passage, Phase, Settings, Shape, Snapshot};

/// A team's shape changes over seconds, so this many samples describe even a whole match.
const MAX_SAMPLES: Millis = 6000;
const MIN_STEP_MS: Millis = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Length,
    Width,
    LineHeight,
    HullArea,
    Stretch,
    /// How far the ball is into the half that the team attacks. Negative in its own.
    Territory,
}

#[derive(Clone, Debug)]
struct Reading {
    t: Millis,
    phase: Phase,
    /// For each side, in the order of [`Measure`].
    values: [[Option<f32>; 6]; 2],
    /// Whether a gap or a cut lies between the reading before and this one.
    after_break: bool,
}

#[derive(Clone, Debug)]
pub struct Series {
    readings: Vec<Reading>,
}

impl Series {
    pub fn of(timeline: &Timeline, passage: &Passage, settings: &Settings) -> Self {
        let step = ((passage.to - passage.from) / MAX_SAMPLES).max(MIN_STEP_MS);
        let (mut readings, mut due, mut after_break) = (Vec::new(), passage.from, false);
        for (frame, tick) in passage.frames(timeline) {
            if frame.t() >= due {
                due += step * ((frame.t() - due) / step + 1);
                let snapshot = Snapshot::of_frame(timeline, frame, tick.home_direction);
                let values = Side::BOTH.map(|side| {
                    let shape = Shape::of(&snapshot, side, settings);
                    let of = |measure: fn(&Shape) -> f32| shape.as_ref().map(measure);
                    [
                        of(Shape::length),
                        of(Shape::width),
                        of(|shape| shape.line_height),
                        of(Shape::hull_area),
                        of(|shape| shape.stretch),
                        frame.ball_tracked().then(|| frame.ball().x * tick.direction(side)),
                    ]
                });
                readings.push(Reading { t: frame.t(), phase: tick.phase, values, after_break });
                after_break = false;
            }
            after_break |= tick.secs == 0.0;
        }
        Self { readings }
    }

    pub fn median(&self, measure: Measure, side: Side, filter: Filter) -> Option<f32> {
        let mut values: Vec<f32> =
            self.readings.iter().filter_map(|reading| reading.value(measure, side, filter)).collect();
        let middle = values.len() / 2;
        (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f32::total_cmp).1)
    }

    /// Lines of `[t, value]` for a plot, averaged down to about `points` in all. A line ends at each gap or
    /// cut, and wherever the filter leaves something out.
    pub fn lines(&self, measure: Measure, side: Side, filter: Filter, points: usize) -> Vec<Vec<[f64; 2]>> {
        let value = |reading: &Reading| reading.value(measure, side, filter);
        let mean = |readings: &[Reading]| {
            let points =
                readings.iter().filter_map(|reading| Some([reading.t as f64, value(reading)?.into()]));
            let sum = points.reduce(|a, b| [a[0] + b[0], a[1] + b[1]])?;
            Some(sum.map(|sum| sum / readings.len() as f64))
        };
        let bucket = self.readings.len().div_ceil(points.max(1)).max(1);
        self.readings
            .chunk_by(|a, b| value(a).is_some() && value(b).is_some() && !b.after_break)
            .map(|unbroken| {
                unbroken.chunks(bucket.min(unbroken.len().div_ceil(2))).filter_map(mean).collect()
            })
            .filter(|line: &Vec<_>| !line.is_empty())
            .collect()
    }
}

impl Reading {
    fn value(&self, measure: Measure, side: Side, filter: Filter) -> Option<f32> {
        self.values[side.index()][measure as usize].filter(|_| filter.admits(self.phase, side))
    }
}
