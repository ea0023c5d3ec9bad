//! Which file a path means.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
const MAX_NUMBER: u32 = 9999;

/// Where the symbolic link at `path` leads, whether or not a file is there yet. Other paths come back as given.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path = folder_of(&path).join(next);
    }
    Err(io::Error::other("its symbolic links lead in a circle"))
}

/// Whether both paths exist and are one file, by whatever links.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    let identity = |path: &Path| {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).map(|about| (about.dev(), about.ino()))
    };
    #[cfg(not(unix))]
    let identity = Path::canonicalize;
    matches!((identity(a), identity(b)), (Ok(a), Ok(b)) if a == b)
}

/// `path` itself, then with a number before its extension: `a.2.json`, `a.3.json`, or `a.2.ndjson.gz`.
pub fn numbered_names(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let (mut stem, mut extensions) = (path.components().collect::<PathBuf>(), Vec::<OsString>::new());
    while let Some(extension) = stem.extension()
        && extensions.iter().all(|outer| outer.eq_ignore_ascii_case("gz"))
    {
        extensions.insert(0, extension.to_owned());
        stem.set_extension("");
    }
    let numbered = (2..=MAX_NUMBER).map(move |number| {
        let mut name = stem.with_added_extension(number.to_string());
        extensions.iter().for_each(|extension| _ = name.add_extension(extension));
        name
    });
    std::iter::once(path.to_owned()).chain(numbered)
}

/// The folder that `path` is in, which for a bare name is `.`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
