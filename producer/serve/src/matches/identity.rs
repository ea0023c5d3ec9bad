//! Whether two `match.init`s with one id are about one match. Producers reuse ids such as `live` or `match-1`.

use chrono::DateTime;
use touchline_model::MatchInit;

/// No two matches between the same teams start closer together than this.
const SAME_START_SECS: u64 = 3 * 60 * 60;

/// For a producer that connects. Only the rosters and the details may differ.
pub(crate) fn is_same_match(a: &MatchInit, b: &MatchInit) -> bool {
    has_same_sides(a, b) && secs_between_starts(a, b) == Some(0)
}

/// For a match in the store. A producer that was restarted with the server may give that moment as its start.
pub(super) fn continues(published: &MatchInit, ours: &MatchInit) -> bool {
    has_same_sides(published, ours)
        && published.field == ours.field
        && secs_between_starts(published, ours).is_some_and(|secs| secs < SAME_START_SECS)
}

/// For the next `match.init` in one stream, which may correct anything but cannot bring two other teams.
pub(crate) fn begins_another_match(current: &MatchInit, next: &MatchInit) -> bool {
    let is_playing = |name: &String| current.teams.iter().any(|team| team.name == *name);
    current.match_id != next.match_id || !next.teams.iter().any(|team| is_playing(&team.name))
}

fn has_same_sides(a: &MatchInit, b: &MatchInit) -> bool {
    a.match_id == b.match_id
        && a.teams.iter().zip(&b.teams).all(|(a, b)| (&a.id, &a.name) == (&b.id, &b.name))
}

/// `None` if they differ and cannot both be read.
fn secs_between_starts(a: &MatchInit, b: &MatchInit) -> Option<u64> {
    let secs =
        |init: &MatchInit| DateTime::parse_from_rfc3339(&init.start_time).ok().map(|start| start.timestamp());
    if a.start_time == b.start_time { Some(0) } else { Some(secs(a)?.abs_diff(secs(b)?)) }
}
