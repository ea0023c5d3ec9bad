//! Writes settled tracks into the recording, as its roster and frames.

use touchline_model::Side;

use super::teams::Teams;
use super::tracks::{Class, Stamp, Track, Tracks};
use crate::recording::{Frame, Placed, Recording, Roster, Who};

/// Enough frames to show whose a team's id is.
const OWNER_FRAMES: usize = 500;

pub fn record(tracks: &Tracks, stamps: &[Stamp], teams: &Teams, recording: &mut Recording) {
    let people = tracks.people.iter().filter(|track| track.side.is_some() || !track.is_player());
    let mut people: Vec<_> = people
        .map(|track| (enlist(track, &mut recording.roster), track.label.estimate_bit, &track.points[..]))
        .collect();
    let owners = owners(tracks, teams, recording);
    let (mut statuses, mut frame) = (tracks.statuses.iter().peekable(), Frame::default());
    for &stamp in stamps {
        if recording.limit_passed().is_some() {
            return;
        }
        let status =
            statuses.next_if(|(own, _)| *own == stamp).map(|&(_, status)| status).unwrap_or_default();
        (frame.period, frame.t, frame.ball, frame.live) =
            (stamp.period(), stamp.t(), status.ball, status.live);
        frame.possession = status.owner.and_then(|owner| owners[usize::from(owner)]);
        frame.people.clear();
        for (who, estimate_bit, points) in &mut people {
            while let Some((point, rest)) = points.split_first().filter(|(point, _)| point.stamp == stamp) {
                frame.people.push(Placed {
                    who: *who,
                    pos: point.pos,
                    estimated: status.estimated & *estimate_bit != 0,
                });
                *points = rest;
            }
        }
        recording.frames.push(&frame);
    }
}

fn enlist(Track { label, side, .. }: &Track, roster: &mut Roster) -> Who {
    if label.class == Class::Official {
        return roster.identify(None, &format!("official_{}", label.id), None);
    }
    let who = match label.shirt.filter(|_| label.is_shirt_only) {
        Some(shirt) => roster.by_shirt(*side, shirt),
        None => roster.list(*side, &label.id, label.shirt, "", ""),
    };
    let person = &mut roster[who];
    person.is_listed = true;
    if !label.name.is_empty() {
        person.name.clone_from(&label.name);
    }
    if label.class == Class::Keeper || !label.position.is_empty() {
        person.play_at(if label.class == Class::Keeper { "GK" } else { &label.position });
    }
    who
}

/// The side that each of the table's words for possession means: a team's label, a player's id, or else a team's id
/// that is found nowhere else, which is that of the side nearer the ball.
fn owners(tracks: &Tracks, teams: &Teams, recording: &mut Recording) -> Vec<Option<Side>> {
    let by_player = |word: &str| {
        tracks.people.iter().find(|track| track.label.id == word && !track.label.is_shirt_only)?.side
    };
    let mut sides: Vec<_> =
        tracks.words.iter().map(|word| teams.side(word).or_else(|| by_player(word))).collect();
    let mut is_used = vec![false; sides.len()];
    tracks
        .statuses
        .iter()
        .filter_map(|(_, status)| status.owner)
        .for_each(|owner| is_used[usize::from(owner)] = true);
    let unknown: Vec<_> = (0..sides.len()).filter(|&word| is_used[word] && sides[word].is_none()).collect();
    let side = |is_home: bool| Some(if is_home { Side::Home } else { Side::Away });
    match unknown.iter().map(|&word| (word, home_lead(tracks, word))).take(3).collect::<Vec<_>>()[..] {
        [(one, Some(lead)), (other, Some(other_lead))] => {
            (sides[one], sides[other]) = (side(lead > other_lead), side(lead <= other_lead))
        }
        [(only, Some(lead))] if tracks.words[only].contains(char::is_numeric) => {
            sides[only] = side(lead > 0.0)
        }
        _ => {}
    }
    for word in unknown {
        if let Some(side) = recording.understood("side in possession", &tracks.words[word], sides[word]) {
            let kind = format!("took {} to be the {} team", tracks.words[word], side.name());
            recording
                .warnings
                .advise(&kind, None, || "its players are nearer the ball while it is in possession".into());
        }
    }
    sides
}

/// How many metres nearer the ball home is than away, on average, while `word` has possession.
fn home_lead(tracks: &Tracks, word: usize) -> Option<f32> {
    let owned = tracks.statuses.iter().filter(|(_, status)| status.owner == Some(word as u16));
    let leads = owned.clone().step_by(owned.count() / OWNER_FRAMES + 1).filter_map(|&(stamp, status)| {
        let ball = status.ball?.truncate();
        let [home, away] = Side::BOTH.map(|side| {
            let team = tracks.people.iter().filter(|track| track.side == Some(side));
            team.filter_map(|track| Some(track.at(stamp)?.distance(ball))).min_by(f32::total_cmp)
        });
        Some(away? - home?)
    });
    let (sum, count) = leads.fold((0.0, 0.0), |(sum, count), lead| (sum + lead, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
