//! Goalkeepers and substitutions, from where and when players are seen.

use touchline_model::{EventKind, Millis, Side};

use super::survey::{Moment, Survey};
use crate::recording::{Recording, Who, team_id};

/// A keeper's mean distance from his goal line is under this share of the pitch's length.
const KEEPER_DEPTH: f64 = 0.22;
/// In a clip of an attack, defenders are often behind him. This deep, being last for half of it is enough.
const BESIEGED_KEEPER_DEPTH: f64 = 0.12;
/// The two halves of a substitution are this close in time, allowing for a player who limps off first.
const MAX_HANDOVER_MS: u64 = 180_000;

/// Marks as keeper whoever has no stated position and nearly always stands last, near his own goal.
pub fn find_keepers(survey: &Survey, recording: &mut Recording) {
    let length = f64::from(recording.pitch.x);
    for (period, side) in survey.periods.values().flat_map(|period| Side::BOTH.map(|side| (period, side))) {
        let defends_minus = (period.home_direction() > 0.0) == (side == Side::Home);
        let mut team: Vec<_> = recording.roster.people.iter_mut().zip(&period.stations).collect();
        team.retain(|(person, station)| person.side == Some(side) && station.frames > 0);
        // Television shows the keeper seldom, which leaves a defender as the last man in view.
        let has_keeper = team.iter().any(|(person, _)| person.is_keeper());
        for (person, station) in team {
            let mean_x = station.sum_x / f64::from(station.frames);
            let depth = length / 2.0 + if defends_minus { mean_x } else { -mean_x };
            let last = f64::from(station.outermost[usize::from(!defends_minus)]) / f64::from(station.frames);
            let is_last_man = last >= 0.9 || (last > 0.5 && depth < BESIEGED_KEEPER_DEPTH * length);
            let is_open = person.position == "SUB"
                || (person.position.is_empty() && (!has_keeper || survey.oddities.sees_whole_teams()));
            if is_open && is_last_man && depth < KEEPER_DEPTH * length && !person.is_stand_in {
                person.play_at("GK");
            }
        }
    }
}

/// Pairs each player who appears late with a team-mate who was last seen about then.
pub fn find_substitutions(survey: &Survey, recording: &mut Recording) {
    if !survey.oddities.sees_whole_teams() || recording.has_joined_tracks {
        return;
    }
    // Time played, with the intervals taken out.
    let played = |(number, t): Moment| -> Millis {
        let spans = survey.periods.range(..=number).filter_map(|(&own, period)| {
            Some(if own == number { t } else { period.glances.last()?.t } - period.glances.first()?.t + 1)
        });
        spans.sum()
    };
    // Someone who comes or goes inside a gap in the data could have replaced anyone.
    let is_watched = |(number, t): Moment| {
        let glances = &survey.periods[&number].glances;
        let index = glances.partition_point(|glance| glance.t < t);
        glances[index.saturating_sub(1)..glances.len().min(index + 2)]
            .iter()
            .all(|glance| glance.t.abs_diff(t) <= MAX_HANDOVER_MS)
    };
    let end = survey.presence.iter().flatten().map(|presence| played(presence.last)).max().unwrap_or(0);
    for side in Side::BOTH {
        let mut team: Vec<_> =
            (0..).zip(&survey.presence).filter_map(|(who, seen): (Who, _)| Some((who, (*seen)?))).collect();
        team.retain(|&(who, _)| {
            recording.roster[who].side == Some(side) && !recording.roster[who].is_stand_in
        });
        team.sort_by_key(|(_, seen)| seen.first);
        let Some(start) = team.first().map(|(_, seen)| played(seen.first)) else { continue };
        let mut leavers: Vec<_> =
            team.iter().filter(|(_, seen)| played(seen.last) < end && is_watched(seen.last)).collect();
        for &(arrival, seen) in
            team.iter().filter(|(_, seen)| played(seen.first) > start + 10_000 && is_watched(seen.first))
        {
            let handover = |index: &usize| played(leavers[*index].1.last).abs_diff(played(seen.first));
            let could_leave = |index: &usize| {
                let leaver = leavers[*index].1;
                handover(index) <= MAX_HANDOVER_MS && leaver.first < seen.first && leaver.last < seen.last
            };
            let Some(index) = (0..leavers.len()).filter(could_leave).min_by_key(handover) else { continue };
            let leaver = leavers.remove(index).0;
            if let (Some(player_in), Some(player_out)) =
                (recording.roster.cite(arrival), recording.roster.cite(leaver))
            {
                let kind = EventKind::Substitution { team: team_id(side), player_in, player_out };
                recording.happen(seen.first.0, seen.first.1, kind).is_derived = true;
            }
        }
    }
}
