//! Sides for players who come on in a table that names no teams, as kloppy's export of most providers does.

use glam::Vec2;
use touchline_model::{Millis, Side};

use super::tracks::{Point, Snapshot, Stamp, Tracks, mean};

/// One who limps off may be gone this long before he is replaced. After that, he was sent off.
const MAX_HANDOVER_MS: f32 = 240_000.0;
/// A player's place in the team is his mean position over this long.
const SETTLING_MS: Millis = 300_000;
/// In judging who replaced whom, a second between them counts as this many metres between their places.
const METRES_A_SECOND: f32 = 1.0;

/// Each newcomer joins the side of the player whom he replaces: one who left just then, from a like place in the team.
/// One who replaces nobody joins the side that is short.
pub fn place(tracks: &mut Tracks, stamps: &[Stamp], snapshots: &[Snapshot], step_ms: f32) {
    let played_ms = |stamp: Stamp| stamps.partition_point(|&own| own < stamp) as f32 * step_ms;
    let people = tracks.people.iter().enumerate().filter(|(_, track)| track.is_player());
    let mut spans: Vec<_> = people.filter_map(|(index, track)| Some((index, track.span()?))).collect();
    spans.sort_by_key(|&(_, (first, _))| first);
    let mut leavers: Vec<_> =
        spans.iter().copied().filter(|(_, (_, last))| Some(last) != stamps.last()).collect();
    spans.retain(|&(index, _)| tracks.people[index].side.is_none());
    // Those who come on together are matched together, the clearest first.
    for group in spans.chunk_by(|a, b| played_ms(b.1.0) - played_ms(a.1.0) < 60_000.0) {
        let directions = home_directions(tracks, snapshots);
        let place = |points: &mut dyn Iterator<Item = &Point>, from: Stamp| {
            let near = points.take_while(|point| point.stamp.since(from).abs() < SETTLING_MS);
            mean(near.map(|point| point.pos)).unwrap_or(Vec2::ZERO) * directions[usize::from(from.period())]
        };
        let mut pairs = Vec::new();
        for &(arrival, (first, last)) in group {
            let own_place = place(&mut tracks.people[arrival].points.iter(), first);
            for &(leaver, (_, left)) in
                leavers.iter().filter(|(_, (came, left))| *came < first && *left < last)
            {
                let handover = (played_ms(first) - played_ms(left)).abs();
                if handover <= MAX_HANDOVER_MS {
                    let apart =
                        own_place.distance(place(&mut tracks.people[leaver].points.iter().rev(), left));
                    pairs.push((apart + METRES_A_SECOND * handover / 1000.0, arrival, leaver));
                }
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, arrival, leaver) in pairs {
            let unreplaced = leavers.iter().position(|&(own, _)| own == leaver);
            if let (None, Some(side), Some(place)) =
                (tracks.people[arrival].side, tracks.people[leaver].side, unreplaced)
            {
                tracks.people[arrival].side = Some(side);
                leavers.remove(place);
            }
        }
        for &(arrival, (first, _)) in group {
            let present = |side| {
                tracks
                    .people
                    .iter()
                    .filter(|track| track.side == Some(side) && track.at(first).is_some())
                    .count()
            };
            let shorter = if present(Side::Home) <= present(Side::Away) { Side::Home } else { Side::Away };
            tracks.people[arrival].side.get_or_insert(shorter);
        }
    }
}

/// For each period, 1 if home stands towards −x from away, and otherwise −1.
fn home_directions(tracks: &Tracks, snapshots: &[Snapshot]) -> [f32; 11] {
    let mut leads = [0.0_f32; 11];
    for snapshot in snapshots {
        let [home, away] = Side::BOTH.map(|side| {
            mean(
                snapshot
                    .players
                    .iter()
                    .filter(|(track, _)| tracks.people[*track].side == Some(side))
                    .map(|&(_, pos)| pos),
            )
        });
        leads[usize::from(snapshot.stamp.period())] +=
            home.zip(away).map_or(0.0, |(home, away)| away.x - home.x);
    }
    leads.map(f32::signum)
}
