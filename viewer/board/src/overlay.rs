//! The overlays by name.

use std::fmt;
use std::str::FromStr;

use egui::Key;
use serde::{Deserialize, Serialize};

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
