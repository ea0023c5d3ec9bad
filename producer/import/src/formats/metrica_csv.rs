//! Metrica's CSV: a file for each team, 0 to 1 from the top-left corner, under three rows of header.

use std::collections::BTreeMap;

use touchline_model::{Millis, Side};

use super::metrica_events;
use crate::delivery::{Delivery, Role};
use crate::error::Result;
use crate::input::Input;
use crate::input::table::Table;
use crate::recording::{Axes, Frame, Recording, Who, millis};
use crate::value;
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
        // Nothing but its place says whose y an untitled column is, so moved columns cannot be trusted.
        let is_in_order = table.column(&["period"]).map(|period| period + 1) == table.column(&["frame"]);
        if files.push_mut(TeamFile::new(input, table)).players.is_empty() || !is_in_order {
            return Err(input.unusable(
                "its columns must be Period, Frame, Time, and then each x with its untitled y after it",
            ));
        }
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
    files.sort_by_key(|file| file.side.map_or(1, |side| 2 * side.index()));
    let (first, second) = (&files[0], &files[1]);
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
        let is_untitled = |column: usize| {
            table.names.get(column).is_none_or(|name| name.is_empty() || name.starts_with("unnamed"))
        };
        let is_player = |&column: &usize| {
            let is_pair = !is_untitled(column) && column + 1 < table.names.len() && is_untitled(column + 1);
            is_pair && !["period", "frame", "time", "time_s", "ball"].contains(&table.names[column].as_str())
        };
        // Above each player are his shirt and his team, but a title or a blank row may have come between.
        let above = table.rows_above();
        let cells_above = |column: usize| {
            above.iter().filter_map(move |row| row.get(column)).filter(|cell| !cell.is_empty())
        };
        let shirt = |column| {
            cells_above(column)
                .find_map(|cell| value::shirt(value::number(cell)))
                .or_else(|| value::trailing_shirt(&table.titles[column]))
        };
        let players: Vec<_> =
            (0..table.names.len()).filter(is_player).map(|column| (column, shirt(column))).collect();
        let names = players
            .last()
            .into_iter()
            .flat_map(|&(column, _)| cells_above(column))
            .filter(|cell| value::number(cell).is_none());
        let team_name = names.min_by_key(|name| value::side(name).is_none()).cloned().unwrap_or_default();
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
