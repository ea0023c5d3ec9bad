//! Reads one file's rows, with times and positions still in its own units.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::columns::Columns;
use super::labels::{self, Labeller, Subject, plain_id};
use super::tracks::{Label, Status};
use crate::error::{Damage, Result};
use crate::input::table::{Row, Table};
use crate::limits::{Limit, MAX_FRAMES, MAX_POSITIONS, MAX_TRACKS};
use crate::recording::Recording;
use crate::{Column, value};

/// Teams in possession, or players: more than a match has.
const MAX_WORDS: usize = 300;

#[derive(Clone, Copy)]
pub struct Sample {
    pub time: f64,
    pub pos: Vec2,
}

/// One person's samples, under each period's number as written.
pub struct Series {
    pub label: Label,
    pub periods: Vec<(u8, Vec<Sample>)>,
}

#[derive(Default)]
pub struct Rows {
    pub series: Vec<Series>,
    pub statuses: Vec<(u8, f64, Status)>,
    /// Times were written as a clock or a date, so are in seconds.
    pub has_clock_text: bool,
}

/// What the files of one match have in common.
#[derive(Default)]
pub struct Shared {
    pub words: Vec<String>,
    /// Latitude and longitude. Positions are degrees east and north of here, as an `f32` cannot hold them whole.
    pub first_fix: Option<[f64; 2]>,
    pub rows_by_period: [u64; 10],
    pub rows_outside_periods: u64,
    pub rows_of_nobody: u64,
    pub rows_without_fix: u64,
    positions: usize,
    estimated_people: u32,
}

#[derive(Clone, Copy)]
enum Known {
    Ball,
    Person { series: usize, team: Option<u16> },
    Nobody,
}

struct Reader<'a> {
    columns: &'a Columns,
    labeller: Labeller,
    /// Catapult's hundredths of a second.
    hundredths: Option<usize>,
    shared: &'a mut Shared,
    rows: Rows,
    /// A long table's subjects, by their team, player and class cells.
    known: FxHashMap<String, Known>,
    key: String,
    status_places: FxHashMap<(u8, u64), usize>,
}

pub fn read(
    table: &mut Table<'_>,
    columns: &Columns,
    stem: &str,
    shared: &mut Shared,
    recording: &mut Recording,
) -> Result<Rows> {
    let hundredths = table.column(&["cs"]).filter(|_| columns[Column::Time] == table.column(&["ts"]));
    table.used = Some(columns.used().into_iter().chain(hundredths).collect());
    let series =
        labels::of_titles(&columns.people).into_iter().map(|label| Series { label, periods: Vec::new() });
    let mut reader = Reader {
        columns,
        labeller: Labeller::new(table, columns, stem),
        hundredths,
        shared,
        rows: Rows { series: series.collect(), ..Rows::default() },
        known: FxHashMap::default(),
        key: String::new(),
        status_places: FxHashMap::default(),
    };
    let mut positions = Vec::new();
    table.each_row(columns.width(), recording, |recording, row| {
        if columns.is_wide() {
            reader.read_wide(row, &mut positions, recording)?;
        } else {
            columns.repeats.iter().try_for_each(|&offset| reader.read_long(row, offset, recording))?;
        }
        recording.frames.limit_passed = reader.limit_passed();
        Ok(())
    })?;
    Ok(reader.rows)
}

