//! A match at a glance: all that pages and cards show of it.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use touchline_model::{Branding, Color, EventKind, KitPattern, Millis, Side, Sport, Timeline, printable};

/// A stream may send a megabyte for a name.
const MAX_NAME_CHARS: usize = 80;
/// Enough for football. Other sports score too often to list.
const MAX_GOALS_LISTED: usize = 8;
/// A link to a goal starts this long before it.
const BUILD_UP_MS: Millis = 8000;

/// A match at a glance. It is stored in a site's [`Index`](crate::Index), so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The match's name in paths.
    pub(crate) key: String,
    pub(crate) teams: [Team; 2],
    pub(crate) is_live: bool,
    pub(crate) stage: Stage,
    pub(crate) competition: Option<String>,
    pub(crate) venue: Option<String>,
    /// As `2026-05-30`.
    pub(crate) date: Option<String>,
    /// The name of the stream's branding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    channel: Option<String>,
    /// The channel's. Like a crest, it lies in the stream's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) logo: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Team {
    pub name: String,
    /// Shorter names, for a card whose fonts lack the first.
    pub other_names: Vec<String>,
    pub shirt: Color,
    pub trim: Color,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pattern: Option<(KitPattern, Color)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sleeves: Option<Color>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crest: Option<String>,
    pub score: u32,
    pub penalties: Option<u32>,
    pub scorers: Vec<Scorer>,
    pub unlisted_goals: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scorer {
    pub name: String,
    pub is_own_goal: bool,
    pub goals: Vec<Goal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub minute: String,
    pub watch_from: Millis,
}

/// How far the stream has got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    NotStarted,
    /// With the minute, or in other sports the period.
    Playing(String),
    HalfTime,
    Break,
    Shootout,
    FullTime,
    AfterExtraTime,
}

impl Summary {
    /// The match as it stands at the end of `timeline`. `key` is its name in paths, and must be safe in one.
    pub fn of(key: &str, timeline: &Timeline, is_live: bool) -> Self {
        let (init, branding) = (timeline.init(), timeline.init().branding().unwrap_or_default());
        let date = init.start_time.get(..10).filter(|day| *day != "1970-01-01" && parse_date(day).is_some());
        Self {
            key: key.to_owned(),
            teams: Side::BOTH.map(|side| team(timeline, side)),
            is_live,
            stage: stage(timeline),
            competition: init.competition.as_deref().and_then(tidy),
            venue: init.venue.as_deref().and_then(tidy),
            date: date.map(str::to_owned),
            channel: tidy(&branding.name),
            logo: branding.logo_uri.filter(|uri| Branding::is_kept_picture(uri)),
        }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn channel(&self) -> Option<&str> {
        self.channel.as_deref()
    }

    /// The files that its card shows, from the stream's folder.
    pub fn pictures(&self) -> impl Iterator<Item = &str> {
        self.teams.iter().map(|team| &team.crest).chain([&self.logo]).filter_map(Option::as_deref)
    }

    /// The same match, under another name in paths.
    pub fn with_key(self, key: &str) -> Self {
        Self { key: key.to_owned(), ..self }
    }

    /// The same match, once no more of it is coming.
    pub fn no_longer_live(self) -> Self {
        Self { is_live: false, ..self }
    }

    /// `Redmoor Rovers 2–1 Harbour Athletic`, or with `v` before the start.
    pub fn title(&self) -> String {
        let [home, away] = &self.teams;
        let score = self.score().map_or("v".to_owned(), |[home, away]| format!("{home}–{away}"));
        let kicks = self.shootout().map(|kicks| format!(" ({kicks})")).unwrap_or_default();
        format!("{} {score} {}{kicks}", home.name, away.name)
    }

    /// Whether [`card`](crate::card) draws the two alike.
    pub fn has_same_card(&self, other: &Self) -> bool {
        self.card_version() == other.card_version()
    }

    /// Changes when the card does. Sites that show previews keep a picture for as long as its URL lasts.
    pub(crate) fn card_version(&self) -> u32 {
        let shown =
            (&self.teams, self.score(), self.lasting_state(), self.details(), &self.channel, &self.logo);
        crate::app::checksum(&serde_json::to_vec(&shown).expect("a summary is plain data"))
    }

    pub(crate) fn score(&self) -> Option<[u32; 2]> {
        let score = self.teams.each_ref().map(|team| team.score);
        (self.stage != Stage::NotStarted || score != [0, 0]).then_some(score)
    }

    /// `4–3 on penalties`.
    pub(crate) fn shootout(&self) -> Option<String> {
        Some(format!("{}–{} on penalties", self.teams[0].penalties?, self.teams[1].penalties?))
    }

    /// Whether the match is on the air and has not been decided.
    pub(crate) fn is_in_progress(&self) -> bool {
        self.is_live && !self.is_decided()
    }

    pub(crate) fn has_lost(&self, side: Side) -> bool {
        let [own, other] = [side, side.opponent()].map(|side| &self.teams[side.index()]);
        self.is_decided() && (own.penalties, own.score) < (other.penalties, other.score)
    }

    fn is_decided(&self) -> bool {
        matches!(self.stage, Stage::FullTime | Stage::AfterExtraTime)
    }

    /// The state in words that stay true for more than a minute.
    pub(crate) fn lasting_state(&self) -> &'static str {
        match self.stage {
            Stage::FullTime => "Full time",
            Stage::AfterExtraTime => "After extra time",
            _ if self.is_live => "Live",
            _ => "Replay",
        }
    }

