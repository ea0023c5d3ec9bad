//! StatsBomb: events and no tracking, so the match is reconstructed. 360 frames add where everyone on camera stood.

mod words;

use rustc_hash::FxHashMap;
use serde_json::Value;
use touchline_model::{Millis, Side};

use super::reconstruction;
use crate::delivery::{Delivery, Role};
use crate::error::Result;
use crate::input::Input;
use crate::input::tree::Node;
use crate::recording::Recording;

const STRAY_MS: Millis = 30_000;

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let input = delivery.need(Role::Events)?;
    let (mut nodes, mut visible) = (Vec::new(), FxHashMap::default());
    if let Some(frames) = delivery.get(Role::FreezeFrames) {
        frames.each_record(None, recording, |_, mut record: serde_json::Map<String, Value>| {
            let id =
                record.get("event_uuid").and_then(Value::as_str).ok_or("it has no event_uuid")?.to_owned();
            visible.insert(id, record.remove("freeze_frame").unwrap_or_default());
            Ok(())
        })?;
    }
    input.each_record(None, recording, |recording, mut record: Value| {
        if let Some(people) = record["id"].as_str().and_then(|id| visible.remove(id)) {
            record["x_visible"] = people;
        }
        words::respell(&mut record, recording);
        let node = Node::from_json(record);
        nodes.push((reconstruction::moment(&node)?, node));
        Ok(())
    })?;
    if !visible.is_empty() {
        let detail = || format!("{} of them; check that the files are of one match", visible.len());
        recording.warnings.add("skipped 360 frames that are of no event", None, detail);
    }
    nodes.sort_by_key(|((period, _), node)| (*period, node.number("index").map(|index| index as i64)));

    // Now and then an event has a time from elsewhere in the half. Its place in the order is right.
    for index in 1..nodes.len().saturating_sub(1) {
        let [(period, before), (_, own), (next_period, after)] =
            [index - 1, index, index + 1].map(|index| nodes[index].0);
        if period == next_period && before <= after && !(before - STRAY_MS..=after + STRAY_MS).contains(&own)
        {
            nodes[index].0.1 = after;
        }
    }

    // The starting elevens come first, home before away.
    let mut team_ids = Vec::new();
    for (_, node) in nodes.iter().filter(|(_, node)| node.at("team.id").exists()) {
        if team_ids.len() < 2 && !team_ids.contains(&node.text("team.id")) {
            recording.team(Side::BOTH[team_ids.len()]).call(node.text("team.name"), "");
            team_ids.push(node.text("team.id"));
        }
    }
    if let Some(lineups) =
        delivery.want(Role::Rosters, "substitutes have no shirt numbers", &mut recording.warnings)
    {
        read_lineups(lineups, &team_ids, recording)?;
    }
    recording.set_pitch(None);
    reconstruction::rebuild(&nodes, &team_ids, recording);
    Ok(())
}

fn read_lineups(input: &Input, team_ids: &[&str], recording: &mut Recording) -> Result<()> {
    for team in input.tree()?.all("item") {
        let Some(index) = team_ids.iter().position(|id| *id == team.text("team_id")) else {
            return Err(input.unusable(format!(
                "{} is not in the events; give the files of one match",
                team.text("team_name")
            )));
        };
        for player in team.all("lineup") {
            let (key, name) =
                (player.text("player_id"), player.first_text(&["player_nickname", "player_name"]));
            recording.roster.list(Some(Side::BOTH[index]), key, player.shirt("jersey_number"), name, "SUB");
        }
    }
    Ok(())
}
