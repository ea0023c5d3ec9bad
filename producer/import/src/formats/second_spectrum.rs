//! Second Spectrum: JSON lines in centred metres, with metadata as JSON or as Tracab's XML.

use serde::Deserialize;
use touchline_model::Side;

use super::tracab;
use crate::delivery::{Delivery, Role};
use crate::error::{Damage, Result};
use crate::input::json::{Number, Text};
use crate::input::tree::Node;
use crate::recording::{Frame, Recording, millis};
use crate::value;

/// One of the two ways of saying that the ball is not tracked. The other is null.
const NO_BALL: [Option<f64>; 3] = [Some(0.0), Some(0.0), Some(-10.0)];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record {
    period: Number,
    game_clock: Number,
    live: Number,
    last_touch: Text,
    home_players: Option<Vec<Object>>,
    away_players: Option<Vec<Object>>,
    ball: Option<Object>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Object {
    player_id: Text,
    number: Number,
    xyz: Option<Vec<Number>>,
}

impl Object {
    fn coordinates(&self) -> [Option<f64>; 3] {
        [0, 1, 2].map(|axis| self.xyz.as_ref()?.get(axis)?.0)
    }
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let tracking = delivery.need(Role::Tracking)?;
    delivery.want(Role::Metadata, "names and the pitch size are unknown", &mut recording.warnings);
    let mut pitch = None;
    for metadata in delivery.all(Role::Metadata) {
        let tree = metadata.tree()?;
        if metadata.is_xml() {
            pitch = tracab::pitch(tracab::describe_match(&tree, recording)).or(pitch);
        } else {
            let root = if tree.at("data").exists() { tree.at("data") } else { &tree };
            describe_match(root, recording);
            pitch = [root, root.at("Stadium")]
                .iter()
                .find_map(|node| node.point("pitchLength", "pitchWidth"))
                .or(pitch);
        }
    }
    recording.set_pitch(pitch);
    tracking.each_record(None, recording, read_record)
}

/// One layout has the teams at the top level, and another under `HomeTeam` and `AwayTeam`.
fn describe_match(root: &Node, recording: &mut Recording) {
    recording.match_id = root.first_text(&["ssiId", "optaId", "MatchId"]).to_owned();
    let (teams, date) = root.text("description").rsplit_once(" : ").unwrap_or((root.text("description"), ""));
    let started = root.number("startTime").filter(|&epoch_ms| epoch_ms > 0.0);
    let started = started.and_then(|epoch_ms| chrono::DateTime::from_timestamp_millis(epoch_ms as i64));
    recording.kick_off = started
        .or(value::date_time(date))
        .or(value::date_time(root.text("KickOffTime.DateTime")))
        .or(recording.kick_off);
    let (home, away) = teams.split_once(" - ").unwrap_or_default();
    recording.state_score(root.number("homeScore"), root.number("awayScore"));
    recording.venue = root.text("Stadium.Name").to_owned();
    recording.competition = root.text("CompetitionName").to_owned();
    for (side, name, list, team) in
        [(Side::Home, home, "homePlayers", "HomeTeam"), (Side::Away, away, "awayPlayers", "AwayTeam")]
    {
        recording.team(side).call(name.trim(), "");
        recording.team(side).call(root.at(team).text("Name"), "");
        for player in root.all(list).chain(root.at(team).all("Players")) {
            let (key, shirt) = (
                player.first_text(&["ssiId", "optaId", "Id"]),
                player.shirt("number").or(player.shirt("JerseyNumber")),
            );
            recording.roster.list(Some(side), key, shirt, player.text("name"), player.text("position"));
        }
    }
}

fn read_record(recording: &mut Recording, record: Record) -> Result<(), Damage> {
    let t = millis(record.game_clock.required("gameClock")?);
    let mut frame = Frame::new(value::period(record.period.required("period")?)?, t);
    for (side, players) in Side::BOTH.into_iter().zip([&record.home_players, &record.away_players]) {
        for player in players.iter().flatten() {
            let [x, y, _] = player.coordinates();
            let Some(pos) = value::pair(x, y) else { continue };
            // `playerId` may match none of the metadata's ids, but the shirt always does.
            let who = match value::shirt(player.number.0) {
                Some(shirt) => recording.roster.by_shirt(Some(side), shirt),
                None if player.player_id.0.is_empty() => continue,
                None => recording.roster.identify(Some(side), &player.player_id.0, None),
            };
            frame.place(who, pos);
        }
    }
    if let Some([x, y, z]) = record.ball.map(|ball| ball.coordinates()).filter(|&ball| ball != NO_BALL) {
        frame.place_ball(value::pair(x, y), z);
    }
    (frame.live, frame.possession) = (record.live.truth(), recording.possession(&record.last_touch.0));
    recording.frames.push(&frame);
    Ok(())
}
