//! The built browser viewer, for `serve` and `site`.

use std::path::Path;

use anyhow::{Context, Result};
use touchline_bundle::FILES as EMBEDDED;
use touchline_site::App;

/// Names a built viewer's folder, to use in place of the one in the binary.
const VARIABLE: &str = "TOUCHLINE_VIEWER";

pub fn load() -> Result<App> {
    match std::env::var_os(VARIABLE).filter(|folder| !folder.is_empty()) {
        Some(folder) => from_folder(Path::new(&folder))
            .with_context(|| format!("{VARIABLE} names {}, which is not a built viewer", folder.display())),
        None if EMBEDDED.is_empty() => Ok(App::default()),
        None => App::with_viewer(EMBEDDED.iter().map(|&(name, bytes)| (name.to_owned(), bytes)))
            .context("the viewer in this program is incomplete"),
    }
}

fn from_folder(folder: &Path) -> Result<App> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        if entry.path().is_file() {
            files.push((entry.file_name().to_string_lossy().into_owned(), std::fs::read(entry.path())?));
        }
    }
    Ok(App::with_viewer(files)?)
}
