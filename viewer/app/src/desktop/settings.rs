//! The file that the settings are remembered in.

use std::path::PathBuf;

use touchline_player::{Player, Preferences};

/// `settings.json` in the platform's config folder.
pub fn settings_path() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "touchline")?.config_dir().join("settings.json"))
}

/// With no path, or after a failure to write, it remembers nothing.
pub struct SettingsFile(Option<PathBuf>);

impl SettingsFile {
    pub fn new(path: Option<PathBuf>) -> Self {
        Self(path)
    }

    /// A file that cannot be understood is put aside, so that saving does not destroy it.
    pub fn load(&self) -> Preferences {
        let Some((path, bytes)) = self.0.as_ref().and_then(|path| Some((path, std::fs::read(path).ok()?)))
        else {
            return Preferences::default();
        };
        Preferences::from_json(&bytes).unwrap_or_else(|error| {
            let aside = path.with_extension("json.bad");
            tracing::warn!("{} is not valid ({error}), so the defaults are used", path.display());
            if std::fs::rename(path, &aside).is_ok() {
                tracing::warn!("it was kept as {}", aside.display());
            }
            Preferences::default()
        })
    }

    pub fn save_changes(&mut self, player: &mut Player) {
        let Some((path, preferences)) = self.0.as_ref().zip(player.take_changed_preferences()) else {
            return;
        };
        let written = std::fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| touchline_files::replace(path, preferences.to_json().as_bytes()));
        if let Err(error) = written {
            tracing::warn!("settings will not be remembered: cannot write {}: {error}", path.display());
            self.0 = None;
        }
    }
}
