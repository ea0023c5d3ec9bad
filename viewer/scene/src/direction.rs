//! Which camera the user chose, and which is on air.

use serde::{Deserialize, Serialize};
use touchline_model::PersonIx;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CameraMode {
    #[default]
    Director,
    Broadcast,
    Follow,
    Tactical,
    Free,
}

impl CameraMode {
    pub const ALL: [Self; 5] = [Self::Director, Self::Broadcast, Self::Follow, Self::Tactical, Self::Free];

    pub fn name(self) -> &'static str {
        ["director", "broadcast", "follow", "tactical", "free"][self as usize]
    }
}

impl std::str::FromStr for CameraMode {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|mode| mode.name() == name);
        found.ok_or_else(|| format!("the cameras are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// A special place for the follow camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Viewpoint {
    /// From the head of the player who is followed, or else of whoever is nearest the ball.
    Eye,
    /// Along the offside line.
    Offside,
}

impl Viewpoint {
    pub const ALL: [Self; 2] = [Self::Eye, Self::Offside];

    pub fn name(self) -> &'static str {
        ["eye", "offside"][self as usize]
    }
}

/// Whatever `--camera` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CameraChoice {
    Mode(CameraMode),
    Viewpoint(Viewpoint),
}

impl CameraChoice {
    pub const ALL: [Self; 7] = {
        let ([a, b, c, d, e], [eye, offside]) = (CameraMode::ALL, Viewpoint::ALL);
        use CameraChoice::{Mode, Viewpoint as From};
        [Mode(a), Mode(b), Mode(c), Mode(d), Mode(e), From(eye), From(offside)]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Mode(mode) => mode.name(),
            Self::Viewpoint(viewpoint) => viewpoint.name(),
        }
    }

    pub fn mode(self) -> CameraMode {
        if let Self::Mode(mode) = self { mode } else { CameraMode::Follow }
    }
}

impl std::str::FromStr for CameraChoice {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|choice| choice.name() == name);
        found.ok_or_else(|| format!("the cameras are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shot {
    #[default]
    Broadcast,
    BehindGoal,
    PlayerTrack,
    GoalReplay,
    Follow,
    Tactical,
    Free,
}

impl Shot {
    pub fn name(self) -> &'static str {
        ["broadcast", "behind-goal", "player-track", "goal-replay", "follow", "tactical", "free"]
            [self as usize]
    }
}

/// What the graphics need to know about the shot on air.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Direction {
    pub shot: Shot,
    /// The player whom the camera is on.
    pub subject: Option<PersonIx>,
    /// A wipe's progress from 0 to 1. The picture changes at 0.5, when the wipe must cover it.
    pub wipe: Option<f32>,
}
