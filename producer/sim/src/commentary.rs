//! Turns what happens into lines of commentary, at a pace that could be spoken.

use std::collections::{BTreeMap, VecDeque};

use serde::Deserialize;
use touchline_model::{EventKind, Millis};

use crate::game::Game;
use crate::math::Random;

const SCRIPT: &str = include_str!("../../../assets/commentary/en.toml");
const MS_PER_LETTER: Millis = 60;

/// Each is a table of the script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Topic {
    Welcome, Restart, AddedTime, HalfTimeAhead, HalfTimeLevel, ExtraTime, ExtraTimeTurn, Win, Draw,
    EarlyOn, Level, Ahead, LateLevel, LateAhead,
    BuildUp, Probing, LongMove, LongBall, Switch, ThroughBall, Cross, Run, Beaten,
    Tackle, Interception, Clearance, Block, Held, Parried, Woodwork, NearMiss, Over, Wide,
    Goal, GoalAssisted, GoalHeader, GoalLongRange, GoalDeadBall, OwnGoal,
    Opener, Equaliser, Lead, LateLead, FurtherAhead, PulledBack,
    Corner, FreeKick, Penalty, Offside, Foul, YellowCard, SecondYellow, RedCard, Substitution,
    Shootout, ShootoutScored, ShootoutSaved, ShootoutMissed, ShootoutWon,
}

/// Something to comment on.
pub struct Cue {
    pub topic: Topic,
    /// The side that `{team}` names.
    pub side: usize,
    pub player: String,
    pub other: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    when: When,
    speaker: Option<String>,
    lines: Vec<String>,
    #[serde(skip)]
    unsaid: Vec<usize>,
    #[serde(skip)]
    last_said: Option<Millis>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum When {
    /// At once, even over another line.
    Now,
    /// As soon as the line before it is over.
    Next,
    /// Only if nobody is talking.
    Free,
    /// Only after a silence, and not if the subject came up lately.
    Lull,
}

/// Has its own random numbers, so that editing the script never changes a match.
pub struct Commentator {
    script: BTreeMap<Topic, Entry>,
    random: Random,
    quiet_from: Millis,
    waiting: VecDeque<Cue>,
}

impl Commentator {
    pub fn new(seed: u64) -> Self {
        let script = toml::from_str(SCRIPT).expect("a test reads the built-in script");
        Self { script, random: Random::new(!seed), quiet_from: 0, waiting: VecDeque::new() }
    }

    pub fn handle_cue(&mut self, cue: Cue, game: &Game) -> Option<EventKind> {
        let entry = &self.script[&cue.topic];
        let silence = game.t() - self.quiet_from;
        let is_stale = entry.last_said.is_some_and(|said| game.t() - said < 150_000);
        match entry.when {
            When::Now => self.waiting.clear(),
            When::Next => {
                self.waiting.push_back(cue);
                return None;
            }
            When::Free if silence >= 0 => {}
            When::Lull if silence >= 9000 && !is_stale => {}
            When::Free | When::Lull => return None,
        }
        Some(self.speak(&cue, game))
    }

    /// The line that was waiting its turn, if that has come.
    pub fn poll_line(&mut self, game: &Game) -> Option<EventKind> {
        let cue = self.waiting.pop_front_if(|_| game.t() >= self.quiet_from)?;
        Some(self.speak(&cue, game))
    }

    fn speak(&mut self, cue: &Cue, game: &Game) -> EventKind {
        let entry = self.script.get_mut(&cue.topic).expect("a test finds every topic in the script");
        // Every line is used once before any is used again.
        if entry.unsaid.is_empty() {
            entry.unsaid.extend(0..entry.lines.len());
        }
        let line = entry.unsaid.swap_remove(self.random.index(entry.unsaid.len()));
        let text = fill(&entry.lines[line], |name| blank(name, cue, game));
        entry.last_said = Some(game.t());
        self.quiet_from = game.t() + 800 + MS_PER_LETTER * text.chars().count() as Millis;
        let speaker = entry.speaker.clone().unwrap_or_else(|| "commentator".to_owned());
        EventKind::Commentary { text, speaker: Some(speaker), voice_id: None, audio_uri: None }
    }
}

fn blank(name: &str, cue: &Cue, game: &Game) -> Option<String> {
    let squads = &game.squads;
    let larger_first = |[a, b]: [u32; 2]| format!("{}-{}", a.max(b), a.min(b));
    Some(match name {
        "player" => cue.player.clone(),
        "other" => cue.other.clone()?,
        "team" => squads[cue.side].club.name.clone(),
        "opponents" => squads[1 - cue.side].club.name.clone(),
        "venue" => {
            squads[0].club.venue.clone().unwrap_or_else(|| format!("the home of {}", squads[0].club.name))
        }
        "score" => larger_first([squads[0].goals, squads[1].goals]),
        "penalties" => larger_first(game.shootout_score()?),
        "minutes" => counted(game.clock.reading(game.now()).total_seconds().div_ceil(60).max(1)),
        "added" => counted(game.clock.added_minutes()),
        _ => return None,
    })
}

fn counted(minutes: u32) -> String {
    format!("{minutes} minute{}", if minutes == 1 { "" } else { "s" })
}

/// One pass, so that braces in a name are never taken for a blank.
fn fill(template: &str, blank: impl Fn(&str) -> Option<String>) -> String {
    let mut parts = template.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_once('}').unwrap_or((part, ""));
        text += &blank(name).unwrap_or_else(|| format!("{{{name}}}"));
        text += rest;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_script_has_a_choice_of_lines_for_every_topic_and_only_known_blanks() {
        const BLANKS: [&str; 9] =
            ["player", "other", "team", "opponents", "venue", "score", "penalties", "minutes", "added"];
        let script = Commentator::new(0).script;
        assert_eq!(script.len(), Topic::ShootoutWon as usize + 1);
        for (topic, entry) in script {
            assert!(entry.lines.len() >= 2, "{topic:?}");
            for line in entry.lines {
                assert!(
                    !fill(&line, |name| BLANKS.contains(&name).then(String::new)).contains('{'),
                    "{line}"
                );
            }
        }
    }

    #[test]
    fn braces_in_a_name_are_only_text() {
        assert_eq!(fill("{player} scores", |_| Some("{team}".to_owned())), "{team} scores");
    }
}
