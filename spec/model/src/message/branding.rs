//! `x_branding` in `match.init`: a channel's own name, logos, colours and boards.

use serde::Serialize;
use serde_json::Value;

use super::{Color, MatchInit};

const KEY: &str = "x_branding";
const MAX_TEXT_CHARS: usize = 80;

/// A channel's look. A stream that has one shows nothing of Touchline's own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Branding {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logo_uri: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub competition_logo_uri: Option<String>,
    /// The plates of the graphics.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<Color>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<Color>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accent: Option<Color>,
    /// What covers the picture on the way to a replay.
    pub wipe: Sign,
    pub boards: Vec<Sign>,
}

/// A picture, or words for want of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sign {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image_uri: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ink: Option<Color>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paper: Option<Color>,
}

impl Branding {
    /// More are ignored.
    pub const MAX_BOARDS: usize = 12;
    /// The limits on each picture, which are also those on a player's face.
    pub const MAX_PICTURE_BYTES: usize = 4 << 20;
    pub const MAX_PICTURE_SIDE: u32 = 4096;
    /// Where pictures lie beside a stream.
    pub const FOLDER: &str = "branding/";

    /// Whether `uri` names a picture in that folder by its digest. Such a name is safe in a path and always means the
    /// same bytes, so servers and recordings keep these pictures with the stream.
    pub fn is_kept_picture(uri: &str) -> bool {
        let name = uri.strip_prefix(Self::FOLDER).and_then(|name| name.split_once('.'));
        name.is_some_and(|(stem, extension)| {
            stem.len() == 16
                && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
                && matches!(extension, "png" | "jpg")
        })
    }

    pub fn picture_uris(&self) -> impl Iterator<Item = &str> {
        let signs = [&self.wipe].into_iter().chain(&self.boards).map(|sign| &sign.image_uri);
        [&self.logo_uri, &self.competition_logo_uri].into_iter().chain(signs).filter_map(Option::as_deref)
    }
}

impl MatchInit {
    /// A value of the wrong kind counts as absent.
    pub fn branding(&self) -> Option<Branding> {
        let look = self.extra.get(KEY).filter(|look| look.is_object())?;
        let boards = look["boards"].as_array().into_iter().flatten();
        Some(Branding {
            name: text(&look["name"]),
            logo_uri: uri(&look["logo_uri"]),
            competition_logo_uri: uri(&look["competition_logo_uri"]),
            background: color(&look["background"]),
            text: color(&look["text"]),
            accent: color(&look["accent"]),
            wipe: sign(&look["wipe"]),
            boards: boards.take(Branding::MAX_BOARDS).map(sign).collect(),
        })
    }

    pub fn set_branding(&mut self, branding: &Branding) {
        self.extra.insert(KEY.to_owned(), serde_json::to_value(branding).expect("it is plain data"));
    }

    /// The teams' crests, and the pictures of the [`branding`](Self::branding).
    pub fn logo_uris(&self) -> Vec<String> {
        let branding = self.branding().unwrap_or_default();
        let crests = self.teams.iter().filter_map(|team| team.crest_uri());
        branding.picture_uris().chain(crests).map(str::to_owned).collect()
    }
}

impl super::Team {
    pub fn crest_uri(&self) -> Option<&str> {
        self.kit.extra.get("crest_uri")?.as_str().filter(|uri| !uri.trim().is_empty())
    }
}

fn sign(value: &Value) -> Sign {
    Sign {
        text: text(&value["text"]),
        image_uri: uri(&value["image_uri"]),
        ink: color(&value["ink"]),
        paper: color(&value["paper"]),
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().trim().chars().take(MAX_TEXT_CHARS).collect()
}

fn uri(value: &Value) -> Option<String> {
    value.as_str().filter(|uri| !uri.is_empty()).map(str::to_owned)
}

fn color(value: &Value) -> Option<Color> {
    Color::parse(value.as_str()?)
}
