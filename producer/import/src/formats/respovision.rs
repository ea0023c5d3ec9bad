//! Respovision: one file of JSON lines, in metres from the bottom-left corner.

use serde::Deserialize;
use touchline_model::Side;

use crate::delivery::{Delivery, Role};
use crate::error::{Damage, Result};
use crate::input::json::{Number, Text};
use crate::input::table::plain_name;
use crate::recording::{Axes, Frame, Placed, Recording, millis};
use crate::{Origin, Unit, value};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    time: Text,
    period: Text,
    pitch_side: Option<Ends>,
    ball: Option<Object>,
    ball_possession: Text,
    players: Option<Vec<Object>>,
    referees: Option<Vec<Object>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Ends {
    left: Text,
    right: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    person_id: Number,
    person_name: Text,
    team_name: Text,
    jersey_number: Number,
    category_name: Text,
    x: Number,
    y: Number,
    z: Number,
    is_imputed: Number,
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let tracking = delivery.need(Role::Tracking)?;
    recording.set_pitch(None);
    recording.axes = Axes::new(Unit::Metres, Origin::BottomLeft, recording.pitch);
    let mut has_teams = false;
    tracking.each_record(None, recording, |recording, record: Record| {
        if !has_teams {
            let ends =
                record.pitch_side.as_ref().filter(|ends| !ends.left.0.is_empty() && !ends.right.0.is_empty());
            let ends = ends.ok_or("it does not name the teams in pitch_side")?;
            name_teams([&ends.left.0, &ends.right.0], &tracking.name, recording);
            has_teams = true;
        }
        read_record(record, recording)
    })?;
    match recording.options.home.first() {
        Some(home) if has_teams && recording.side_called(home) != Some(Side::Home) => {
            Err(tracking.unusable(format!("it has no team called {}; check --home", value::quoted(home))))
        }
        _ => Ok(()),
    }
}

/// Only the file's name says who is at home, by naming that team first.
fn name_teams(mut names: [&str; 2], file: &str, recording: &mut Recording) {
    let told = recording.options.home.first();
    let evidence = |name: &str| {
        let place = plain_name(file).find(&plain_name(name));
        (
            told.is_none_or(|told| !told.eq_ignore_ascii_case(name)),
            value::side(name) != Some(Side::Home),
            place.unwrap_or(usize::MAX),
        )
    };
    names.sort_by_key(|name| evidence(name));
    if evidence(names[0]) == evidence(names[1]) {
        let kind = format!("took {} to be at home", value::quoted(names[0]));
        recording.warnings.advise(&kind, None, || "it starts on the left; say otherwise with --home".into());
    }
    for (side, name) in Side::BOTH.into_iter().zip(names) {
        recording.team(side).call(name, "");
    }
}

fn read_record(record: Record, recording: &mut Recording) -> Result<(), Damage> {
    let period =
        value::period_named(&record.period.0).ok_or_else(|| value::not_a("period", &record.period.0))?;
    let seconds = value::seconds(&record.time.0).ok_or_else(|| value::not_a("time", &record.time.0))?;
    let mut frame = Frame::new(value::period(period)?, millis(seconds));
    let players = record.players.iter().flatten().map(|player| (player, true));
    for (place, (person, is_player)) in
        (1..).zip(players.chain(record.referees.iter().flatten().map(|own| (own, false))))
    {
        let Some(pos) = value::pair(person.x.0, person.y.0) else { continue };
        let side = recording.side_called(&person.team_name.0).filter(|_| is_player);
        if is_player && side.is_none() {
            recording
                .warnings
                .add("left out players of neither team", None, || value::quoted(&person.team_name.0));
            continue;
        }
        let who = match value::shirt(person.jersey_number.0).filter(|_| is_player) {
            Some(shirt) => recording.roster.by_shirt(side, shirt),
            None => {
                recording.roster.stand_in(side, person.person_id.0.map_or(-place, |id| id as i64), frame.t)
            }
        };
        let own = &mut recording.roster[who];
        if own.name.is_empty() && !own.is_stand_in {
            own.name.clone_from(&person.person_name.0);
            own.play_at(if value::is_any(&person.category_name.0, &["goalkeeper"]) { "GK" } else { "" });
        }
        frame.people.push(Placed { who, pos, estimated: person.is_imputed.truth() == Some(true) });
    }
    if let Some(ball) = record.ball {
        frame.place_ball(value::pair(ball.x.0, ball.y.0), ball.z.0);
    }
    let owner = recording.side_called(&record.ball_possession.0);
    frame.possession = recording.understood("side in possession", &record.ball_possession.0, owner);
    recording.frames.push(&frame);
    Ok(())
}
