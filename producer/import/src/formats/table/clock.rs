//! A table's time: which column keeps it, its unit, and where the periods start.

use super::columns::Columns;
use super::rows::{Rows, Shared};
use super::titles;
use super::tracks::quantile;
use crate::input::table::Table;
use crate::recording::{Recording, clock_at_start};
use crate::{Column, Options, Setting, TimeUnit};

/// Frames are read at this rate until the user gives one, so that the question can come with a preview.
pub const TRIAL_RATE: f64 = 25.0;
/// The cycles a second of RoboCup's simulator.
const CYCLE_RATE: f64 = 10.0;
const STEPS_SAMPLED: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    Frames { rate: Option<f64> },
    Time { unit: TimeUnit, is_guessed: bool },
}

/// Leaves `columns` with either a time or a frame.
pub fn choose_column(table: &Table<'_>, columns: &mut Columns, options: &Options) {
    let is_given = options.columns.iter().any(|(role, _)| *role == Column::Time);
    if columns.is_gps() && !is_given {
        // Vests are switched on one by one, so only the time of day lines them up.
        let of_day = table.column(&["time", "timestamp", "datetime", "date_time", "utc_time", "ts"]);
        let is_fine = |&column: &usize| {
            table.names[column] == "ts"
                || distinct(table, column, column).0 * 12 > table.head_rows().count() * 2
        };
        columns.set(Column::Time, of_day.filter(is_fine).or(columns[Column::Time]));
    }
    if let Some((frame, time)) = columns[Column::Frame].zip(columns[Column::Time]) {
        // A time given to the second stays the same while frames go by.
        let (times, frames) = distinct(table, time, frame);
        columns.set(
            if options.rate.is_some() || frames > 2 * times { Column::Time } else { Column::Frame },
            None,
        );
    }
}

/// How many different values of `first` the first rows have, and how many different pairs of the two.
fn distinct(table: &Table<'_>, first: usize, second: usize) -> (usize, usize) {
    let mut rows: Vec<_> = table
        .head_rows()
        .filter_map(|row| Some((row.get(first)?.clone(), row.get(second)?.clone())))
        .collect();
    rows.pop();
    rows.sort();
    rows.dedup();
    (rows.chunk_by(|a, b| a.0 == b.0).count(), rows.len())
}

impl Clock {
    /// The samples of `rows` must be in order.
    pub fn of(table: &Table<'_>, columns: &Columns, rows: &Rows, options: &Options) -> Self {
        let Some(time) = columns[Column::Time] else {
            let is_cycles = columns[Column::Frame] == table.column(&["cycle"]);
            return Self::Frames { rate: options.rate.or(is_cycles.then_some(CYCLE_RATE)) };
        };
        let stated = options.time_unit.or(titles::time_unit(&table.names[time]));
        if let Some(unit) = rows.has_clock_text.then_some(TimeUnit::Seconds).or(stated) {
            return Self::Time { unit, is_guessed: false };
        }
        // Each person's own steps, since sensors that are a few milliseconds apart make tiny ones between rows.
        let runs = rows.series.iter().flat_map(|series| &series.periods);
        let steps = runs
            .flat_map(|(_, run)| run.windows(2).take(STEPS_SAMPLED).map(|pair| pair[1].time - pair[0].time));
        let unit = match quantile(steps.filter(|&step| step > 0.0).collect(), 0.5) {
            Some(8e6..) => TimeUnit::Nanoseconds,
            Some(8e3..) => TimeUnit::Microseconds,
            Some(8.0..) => TimeUnit::Milliseconds,
            Some(..1e-4) => TimeUnit::Days,
            Some(..4e-3) => TimeUnit::Minutes,
            _ => TimeUnit::Seconds,
        };
        Self::Time { unit, is_guessed: true }
    }

    pub fn seconds(self, time: f64) -> f64 {
        match self {
            Self::Frames { rate } => time / rate.unwrap_or(TRIAL_RATE),
            Self::Time { unit, .. } => time * unit.seconds(),
        }
    }

    pub fn setting(self) -> Option<Setting> {
        match self {
            Self::Frames { rate } => rate.map(|rate| Setting::new("rate", rate)),
            Self::Time { unit, .. } => Some(Setting::new("time-unit", unit.name())),
        }
    }

    /// Works out whether time starts afresh each period, shows the match clock, or just runs on.
    pub fn start_periods(self, recording: &mut Recording) {
        const ABOUT_MS: u64 = 1000;
        let counts_frames = matches!(self, Self::Frames { .. });
        let mut previous_end = None;
        for (period, (first, last)) in recording.frames.spans() {
            let on_clock = clock_at_start(period);
            let start = match previous_end.replace(last) {
                _ if counts_frames && first.unsigned_abs() > ABOUT_MS => first,
                _ if counts_frames => first.min(0),
                _ if first.abs_diff(on_clock) < ABOUT_MS => on_clock,
                Some(end) if first > end => first,
                None if period > 1 && first > on_clock && first < 2 * on_clock + 600_000 => on_clock,
                _ if first > 3 * 3_600_000 => first,
                _ => first.min(0),
            };
            recording.period_starts.insert(period, start);
        }
    }
}

/// 0 is the first half if it is about as long as period 1, and no period 2 is. Otherwise it is the warm-up.
pub fn first_period(shared: &Shared) -> u8 {
    let [zero, one, two, ..] = shared.rows_by_period;
    u8::from(!(zero > 0 && zero * 3 >= one && two * 2 <= one))
}
