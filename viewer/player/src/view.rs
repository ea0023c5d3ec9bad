//! How the user asked for a match to be shown.

use std::str::FromStr;

use glam::UVec2;
use serde::{Deserialize, Serialize};
use touchline_board::{BoardFlag, Overlay};
use touchline_hud::Sheet;
use touchline_render::{Gpu, Quality, Settings, ThemeSource};
use touchline_scene::CameraMode;

const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

/// A `None` leaves the choice to the default, or in the window to what was used last time.
#[derive(Clone, Debug)]
pub struct ViewOptions {
    pub camera: Option<CameraMode>,
    pub quality: Option<QualityChoice>,
    pub fx: Option<bool>,
    /// In pixels.
    pub size: Option<UVec2>,
    pub theme: Option<ThemeSource>,
    pub overlays: Vec<Overlay>,
    pub board_flags: Vec<BoardFlag>,
    pub hud: bool,
    pub sheet: Sheet,
    /// Lets a stream link to faces, avatars and speech on other servers than its own.
    pub allow_remote_assets: bool,
}

impl Default for ViewOptions {
    fn default() -> Self {
        Self {
            camera: None,
            quality: None,
            fx: None,
            size: None,
            theme: None,
            overlays: Vec::new(),
            board_flags: Vec::new(),
            hud: true,
            sheet: Sheet::Auto,
            allow_remote_assets: false,
        }
    }
}

impl ViewOptions {
    pub fn size_or_default(&self) -> UVec2 {
        self.size.unwrap_or(DEFAULT_SIZE)
    }

    /// For a still or a clip, where the quality is high unless another was asked for.
    pub fn render_settings(&self, gpu: &Gpu) -> Settings {
        Settings {
            quality: self.quality.unwrap_or(QualityChoice::High).fixed().unwrap_or(Quality::for_adapter(gpu)),
            fx: self.fx.unwrap_or(true),
            theme: self.theme.clone().unwrap_or_default().theme(),
            ..Settings::default()
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum QualityChoice {
    /// By adapter, and in the window with the render scale that holds the frame rate.
    #[default]
    Auto,
    Low,
    Medium,
    High,
}

impl QualityChoice {
    pub const ALL: [Self; 4] = [Self::Auto, Self::Low, Self::Medium, Self::High];

    pub fn name(self) -> &'static str {
        ["auto", "low", "medium", "high"][self as usize]
    }

    /// `None` leaves it to the machine.
    pub(crate) fn fixed(self) -> Option<Quality> {
        match self {
            Self::Auto => None,
            Self::Low => Some(Quality::Low),
            Self::Medium => Some(Quality::Medium),
            Self::High => Some(Quality::High),
        }
    }
}

impl FromStr for QualityChoice {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|choice| choice.name() == name);
        found.ok_or_else(|| format!("the qualities are {}", Self::ALL.map(Self::name).join(", ")))
    }
}
