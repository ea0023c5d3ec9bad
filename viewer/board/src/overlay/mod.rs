//! The overlays: their names, and what each sketches.

mod motion;
mod play;
mod sight;
mod space;
mod team;

use std::fmt;
use std::str::FromStr;

use egui::Key;
use serde::{Deserialize, Serialize};
use touchline_analysis::Snapshot;
use touchline_model::{PersonIx, Side, Timeline};

use crate::aggregates::Aggregates;
use crate::options::Options;
use crate::palette::Palette;
use crate::sketch::{Legend, Sketch, Swatch, team_code};
use crate::what_if::WhatIf;

/// In drawing order: surfaces first, then lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Overlay {
    Control,
    Heatmap,
    Voronoi,
    Shape,
    Offside,
    Trails,
    Velocity,
    Lanes,
    Passes,
    Shots,
}

impl Overlay {
    pub const ALL: [Self; 10] = {
        use Overlay::*;
        [Control, Heatmap, Voronoi, Shape, Offside, Trails, Velocity, Lanes, Passes, Shots]
    };

    /// As `--overlay` takes it.
    pub fn name(self) -> &'static str {
        self.describe().0
    }

    pub fn title(self) -> &'static str {
        self.describe().1
    }

    /// The key that toggles it, with Shift.
    pub(crate) fn key(self) -> Key {
        self.describe().2
    }

    fn describe(self) -> (&'static str, &'static str, Key) {
        match self {
            Self::Control => ("control", "Pitch control", Key::C),
            Self::Heatmap => ("heatmap", "Heat map", Key::H),
            Self::Voronoi => ("voronoi", "Voronoi", Key::R),
            Self::Shape => ("shape", "Team shape", Key::S),
            Self::Offside => ("offside", "Offside line", Key::O),
            Self::Trails => ("trails", "Trails", Key::T),
            Self::Velocity => ("velocity", "Velocity", Key::V),
            Self::Lanes => ("lanes", "Passing lanes", Key::L),
            Self::Passes => ("passes", "Pass network", Key::W),
            Self::Shots => ("shots", "Shots", Key::G),
        }
    }
}

impl FromStr for Overlay {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|overlay| overlay.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| format!("the overlays are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

impl fmt::Display for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What an overlay is drawn from.
pub(crate) struct Moment<'a> {
    pub timeline: &'a Timeline,
    pub t: f64,
    pub options: &'a Options,
    pub palette: &'a Palette,
    pub selected: &'a [PersonIx],
    pub what_if: &'a WhatIf,
}

impl Moment<'_> {
    pub fn sketch_overlays(&self, aggregates: &mut Aggregates, sketch: &mut Sketch) {
        let options = self.options;
        let mut snapshot =
            options.overlays.first().and_then(|_| Snapshot::at(self.timeline, self.t, &options.settings));
        snapshot.iter_mut().for_each(|now| self.what_if.change(now));
        for &overlay in &options.overlays {
            sketch.legends.push(Legend { title: overlay.title(), rows: Vec::new() });
            match (overlay, &snapshot) {
                (Overlay::Heatmap, _) => space::heatmap(self, aggregates, sketch),
                (Overlay::Passes, _) => play::passes(self, aggregates, sketch),
                (Overlay::Shots, _) => play::shots(self, aggregates, sketch),
                (_, None) => sketch.explain(Swatch::None, "No tracking here"),
                (Overlay::Control, Some(now)) => space::control(self, now, sketch),
                (Overlay::Voronoi, Some(now)) => space::voronoi(self, now, sketch),
                (Overlay::Shape, Some(now)) => team::shape(self, now, sketch),
                (Overlay::Offside, Some(now)) => team::offside(self, now, sketch),
                (Overlay::Lanes, Some(now)) => team::lanes(self, now, sketch),
                (Overlay::Trails, Some(now)) => motion::trails(self, now, sketch),
                (Overlay::Velocity, Some(now)) => motion::velocity(self, now, sketch),
            }
        }
        motion::selected_speeds(self, sketch);
    }

    fn code(&self, side: Side) -> String {
        team_code(self.timeline, side)
    }

    /// Aggregates have home attacking +x. Multiplying by this turns them to the way that it plays now.
    fn turn(&self) -> f32 {
        self.timeline.attack_direction(Side::Home, self.t)
    }

    /// Everyone, until some are selected.
    fn is_of_interest(&self, ix: PersonIx) -> bool {
        self.selected.is_empty() || self.selected.contains(&ix)
    }
}
