//! Substitutions, from metadata that gives each player's time on the pitch.

use touchline_model::{EventKind, Millis};

use crate::recording::{Recording, Who, team_id};

const MAX_HANDOVER_MS: u64 = 60_000;

/// When a player came on, if he did not start, and when he went off. Any one clock will do.
pub struct Stint {
    pub who: Who,
    pub on: Option<Millis>,
    pub off: Option<Millis>,
}

/// Pairs each arrival with the team-mate who left then, and gives the time on the stints' clock.
pub fn substitutions(stints: &[Stint], recording: &mut Recording) -> Vec<(Millis, EventKind)> {
    let roster = &mut recording.roster;
    let mut leavers: Vec<_> = stints.iter().filter_map(|stint| Some((stint.who, stint.off?))).collect();
    let paired = stints.iter().filter_map(|&Stint { who, on, .. }| {
        let (on, side) = (on?, roster[who].side?);
        let handover = |index: &usize| leavers[*index].1.abs_diff(on);
        let mates = (0..leavers.len())
            .filter(|&index| leavers[index].0 != who && roster[leavers[index].0].side == Some(side));
        let index = mates.min_by_key(handover).filter(|index| handover(index) <= MAX_HANDOVER_MS)?;
        let (player_in, player_out) = (roster.cite(who)?, roster.cite(leavers.remove(index).0)?);
        Some((on, EventKind::Substitution { team: team_id(side), player_in, player_out }))
    });
    paired.collect()
}
