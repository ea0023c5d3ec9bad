//! The figures that leave the program: a passage's totals and one moment's measures.
//!
//! Lengths are in metres, speeds in m/s, and shares run from 0 to 1.

mod full;
mod html;
mod moment;
mod sheet;
mod svg;
mod text;

use serde::Serialize;
use touchline_model::{Counts, Millis, PersonIx, Side, Timeline};

pub use full::{FullMomentReport, FullReport};
pub use html::{gallery_html, situation_html};
pub use moment::{MomentReport, TeamMoment};
pub use sheet::spreadsheet_text;
pub use svg::shot_radius;

use crate::{Filter, Measure, Passage, Possession, Series, Settings, Workload, ZONE_NAMES};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub match_id: String,
    pub from_t: Millis,
    pub to_t: Millis,
    pub live_minutes: f64,
    pub filter: Filter,
    pub settings: Settings,
    /// Home, then away.
    pub teams: [TeamReport; 2],
    /// Everyone who took part, home first, by shirt number.
    pub players: Vec<PlayerReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TeamReport {
    pub id: String,
    pub name: String,
    pub side: Side,
    pub possession: Option<f64>,
    pub territory: Option<f64>,
    #[serde(flatten)]
    pub totals: Totals,
    pub in_possession: MedianShape,
    pub out_of_possession: MedianShape,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayerReport {
    #[serde(skip)]
    pub ix: PersonIx,
    pub id: String,
    pub name: String,
    pub number: u16,
    pub side: Side,
    /// Minutes tracked.
    pub minutes: f64,
    #[serde(flatten)]
    pub totals: Totals,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    pub distance: f64,
    #[serde(serialize_with = "by_zone_name")]
    pub zones: [f64; 5],
    pub sprints: usize,
    pub top_speed: f64,
    pub passes: usize,
    pub passes_completed: usize,
    pub shots: usize,
    pub shots_on_target: usize,
    pub goals: usize,
}

/// With the ball live.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MedianShape {
    pub length: Option<f64>,
    pub width: Option<f64>,
    pub line_height: Option<f64>,
    pub hull_area: Option<f64>,
    pub stretch: Option<f64>,
}

impl Report {
    pub fn of(timeline: &Timeline, passage: &Passage, filter: Filter, settings: &Settings) -> Self {
        let tally = timeline.tally(passage.from as f64, passage.to as f64);
        // Whoever passes, shoots or scores has the ball.
        let filtered =
            |counts: Counts| if filter.possession == Possession::Out { Counts::default() } else { counts };
        let mut players = Vec::new();
        for person in timeline.people() {
            let Some(side) = person.side else { continue };
            let workload = Workload::of(timeline, passage, person.ix, filter, settings);
            let totals = Totals::of(&workload).with(filtered(tally.players[person.ix.index()]));
            if workload.secs > 0.0 || totals != Totals::default() {
                players.push(PlayerReport {
                    ix: person.ix,
                    id: person.player.id.to_string(),
                    name: person.player.name.clone(),
                    number: person.player.number,
                    side,
                    minutes: rounded(workload.secs / 60.0, 2),
                    totals,
                });
            }
        }
        players.sort_by_key(|player| (player.side, player.number));

        let series = Series::of(timeline, passage, settings);
        let teams = Side::BOTH.map(|side| {
            let squad = players.iter().filter(|player| player.side == side);
            let running = squad.fold(Totals::default(), |sum, player| sum.plus(&player.totals));
            let totals = running.with(filtered(tally.teams[side.index()]));
            TeamReport {
                id: timeline.init().team(side).id.to_string(),
                name: team_name(timeline, side).to_owned(),
                side,
                possession: passage.possession_share(side).map(|share| rounded(share, 3)),
                territory: passage.territory_share(timeline, side).map(|share| rounded(share, 3)),
                totals,
                in_possession: MedianShape::of(&series, side, Possession::In),
                out_of_possession: MedianShape::of(&series, side, Possession::Out),
            }
        });
        Self {
            match_id: timeline.init().match_id.to_string(),
            from_t: passage.from,
            to_t: passage.to,
            live_minutes: rounded(passage.secs_where(|phase| phase.live) / 60.0, 2),
            filter,
            settings: *settings,
            teams,
            players,
        }
    }
}

impl Totals {
    fn of(workload: &Workload) -> Self {
        let zones = workload.zone_metres.map(|metres| rounded(metres, 1));
        Self {
            distance: rounded(zones.iter().sum::<f64>(), 1),
            zones,
            sprints: workload.sprints.len(),
            top_speed: rounded(workload.top_speed, 2),
            ..Self::default()
        }
    }

    fn with(self, counts: Counts) -> Self {
        Self {
            passes: counts.passes as usize,
            passes_completed: counts.passes_completed as usize,
            shots: counts.shots as usize,
            shots_on_target: counts.shots_on_target as usize,
            goals: counts.goals as usize,
            ..self
        }
    }

    /// Adds the running alone.
    fn plus(self, other: &Self) -> Self {
        Self {
            distance: rounded(self.distance + other.distance, 1),
            zones: std::array::from_fn(|zone| rounded(self.zones[zone] + other.zones[zone], 1)),
            sprints: self.sprints + other.sprints,
            top_speed: self.top_speed.max(other.top_speed),
            ..self
        }
    }
}

impl MedianShape {
    fn of(series: &Series, side: Side, possession: Possession) -> Self {
        let filter = Filter { live_only: true, possession };
        let median = |measure| series.median(measure, side, filter).map(|value| rounded(value, 1));
        Self {
            length: median(Measure::Length),
            width: median(Measure::Width),
            line_height: median(Measure::LineHeight),
            hull_area: median(Measure::HullArea),
            stretch: median(Measure::Stretch),
        }
    }

    /// Each figure with its title and unit.
    pub fn rows(&self) -> [(&'static str, Option<f64>); 5] {
        [
            ("Length m", self.length),
            ("Width m", self.width),
            ("Line height m", self.line_height),
            ("Hull m²", self.hull_area),
            ("Stretch m", self.stretch),
        ]
    }
}

/// Whether the stream says that its positions were worked out from events rather than tracked.
pub fn is_reconstruction(timeline: &Timeline) -> bool {
    timeline.init().extra.get("x_estimated").and_then(|flag| flag.as_bool()) == Some(true)
}

/// The team's name, or its id if it has none.
pub fn team_name(timeline: &Timeline, side: Side) -> &str {
    let team = timeline.init().team(side);
    if team.name.trim().is_empty() { &team.id } else { &team.name }
}

pub(crate) fn rounded(value: impl Into<f64>, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (value.into() * scale).round() / scale + 0.0
}

fn by_zone_name<S: serde::Serializer>(zones: &[f64; 5], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(ZONE_NAMES.iter().zip(zones))
}
