//! A team's shape, from its outfield players.

use glam::Vec2;
use touchline_model::{Side, Timeline};

use crate::{Body, Settings, Snapshot, geometry};

/// Units are told from how deep each player has stood lately, so that one run does not redraw the lines.
const UNIT_SAMPLES: u32 = 6;
const UNIT_SAMPLE_MS: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// The corners of the box around the players.
    pub min: Vec2,
    pub max: Vec2,
    pub hull: Vec<Vec2>,
    pub centroid: Vec2,
    /// The mean distance to the centroid.
    pub stretch: f32,
    /// Metres from the team's own goal line: see [`Settings::line_players`].
    pub line_height: f32,
}

impl Shape {
    /// `None` with no outfield player.
    pub fn of(snapshot: &Snapshot, side: Side, settings: &Settings) -> Option<Self> {
        let places: Vec<Vec2> = snapshot.outfield(side).map(|body| body.pos).collect();
        let (min, max) =
            (places.iter().copied().reduce(Vec2::min)?, places.iter().copied().reduce(Vec2::max)?);
        let centroid = places.iter().sum::<Vec2>() / places.len() as f32;
        let mut heights: Vec<f32> =
            places.iter().map(|pos| pos.x * snapshot.direction(side) + snapshot.pitch.x / 2.0).collect();
        heights.sort_by(f32::total_cmp);
        heights.truncate(settings.line_players.max(1));
        Some(Self {
            min,
            max,
            hull: geometry::convex_hull(&places),
            centroid,
            stretch: places.iter().map(|pos| pos.distance(centroid)).sum::<f32>() / places.len() as f32,
            line_height: heights.iter().sum::<f32>() / heights.len() as f32,
        })
    }

    pub fn length(&self) -> f32 {
        self.max.x - self.min.x
    }

    pub fn width(&self) -> f32 {
        self.max.y - self.min.y
    }

    pub fn hull_area(&self) -> f32 {
        geometry::area(&self.hull)
    }
}

/// Defence, midfield and attack, each in order across the pitch. Fewer than six outfield players have none.
pub fn units(timeline: &Timeline, t: f64, snapshot: &Snapshot, side: Side) -> Vec<Vec<Vec2>> {
    let latest = (t / UNIT_SAMPLE_MS).floor();
    let period = timeline.frame_at(t).and_then(|frame| frame.period());
    let frames: Vec<_> = (0..UNIT_SAMPLES)
        .filter_map(|back| timeline.frame_at((latest - f64::from(back)) * UNIT_SAMPLE_MS))
        .filter(|frame| frame.period() == period)
        .collect();
    let depth = |body: &Body| {
        let past = frames.iter().map(|frame| frame.person(body.ix).map_or(body.pos.x, |placed| placed.pos.x));
        let mean = if frames.is_empty() { body.pos.x } else { past.sum::<f32>() / frames.len() as f32 };
        mean * snapshot.direction(side)
    };
    let mut ranked: Vec<(f32, Vec2)> = snapshot.outfield(side).map(|body| (depth(body), body.pos)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));

    let scatter = |unit: &[(f32, Vec2)]| {
        let mean = unit.iter().map(|player| player.0).sum::<f32>() / unit.len() as f32;
        unit.iter().map(|player| (player.0 - mean).powi(2)).sum::<f32>()
    };
    // The split with the least scatter, among those with three to five at the back and two or more in midfield.
    let splits = (3..=5).flat_map(|backs| (backs + 2..ranked.len()).map(move |forwards| (backs, forwards)));
    let best = splits
        .map(|(backs, forwards)| [&ranked[..backs], &ranked[backs..forwards], &ranked[forwards..]])
        .min_by(|a, b| a.map(scatter).iter().sum::<f32>().total_cmp(&b.map(scatter).iter().sum()));
    let across = |unit: &[(f32, Vec2)]| {
        let mut line: Vec<Vec2> = unit.iter().map(|player| player.1).collect();
        line.sort_by(|a, b| a.y.total_cmp(&b.y));
        line
    };
    best.into_iter().flatten().map(across).collect()
}
