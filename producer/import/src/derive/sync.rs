//! Fits a provider's events to the tracking.

use touchline_model::EventKind;

use super::plays::Play;
use crate::recording::Recording;

/// Events logged by eye are up to about this far out.
const MAX_ERROR_MS: u64 = 3000;

pub fn align(play: &Play<'_>, recording: &mut Recording) {
    if recording.has_events_with_home_left {
        let events = recording.events.iter_mut().filter(|event| event.period == play.period);
        events.for_each(|event| event.turn(play.home_direction));
    }
    if recording.has_loose_event_times {
        snap_to_touches(play, recording);
    }
}

/// Moves passes and shots to the moment at which the ball leaves the player.
fn snap_to_touches(play: &Play<'_>, recording: &mut Recording) {
    let start = recording.period_starts.get(&play.period).copied();
    let (mut unclaimed, mut shift) = (play.spells, 0);
    for event in recording.events.iter_mut().filter(|event| event.period == play.period && !event.is_derived)
    {
        match &event.kind {
            // The clocks were aligned on the kick-off, so that is right already.
            EventKind::Pass { from: player, .. } | EventKind::Shot { player, .. }
                if Some(event.t) != start =>
            {
                let who = recording.roster.with_id(player);
                let error = |index: &usize| unclaimed[*index].until.abs_diff(event.t);
                let his = (0..unclaimed.len()).filter(|&index| Some(unclaimed[index].who) == who);
                let nearest = his.min_by_key(error).filter(|index| error(index) <= MAX_ERROR_MS);
                shift = nearest.map_or(0, |index| unclaimed[index].until - event.t);
                unclaimed = &unclaimed[nearest.map_or(0, |index| index + 1)..];
            }
            // These follow their shot, and move with it.
            EventKind::Goal { own_goal: false, .. } | EventKind::Save { .. } => {}
            EventKind::Action { .. } => continue,
            _ => shift = 0,
        }
        event.t += shift;
    }
}
