//! A table's time: frame numbers, seconds, milliseconds, a clock or a date.

use crate::error::{Damage, Result};
use crate::input::Input;
use crate::input::table::{Row, Table};
use crate::recording::{Frame, Recording, clock_at_start, millis};
use crate::value;

const FRAME: &[&str] =
    &["frame", "frame_id", "frameid", "frame_number", "frame_no", "frame_idx", "frame_num", "frame_index"];
const MILLISECONDS: &[&str] = &["time_ms", "t_ms", "timestamp_ms", "ms", "millis", "milliseconds"];
const SECONDS: &[&str] =
    &["time_s", "t_s", "timestamp_s", "seconds", "sec", "secs", "time_sec", "time_seconds"];
const TIME: &[&str] =
    &["time", "timestamp", "t", "game_clock", "gameclock", "clock", "match_time", "game_time", "datetime"];
const PERIOD: &[&str] = &["period", "period_id", "periodid", "half"];

pub struct Clock {
    period: Option<usize>,
    column: usize,
    /// How many of the column's numbers make a second.
    per_second: f64,
    counts_frames: bool,
}

impl Clock {
    pub fn is_in(table: &Table<'_>) -> bool {
        [FRAME, MILLISECONDS, SECONDS, TIME].iter().any(|names| table.column(names).is_some())
    }

    pub fn of(table: &Table<'_>, input: &Input, recording: &mut Recording) -> Result<Self> {
        let [period, frame, milliseconds, seconds, time] =
            [PERIOD, FRAME, MILLISECONDS, SECONDS, TIME].map(|names| table.column(names));
        let timed = milliseconds.map(|column| (column, 1000.0)).or(seconds.map(|column| (column, 1.0)));
        let timed = timed.or_else(|| time.map(|column| (column, per_second(table, column, recording))));
        let is_coarse =
            frame.zip(timed).is_some_and(|(frame, (column, _))| stands_still(table, frame, column));
        match (frame, timed) {
            (Some(column), _) if timed.is_none() || recording.options.rate.is_some() || is_coarse => {
                let unknown = |_| {
                    input.unusable("it counts frames but has no time that tells them apart; give the frame rate, such as --rate 25")
                };
                let per_second = recording.count_frames_at(None).map_err(unknown)?;
                Ok(Self { period, column, per_second, counts_frames: true })
            }
            (_, timed) => {
                let (column, per_second) = timed.unwrap_or_default();
                Ok(Self { period, column, per_second, counts_frames: false })
            }
        }
    }

    /// An empty frame at the row's time. None for a row outside the periods of play.
    pub fn frame(&self, row: &Row<'_>) -> Result<Option<Frame>, Damage> {
        let period = match self.period.map(|column| row.text(column)) {
            None => 1.0,
            Some("") => return Ok(None),
            Some(text) => value::number(text)
                .or_else(|| value::number(text.trim_matches(|c: char| !c.is_ascii_digit())))
                .ok_or_else(|| value::not_a("period", text))?,
        };
        if period <= 0.0 {
            return Ok(None);
        }
        let text = row.text(self.column);
        let seconds = match row.number(self.column) {
            Ok(number) => number.ok_or("it has no time")? / self.per_second,
            Err(damage) if self.counts_frames => return Err(damage),
            Err(_) => {
                let dated = || Some(value::date_time(text)?.timestamp_millis() as f64 / 1000.0);
                value::seconds(text).or_else(dated).ok_or_else(|| value::not_a("time", text))?
            }
        };
        Ok(Some(Frame { period: value::period(period)?, t: millis(seconds), ..Frame::default() }))
    }

    /// Works out whether time starts afresh each period, shows the match clock, or just runs on.
    pub fn finish(&self, recording: &mut Recording) {
        const ABOUT_MS: u64 = 1000;
        let mut previous_end = None;
        for (period, (first, last)) in recording.frames.spans() {
            let start = match previous_end.replace(last) {
                _ if self.counts_frames && first.unsigned_abs() > ABOUT_MS => first,
                _ if self.counts_frames => first.min(0),
                _ if first.abs_diff(clock_at_start(period)) < ABOUT_MS => clock_at_start(period),
                Some(end) if first > end => first,
                None if period > 1
                    && first > clock_at_start(period)
                    && first < 2 * clock_at_start(period) + 600_000 =>
                {
                    clock_at_start(period)
                }
                _ if first > 3 * 3_600_000 => first,
                _ => first.min(0),
            };
            recording.period_starts.insert(period, start);
        }
    }
}

/// The distinct numbers of a column in the first rows, in order.
fn head_numbers(table: &Table<'_>, column: usize) -> Vec<f64> {
    let mut numbers: Vec<_> = table.head_rows().filter_map(|row| value::number(row.get(column)?)).collect();
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    numbers
}

/// A bare `time` is in seconds, unless it steps by whole numbers that only make sense as a smaller unit.
fn per_second(table: &Table<'_>, column: usize, recording: &mut Recording) -> f64 {
    let numbers = head_numbers(table, column);
    let mut steps: Vec<_> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
    steps.sort_by(f64::total_cmp);
    let (per_second, unit) = match steps.get(steps.len() / 2) {
        Some(8e6..) => (1e9, "nanoseconds"),
        Some(8e3..) => (1e6, "microseconds"),
        Some(8.0..) => (1e3, "milliseconds"),
        _ => return 1.0,
    };
    recording.warnings.advise(&format!("read the column {} as {unit}", table.titles[column]), None, || {
        "going by its steps".into()
    });
    per_second
}

/// Whether frames go by while the time stays the same, as it does when it is given to the second.
fn stands_still(table: &Table<'_>, frame: usize, time: usize) -> bool {
    let mut rows: Vec<_> =
        table.head_rows().filter_map(|row| Some((row.get(time)?.clone(), row.get(frame)?.clone()))).collect();
    rows.pop();
    rows.sort();
    rows.dedup();
    let ticks = rows.chunk_by(|a, b| a.0 == b.0).count();
    rows.len() > 2 * ticks
}
