//! StatsBomb's vocabulary, put back into its own letter case so that the rest can match it exactly.

use serde_json::Value;

use crate::formats::reconstruction::RESTARTS;
use crate::recording::Recording;
use crate::value;

/// Where a `{id, name}` is, and the names there that change the reconstruction.
#[rustfmt::skip]
const WORDS: &[(&str, &[&str])] = &[
    ("/type/name", &[
        "Bad Behaviour", "Ball Receipt*", "Ball Recovery", "Block", "Carry", "Clearance", "Dispossessed", "Dribble",
        "Duel", "Foul Committed", "Foul Won", "Goal Keeper", "Interception", "Miscontrol", "Offside",
        "Own Goal Against", "Pass", "Shot", "Starting XI", "Substitution",
    ]),
    ("/pass/type/name", RESTARTS),
    ("/pass/outcome/name", &["Pass Offside"]),
    ("/pass/height/name", &["High Pass", "Low Pass"]),
    ("/pass/body_part/name", &["Head"]),
    ("/shot/type/name", RESTARTS),
    ("/shot/body_part/name", &["Head"]),
    ("/clearance/body_part/name", &["Head"]),
    ("/duel/type/name", &["Tackle"]),
    ("/duel/outcome/name", &["Lost", "Lost In Play", "Lost Out"]),
    ("/goalkeeper/type/name", &[
        "Goal Conceded", "Penalty Conceded", "Penalty Saved", "Penalty Saved to Post", "Save", "Saved to Post",
        "Shot Faced", "Shot Saved", "Shot Saved Off Target", "Shot Saved to Post",
    ]),
];

/// Lists that are complete, and where a stranger could cost a goal or send a player off.
#[rustfmt::skip]
const CLOSED_LISTS: &[(&str, &str, &[&str])] = &[
    ("/shot/outcome/name", "outcome of a shot", &[
        "Blocked", "Goal", "Off T", "Post", "Saved", "Saved Off T", "Saved Off Target", "Saved to Post", "Wayward",
    ]),
    ("/foul_committed/card/name", "card", CARDS),
    ("/bad_behaviour/card/name", "card", CARDS),
];

const CARDS: &[&str] = &["Yellow Card", "Second Yellow", "Red Card"];

pub fn respell(event: &mut Value, recording: &mut Recording) {
    for (path, words) in WORDS {
        if let Some(Value::String(name)) = event.pointer_mut(path)
            && let Some(word) = spelling(name, words)
        {
            word.clone_into(name);
        }
    }
    for (path, what, words) in CLOSED_LISTS {
        if let Some(Value::String(name)) = event.pointer_mut(path) {
            let word = recording.understood(what, name, spelling(name, words));
            word.unwrap_or_default().clone_into(name);
        }
    }
}

fn spelling(name: &str, words: &[&'static str]) -> Option<&'static str> {
    let name = value::tidy(name);
    words.iter().copied().find(|word| word.eq_ignore_ascii_case(name.trim()))
}
