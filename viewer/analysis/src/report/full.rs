//! A report with all that is known of its figures: what the chances were worth, and which figures are estimates.

use std::fmt::{self, Display, Formatter};

use serde::{Serialize, Serializer};
use touchline_model::{Side, Timeline};

use super::{MomentReport, PlayerReport, Report, TeamReport, is_reconstruction, rounded, sheet, text};
use crate::{Filter, Passage, Settings, Value};

/// This many frames tell what part of a player's positions were estimated.
const ESTIMATE_SAMPLES: usize = 5000;
/// A smaller part does not make his figures estimates.
const LEAST_MARKED_SHARE: f64 = 0.05;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FullReport {
    pub report: Report,
    pub value: Value,
    /// For each of the report's players, the part of his positions that were not measured.
    pub estimated_shares: Vec<f64>,
    pub is_reconstruction: bool,
}

impl FullReport {
    pub fn of(timeline: &Timeline, passage: &Passage, filter: Filter, settings: &Settings) -> Self {
        let (report, is_reconstruction) =
            (Report::of(timeline, passage, filter, settings), is_reconstruction(timeline));
        let stride = passage.ticks.len().div_ceil(ESTIMATE_SAMPLES).max(1);
        let frames: Vec<_> =
            timeline.frames_between(passage.from as f64, passage.to as f64).step_by(stride).collect();
        let share = |player: &PlayerReport| {
            let seen = frames.iter().filter_map(|frame| frame.person(player.ix));
            let share =
                seen.clone().filter(|placed| placed.estimated).count() as f64 / seen.count().max(1) as f64;
            if is_reconstruction { 1.0 } else { rounded(share, 2) }
        };
        let estimated_shares = report.players.iter().map(share).collect();
        Self {
            report,
            value: Value::of(timeline, passage.from, passage.to),
            estimated_shares,
            is_reconstruction,
        }
    }

    /// Whether the running of the player at this place in the report is an estimate.
    pub fn is_estimated(&self, player: usize) -> bool {
        self.estimated_shares[player] >= LEAST_MARKED_SHARE
    }

    pub(crate) fn is_team_estimated(&self, side: Side) -> bool {
        let mut players = self.report.players.iter().enumerate();
        players.any(|(index, player)| player.side == side && self.is_estimated(index))
    }

    /// What the mark on an estimate means, if there is any.
    pub fn estimate_note(&self) -> Option<&'static str> {
        Side::BOTH.into_iter().any(|side| self.is_team_estimated(side)).then_some(match self.is_reconstruction {
            true => "~ marks estimates: this match is reconstructed from events, so running and shapes are not measured.",
            false => "~ marks estimates: 5% or more of the positions behind them were not measured.",
        })
    }

    /// [`Report::to_csv`], with the columns `xg`, `ppda` and `estimated`.
    pub fn to_csv(&self, delimiter: u8) -> String {
        let cells = |more: More| {
            [sheet::optional(Some(more.xg)), sheet::optional(more.ppda), more.estimated.to_string()]
        };
        let players = (0..self.report.players.len()).map(|index| self.of_player(index));
        let rows = players.chain(Side::BOTH.map(|side| self.of_team(side))).map(cells);
        sheet::widened(&self.report.to_csv(delimiter), delimiter, ["xg", "ppda", "estimated"], rows)
    }

    pub(super) fn of_player(&self, index: usize) -> More {
        let his = self.value.shots.iter().filter(|shot| shot.players[0] == self.report.players[index].ix);
        let xg = self.counted(his.filter_map(|shot| shot.xg).sum());
        More {
            xg,
            ppda: None,
            estimated: self.is_estimated(index),
            estimated_share: Some(self.estimated_shares[index]),
        }
    }

    pub(super) fn of_team(&self, side: Side) -> More {
        More {
            xg: self.counted(self.value.xg[side.index()]),
            ppda: self.value.ppda[side.index()].map(|ppda| rounded(ppda, 1)),
            estimated: self.is_team_estimated(side),
            estimated_share: None,
        }
    }

    /// Whoever shoots has the ball.
    fn counted(&self, xg: f32) -> f64 {
        if self.report.filter.possession == crate::Possession::Out { 0.0 } else { rounded(xg, 2) }
    }
}

/// What a full report adds to a player or a team.
#[derive(Serialize)]
pub(super) struct More {
    pub xg: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ppda: Option<f64>,
    pub estimated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimated_share: Option<f64>,
}

impl Serialize for FullReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Joined<'a, T> {
            #[serde(flatten)]
            own: &'a T,
            #[serde(flatten)]
            more: More,
        }
        #[derive(Serialize)]
        struct Whole<'a> {
            match_id: &'a str,
            from_t: i64,
            to_t: i64,
            live_minutes: f64,
            estimated: bool,
            filter: Filter,
            settings: Settings,
            xg_source: &'a str,
            teams: [Joined<'a, TeamReport>; 2],
            players: Vec<Joined<'a, PlayerReport>>,
            momentum: Vec<(i64, f64)>,
        }
        let Report { match_id, from_t, to_t, live_minutes, filter, settings, teams, players } = &self.report;
        let whole = Whole {
            match_id,
            from_t: *from_t,
            to_t: *to_t,
            live_minutes: *live_minutes,
            estimated: self.estimate_note().is_some(),
            filter: *filter,
            settings: *settings,
            xg_source: if self.value.is_xg_stated { "provider" } else { "model" },
            teams: teams.each_ref().map(|own| Joined { own, more: self.of_team(own.side) }),
            players: players
                .iter()
                .enumerate()
                .map(|(index, own)| Joined { own, more: self.of_player(index) })
                .collect(),
            momentum: self.value.momentum.iter().map(|&(t, lead)| (t, rounded(lead, 3))).collect(),
        };
        whole.serialize(serializer)
    }
}

impl Display for FullReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        text::write_report(f, &self.report, Some(self))?;
        writeln!(f, "xG is {}.", self.value.xg_source())?;
        self.estimate_note().map_or(Ok(()), |note| writeln!(f, "{note}"))
    }
}

/// A [`MomentReport`], and whether any position in it is an estimate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FullMomentReport {
    #[serde(flatten)]
    pub report: MomentReport,
    pub estimated: bool,
}

impl FullMomentReport {
    pub fn new(timeline: &Timeline, report: MomentReport) -> Self {
        let mut people = timeline.frame_at(report.t as f64).into_iter().flat_map(|frame| frame.people());
        Self { estimated: is_reconstruction(timeline) || people.any(|(_, placed)| placed.estimated), report }
    }

    pub fn to_csv(&self) -> String {
        sheet::widened(
            &self.report.to_csv(),
            b',',
            ["estimated"],
            std::iter::repeat([self.estimated.to_string()]),
        )
    }
}

impl Display for FullMomentReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let note =
            if self.estimated { "\nThese are estimates: some positions were not measured.\n" } else { "" };
        write!(f, "{}{note}", self.report)
    }
}
