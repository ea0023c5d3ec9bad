//! What the window remembers from one run to the next.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use touchline_client::{Location, draft_beside, publish};

use crate::QualityChoice;

const MAX_RECENT: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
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

/// `settings.json` in the platform's config folder.
pub fn settings_path() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "touchline")?.config_dir().join("settings.json"))
}

impl Preferences {
    /// A file that cannot be understood is put aside, so that saving does not destroy it.
    pub fn load(path: &Path) -> Self {
        let Ok(bytes) = std::fs::read(path) else { return Self::default() };
        let mut loaded = serde_json::from_slice(&bytes).unwrap_or_else(|error| {
            let aside = path.with_extension("json.bad");
            tracing::warn!("{} is not valid ({error}), so the defaults are used", path.display());
            if std::fs::rename(path, &aside).is_ok() {
                tracing::warn!("it was kept as {}", aside.display());
            }
            Self::default()
        });
        loaded.volume = loaded.volume.clamp(0.0, 1.0);
        loaded.window_size = loaded.window_size.map(|side| side.clamp(240, 8192));
        loaded.recent.truncate(MAX_RECENT);
        loaded
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        let bytes = serde_json::to_vec_pretty(self)?;
        write_whole(path, &bytes)
    }

    /// Standard input cannot be opened again, and a URL's password or query may be a secret.
    pub fn note_opened(&mut self, sources: &[String]) {
        let lasting = |source: &String| match Location::parse(source).ok()? {
            Location::Stdin => None,
            Location::File(path) => {
                let absolute = std::path::absolute(&path).ok().filter(|path| path.exists());
                Some(absolute.map_or_else(|| source.clone(), |path| path.to_string_lossy().into_owned()))
            }
            Location::Http(url) | Location::WebSocket(url) => {
                (url.username().is_empty() && url.password().is_none() && url.query().is_none())
                    .then(|| source.clone())
            }
        };
        if let Some(sources) = sources.iter().map(lasting).collect::<Option<Vec<_>>>() {
            self.recent.retain(|earlier| *earlier != sources);
            self.recent.insert(0, sources);
            self.recent.truncate(MAX_RECENT);
        }
    }
}

/// The file appears whole or not at all.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = draft_beside(path)?;
    draft.write_all(bytes)?;
    publish(draft, path)
}
