//! The counts that a broadcast shows, up to a given time.

use touchline_model::{EventKind, Restart, Severity, Timeline};

use crate::possession::Possession;

pub struct Statistics {
    pub rows: Vec<Row>,
}

#[derive(Debug, PartialEq)]
pub struct Row {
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
        let side_of = |id: &str| timeline.person(timeline.find(id)?).side;
        let [mut shots, mut on_target, mut passes, mut judged, mut completed] = [[0_u32; 2]; 5];
        let [mut corners, mut fouls, mut offsides, mut cards] = [[0_u32; 2]; 4];
        let events = timeline.events_between(f64::NEG_INFINITY, t).iter();
        for event in events.take_while(|event| event.kind != EventKind::ShootoutStart) {
            let Some(side) = event.kind.actor().and_then(|id| side_of(id)) else { continue };
            let team = side.index();
            match &event.kind {
                EventKind::Shot { on_target: is_on_target, .. } => {
                    shots[team] += 1;
                    on_target[team] += u32::from(*is_on_target);
                }
                EventKind::Pass { success, .. } => {
                    passes[team] += 1;
                    judged[team] += u32::from(success.is_some());
                    completed[team] += u32::from(*success == Some(true));
                }
                EventKind::OutOfBounds { restart: Restart::Corner, .. } => {
                    corners[side.opponent().index()] += 1
                }
                EventKind::Foul { severity, .. } => {
                    fouls[team] += 1;
                    cards[team] += u32::from(matches!(severity, Severity::Yellow | Severity::Red));
                }
                EventKind::Offside { .. } => offsides[team] += 1,
                _ => {}
            }
        }
        let count = |name, values| Some(Row { name, values, is_percent: false });
        let percent = |name, values| Row { name, values, is_percent: true };
        let accuracy = [0, 1].map(|team| percentage(completed[team], judged[team]));
        let [home_secs, away_secs] = possession.secs_until(timeline, t);
        let home_share = (100.0 * home_secs / (home_secs + away_secs)).round() as u32;
        let rows = [
            (home_secs + away_secs > 0.0).then(|| percent("Possession", [home_share, 100 - home_share])),
            count("Shots", shots),
            count("On target", on_target),
            count("Passes", passes).filter(|_| passes != [0; 2]),
            (judged != [0; 2]).then(|| percent("Pass accuracy", accuracy)),
            count("Corners", corners),
            count("Fouls", fouls),
            count("Offsides", offsides).filter(|_| offsides != [0; 2]),
            count("Cards", cards),
        ];
        Self { rows: rows.into_iter().flatten().collect() }
    }
}

fn percentage(part: u32, whole: u32) -> u32 {
    (100.0 * f64::from(part) / f64::from(whole.max(1))).round() as u32
}
