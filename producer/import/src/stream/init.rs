//! The `match.init` of an import.

use chrono::{Datelike, SecondsFormat};
use touchline_model::{Field, MatchInit, Player, Side, Team};

use crate::Format;
use crate::derive::Derived;
use crate::recording::{Person, Recording, team_id};

/// Keeps `match.init` far below the limit on a line, whatever the files call things.
const MAX_NAME_CHARS: usize = 100;

pub fn match_init(format: Format, recording: &Recording, derived: &Derived) -> MatchInit {
    let text = |text: &str| (!text.is_empty()).then(|| shortened(text));
    let teams = Side::BOTH.map(|side| {
        let sheet = &recording.teams[side.index()];
        let people = recording.roster.people.iter().zip(&derived.presence);
        let squad =
            people.filter(|(person, seen)| person.side == Some(side) && (person.is_listed || seen.is_some()));
        Team {
            id: team_id(side),
            name: shortened(&sheet.name),
            short_name: text(&sheet.short_name)
                .or_else(|| code(&sheet.name, &recording.teams[side.opponent().index()].name)),
            kit: sheet.kit.clone(),
            players: squad.map(|(person, _)| player(person)).collect(),
            ..Team::default()
        }
    });
    // The id becomes a folder's name and a part of URLs.
    let id = format!("{}-{}", format.name(), shortened(&recording.match_id));
    let id = id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    let mut init =
        MatchInit::new(id.trim_end_matches('-'), Field::grass(recording.pitch.x, recording.pitch.y), teams);
    if let Some(kick_off) = recording.kick_off.filter(|time| (1900..=9999).contains(&time.year())) {
        init.start_time = kick_off.to_rfc3339_opts(SecondsFormat::Secs, true);
    }
    (init.venue, init.competition) = (text(&recording.venue), text(&recording.competition));
    init.producer = Some(format!("Touchline, from {}", format.title()));
    if format.is_reconstructed() {
        init.extra.insert("x_estimated".into(), true.into());
    }
    init
}

/// Three letters for the score line where the start of the name will not do: `1. FC Example`, `Team A`.
fn code(name: &str, opponent: &str) -> Option<String> {
    let own_words =
        || name.split_whitespace().filter(|word| !opponent.split_whitespace().any(|other| other == *word));
    let word = own_words()
        .find(|word| word.chars().count() > 3 && word.starts_with(char::is_alphabetic))
        .or(own_words().next_back())?;
    (!name.starts_with(word)).then(|| word.chars().take(3).collect::<String>().to_uppercase())
}

fn player(person: &Person) -> Player {
    let name = match (person.name.as_str(), person.number) {
        ("", Some(number)) => format!("Player {number}"),
        ("", None) => "Unknown".to_owned(),
        (name, _) => shortened(name),
    };
    let (id, number, position) = (person.id.clone(), person.number.unwrap_or(0), shortened(&person.position));
    Player { id, name, number, position, ..Player::default() }
}

fn shortened(text: &str) -> String {
    text.chars().take(MAX_NAME_CHARS).collect()
}
