//! StatsBomb has events and no tracking, so a match is reconstructed: the ball goes from event to event, and
//! players pass through the places where they are known to have been, keeping a formation in between.

mod ball;
mod entry;
mod events;
mod formation;
mod players;
mod spacing;
mod words;

use touchline_model::{Millis, Side};

use crate::delivery::{Delivery, Role};
use crate::error::Result;
use crate::input::Input;
use crate::input::tree::Node;
use crate::recording::{Frame, Recording};
use ball::BallPath;
use entry::Entry;
use players::Squads;
use spacing::Spacing;

const FRAME_MS: Millis = 50;
const STRAY_MS: Millis = 30_000;

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let input = delivery.need(Role::Events)?;
    let mut nodes = Vec::new();
    input.each_record(None, recording, |recording, mut record| {
        words::respell(&mut record, recording);
        let node = Node::from_json(record);
        nodes.push((entry::moment(&node)?, node));
        Ok(())
    })?;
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
    let mut entries: Vec<_> =
        nodes.iter().filter_map(|(moment, node)| Entry::new(node, *moment, &team_ids, recording)).collect();
    entries.sort_by_key(|entry| (entry.period, entry.t));
    events::translate(&entries, recording);
    recording.knows_goals = true;

    let mut squads = Squads::default();
    for period in entries.chunk_by(|a, b| a.period == b.period) {
        reconstruct(period, &mut squads, recording);
    }
    recording.warnings.advise("this is a reconstruction from events", None, || {
        "positions between them are estimated".into()
    });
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

fn reconstruct(entries: &[Entry<'_>], squads: &mut Squads, recording: &mut Recording) {
    let (period, last_t) = (entries[0].period, entries[entries.len() - 1].t);
    let ball = BallPath::new(entries, recording.pitch);
    let end = last_t.max(ball.end());
    let paths = squads.paths(entries, &ball, end, recording);
    let mut spacing = Spacing::default();
    for t in (0..end + FRAME_MS).step_by(FRAME_MS as usize) {
        if recording.limit_passed().is_some() {
            return;
        }
        let mut frame = Frame::new(period, t);
        frame.people.extend(paths.iter().filter_map(|path| path.at(t, FRAME_MS / 2)));
        ball.place(&mut frame, &paths);
        spacing.apply(&mut frame);
        recording.frames.push(&frame);
    }
}
