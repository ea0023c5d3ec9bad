//! Where a theme comes from, and reloading it when its file is saved.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Theme, ThemeError};

/// Far more than any theme needs; a match file named by mistake is not read whole.
const MAX_BYTES: u64 = 256 * 1024;

/// The value of `--theme`: a built-in name or a file. It always holds the last good version.
#[derive(Clone, Debug, Default)]
pub struct ThemeSource {
    theme: Arc<Theme>,
    /// The file, and its bytes when last read, good or bad.
    file: Option<(PathBuf, Vec<u8>)>,
}

impl ThemeSource {
    pub fn open(name_or_path: &str) -> Result<Self, ThemeError> {
        if let Some(theme) = Theme::built_in(name_or_path) {
            return Ok(Self { theme: Arc::new(theme), file: None });
        }
        let path = PathBuf::from(name_or_path);
        let bytes = read(&path).map_err(|cause| match cause.kind() {
            std::io::ErrorKind::NotFound => ThemeError::Unknown(name_or_path.to_owned()),
            _ => ThemeError::Unreadable { path: path.clone(), cause },
        })?;
        Ok(Self { theme: Arc::new(parse(name_or_path, &bytes)?), file: Some((path, bytes)) })
    }

    pub fn theme(&self) -> Arc<Theme> {
        Arc::clone(&self.theme)
    }

    /// Reads the file again; call it a few times a second. `None` when nothing has changed. A mistake is
    /// returned once, and leaves the theme as it was.
    pub fn poll_change(&mut self) -> Option<Result<Arc<Theme>, ThemeError>> {
        let (path, last) = self.file.as_mut()?;
        // While an editor saves, the file is briefly missing or empty.
        *last = read(path).ok().filter(|bytes| !bytes.is_empty() && bytes != last)?;
        Some(parse(&path.display().to_string(), last).map(|theme| {
            self.theme = Arc::new(theme);
            self.theme()
        }))
    }
}

/// Up to one byte past the limit, which is enough to tell that a file is over it.
fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn parse(name: &str, bytes: &[u8]) -> Result<Theme, ThemeError> {
    let invalid = |mistake: String| ThemeError::Invalid { name: name.to_owned(), mistake };
    if bytes.len() as u64 > MAX_BYTES {
        return Err(invalid(format!("it is over the limit of {} KiB", MAX_BYTES / 1024)));
    }
    Theme::from_toml(name, &touchline_model::decode_text(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_file_is_reloaded_and_a_mistake_keeps_the_last_good_version() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mine.toml");
        let save = |text: &str| std::fs::write(&path, text).unwrap();
        save("grass.wear = 0.25");
        let mut source = ThemeSource::open(path.to_str().unwrap()).unwrap();
        assert!(source.poll_change().is_none());

        save("grass.wear = 0.75");
        assert_eq!(source.poll_change().unwrap().unwrap().grass.wear.0, 0.75);

        save("grass.wear = ");
        assert!(source.poll_change().unwrap().is_err());
        assert!(source.poll_change().is_none(), "a mistake is reported once");
        std::fs::remove_file(&path).unwrap();
        assert!(source.poll_change().is_none());
        assert_eq!(source.theme().grass.wear.0, 0.75);

        save("grass.wear = 0.5");
        assert_eq!(source.poll_change().unwrap().unwrap().grass.wear.0, 0.5);
    }

    #[test]
    fn a_theme_over_the_limit_is_refused_on_opening_and_on_saving() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("long.toml");
        let save =
            |bytes: u64| std::fs::write(&path, "#".repeat(bytes as usize - 15) + "\nbase = 'night'").unwrap();
        save(MAX_BYTES);
        let mut source = ThemeSource::open(path.to_str().unwrap()).unwrap();
        assert_eq!(Some(&*source.theme()), Theme::built_in("night").as_ref());
        save(MAX_BYTES + 100);
        let errors = [
            source.poll_change().unwrap().unwrap_err(),
            ThemeSource::open(path.to_str().unwrap()).unwrap_err(),
        ];
        assert!(errors.iter().all(|error| error.to_string().contains("limit of 256 KiB")), "{errors:?}");
    }

    #[test]
    fn an_unknown_name_lists_the_built_in_themes() {
        assert!(ThemeSource::open("dusk").unwrap_err().to_string().contains("day, evening, night"));
    }
}
