//! A playlist's JSON. Files of version 1 must open for ever.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use touchline_model::{MAX_SPAN_MS, decode_text, printable};

use super::{Playlist, PlaylistClip};

const VERSION: u64 = 1;
pub const MAX_PLAYLIST_BYTES: usize = 8 << 20;
const LONGEST_FREEZE_SECS: f32 = 600.0;
/// Far beyond any stream's times, and small enough that sums of them cannot overflow.
const LATEST_MS: u64 = 1 << 50;

/// Why a playlist cannot be read, as the end of a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PlaylistError(pub(super) String);

impl From<serde_json::Error> for PlaylistError {
    fn from(error: serde_json::Error) -> Self {
        Self(printable(&error.to_string()).chars().take(200).collect())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(default)]
    version: u64,
    #[serde(default)]
    title: String,
    clips: Vec<PlaylistClip>,
}

impl Playlist {
    /// Whether a file that starts so is a playlist or Sportscode XML, and so not a match.
    pub fn is_start_of_one(head: &[u8]) -> bool {
        // Sportscode writes UTF-16, and the head may end inside a character.
        let head: String = head.iter().filter(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
        head.contains("\"clips\":") || head.contains("<ALL_INSTANCES")
    }

    /// Reads a playlist, the lines of `find --json`, or the bookmarks of a notes file. A relative source is
    /// taken to be in `folder`.
    pub fn from_json(bytes: &[u8], folder: &Path) -> Result<Self, PlaylistError> {
        let text = text_of(bytes)?;
        let values =
            serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<Vec<Value>, _>>()?;
        let mut playlist = match &values[..] {
            [only] if let Some(bookmarks) = only["bookmarks"].as_array() => {
                Self::of_ranges(bookmarks.iter().map(|mark| (&mark["during"], mark)))?
            }
            [only] if only.get("clips").is_some() => {
                if let Some(version) = only["version"].as_u64().filter(|&version| version > VERSION) {
                    return Err(PlaylistError(format!("it is from a newer Touchline (format {version})")));
                }
                let Document { title, clips, .. } = serde_json::from_str(&text)?;
                Self { title, clips }
            }
            lines => Self::of_ranges(lines.iter().map(|line| (line, line)))?,
        };
        for (number, clip) in (1..).zip(&mut playlist.clips) {
            clip.check().map_err(|fault| PlaylistError(format!("clip {number} {fault}")))?;
            for source in clip.source.iter_mut().filter(|source| is_path(source)) {
                *source = folder.join(&*source).to_string_lossy().into_owned();
            }
        }
        Ok(playlist)
    }

    fn of_ranges<'a>(items: impl Iterator<Item = (&'a Value, &'a Value)>) -> Result<Self, PlaylistError> {
        let clip = |(range, item): (&Value, &Value)| {
            let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
            Some(PlaylistClip {
                from: range["from"].as_i64()?,
                to: range["to"].as_i64()?,
                title: text(&item["title"]),
                match_id: text(&item["match_id"]),
                source: item["source"].as_array().into_iter().flatten().map(text).collect(),
                ..PlaylistClip::default()
            })
        };
        let unknown = "it is not a playlist, Sportscode XML, a notes file or the output of find --json";
        let clips =
            items.map(clip).collect::<Option<_>>().ok_or_else(|| PlaylistError(unknown.to_owned()))?;
        Ok(Self { title: String::new(), clips })
    }

    /// Sources inside `folder` are written relative to it, so that the two can be moved together.
    pub fn to_json(&self, folder: &Path) -> Vec<u8> {
        let Self { title, mut clips } = self.clone();
        for source in clips.iter_mut().flat_map(|clip| &mut clip.source).filter(|source| is_path(source)) {
            match Path::new(source).strip_prefix(folder).map(Path::to_string_lossy) {
                Ok(inside) if inside.is_empty() => *source = ".".to_owned(),
                Ok(inside) => *source = inside.into_owned(),
                Err(_) => {}
            }
        }
        let document = Document { version: VERSION, title, clips };
        let mut json = serde_json::to_vec_pretty(&document).expect("a playlist is plain data");
        json.push(b'\n');
        json
    }
}

impl PlaylistClip {
    fn check(&self) -> Result<(), &'static str> {
        if self.to <= self.from {
            Err("ends before it starts")
        } else if self.from.unsigned_abs() > LATEST_MS || self.to.abs_diff(self.from) > MAX_SPAN_MS as u64 {
            Err("is longer than any match")
        } else if !self.freezes.iter().all(|freeze| (0.0..=LONGEST_FREEZE_SECS).contains(&freeze.secs)) {
            Err("has a freeze-frame that does not last from 0 to 600 s")
        } else {
            Ok(())
        }
    }
}

pub(super) fn text_of(bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>, PlaylistError> {
    let fits = bytes.len() <= MAX_PLAYLIST_BYTES;
    fits.then(|| decode_text(bytes)).ok_or_else(|| PlaylistError("it is over the limit of 8 MiB".to_owned()))
}

fn is_path(source: &str) -> bool {
    !source.contains("://") && !source.starts_with("sim:") && !source.starts_with("--") && source != "-"
}