impl Reader<'_> {
    fn read_wide(
        &mut self,
        row: &Row<'_>,
        positions: &mut Vec<Option<Vec2>>,
        recording: &mut Recording,
    ) -> Result<(), Damage> {
        let Some((period, time)) = self.time(row, 0)? else { return Ok(()) };
        positions.clear();
        for pair in &self.columns.people {
            positions.push(row.point(pair.x, pair.y)?);
        }
        let status = self.status(row, recording)?;
        self.add_status(period, time, status);
        for (series, pos) in positions.iter().enumerate().filter_map(|(series, pos)| Some((series, (*pos)?)))
        {
            self.add_sample(series, period, Sample { time, pos });
        }
        Ok(())
    }

    fn read_long(&mut self, row: &Row<'_>, offset: usize, recording: &mut Recording) -> Result<(), Damage> {
        let columns = self.columns;
        let column = |role| columns[role].map(|column: usize| column + offset);
        if columns.repeats.len() > 1 && row.text(column(Column::X)).is_empty() {
            return Ok(());
        }
        let Some((period, time)) = self.time(row, offset)? else { return Ok(()) };
        let pos =
            if columns.is_gps() { self.fix(row)? } else { row.point(column(Column::X), column(Column::Y))? };
        let mut status = self.status(row, recording)?;
        match (self.subject(row, offset)?, pos) {
            (Known::Ball, Some(pos)) => status.ball = Some(pos.extend(height(row, column(Column::Z))?)),
            (Known::Person { series, team }, Some(pos)) => {
                self.add_sample(series, period, Sample { time, pos });
                status.ball_team = team;
                if value::truth(row.text(column(Column::Estimated))) == Some(true) {
                    status.estimated = self.estimate_bit(series);
                }
            }
            (Known::Nobody, Some(_)) => self.shared.rows_of_nobody += 1,
            (_, None) => {}
        }
        let is_empty_frame = pos.is_none() && !columns.is_gps();
        if is_empty_frame
            || status.estimated != 0
            || status.ball.is_some()
            || status.live.is_some()
            || status.owner.is_some()
        {
            self.add_status(period, time, status);
        }
        Ok(())
    }

    /// None for a row outside the periods of play.
    fn time(&mut self, row: &Row<'_>, offset: usize) -> Result<Option<(u8, f64)>, Damage> {
        let period = match self.columns[Column::Period] {
            None => Some(1.0),
            Some(column) => row.number(column).or_else(|_| {
                value::period_named(row.text(column))
                    .map(Some)
                    .ok_or_else(|| value::not_a("period", row.text(column)))
            })?,
        };
        let period = match period {
            Some(0.0) => 0,
            Some(period @ 0.0..) => value::period(period)?,
            _ => {
                self.shared.rows_outside_periods += 1;
                return Ok(None);
            }
        };
        let time = match self.columns[Column::Time].map(|column| column + offset) {
            None => row.required(self.columns[Column::Frame], "time")?,
            Some(column) => match if self.rows.has_clock_text { None } else { row.number(column).ok() } {
                Some(number) => {
                    number.ok_or("it has no time")? + row.number(self.hundredths)?.unwrap_or(0.0) / 100.0
                }
                None => {
                    let seconds = value::any_time(row.text(column))
                        .ok_or_else(|| value::not_a("time", row.text(column)))?;
                    self.rows.has_clock_text = true;
                    seconds
                }
            },
        };
        self.shared.rows_by_period[usize::from(period)] += 1;
        Ok(Some((period, time)))
    }

    fn fix(&mut self, row: &Row<'_>) -> Result<Option<Vec2>, Damage> {
        let fix =
            row.number(self.columns[Column::Latitude])?.zip(row.number(self.columns[Column::Longitude])?);
        let Some((latitude, longitude)) = fix.filter(|&fix| fix != (0.0, 0.0)) else {
            self.shared.rows_without_fix += 1;
            return Ok(None);
        };
        if latitude.abs() > 90.0 || longitude.abs() > 180.0 {
            return Err(format!("{latitude}, {longitude} is not a latitude and a longitude"));
        }
        let [north, east] = *self.shared.first_fix.get_or_insert([latitude, longitude]);
        Ok(Some(Vec2::new((longitude - east) as f32, (latitude - north) as f32)))
    }

    fn status(&mut self, row: &Row<'_>, recording: &mut Recording) -> Result<Status, Damage> {
        let columns = self.columns;
        let mut status = Status::default();
        if let Some(ball) = row.point(columns[Column::BallX], columns[Column::BallY])? {
            status.ball = Some(ball.extend(height(row, columns[Column::BallZ])?));
        }
        status.live = columns[Column::Live].and_then(|column| recording.is_live(row.text(column)));
        status.owner = self.word(plain_id(row.text(columns[Column::Possession])));
        Ok(status)
    }

    fn subject(&mut self, row: &Row<'_>, offset: usize) -> Result<Known, Damage> {
        self.key.clear();
        for role in [Column::Team, Column::Player, Column::Class] {
            self.key.extend([plain_id(row.text(self.columns[role].map(|column| column + offset))), "\n"]);
        }
        if let Some(&known) = self.known.get(&self.key) {
            return Ok(known);
        }
        let known = match self.labeller.of_row(self.columns, row, offset)? {
            Subject::Ball => Known::Ball,
            Subject::Unknown => Known::Nobody,
            Subject::Person(label) => {
                let known = Known::Person { series: self.rows.series.len(), team: self.word(&label.team) };
                self.rows.series.push(Series { label, periods: Vec::new() });
                known
            }
        };
        self.known.insert(self.key.clone(), known);
        Ok(known)
    }

    fn estimate_bit(&mut self, series: usize) -> u64 {
        let bit = &mut self.rows.series[series].label.estimate_bit;
        if *bit == 0 {
            *bit = 1_u64.rotate_left(self.shared.estimated_people);
            self.shared.estimated_people += 1;
        }
        *bit
    }

    fn word(&mut self, word: &str) -> Option<u16> {
        let words = &mut self.shared.words;
        if word.is_empty() {
            return None;
        }
        let place = words.iter().position(|known| known == word).or_else(|| {
            (words.len() < MAX_WORDS).then(|| words.push(word.to_owned()))?;
            Some(words.len() - 1)
        });
        place.map(|place| place as u16)
    }

    #[inline]
    fn add_sample(&mut self, series: usize, period: u8, sample: Sample) {
        let periods = &mut self.rows.series[series].periods;
        match periods.iter_mut().rfind(|(own, _)| *own == period) {
            Some((_, samples)) => samples.push(sample),
            None => periods.push((period, vec![sample])),
        }
        self.shared.positions += 1;
    }

    fn add_status(&mut self, period: u8, time: f64, status: Status) {
        let statuses = &mut self.rows.statuses;
        let place = match statuses.last() {
            Some(&(last_period, last_time, _)) if (last_period, last_time) == (period, time) => {
                statuses.len() - 1
            }
            _ => *self.status_places.entry((period, time.to_bits())).or_insert(statuses.len()),
        };
        match statuses.get_mut(place) {
            Some((.., known)) => known.merge(status),
            None => statuses.push((period, time, status)),
        }
    }

    fn limit_passed(&self) -> Option<Limit> {
        if self.shared.positions > MAX_POSITIONS {
            Some(Limit::Positions)
        } else if self.known.len() > MAX_TRACKS {
            Some(Limit::Tracks)
        } else {
            // Sensors that each keep their own time make several of these for a frame.
            (self.rows.statuses.len() as u64 > 3 * MAX_FRAMES).then_some(Limit::Frames)
        }
    }
}

fn height(row: &Row<'_>, column: Option<usize>) -> Result<f32, Damage> {
    Ok(row.number(column)?.map_or(f32::NAN, |height| height as f32))
}
