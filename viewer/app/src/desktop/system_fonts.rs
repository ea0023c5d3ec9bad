//! Finds the machine's own fonts for scripts that the built-in typeface lacks, such as Chinese or Arabic.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use egui::FontData;
use egui::epaint::text::{FallbackRequest, FontInsert};
use skrifa::MetadataProvider;

/// Every font's file may be opened to look for a character, so a stream gets only so many searches.
const MAX_SEARCHES: usize = 64;
/// Unicode gives a script whole blocks of this many characters, or a multiple.
const BLOCK: u32 = 128;

/// An [`egui::FontProvider`]. Nothing is read until a character is missing.
pub fn font_for(request: &FallbackRequest<'_>) -> Option<FontInsert> {
    static FOUND: Mutex<Option<HashMap<u32, Option<FontInsert>>>> = Mutex::new(None);
    let wanted = request.cluster.chars().next()?;
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    let found = found.get_or_insert_default();
    let known = found.values().flatten().find(|font| covers(font.data.bytes(), font.data.index, wanted));
    match known {
        Some(font) => Some(font.clone()),
        None if found.len() >= MAX_SEARCHES || found.contains_key(&(wanted as u32 / BLOCK)) => None,
        None => found.entry(wanted as u32 / BLOCK).or_insert(search(wanted)).clone(),
    }
}

fn search(wanted: char) -> Option<FontInsert> {
    static INSTALLED: OnceLock<fontdb::Database> = OnceLock::new();
    let installed = INSTALLED.get_or_init(|| {
        let mut database = fontdb::Database::new();
        database.load_system_fonts();
        database
    });
    let mut faces: Vec<_> = installed.faces().filter(|face| face.style == fontdb::Style::Normal).collect();
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        (
            face.monospaced,
            name.contains("Serif"),
            face.weight.0.abs_diff(560),
            face.stretch != fontdb::Stretch::Normal,
            name,
        )
    });
    faces.into_iter().find_map(|face| {
        let load = |bytes: &[u8], index| {
            covers(bytes, index, wanted).then(|| FontData { index, ..FontData::from_owned(bytes.to_vec()) })
        };
        Some(FontInsert::new(&face.post_script_name, installed.with_face_data(face.id, load)??, Vec::new()))
    })
}

/// With an outline: egui cannot draw a colour emoji's bitmap.
fn covers(bytes: &[u8], index: u32, wanted: char) -> bool {
    let outline = |font: skrifa::FontRef| font.outline_glyphs().get(font.charmap().map(wanted)?).map(drop);
    skrifa::FontRef::from_index(bytes, index).ok().and_then(outline).is_some()
}
