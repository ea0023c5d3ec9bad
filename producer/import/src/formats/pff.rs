//! PFF FC, made from television: JSON lines in centred metres, with metadata and rosters.

use serde::Deserialize;
use touchline_model::{Color, Side};

use crate::delivery::{Delivery, Role};
use crate::error::{Damage, Result};
use crate::input::json::{Number, Text};
use crate::input::tree::{ABSENT, Node};
use crate::recording::{Frame, Placed, Recording, millis};
use crate::value;

/// The smoothed positions beside these are not read: near the ends of a period they are tens of metres out.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record {
    period: Number,
    period_elapsed_time: Number,
    home_players: Option<Vec<Object>>,
    away_players: Option<Vec<Object>>,
    balls: Option<Vec<Object>>,
    #[serde(rename = "game_event")]
    game_event: Option<GameEvent>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Object {
    jersey_num: Number,
    x: Number,
    y: Number,
    z: Number,
    visibility: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GameEvent {
    game_event_type: Text,
    home_ball: Number,
}

/// What the last event left behind.
#[derive(Default)]
struct Status {
    live: Option<bool>,
    possession: Option<Side>,
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let tracking = delivery.need(Role::Tracking)?;
    let metadata =
        delivery.want(Role::Metadata, "names, kits and the pitch size are unknown", &mut recording.warnings);
    let tree = metadata.map(|metadata| metadata.tree()).transpose()?;
    let root =
        tree.as_ref().map_or(&ABSENT, |tree| if tree.at("item").exists() { tree.at("item") } else { tree });
    describe_match(root, recording);
    if let Some(rosters) =
        delivery.want(Role::Rosters, "players are known only by their shirts", &mut recording.warnings)
    {
        for entry in rosters.tree()?.all("item") {
            let is_own = |key: &str| root.text(key) == entry.text("team.id");
            let Some((side, _)) =
                Side::BOTH.into_iter().zip(["homeTeam.id", "awayTeam.id"]).find(|(_, key)| is_own(key))
            else {
                let kind =
                    format!("{}: skipped players of a team that the metadata does not name", rosters.name);
                recording.warnings.add(&kind, None, || entry.text("team.name").to_owned());
                continue;
            };
            let (key, name) = (entry.text("player.id"), entry.text("player.nickname"));
            recording.roster.list(
                Some(side),
                key,
                entry.shirt("shirtNumber"),
                name,
                entry.text("positionGroupType"),
            );
        }
    }
    let mut status = Status::default();
    tracking.each_record(None, recording, |recording, record| read_record(record, &mut status, recording))
}

fn describe_match(root: &Node, recording: &mut Recording) {
    recording.match_id = root.text("id").to_owned();
    recording.kick_off = value::date_time(root.text("date"));
    recording.venue = root.text("stadium.name").to_owned();
    recording.competition = root.text("competition.name").to_owned();
    recording.set_pitch(root.point("stadium.pitches.length", "stadium.pitches.width"));
    for (side, key) in Side::BOTH.into_iter().zip(["homeTeam", "awayTeam"]) {
        let (team, kit) = (root.at(key), root.at(&format!("{key}Kit")));
        recording.team(side).call(team.text("name"), team.text("shortName"));
        let [shirt, shorts, numbers] =
            ["primaryColor", "secondaryColor", "primaryTextColor"].map(|key| Color::parse(kit.text(key)));
        recording.team(side).dress(shirt, shorts, numbers);
    }
}

fn read_record(record: Record, status: &mut Status, recording: &mut Recording) -> Result<(), Damage> {
    if let Some(event) = &record.game_event {
        let kind = event.game_event_type.0.to_uppercase();
        if kind == "OUT" || kind == "END" {
            status.live = Some(false);
        } else if kind == "OTB" || kind.ends_with("KICKOFF") {
            status.live = Some(true);
        }
        status.possession =
            event.home_ball.truth().map(|is_home| Side::BOTH[usize::from(!is_home)]).or(status.possession);
    }
    let Some(period) = record.period.0 else { return Ok(()) };
    let mut frame =
        Frame::new(value::period(period)?, millis(record.period_elapsed_time.required("periodElapsedTime")?));
    (frame.live, frame.possession) = (status.live, status.possession);
    for (side, players) in Side::BOTH.into_iter().zip([&record.home_players, &record.away_players]) {
        for (track, player) in (0..).zip(players.iter().flatten()) {
            let Some(pos) = value::pair(player.x.0, player.y.0) else { continue };
            let who = match value::shirt(player.jersey_num.0) {
                Some(shirt) => recording.roster.by_shirt(Some(side), shirt),
                None => recording.roster.stand_in(Some(side), track, frame.t),
            };
            let word = &player.visibility.0;
            let estimated = value::is_any(word, &["estimated"]);
            let known = (estimated || value::is_any(word, &["visible"])).then_some(());
            recording.understood("visibility", word, known);
            frame.people.push(Placed { who, pos, estimated });
        }
    }
    if let Some(ball) = record.balls.iter().flatten().next() {
        frame.place_ball(value::pair(ball.x.0, ball.y.0), ball.z.0);
    }
    recording.frames.push(&frame);
    Ok(())
}
