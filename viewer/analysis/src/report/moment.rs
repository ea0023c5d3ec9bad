//! One moment's measures.

use glam::Vec2;
use serde::Serialize;
use touchline_model::{Millis, Side, Timeline};

use super::{rounded, team_name};
use crate::{PitchControl, Settings, Shape, Snapshot, Voronoi};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MomentReport {
    pub t: Millis,
    pub clock: String,
    pub possession: Option<Side>,
    /// Home, then away.
    pub teams: [TeamMoment; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control_at: Option<[f64; 2]>,
    /// Home's pitch control at `control_at`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control: Option<f64>,
}

/// A figure is `None` where the team has too few players for it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TeamMoment {
    pub id: String,
    pub name: String,
    pub side: Side,
    pub players: usize,
    /// 1 for +x, −1 for −x.
    pub attacks: i8,
    pub length: Option<f64>,
    pub width: Option<f64>,
    pub hull_area: Option<f64>,
    pub centroid: Option<[f64; 2]>,
    pub stretch: Option<f64>,
    pub line_height: Option<f64>,
    pub voronoi_share: Option<f64>,
    /// The line that this team holds in defence.
    pub offside_x: Option<f64>,
}

impl MomentReport {
    /// `None` where there is no tracking.
    pub fn at(timeline: &Timeline, t: Millis, control_at: Option<Vec2>, settings: &Settings) -> Option<Self> {
        let snapshot = Snapshot::at(timeline, t as f64, settings)?;
        let voronoi = Voronoi::of(&snapshot);
        let point = |place: Vec2| place.to_array().map(|metres| rounded(metres, 2));
        let team = |side| {
            let shape = Shape::of(&snapshot, side, settings);
            let of = |measure: fn(&Shape) -> f32| shape.as_ref().map(|shape| rounded(measure(shape), 2));
            TeamMoment {
                id: timeline.init().team(side).id.to_string(),
                name: team_name(timeline, side).to_owned(),
                side,
                players: snapshot.team(side).count(),
                attacks: snapshot.direction(side) as i8,
                length: of(Shape::length),
                width: of(Shape::width),
                hull_area: of(Shape::hull_area),
                centroid: shape.as_ref().map(|shape| point(shape.centroid)),
                stretch: of(|shape| shape.stretch),
                line_height: of(|shape| shape.line_height),
                voronoi_share: voronoi.share(side).map(|share| rounded(share, 4)),
                offside_x: snapshot
                    .offside_x(side)
                    .filter(|_| timeline.pitch().is_football())
                    .map(|x| rounded(x, 2)),
            }
        };
        let settings = &settings.on(timeline.pitch());
        let control = control_at.and_then(|place| PitchControl::new(&snapshot, settings).home_at(place));
        Some(Self {
            t,
            clock: timeline.clock_at(t as f64).to_string(),
            possession: snapshot.possession,
            teams: Side::BOTH.map(team),
            control_at: control_at.map(point),
            control: control.map(|share| rounded(share, 4)),
        })
    }
}
