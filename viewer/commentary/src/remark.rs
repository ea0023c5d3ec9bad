//! Something to say, and its turning into words.

use touchline_model::{Millis, PersonIx, Side, Timeline};

use crate::language::{blanks_of, filled};
use crate::{Language, names};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Remark {
    /// A key of the language's `[lines]`.
    pub topic: &'static str,
    /// The side that `{team}` names. Without one, it is the player's.
    pub side: Option<Side>,
    pub player: Option<PersonIx>,
    pub other: Option<PersonIx>,
    pub count: Option<u32>,
    pub other_count: Option<u32>,
    /// From 0, calm, to 1.
    pub excitement: f32,
}

/// What is known when a line is said.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub timeline: &'a Timeline,
    pub language: &'a Language,
    pub t: Millis,
    /// False while goals and other events may be missing from the Timeline.
    pub knows_past: bool,
}

impl Moment<'_> {
    pub fn score(self) -> Option<[u32; 2]> {
        self.knows_past.then(|| self.timeline.score_at(self.t as f64))
    }

    pub fn leader(self) -> Option<Side> {
        self.score()
            .filter(|[home, away]| home != away)
            .map(|[home, away]| Side::BOTH[usize::from(away > home)])
    }

    pub fn minutes(self) -> u32 {
        self.timeline.clock_at(self.t as f64).total_seconds() / 60
    }
}

impl Remark {
    pub fn on(topic: &'static str) -> Self {
        Self { topic, ..Self::default() }
    }

    pub fn by(self, player: impl Into<Option<PersonIx>>) -> Self {
        Self { player: player.into(), ..self }
    }

    pub fn with(self, other: impl Into<Option<PersonIx>>) -> Self {
        Self { other: other.into(), ..self }
    }

    pub fn for_side(self, side: impl Into<Option<Side>>) -> Self {
        Self { side: side.into(), ..self }
    }

    pub fn counting(self, count: u32) -> Self {
        Self { count: Some(count), ..self }
    }

    pub fn against(self, other_count: u32) -> Self {
        Self { other_count: Some(other_count), ..self }
    }

    pub fn excited(self, excitement: f32) -> Self {
        Self { excitement, ..self }
    }

    /// Every line of the topic whose blanks are all known. One that names the player, or failing that the team,
    /// is preferred to one that does not.
    pub fn wordings(self, moment: Moment) -> Vec<String> {
        let Moment { timeline, language, t, .. } = moment;
        let side = self.side.or_else(|| timeline.person(self.player?).side);
        let team = |side| names::team(timeline, language, side);
        let player = |ix| names::player(timeline, language, ix);
        let known = [
            ("player", self.player.and_then(player)),
            ("other", self.other.and_then(player)),
            ("team", side.map(team)),
            ("opponents", side.map(|side| team(side.opponent()))),
            ("home", Some(team(Side::Home))),
            ("away", Some(team(Side::Away))),
            ("score", moment.score().map(|score| names::score(language, score))),
            ("penalties", timeline.shootout_at(t as f64).map(|kicks| names::score(language, kicks.score))),
            (
                "venue",
                timeline.init().venue.as_deref().map(str::trim).filter(|v| !v.is_empty()).map(names::short),
            ),
            (
                "minutes",
                Some(moment.minutes()).filter(|&minutes| minutes > 1).map(|minutes| minutes.to_string()),
            ),
            ("count", self.count.map(|count| count.to_string())),
            ("other_count", self.other_count.map(|count| count.to_string())),
        ];
        let known: Vec<_> = known.into_iter().filter_map(|(blank, value)| Some((blank, value?))).collect();
        let mut lines: Vec<_> = language.list("lines", self.topic).iter().collect();
        lines.retain(|line| blanks_of(line).all(|blank| known.iter().any(|(name, _)| *name == blank)));
        if let Some(best) =
            ["{player}", "{team}"].into_iter().find(|best| lines.iter().any(|l| l.contains(best)))
        {
            lines.retain(|line| line.contains(best));
        }
        lines.into_iter().map(|line| language.polished(filled(line, &known))).collect()
    }
}
