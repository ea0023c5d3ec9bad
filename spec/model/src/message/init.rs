//! `match.init`: the field and the teams.

use serde::{Deserialize, Serialize};

use super::lenient::{number_field, or_default, whole_or_zero};
use super::{Color, Extra, Id};

/// The first message of a stream: the field and the teams.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename = "match.init")]
pub struct MatchInit {
    pub spec_version: String,
    pub match_id: Id,
    #[serde(default, deserialize_with = "or_default")]
    pub sport: Sport,
    pub field: Field,
    /// Home, then away.
    pub teams: [Team; 2],
    /// ISO 8601.
    #[serde(default, deserialize_with = "or_default")]
    pub start_time: String,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub venue: Option<String>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub competition: Option<String>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub producer: Option<String>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl MatchInit {
    /// A football match in the current spec version, dated at the Unix epoch.
    pub fn new(match_id: impl Into<Id>, field: Field, teams: [Team; 2]) -> Self {
        Self {
            spec_version: crate::SPEC_VERSION.to_owned(),
            match_id: match_id.into(),
            sport: Sport::Soccer,
            field,
            teams,
            start_time: "1970-01-01T00:00:00Z".to_owned(),
            venue: None,
            competition: None,
            producer: None,
            extra: Extra::new(),
        }
    }

    pub fn team(&self, side: Side) -> &Team {
        &self.teams[side.index()]
    }

    /// `None` for an id that is neither team's.
    pub fn side_of_team(&self, team_id: &str) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.team(side).id == team_id)
    }
}

/// One of the two teams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Home,
    Away,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Home, Self::Away];

    /// The place in `teams` and in a score.
    pub fn index(self) -> usize {
        self as usize
    }

    /// `home` or `away`.
    pub fn name(self) -> &'static str {
        ["home", "away"][self.index()]
    }

    /// 1 for home and −1 for away, which turns home's direction into this side's.
    pub fn sign(self) -> f32 {
        [1.0, -1.0][self.index()]
    }

    pub fn opponent(self) -> Self {
        Self::BOTH[1 - self.index()]
    }
}

/// The game played. Only `Soccer` has football markings and a football clock.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sport {
    #[default]
    Soccer,
    RugbyUnion,
    RugbyLeague,
    Basketball,
    AmericanFootball,
    AustralianRules,
    FieldHockey,
    #[serde(untagged)]
    Other(String),
}

/// The playing area, in its own `units`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    #[serde(deserialize_with = "number_field")]
    pub length: f32,
    #[serde(deserialize_with = "number_field")]
    pub width: f32,
    #[serde(default, deserialize_with = "or_default")]
    pub units: Units,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub surface: Option<Surface>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Field {
    /// A grass field, in metres.
    pub fn grass(length: f32, width: f32) -> Self {
        Self { length, width, units: Units::Metres, surface: Some(Surface::Grass), extra: Extra::new() }
    }

    /// Length and width in metres.
    pub fn size_metres(&self) -> glam::Vec2 {
        glam::Vec2::new(self.length, self.width) * self.units.metres_per_unit()
    }
}

/// The unit of every distance in a stream.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Units {
    #[default]
    #[serde(rename = "m")]
    Metres,
    #[serde(rename = "ft")]
    Feet,
    /// Read as metres.
    #[serde(untagged)]
    Other(String),
}

impl Units {
    pub fn metres_per_unit(&self) -> f32 {
        if *self == Self::Feet { 0.3048 } else { 1.0 }
    }
}

/// What the field is made of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    Grass,
    Synthetic,
    Court,
    Clay,
    Ice,
    #[serde(untagged)]
    Other(String),
}

/// A team and its roster, substitutes included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Team {
    pub id: Id,
    #[serde(default, deserialize_with = "or_default")]
    pub name: String,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub short_name: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub kit: Kit,
    #[serde(default, deserialize_with = "list_or_null")]
    pub players: Vec<Player>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Team {
    /// Up to four characters for a score line: the short name, or the start of the name.
    pub fn code(&self) -> String {
        match self.short_name.as_deref().map(str::trim) {
            Some(short) if (1..=4).contains(&short.chars().count()) => short.to_uppercase(),
            short => {
                let names = [short.unwrap_or_default(), &self.name, &self.id];
                let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
                name.chars().filter(|c| c.is_alphanumeric()).take(3).collect::<String>().to_uppercase()
            }
        }
    }
}

/// A team's colours: `primary` is the shirt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kit {
    #[serde(default = "grey", deserialize_with = "color_or_grey")]
    pub primary: Color,
    #[serde(default = "grey", deserialize_with = "color_or_grey")]
    pub secondary: Color,
    /// Numbers and names. White if absent.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub text: Option<Color>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub goalkeeper: Option<Box<Kit>>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Kit {
    pub fn new(primary: Color, secondary: Color) -> Self {
        Self { primary, secondary, text: None, goalkeeper: None, extra: Extra::new() }
    }
}

impl Default for Kit {
    fn default() -> Self {
        Self::new(Color::GREY, Color::GREY)
    }
}

/// One entry of a roster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub id: Id,
    #[serde(default, deserialize_with = "or_default")]
    pub name: String,
    /// 0 if unknown.
    #[serde(default, deserialize_with = "whole_or_zero")]
    pub number: u16,
    /// Free text; `GK` is a keeper.
    #[serde(default, deserialize_with = "or_default")]
    pub position: String,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub avatar_uri: Option<String>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub face_uri: Option<String>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub rpm_avatar_id: Option<String>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub meta: Option<Extra>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Player {
    pub fn is_keeper(&self) -> bool {
        self.position.trim().eq_ignore_ascii_case("GK")
    }
}

fn grey() -> Color {
    Color::GREY
}

fn color_or_grey<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Color, D::Error> {
    or_default(from).map(|color: Option<Color>| color.unwrap_or(Color::GREY))
}

fn list_or_null<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<Player>, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}
