//! Holds the goals that were found against the score and the scorers in the metadata.

use touchline_model::{EventKind, Millis, Side};

use super::goals::{Goal, Sureness};
use super::plays::Play;
use crate::recording::{Recording, Who, team_id};

/// How long before a goal its scorer may have been last seen on the ball.
const MAX_SHOT_DELAY_MS: Millis = 10_000;

/// Keeps the goals to believe: the surest, up to the stated score. Doubtful ones make up the number only if the whole
/// match was tracked, since in an excerpt the missing goals are elsewhere.
pub fn choose(goals: &mut Vec<Goal>, is_whole_match: bool, recording: &mut Recording) {
    goals.sort_by_key(|goal| goal.sureness);
    let (stated, mut counts) = (recording.stated_score, [0; 2]);
    goals.retain(|goal| {
        let is_believed = goal.sureness < Sureness::InThenUnseen
            || (stated.is_some() && (is_whole_match || goal.sureness == Sureness::InThenUnseen));
        let has_room = stated.is_none_or(|stated| counts[goal.side.index()] < stated[goal.side.index()]);
        if !has_room && goal.sureness < Sureness::InThenUnseen {
            let detail =
                || format!("in period {}; the score in the metadata has no room for it", goal.period);
            recording.warnings.add("left out what looked like a goal", None, detail);
        }
        counts[goal.side.index()] += u32::from(is_believed && has_room);
        is_believed && has_room
    });
    goals.sort_by_key(|goal| (goal.period, goal.t));
}

/// Where the metadata lists the scorers, gives each goal to one of them: whoever was last on the ball, or else whoever
/// has a goal to spare once the others are given.
pub fn name_scorers(goals: &mut [Goal], plays: &[Play<'_>], recording: &Recording) {
    let roster = &recording.roster;
    let mut spare = recording.stated_scorers.clone();
    let mut unnamed = Vec::new();
    for goal in goals {
        let Some(play) = plays.iter().find(|play| play.period == goal.period) else { continue };
        let mut recent = (0..=goal.scorer_spell)
            .rev()
            .take_while(|&spell| goal.t - play.spells[spell].until < MAX_SHOT_DELAY_MS);
        let place = |who: Who| spare.iter().position(|&own| own == (who, goal.side));
        match recent.find_map(|spell| Some((spell, place(play.spells[spell].who)?))) {
            Some((spell, place)) => (goal.scorer_spell, goal.scorer) = (spell, spare.remove(place).0),
            None => unnamed.push(goal),
        }
    }
    for goal in unnamed {
        let theirs = (0..spare.len()).filter(|&place| spare[place].1 == goal.side);
        // An own goal is the last resort.
        if let Some(place) = theirs.min_by_key(|&place| roster[spare[place].0].side != Some(goal.side)) {
            goal.scorer = spare.remove(place).0;
        }
    }
}

pub fn report(is_whole_match: bool, recording: &mut Recording) {
    let count = |side| {
        let is_theirs =
            |kind: &EventKind| matches!(kind, EventKind::Goal { team, .. } if *team == team_id(side));
        recording.events.iter().filter(|event| is_theirs(&event.kind)).count() as u32
    };
    let found = Side::BOTH.map(count);
    let Some(stated) = recording.stated_score.filter(|&stated| stated != found) else { return };
    let kind = format!(
        "the metadata's score is {}-{}, but the match as read ends {}-{}",
        stated[0], stated[1], found[0], found[1]
    );
    if is_whole_match || found[0] > stated[0] || found[1] > stated[1] {
        recording.warnings.add(&kind, None, || {
            "goals are missing from the data, or the files are of different matches".into()
        });
    } else {
        recording.warnings.advise(&kind, None, || "the data covers only part of it".into());
    }
}
