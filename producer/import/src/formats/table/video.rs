//! Makes people of a video tracker's tracks.
//!
//! A tracker gives a new id whenever it loses someone, its team and class flicker, and a bad homography throws
//! positions tens of metres.

use std::collections::BTreeMap;

use glam::Vec2;
use touchline_model::Millis;

use super::tracks::{Class, Point, Snapshot, Track, Tracks};

/// Metres outside the lines.
const MAX_RUN_OFF: f32 = 8.0;
/// How far someone can be from where he was: metres of tracking error, and metres a second.
const ERROR: f32 = 2.5;
const SPEED: f32 = 10.0;
/// A jump that is undone within this long was an error, and not a cut.
const MAX_SPIKE_MS: Millis = 1000;
const MAX_SPIKE_POINTS: usize = 60;
/// After this long unseen the viewer has faded a player out, so his id can go to anyone on his side.
const FADED_MS: Millis = 3000;
/// Keeps the whole match under the limit on people.
const MAX_PEOPLE: usize = 200;

/// Whether there are far more ids than people at any time.
pub fn has_broken_tracks(tracks: &Tracks, snapshots: &[Snapshot]) -> bool {
    let most_at_once = snapshots.iter().map(|snapshot| snapshot.players.len()).max().unwrap_or(0);
    tracks.people.iter().filter(|track| !track.points.is_empty()).count() > 20 + 2 * most_at_once
}

/// Gives each id the team and class that it mostly has. An id that two have at once is a shirt, and is left.
pub fn steady_labels(tracks: &mut Tracks) {
    let mut by_id: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, track) in tracks.people.iter().enumerate() {
        by_id.entry(track.label.id.clone()).or_default().push(index);
    }
    for mut alike in by_id.into_values().filter(|alike| alike.len() > 1) {
        let weight = |track: &Track| {
            (!track.label.team.is_empty() || track.label.class != Class::Player, track.points.len())
        };
        alike.sort_by_key(|&index| weight(&tracks.people[index]));
        let Some(main) = alike.pop() else { continue };
        for other in alike {
            if tracks.people[other].points.iter().all(|point| tracks.people[main].at(point.stamp).is_none()) {
                let points = std::mem::take(&mut tracks.people[other].points);
                tracks.people[main].absorb(points);
            }
        }
    }
    tracks.people.retain(|track| !track.points.is_empty());
}

/// Drops positions far off the pitch, and jumps that are soon undone. Returns how many.
pub fn reject_wild(tracks: &mut Tracks, pitch: Vec2) -> usize {
    let is_near = |pos: Vec2| (pos.abs() - pitch / 2.0).max_element() <= MAX_RUN_OFF;
    let mut dropped = 0;
    for track in &mut tracks.people {
        let (count, mut kept) = (track.points.len(), Vec::<Point>::new());
        track.points.retain(|point| is_near(point.pos));
        // A jump at either end has nothing beyond it to undo it.
        let mut rest = match &track.points[..] {
            [first, second, third, ..] if !can_reach(first, second) && can_reach(second, third) => {
                &track.points[1..]
            }
            all => all,
        };
        if let [.., third, second, last] = rest
            && !can_reach(second, last)
            && can_reach(third, second)
        {
            rest = &rest[..rest.len() - 1];
        }
        while let Some(next) = rest.first() {
            let skipped = kept.last().filter(|last| !can_reach(last, next)).and_then(|last| {
                let soon = rest
                    .iter()
                    .take(MAX_SPIKE_POINTS)
                    .take_while(|point| point.stamp.since(last.stamp) <= MAX_SPIKE_MS);
                soon.enumerate().find(|(_, point)| {
                    can_reach(last, point) && point.pos.distance(last.pos) < point.pos.distance(next.pos)
                })
            });
            let skipped = skipped.map_or(0, |(index, _)| index);
            kept.push(rest[skipped]);
            rest = &rest[skipped + 1..];
        }
        dropped += count - kept.len();
        track.points = kept;
    }
    for (_, status) in &mut tracks.statuses {
        dropped += usize::from(status.ball.take_if(|ball| !is_near(ball.truncate())).is_some());
    }
    dropped
}

/// Hands each track to the person who was lost nearest its start. Returns how many positions nobody could take.
pub fn join(tracks: &mut Tracks) -> usize {
    let mut waiting = std::mem::take(&mut tracks.people);
    waiting.retain(|track| !track.points.is_empty());
    waiting.sort_by_key(|track| track.points[0].stamp);
    let (people, mut dropped) = (&mut tracks.people, 0);
    for group in waiting.chunk_by_mut(|a, b| a.points[0].stamp == b.points[0].stamp) {
        let mut pairs = Vec::new();
        for (index, track) in group.iter().enumerate().take(MAX_PEOPLE) {
            pairs.extend(
                people
                    .iter()
                    .enumerate()
                    .filter_map(|(who, person)| Some((cost(person, track)?, who, index))),
            );
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, who, index) in pairs {
            let (person, track) = (&mut people[who], &mut group[index]);
            if cost(person, track).is_some() {
                person.side = person.side.or(track.side);
                person.label.class = person.label.class.max(track.label.class);
                person.points.append(&mut track.points);
            }
        }
        for track in group.iter_mut().filter(|track| !track.points.is_empty()) {
            let points = std::mem::take(&mut track.points);
            if people.len() < MAX_PEOPLE {
                people.push(Track { label: track.label.clone(), side: track.side, points });
            } else {
                dropped += points.len();
            }
        }
    }
    dropped
}

/// How unlikely it is that `track` goes on where `person` was lost. None if it cannot.
fn cost(person: &Track, track: &Track) -> Option<f32> {
    let (last, first) = (person.points.last()?, track.points.first()?);
    let gap = first.stamp.since(last.stamp);
    let is_rival = person.side.zip(track.side).is_some_and(|(own, other)| own != other);
    let is_same_class = person.label.class == track.label.class;
    if gap <= 0 || is_rival || person.is_player() != track.is_player() {
        None
    } else if gap > FADED_MS {
        (is_same_class && person.side == track.side).then(|| 1000.0 + last.pos.distance(first.pos))
    } else {
        let before = &person.points[person.points.len().saturating_sub(3)];
        let velocity = (last.pos - before.pos) / last.stamp.since(before.stamp).max(1) as f32;
        let expected = last.pos + velocity.clamp_length_max(SPEED / 1000.0) * gap.min(500) as f32;
        let cost = expected.distance(first.pos) + gap as f32 / 1000.0 + if is_same_class { 0.0 } else { 2.0 };
        can_reach(last, first).then_some(cost)
    }
}

fn can_reach(from: &Point, to: &Point) -> bool {
    from.pos.distance(to.pos) <= ERROR + SPEED * to.stamp.since(from.stamp) as f32 / 1000.0
}
