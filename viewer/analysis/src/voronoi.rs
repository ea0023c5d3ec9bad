//! Each point of the pitch goes to the nearest player, keepers included.

use glam::Vec2;
use touchline_model::Side;

use crate::{Snapshot, geometry};

/// Players closer than this stand on one spot, and share its cell.
const SAME_SPOT_METRES: f32 = 0.005;

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// Convex, and empty for a player far enough off the pitch.
    pub outline: Vec<Vec2>,
    /// Home's part of the cell: 0 or 1, unless opponents coincide.
    pub home_share: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Voronoi {
    pub cells: Vec<Cell>,
}

impl Voronoi {
    pub fn of(snapshot: &Snapshot) -> Self {
        let (mut sites, mut owners) = (Vec::<Vec2>::new(), Vec::<[f32; 2]>::new());
        for body in &snapshot.players {
            let spot = sites.iter().position(|site| site.distance(body.pos) < SAME_SPOT_METRES);
            let spot = spot.unwrap_or_else(|| {
                sites.push(body.pos);
                owners.push([0.0; 2]);
                sites.len() - 1
            });
            owners[spot][body.side.index()] += 1.0;
        }
        let cell =
            |(outline, [home, away]): (_, [f32; 2])| Cell { outline, home_share: home / (home + away) };
        Self {
            cells: geometry::voronoi_cells(&sites, snapshot.pitch)
                .into_iter()
                .zip(owners)
                .map(cell)
                .collect(),
        }
    }

    /// A side's part of the pitch, from 0 to 1. `None` with nobody on it.
    pub fn share(&self, side: Side) -> Option<f32> {
        let areas = self.cells.iter().map(|cell| (geometry::area(&cell.outline), cell.home_share));
        let (home, total) =
            areas.fold((0.0, 0.0), |(home, total), (area, share)| (home + area * share, total + area));
        (total > 0.0).then(|| if side == Side::Home { home / total } else { 1.0 - home / total })
    }
}
