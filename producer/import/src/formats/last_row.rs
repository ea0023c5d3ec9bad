//! Last Row's hand-tracked clips: a row for each object and frame, 0 to 100 from the bottom-left corner.

use touchline_model::{Color, Side};

use crate::delivery::{Delivery, Role};
use crate::error::Result;
use crate::input::Input;
use crate::input::table::Table;
use crate::recording::{Axes, Frame, Recording, millis};
use crate::value;
use crate::{Origin, Unit};

const RATE: f64 = 20.0;
/// The plotting colours that the files use for shirts.
#[rustfmt::skip]
const COLOURS: &[(&str, u32)] = &[
    ("white", 0xFFFFFF), ("black", 0x111111), ("red", 0xD0112B), ("darkred", 0x8B0000), ("maroon", 0x800000),
    ("blue", 0x1740C8), ("darkblue", 0x00008B), ("navy", 0x000080), ("lightblue", 0xADD8E6), ("skyblue", 0x87CEEB),
    ("yellow", 0xF5DC14), ("gold", 0xFFD700), ("orange", 0xFF8C00), ("green", 0x0A7A32), ("purple", 0x6A1B9A),
    ("gray", 0x808080), ("grey", 0x808080), ("pink", 0xFFA6C0),
];

pub fn find_table(input: &Input) -> Option<Table<'_>> {
    Table::find(input, |table| {
        table.has(&["player", "frame", "x", "y", "team"])
            && table.column(&["bgcolor", "edgecolor", "player_num"]).is_some()
    })
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let input = delivery.need(Role::Tracking)?;
    let table = Table::find(input, |table| table.has(&["player", "frame", "x", "y", "team"]));
    let table = table.ok_or_else(|| input.unusable("it has no header with player, frame, x, y and team"))?;
    let [player, number, x, y, z, team, shirt, fill, edge, play] =
        ["player", "frame", "x", "y", "z", "team", "player_num", "bgcolor", "edgecolor", "play"]
            .map(|name| table.column(&[name]));
    recording.set_pitch(None);
    recording.axes = Axes::new(Unit::Percent, Origin::BottomLeft, recording.pitch);
    let rate = recording.count_frames_at(Some(RATE))?;
    recording.team(Side::Home).call("attack", "ATT");
    recording.team(Side::Away).call("defense", "DEF");

    let (mut plays, mut chosen, mut is_dressed) = (Vec::<String>::new(), None, [false; 2]);
    table.each_row(player.max(number).max(x).max(y).unwrap_or(0) + 1, recording, |recording, row| {
        let (name, t) = (row.text(play), millis(row.required(number, "frame")? / rate));
        if !plays.iter().rev().any(|known| known == name) && plays.len() < 1000 {
            plays.push(name.to_owned());
            let is_wanted =
                |wanted: &str| wanted.eq_ignore_ascii_case(name) || wanted.parse() == Ok(plays.len());
            if chosen.is_none() && recording.options.play.as_deref().is_none_or(is_wanted) {
                chosen = Some(name.to_owned());
            }
        }
        if chosen.as_deref() != Some(name) {
            return Ok(());
        }
        let mut frame = Frame::new(1, t);
        let (id, pos) = (row.required(player, "player")?, row.point(x, y)?);
        if id == 0.0 {
            frame.place_ball(pos, row.number(z)?);
        } else if let Some(pos) = pos {
            let side = value::side(row.text(team))
                .ok_or_else(|| value::not_a("team (attack or defense)", row.text(team)))?;
            let (key, shirt) = (id.to_string(), value::shirt(row.number(shirt)?));
            let who = recording
                .roster
                .find(&key)
                .unwrap_or_else(|| recording.roster.list(Some(side), &key, shirt, "", ""));
            frame.place(who, pos);
            if !std::mem::replace(&mut is_dressed[side.index()], true) {
                recording.team(side).dress(colour(row.text(fill)), colour(row.text(edge)), None);
            }
        }
        recording.frames.push(&frame);
        Ok(())
    })?;

    let listed = || {
        (1..)
            .zip(&plays)
            .take(30)
            .map(|(number, name)| format!("{number}: {name}"))
            .collect::<Vec<_>>()
            .join("; ")
    };
    match chosen {
        None if !plays.is_empty() => {
            return Err(input.unusable(format!("it has no such play; --play takes one of {}", listed())));
        }
        Some(name) if plays.len() > 1 && recording.options.play.is_none() => {
            recording.warnings.advise(
                &format!("read only \"{name}\"; choose another with --play"),
                None,
                listed,
            );
            recording.match_id = name;
        }
        name => recording.match_id = name.unwrap_or_default(),
    }
    Ok(())
}

fn colour(name: &str) -> Option<Color> {
    let named = COLOURS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    named.map(|&(_, rgb)| Color::hex(rgb)).or_else(|| Color::parse(name))
}
