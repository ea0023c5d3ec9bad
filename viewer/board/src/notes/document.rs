//! What a notes file holds, and reading and writing its JSON. Files of version 1 must open for ever.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use touchline_model::{Millis, printable};

const VERSION: u64 = 1;
/// Room for about 15,000 drawings.
pub const MAX_FILE_BYTES: usize = 4 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    pub drawings: Vec<Drawing>,
    pub bookmarks: Vec<Bookmark>,
}

/// The stream times at which something is shown, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct During {
    pub from: Millis,
    pub to: Millis,
}

impl During {
    pub fn contains(self, t: f64) -> bool {
        (self.from as f64..=self.to as f64).contains(&t)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bookmark {
    pub during: During,
    pub title: String,
}

impl Bookmark {
    /// Its title, unless that is still the one that it was given.
    pub fn caption(&self) -> &str {
        let is_unnamed = self.title.strip_prefix("Bookmark ").is_some_and(|rest| rest.parse::<u32>().is_ok());
        if is_unnamed { "" } else { &self.title }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drawing {
    pub during: During,
    pub kind: Figure,
    /// Two for a ruler, an arrow or a zone, one for a spotlight or text, and two or more for a link.
    pub points: Vec<Anchor>,
    #[serde(default)]
    pub pen: Pen,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    Ruler,
    Arrow,
    Zone,
    Spotlight,
    Text,
    Link,
}

/// A place in metres, or the id of a player to follow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Anchor {
    Place(Vec2),
    Player(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pen {
    #[default]
    Green,
    Plain,
    Cyan,
    Pink,
}

/// Unknown fields are refused, because saving would drop them.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    version: u64,
    #[serde(default)]
    drawings: Vec<Drawing>,
    #[serde(default)]
    bookmarks: Vec<Bookmark>,
}

#[derive(Debug)]
pub enum Refusal {
    Damaged(String),
    Newer(u64),
}

pub fn parse(bytes: &[u8]) -> Result<Notes, Refusal> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Refusal::Damaged("it is over the limit of 4 MiB".into()));
    }
    // Notepad adds a byte-order mark.
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let damaged = |error: serde_json::Error| {
        Refusal::Damaged(printable(&error.to_string()).chars().take(120).collect())
    };
    let Header { version } = serde_json::from_slice(bytes).map_err(damaged)?;
    if version > VERSION {
        return Err(Refusal::Newer(version));
    }
    let Document { drawings, bookmarks, .. } = serde_json::from_slice(bytes).map_err(damaged)?;
    Ok(Notes { drawings, bookmarks })
}

impl Notes {
    pub fn to_json(&self) -> serde_json::Result<Vec<u8>> {
        let Self { drawings, bookmarks } = self.clone();
        serde_json::to_vec_pretty(&Document { version: VERSION, drawings, bookmarks })
    }
}
