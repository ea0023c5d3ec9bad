//! The counts that a broadcast shows, up to a given time.

use touchline_model::{Counts, Timeline};

use crate::possession::Possession;

pub struct Statistics {
    pub rows: Vec<Row>,
}

#[derive(Debug, PartialEq)]
pub struct Row {
    /// Its key in a language's file.
    pub name: &'static str,
    /// Home, then away.
    pub values: [u32; 2],
    pub is_percent: bool,
}

impl Row {
    pub fn text(&self, index: usize) -> String {
        format!("{}{}", self.values[index], if self.is_percent { "%" } else { "" })
    }
}

impl Statistics {
    /// A shoot-out does not count. A row that the stream has no data for is left out.
    pub fn until(timeline: &Timeline, t: f64, possession: &Possession) -> Self {
        let tally = timeline.tally(f64::NEG_INFINITY, t);
        let percent = |name, values| Row { name, values, is_percent: true };
        // In football, the usual rows are shown even at nil.
        let count = |name, is_usual: bool, pick: fn(Counts) -> u32| {
            let values = tally.teams.map(pick);
            (values != [0; 2] || is_usual && timeline.pitch().is_football()).then_some(Row {
                name,
                values,
                is_percent: false,
            })
        };
        let accuracy = tally.teams.map(|team| percentage(team.passes_completed, team.passes));
        let [home_secs, away_secs] = possession.secs_until(timeline, t);
        let home_share = (100.0 * home_secs / (home_secs + away_secs)).round() as u32;
        let rows = [
            (home_secs + away_secs > 0.0).then(|| percent("possession", [home_share, 100 - home_share])),
            count("shots", true, |team| team.shots),
            count("on_target", true, |team| team.shots_on_target),
            count("passes", false, |team| team.passes),
            tally.knows_pass_outcomes.then(|| percent("accuracy", accuracy)),
            count("corners", true, |team| team.corners),
            count("fouls", true, |team| team.fouls),
            count("offsides", false, |team| team.offsides),
            count("cards", true, |team| team.cards),
        ];
        Self { rows: rows.into_iter().flatten().collect() }
    }
}

fn percentage(part: u32, whole: u32) -> u32 {
    (100.0 * f64::from(part) / f64::from(whole.max(1))).round() as u32
}
