//! A club's look, read from a TOML file with its pictures, and put on any stream.
//!
//! It all goes into `match.init`, so whatever carries a stream carries the look. Pictures are linked as
//! `branding/DIGEST.png`, and are fetched as a player's face is.

mod brander;
mod file;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{ImageError, ImageFormat, ImageReader, Limits};
use touchline_model::{Branding, Color, MatchInit, Sign, decode_text, printable};
use touchline_wire::key::digest;

pub use brander::Brander;

use crate::folder::read_file;

const MAX_FILE_BYTES: usize = 256 << 10;
/// The W3C's least ratio of light for large text.
const LEGIBLE_CONTRAST: f32 = 3.0;

#[derive(Debug, thiserror::Error)]
#[error("cannot use the branding {}: {reason}", path.display())]
pub struct BrandingError {
    path: PathBuf,
    reason: String,
}

pub struct BrandingFile {
    file: file::File,
    look: Branding,
    /// By URI.
    pictures: BTreeMap<String, Vec<u8>>,
}

impl std::fmt::Debug for BrandingFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.look.fmt(f)
    }
}

impl BrandingFile {
    /// Reads and checks the file and every picture, so that no fault waits until the match is on air.
    pub fn open(path: &Path) -> Result<Self, BrandingError> {
        Self::read(path)
            .map_err(|reason| BrandingError { path: path.to_owned(), reason: printable(&reason).into() })
    }

    /// What does not depend on the match.
    pub fn look(&self) -> &Branding {
        &self.look
    }

    pub fn picture_uris(&self) -> impl Iterator<Item = &str> {
        self.pictures.keys().map(String::as_str)
    }

    pub(crate) fn picture(&self, uri: &str) -> Option<&[u8]> {
        self.pictures.get(uri).map(Vec::as_slice)
    }

    fn read(path: &Path) -> Result<Self, String> {
        let bytes = read_file(path, MAX_FILE_BYTES).map_err(|fault| fault.to_string())?;
        let text = decode_text(&bytes);
        let mut file: file::File = toml::from_str(&text).map_err(|error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            format!("line {}: {}", 1 + before.iter().filter(|&&byte| byte == b'\n').count(), error.message())
        })?;
        check(&file)?;
        let mut pictures = BTreeMap::new();
        for name in file.pictures_mut() {
            let (uri, bytes) = load_picture(&path.with_file_name("").join(&name))
                .map_err(|reason| format!("the picture {name}: {reason}"))?;
            pictures.insert(uri.clone(), bytes);
            *name = uri;
        }
        Ok(Self { look: look_of(&file), file, pictures })
    }
}

/// The pictures that `match.init` links to, and that [are kept](Branding::is_kept_picture) with the stream.
pub fn branding_pictures(init: &MatchInit) -> Vec<String> {
    let faces = init.teams.iter().flat_map(|team| &team.players).filter_map(|player| player.face_uri.clone());
    init.logo_uris().into_iter().chain(faces).filter(|uri| Branding::is_kept_picture(uri)).collect()
}

/// The URI of a PNG or a JPEG file.
pub(crate) fn picture_uri(bytes: &[u8]) -> Option<String> {
    let extension = match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => "png",
        Ok(ImageFormat::Jpeg) => "jpg",
        _ => return None,
    };
    Some(format!("{}{:016x}.{extension}", Branding::FOLDER, digest(bytes)))
}

fn load_picture(path: &Path) -> Result<(String, Vec<u8>), String> {
    let bytes = read_file(path, Branding::MAX_PICTURE_BYTES).map_err(|fault| fault.to_string())?;
    let uri = picture_uri(&bytes).ok_or("it is not a PNG or a JPEG; save it as one")?;
    let (mut limits, side) = (Limits::default(), Branding::MAX_PICTURE_SIDE);
    (limits.max_image_width, limits.max_image_height) = (Some(side), Some(side));
    let mut reader = ImageReader::new(Cursor::new(&bytes));
    reader.limits(limits);
    match reader.with_guessed_format().map_err(ImageError::from).and_then(ImageReader::decode) {
        Ok(_) => Ok((uri, bytes)),
        Err(ImageError::Limits(_)) => Err(format!("it is over the limit of {side} pixels along a side")),
        Err(error) => Err(format!("it is damaged ({error})")),
    }
}

fn check(file: &file::File) -> Result<(), String> {
    if file.boards.len() > Branding::MAX_BOARDS {
        return Err(format!(
            "it has {} boards, and there is room for {}",
            file.boards.len(),
            Branding::MAX_BOARDS
        ));
    }
    if let Some(index) =
        file.boards.iter().position(|board| board.text.trim().is_empty() && board.image.is_none())
    {
        return Err(format!("board {} needs a text or an image", index + 1));
    }
    for team in file.all_teams() {
        let (mut ids, mut numbers) = (HashSet::new(), HashSet::new());
        for player in &team.players {
            let name = player.name.as_deref().unwrap_or("a player");
            match (&player.id, player.number) {
                (None, None | Some(0)) => {
                    return Err(format!("{name} needs a number or an id to be found by"));
                }
                (Some(id), _) if !ids.insert(id) => return Err(format!("two of a team have the id {id}")),
                (_, Some(number)) if !numbers.insert(number) => {
                    return Err(format!("two of a team have the number {number}"));
                }
                _ => {}
            }
        }
    }
    let file::Colors { background, text, accent } = file.colors;
    for (name, color) in [("text", text), ("accent", accent)] {
        let behind = background.unwrap_or(Color::BLACK);
        if color.is_some_and(|color| color.contrast_with(behind) < LEGIBLE_CONTRAST) {
            tracing::warn!("the branding's colors.{name} will be hard to read on colors.background");
        }
    }
    Ok(())
}

fn look_of(file: &file::File) -> Branding {
    let sign = |given: &file::Sign| {
        let mut sign = Sign::default();
        (sign.text, sign.image_uri) = (given.text.trim().to_owned(), given.image.clone());
        (sign.ink, sign.paper) = (given.ink, given.paper);
        sign
    };
    let mut look = Branding::default();
    let names = [Some(&file.name), file.competition.name.as_ref()].into_iter().flatten();
    let names = names.chain(file.all_teams().filter_map(|team| team.name.as_ref()));
    look.name = names.map(|name| name.trim()).find(|name| !name.is_empty()).unwrap_or("Matchday").to_owned();
    (look.logo_uri, look.competition_logo_uri) = (file.logo.clone(), file.competition.logo.clone());
    (look.background, look.text, look.accent) =
        (file.colors.background, file.colors.text, file.colors.accent);
    (look.wipe, look.boards) = (sign(&file.wipe), file.boards.iter().map(sign).collect());
    look
}