    /// Where a match in progress has got to.
    pub(crate) fn clock(&self) -> Option<&str> {
        let clock = match &self.stage {
            Stage::NotStarted => "Starting soon",
            Stage::Playing(minute) => minute,
            Stage::HalfTime => "Half time",
            Stage::Break => "Break",
            Stage::Shootout => "Penalties",
            Stage::FullTime | Stage::AfterExtraTime => return None,
        };
        self.is_live.then_some(clock)
    }

    /// `30 May 2026`.
    pub(crate) fn day(&self) -> Option<String> {
        Some(parse_date(self.date.as_deref()?)?.format("%-d %B %Y").to_string())
    }

    /// Those of the competition, the venue and the day that are known.
    pub(crate) fn details(&self) -> Vec<String> {
        [self.competition.clone(), self.venue.clone(), self.day()].into_iter().flatten().collect()
    }
}

fn team(timeline: &Timeline, side: Side) -> Team {
    let team = timeline.init().team(side);
    let plain = if side == Side::Home { "Home" } else { "Away" };
    let names = [&team.name, team.short_name.as_deref().unwrap_or_default(), &team.id, plain];
    let mut names = names.into_iter().filter_map(tidy);
    let first_t = timeline.frame_span().map_or(0, |(first, _)| first);
    let mut goals = timeline.goals().filter(|goal| goal.side == side);
    let mut scorers: Vec<(_, Scorer)> = Vec::new();
    for goal in goals.by_ref().take(MAX_GOALS_LISTED) {
        let who = (goal.scorer, goal.own_goal);
        let place = scorers.iter().position(|(known, _)| *known == who).unwrap_or_else(|| {
            let name = goal.scorer.and_then(|ix| player_name(&timeline.person(ix).player));
            let name = name.unwrap_or_else(|| "Goal".to_owned());
            scorers.push((who, Scorer { name, is_own_goal: goal.own_goal, goals: Vec::new() }));
            scorers.len() - 1
        });
        scorers[place].1.goals.push(Goal {
            minute: timeline.clock_at(goal.t as f64).minute_label(),
            watch_from: goal.t.saturating_sub(BUILD_UP_MS).max(first_t),
        });
    }
    let design = team.kit.design();
    let trim = design.trim.unwrap_or(team.kit.secondary);
    Team {
        name: names.next().unwrap_or_default(),
        other_names: names.collect(),
        shirt: team.kit.primary,
        trim,
        pattern: (design.pattern != KitPattern::Plain)
            .then(|| (design.pattern, design.pattern_color.unwrap_or(trim))),
        sleeves: design.sleeves,
        crest: design.crest_uri.filter(|uri| Branding::is_kept_picture(uri)),
        score: timeline.score_at(f64::INFINITY)[side.index()],
        penalties: timeline.shootout_at(f64::INFINITY).map(|shootout| shootout.score[side.index()]),
        scorers: scorers.into_iter().map(|(_, scorer)| scorer).collect(),
        unlisted_goals: goals.count(),
    }
}

fn player_name(player: &touchline_model::Player) -> Option<String> {
    tidy(&player.name).or_else(|| (player.number > 0).then(|| format!("No. {}", player.number)))
}

fn stage(timeline: &Timeline) -> Stage {
    let Some((_, now)) = timeline.span() else { return Stage::NotStarted };
    let clock = timeline.clock_at(now as f64);
    let is_football = timeline.init().sport == Sport::Soccer;
    let ends_period =
        |kind: &EventKind| matches!(kind, EventKind::PeriodEnd { period } if Some(*period) == clock.period);
    if timeline.has_ended_at(f64::INFINITY) {
        if is_football && clock.period > Some(2) { Stage::AfterExtraTime } else { Stage::FullTime }
    } else if timeline.shootout_at(f64::INFINITY).is_some() {
        Stage::Shootout
    } else if timeline.events().iter().any(|event| ends_period(&event.kind)) {
        if is_football && clock.period == Some(1) { Stage::HalfTime } else { Stage::Break }
    } else if timeline.frame_span().is_none() {
        Stage::NotStarted
    } else {
        let period = clock.period.filter(|_| !is_football);
        Stage::Playing(period.map_or_else(|| clock.minute_label(), |period| format!("Period {period}")))
    }
}

/// One line of a sensible length, unless it is blank.
fn tidy(text: &str) -> Option<String> {
    let mut chars = text.trim().chars();
    let start: String = chars.by_ref().take(MAX_NAME_CHARS).collect();
    let line = printable(&start).split_whitespace().collect::<Vec<_>>().join(" ");
    (!line.is_empty()).then(|| if chars.next().is_some() { line + "…" } else { line })
}

fn parse_date(text: &str) -> Option<NaiveDate> {
    NaiveDate::parse_from_str(text, "%Y-%m-%d").ok()
}
