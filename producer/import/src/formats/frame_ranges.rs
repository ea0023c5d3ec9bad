//! Periods that metadata gives as ranges of frame numbers.

use std::ops::RangeInclusive;

use touchline_model::Millis;

use crate::error::Result;
use crate::input::Input;
use crate::recording::{Frame, Recording, millis};
use crate::value;

pub struct FrameRanges {
    periods: Vec<(u8, RangeInclusive<i64>)>,
    rate: f64,
    metadata_name: String,
    has_frame_inside: bool,
    first_outside: Option<i64>,
    frames_outside: u64,
}

impl FrameRanges {
    /// `periods` are a number, a first frame and a last. One that has begun but has no end runs on.
    pub fn new(
        periods: Vec<(f64, Option<f64>, Option<f64>)>,
        rate: Option<f64>,
        metadata: &Input,
        recording: &mut Recording,
    ) -> Result<Self> {
        let rate = recording.count_frames_at(rate)?;
        let used = periods.into_iter().filter_map(|(number, first, last)| {
            let (first, last) = (first? as i64, last.filter(|&last| last > 0.0).map(|last| last as i64));
            (first > 0 || last.is_some())
                .then_some((value::period(number).ok()?, first..=last.unwrap_or(i64::MAX)))
        });
        let mut periods: Vec<_> = used.collect();
        if periods.is_empty() {
            let kind = format!("{} gives no periods", metadata.name);
            recording.warnings.add(&kind, None, || "every frame is taken to be in the first".into());
            periods.push((1, 0..=i64::MAX));
        } else {
            let starts =
                periods.iter().map(|(number, frames)| (*number, millis(*frames.start() as f64 / rate)));
            recording.period_starts = starts.collect();
        }
        Ok(Self {
            periods,
            rate,
            metadata_name: metadata.name.clone(),
            has_frame_inside: false,
            first_outside: None,
            frames_outside: 0,
        })
    }

    /// For tracking with no metadata: every frame is in the first period.
    pub fn unknown(rate: f64) -> Self {
        let periods = vec![(1, i64::MIN..=i64::MAX)];
        Self {
            periods,
            rate,
            metadata_name: String::new(),
            has_frame_inside: false,
            first_outside: None,
            frames_outside: 0,
        }
    }

    /// An empty frame at the time of frame `number`, if that is in a period.
    pub fn frame(&mut self, number: i64) -> Option<Frame> {
        let Some((period, _)) = self.periods.iter().rfind(|(_, frames)| frames.contains(&number)) else {
            self.first_outside.get_or_insert(number);
            self.frames_outside += 1;
            return None;
        };
        self.has_frame_inside = true;
        Some(Frame::new(*period, self.time(number as f64)))
    }

    pub fn time(&self, frame: f64) -> Millis {
        millis(frame / self.rate)
    }

    /// The period at time `t`, with `t`; or in an interval, the next period and its start.
    pub fn next_in_play(&self, t: Millis) -> Option<(u8, Millis)> {
        let (period, frames) =
            self.periods.iter().find(|(_, frames)| t <= self.time(*frames.end() as f64))?;
        Some((*period, t.max(self.time(*frames.start() as f64))))
    }

    pub fn finish(self, tracking: &Input, recording: &mut Recording) -> Result<()> {
        tracking.report_outside_periods(self.frames_outside, recording);
        match self.first_outside {
            Some(first) if !self.has_frame_inside => Err(tracking.unusable(format!(
                "none of its frames, which start at {first}, is in a period of {}; check that both are of one match",
                self.metadata_name
            ))),
            _ => Ok(()),
        }
    }
}
