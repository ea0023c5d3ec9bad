//! StatsBomb 360: where everyone on camera stood at an event, with their team but not who they are.

use glam::Vec2;
use rustc_hash::FxHashMap;
use touchline_model::Millis;

use super::entry::Entry;
use super::players::Path;
use crate::recording::{Recording, Who};
use crate::value;

/// A player who was seen away from his place in the formation is expected to drift back over about this long.
const MEMORY_MS: f32 = 10_000.0;
const MAX_VISIBLE: usize = 30;

/// Gives each position to the team-mate who is expected nearest it, going by `paths` and where he was last seen.
pub fn identify(entries: &[Entry<'_>], paths: &[Path], recording: &Recording) -> Vec<(Who, Millis, Vec2)> {
    let (mut sightings, mut offsets) = (Vec::new(), FxHashMap::<Who, (Millis, Vec2)>::default());
    for entry in entries.iter().filter(|entry| entry.node.at("x_visible").exists()) {
        let others = paths.iter().filter(|path| Some(path.who) != entry.who);
        let placed: Vec<_> = others.filter_map(|path| path.at(entry.t, 0)).collect();
        let mut pairs = Vec::new();
        for (index, seen) in entry.node.all("x_visible").take(MAX_VISIBLE).enumerate() {
            let is = |key| value::truth(seen.text(key)) == Some(true);
            let Some(pos) = entry.place(seen, "location", recording.pitch).filter(|_| !is("actor")) else {
                continue;
            };
            let side = Some(if is("teammate") { entry.side } else { entry.side.opponent() });
            let is_like = |who: Who| {
                recording.roster[who].side == side && recording.roster[who].is_keeper() == is("keeper")
            };
            for player in placed.iter().filter(|player| is_like(player.who)) {
                let offset = offsets
                    .get(&player.who)
                    .map_or(Vec2::ZERO, |&(t, offset)| offset * ((t - entry.t) as f32 / MEMORY_MS).exp());
                pairs.push(((player.pos + offset).distance(pos.truncate()), index, player, pos.truncate()));
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut matched: Vec<(usize, Who)> = Vec::new();
        for (_, index, player, pos) in pairs {
            if matched.iter().all(|&(taken, who)| taken != index && who != player.who) {
                matched.push((index, player.who));
                offsets.insert(player.who, (entry.t, pos - player.pos));
                sightings.push((player.who, entry.t, pos));
            }
        }
    }
    sightings
}
