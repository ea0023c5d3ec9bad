//! A game saved by DataBallPy: a folder of Parquet tables and `metadata.json`. Its tracking is a wide table in centred
//! metres, with home attacking +x throughout.

use std::collections::BTreeMap;

use touchline_model::Side;

use super::event_table::{self, Entry};
use super::table;
use crate::delivery::{Delivery, Role};
use crate::error::Result;
use crate::input::Input;
use crate::input::table::Table;
use crate::recording::{Recording, clock_at_start, millis};
use crate::{Options, Origin, Turn, Unit, value};

pub fn find_players(input: &Input) -> Option<Table<'_>> {
    Table::find(input, |table| table.has(&["id", "full_name", "shirt_num", "start_frame"]))
}

pub fn find_events(input: &Input) -> Option<Table<'_>> {
    Table::find(input, |table| table.has(&["databallpy_event", "original_event", "period_id", "player_id"]))
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let (tracking, tree) = (delivery.need(Role::Tracking)?, delivery.need(Role::Metadata)?.tree()?);
    let mut sides = tree.all("pitch_dimensions").map(|side| value::number(side.value()));
    recording.set_pitch(value::pair(sides.next().flatten(), sides.next().flatten()));
    recording.state_score(tree.number("home_score"), tree.number("away_score"));
    for (side, key) in Side::BOTH.into_iter().zip(["home", "away"]) {
        recording.team(side).call(tree.text(&format!("{key}_team_name")), "");
        match delivery.all(Role::Rosters).find(|input| input.name.to_lowercase().contains(key)) {
            Some(players) => read_players(players, side, recording)?,
            None => recording.warnings.add(&format!("missing {key}_players.parquet"), None, || {
                "that team's names and events are unknown".into()
            }),
        }
    }

    // The format settles all that a table leaves open.
    let settled = Options::default()
        .with_unit(Some(Unit::Metres))
        .with_origin(Some(Origin::Centre))
        .with_along(Some(crate::Along::X))
        .with_turn(Some(Turn::Neither))
        .with_first_period(Some(1))
        .with_pitch(Some(recording.pitch))
        .with_rate(recording.options.rate.or(tree.number("tracking_data_frame_rate")));
    let users = std::mem::replace(&mut recording.options, settled);
    table::read_files(&[tracking], None, recording)?;
    recording.options = users;
    recording.period_starts =
        recording.frames.spans().into_iter().map(|(period, (first, _))| (period, first)).collect();
    delivery.get(Role::Events).map_or(Ok(()), |events| read_events(events, recording))
}

fn read_players(input: &Input, side: Side, recording: &mut Recording) -> Result<()> {
    let Some(table) = find_players(input) else { return Ok(()) };
    let [id, name, shirt, position] =
        ["id", "full_name", "shirt_num", "position"].map(|name| table.column(&[name]));
    table.each_row(3, recording, |recording, row| {
        let position =
            Some(row.text(position)).filter(|position| *position != "unspecified").unwrap_or_default();
        recording.roster.list(
            Some(side),
            row.text(id),
            value::shirt(row.number(shirt)?),
            row.text(name),
            position,
        );
        Ok(())
    })
}

fn read_events(input: &Input, recording: &mut Recording) -> Result<()> {
    let Some(table) = find_events(input) else { return Ok(()) };
    let [own_kind, original, period, minutes, seconds, datetime, player, success, x, y] = [
        "databallpy_event",
        "original_event",
        "period_id",
        "minutes",
        "seconds",
        "datetime",
        "player_id",
        "is_successful",
        "start_x",
        "start_y",
    ]
    .map(|name| table.column(&[name]));
    let (mut entries, mut zeros) = (Vec::new(), BTreeMap::new());
    table.each_row(4, recording, |recording, row| {
        // Rows with no player or period are the line-ups and the whistles.
        let (Some(who), Some(1.0..)) = (recording.roster.find(row.text(player)), row.number(period)?) else {
            return Ok(());
        };
        let period = value::period(row.required(period, "period")?)?;
        let on_clock = millis(row.required(minutes, "minutes")? * 60.0 + row.required(seconds, "seconds")?)
            - clock_at_start(period);
        // The date is finer than the clock, and the period's first play ties the two together.
        let dated = value::any_time(row.text(datetime))
            .map(millis)
            .map(|date| date - *zeros.entry(period).or_insert(date - on_clock));
        let success = value::truth(row.text(success));
        let kind = match (row.text(own_kind), row.text(original).to_lowercase()) {
            (_, original) if original == "own goal" => original,
            ("own_goal", _) => "own goal".into(),
            ("shot", _) if success == Some(true) => "goal".into(),
            (_, original) if event_table::KINDS.contains(&original.as_str()) => original,
            ("", original) => original,
            (own, _) => own.to_owned(),
        };
        let (Some(side), Some(player)) = (recording.roster[who].side, recording.roster.cite(who)) else {
            return Ok(());
        };
        let t = recording.period_starts.get(&period).unwrap_or(&0) + dated.unwrap_or(on_clock);
        entries.push(Entry { period, t, kind, side, player, success, pos: row.point(x, y)? });
        Ok(())
    })?;
    recording.has_loose_event_times = true;
    event_table::add(entries, recording);
    Ok(())
}
