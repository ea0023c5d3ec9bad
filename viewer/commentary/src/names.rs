//! What the commentator calls a player, a team and the score.

use touchline_model::{PersonIx, Role, Side, Timeline, printable};

use crate::Language;
use crate::language::filled;

const MAX_NAME_CHARS: usize = 40;

/// `None` where the stream has only a placeholder, such as "Home".
pub fn team_name(timeline: &Timeline, side: Side) -> Option<&str> {
    let name = timeline.init().team(side).name.trim();
    let placeholders = ["", "home", "away", "home team", "away team", "unknown"];
    (!placeholders.iter().any(|placeholder| name.eq_ignore_ascii_case(placeholder))).then_some(name)
}

pub(crate) fn team(timeline: &Timeline, language: &Language, side: Side) -> String {
    team_name(timeline, side).map_or_else(|| language.text("speech", side.name()).to_owned(), short)
}

/// The family name, or the whole name if someone else has it too, or else the shirt number.
pub(crate) fn player(timeline: &Timeline, language: &Language, ix: PersonIx) -> Option<String> {
    let person = timeline.person(ix);
    let Some(name) = person.family_name() else {
        let number = person.player.number;
        return match person.role {
            Role::Keeper => Some(language.text("speech", "keeper").to_owned()),
            _ => (number > 0)
                .then(|| filled(language.text("speech", "number"), &[("number", number.to_string())])),
        };
    };
    let is_shared =
        timeline.people().iter().any(|other| other.ix != ix && other.player.name.ends_with(&name));
    Some(short(if is_shared { person.player.name.trim() } else { &name }))
}

/// The larger figure first, as a score is said.
pub(crate) fn score(language: &Language, score: [u32; 2]) -> String {
    let numbers = language.list("speech", "numbers");
    let [more, fewer] = [score[0].max(score[1]), score[0].min(score[1])]
        .map(|goals| numbers.get(goals as usize).cloned().unwrap_or_else(|| goals.to_string()));
    let form = if score[0] == score[1] && score[0] > 0 { "level_score" } else { "score" };
    filled(language.text("speech", form), &[("more", more), ("fewer", fewer)])
}

pub(crate) fn short(name: &str) -> String {
    printable(name).chars().take(MAX_NAME_CHARS).collect()
}
