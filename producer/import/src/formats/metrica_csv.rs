//! Metrica's CSV: a file for each team, 0 to 1 from the top-left corner, under three rows of header.

use std::collections::BTreeMap;

use touchline_model::{Millis, Side};

use super::metrica_events;
use crate::delivery::{Delivery, Role};
use crate::error::Result;
use crate::input::table::Table;
use crate::input::{Input, value};
use crate::recording::{Axes, Frame, Recording, Who, millis};
use crate::{Origin, Unit};

const USUAL_RATE: f64 = 25.0;

pub fn find_table(input: &Input) -> Option<Table<'_>> {
    Table::find(input, |table| {
        table.has(&["period", "frame", "ball"]) && table.column(&["time_s", "time"]).is_some()
    })
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    delivery.need(Role::Tracking)?;
    let mut files = Vec::new();
    for input in delivery.all(Role::Tracking) {
        let table = find_table(input)
            .ok_or_else(|| input.unusable("it has no Period, Frame, Time and Ball header"))?;
        files.push(TeamFile::new(input, table));
    }
    let [first, second] = &files[..] else {
        return Err(delivery.missing(match files[0].side {
            Some(Side::Home) => "the away team's tracking CSV",
            Some(Side::Away) => "the home team's tracking CSV",
            None => "the other team's tracking CSV",
        }));
    };
    if first.side.is_some() && first.side == second.side {
        return Err(second.input.unusable(format!(
            "it is the same side as {}; give one home and one away file",
            first.input.name
        )));
    }
    let first_side = first.side.or(second.side.map(Side::opponent)).unwrap_or_else(|| {
        recording
            .warnings
            .advise("neither file says which team is at home", None, || format!("took {}", first.input.name));
        Side::Home
    });
    recording.set_pitch(None);
    recording.axes = Axes::new(Unit::Fraction, Origin::TopLeft, recording.pitch);
    let rate = recording.count_frames_at(Some(first.rate().unwrap_or(USUAL_RATE)))?;
    first.read(first_side, rate, recording)?;
    second.read(first_side.opponent(), rate, recording)?;
    if let Some(events) = delivery.get(Role::Events) {
        metrica_events::read(events, rate, recording)?;
    }

    // Frame 1 is at 0.04 s, so a period starts a frame before its first row, or its first event in an excerpt.
    let mut firsts: BTreeMap<u8, Millis> =
        recording.frames.spans().into_iter().map(|(period, (first, _))| (period, first)).collect();
    for event in &recording.events {
        let first = firsts.entry(event.period).or_insert(event.t);
        *first = event.t.min(*first);
    }
    recording.period_starts =
        firsts.into_iter().map(|(period, first)| (period, first - millis(1.0 / rate))).collect();
    Ok(())
}

struct TeamFile<'a> {
    input: &'a Input,
    table: Table<'a>,
    team_name: String,
    side: Option<Side>,
    /// Each player's x column, and his shirt.
    players: Vec<(usize, Option<u16>)>,
}

impl<'a> TeamFile<'a> {
    fn new(input: &'a Input, table: Table<'a>) -> Self {
        let above = table.rows_above();
        let cell_above = |row: usize, column: usize| {
            above.get(row).and_then(|cells| cells.get(column)).map_or("", String::as_str)
        };
        let is_player = |name: &str| {
            !["", "period", "frame", "time", "time_s", "ball"].contains(&name) && !name.starts_with("unnamed")
        };
        let columns = (0..table.names.len()).filter(|&column| is_player(&table.names[column]));
        let shirt = |column| {
            value::shirt(value::number(cell_above(0, column)))
                .or_else(|| value::trailing_shirt(&table.titles[column]))
        };
        let players: Vec<_> = columns.map(|column| (column, shirt(column))).collect();
        let team_name = players.first().map_or("", |&(column, _)| cell_above(1, column)).to_owned();
        let file_name = input.name.to_lowercase();
        let named_side =
            Side::BOTH.into_iter().zip(["home", "away"]).find(|(_, word)| file_name.contains(word));
        Self {
            input,
            side: value::side(&team_name).or(named_side.map(|(side, _)| side)),
            table,
            team_name,
            players,
        }
    }

    /// Frames over seconds, where the first rows agree on it.
    fn rate(&self) -> Option<f64> {
        let (frame, time) = (self.table.column(&["frame"])?, self.table.column(&["time_s", "time"])?);
        let rates = self
            .table
            .head_rows()
            .filter_map(|row| Some(value::number(row.get(frame)?)? / value::number(row.get(time)?)?));
        let mut rates: Vec<_> = rates.collect();
        rates.sort_by(f64::total_cmp);
        let median = *rates.get(rates.len() / 2)?;
        ((median - median.round()).abs() < 0.01).then_some(median.round())
    }

    fn read(&self, side: Side, rate: f64, recording: &mut Recording) -> Result<()> {
        if value::side(&self.team_name).is_none() {
            recording.team(side).call(&self.team_name, "");
        }
        let list = |&(column, shirt): &(usize, Option<u16>)| {
            (column, recording.roster.list(Some(side), "", shirt, "", ""))
        };
        let players: Vec<(usize, Who)> = self.players.iter().map(list).collect();
        let [period, number, ball] =
            ["period", "frame", "ball"].map(|name| self.table.column(&[name]).unwrap_or_default());
        self.table.each_row(ball + 2, recording, |recording, row| {
            let period = value::period(row.required(period, "period")?)?;
            let mut frame = Frame::new(period, millis(row.required(number, "frame")? / rate));
            for &(column, who) in &players {
                if let Some(pos) = row.point(column, column + 1)? {
                    frame.place(who, pos);
                }
            }
            frame.place_ball(row.point(ball, ball + 1)?, None);
            recording.frames.push(&frame);
            Ok(())
        })
    }
}
