//! The optional fields of a kit, beyond its colours.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::lenient::or_default;
use super::{Color, Kit};

/// How a kit is made up. What is absent or unusable is left to the viewer.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct KitDesign {
    #[serde(deserialize_with = "or_default")]
    pub pattern: KitPattern,
    #[serde(deserialize_with = "or_default")]
    pub pattern_color: Option<Color>,
    #[serde(deserialize_with = "or_default")]
    pub sleeves: Option<Color>,
    #[serde(deserialize_with = "or_default")]
    pub shorts: Option<Color>,
    #[serde(deserialize_with = "or_default")]
    pub socks: Option<Color>,
    /// Collar, cuffs and the tops of the socks.
    #[serde(deserialize_with = "or_default")]
    pub trim: Option<Color>,
    #[serde(deserialize_with = "or_default")]
    pub crest_uri: Option<String>,
    /// The words across the chest.
    #[serde(deserialize_with = "or_default")]
    pub sponsor: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum KitPattern {
    #[default]
    Plain,
    Stripes,
    Hoops,
    Halves,
    Sash,
}

impl KitPattern {
    pub const NAMES: &'static [&'static str] = &["plain", "stripes", "hoops", "halves", "sash"];
}

impl Kit {
    pub fn design(&self) -> KitDesign {
        KitDesign::deserialize(Value::Object(self.extra.clone())).unwrap_or_default()
    }
}
