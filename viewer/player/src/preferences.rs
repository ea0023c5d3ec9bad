//! What the viewer remembers from one run to the next.

use serde::{Deserialize, Serialize};

use crate::QualityChoice;

const MAX_RECENT: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Preferences {
    pub volume: f32,
    pub sound: bool,
    pub quality: QualityChoice,
    pub fx: bool,
    pub theme: Option<String>,
    pub radar: bool,
    pub nameplates: bool,
    pub ticker: bool,
    /// In logical pixels.
    pub window_size: [u32; 2],
    /// Newest first. Each is the sources of one match.
    pub recent: Vec<Vec<String>>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            volume: 0.8,
            sound: true,
            quality: QualityChoice::Auto,
            fx: true,
            theme: None,
            radar: true,
            nameplates: true,
            ticker: true,
            window_size: [1280, 720],
            recent: Vec::new(),
        }
    }
}

impl Preferences {
    pub fn from_json(bytes: &[u8]) -> serde_json::Result<Self> {
        let mut loaded: Self = serde_json::from_slice(bytes)?;
        loaded.volume = loaded.volume.clamp(0.0, 1.0);
        loaded.window_size = loaded.window_size.map(|side| side.clamp(240, 8192));
        loaded.recent.truncate(MAX_RECENT);
        Ok(loaded)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it has no maps, so it is always JSON")
    }

    pub(crate) fn note_opened(&mut self, sources: Vec<String>) {
        self.recent.retain(|earlier| *earlier != sources);
        self.recent.insert(0, sources);
        self.recent.truncate(MAX_RECENT);
    }
}
