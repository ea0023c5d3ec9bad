//! The look of a ground and its light, read from TOML. `assets/themes/day.toml` explains every key.

mod source;
mod values;

use std::path::PathBuf;

use serde::Deserialize;
pub use source::ThemeSource;
pub(crate) use values::{Color, Within};

use crate::lettering::Typeface;

const BUILT_IN: [(&str, &str); 3] = [
    ("day", include_str!("../../../../assets/themes/day.toml")),
    ("evening", include_str!("../../../../assets/themes/evening.toml")),
    ("night", include_str!("../../../../assets/themes/night.toml")),
];
/// The boards' texture has room for this many.
pub(crate) const MAX_BRANDS: usize = touchline_model::Branding::MAX_BOARDS;

#[derive(Debug, thiserror::Error)]
pub enum ThemeError {
    #[error("there is no theme or file called {0:?}: use day, evening, night or the path of a TOML file")]
    Unknown(String),
    #[error("the theme {path} cannot be read ({cause}): name a TOML file that you may read")]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("the theme {name} has a mistake: {mistake}")]
    Invalid { name: String, mistake: String },
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    pub(crate) light: Light,
    pub(crate) sky: Sky,
    pub(crate) grass: Grass,
    pub(crate) stands: Stands,
    pub(crate) boards: Boards,
    pub(crate) lens: Lens,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Light {
    pub azimuth_degrees: Within<-360, 360>,
    pub elevation_degrees: Within<10, 89>,
    pub color: Color,
    pub strength: Within<0, 10>,
    pub fill_color: Color,
    pub fill_strength: Within<0, 10>,
    pub floodlights: Within<0, 1>,
    pub roof_shadow: Within<0, 1>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sky {
    pub zenith: Color,
    pub horizon: Color,
    pub cloud_color: Color,
    pub cloud_cover: Within<0, 1>,
    pub haze: Within<0, 1>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Grass {
    pub color: Color,
    pub stripes: Within<0, 1>,
    pub wear: Within<0, 1>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stands {
    pub seats: Color,
    pub wall: Color,
    pub attendance: Within<0, 1>,
    pub brightness: Within<0, 4>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Boards {
    pub brightness: Within<0, 4>,
    pub brands: Vec<Brand>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Brand {
    pub text: String,
    pub ink: Color,
    pub paper: Color,
    #[serde(default)]
    pub typeface: Typeface,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lens {
    pub exposure: Within<0, 8>,
    pub bloom: Within<0, 2>,
    pub vignette: Within<0, 1>,
}

impl Theme {
    pub const NAMES: [&'static str; 3] = [BUILT_IN[0].0, BUILT_IN[1].0, BUILT_IN[2].0];

    /// One of [`Theme::NAMES`].
    pub fn built_in(name: &str) -> Option<Self> {
        let table = built_in_table(name)?;
        Some(table.try_into().expect("the built-in themes are valid"))
    }

    /// Reads a theme. Keys left out come from the built-in theme named by `base`, or from `day`.
    /// `name` is only for the error.
    pub fn from_toml(name: &str, text: &str) -> Result<Self, ThemeError> {
        let read = || {
            let theme: Self =
                with_base(text)?.try_into().map_err(|error: toml::de::Error| error.to_string())?;
            let has_room = (1..=MAX_BRANDS).contains(&theme.boards.brands.len());
            has_room.then_some(theme).ok_or(format!("boards.brands must list 1 to {MAX_BRANDS} brands"))
        };
        read().map_err(|mistake| ThemeError::Invalid {
            name: name.to_owned(),
            mistake: mistake.split(char::is_control).collect::<Vec<_>>().join(" ").trim().to_owned(),
        })
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self::built_in("day").expect("day is built in")
    }
}

fn built_in_table(name: &str) -> Option<toml::Table> {
    let (_, text) = BUILT_IN.iter().find(|(known, _)| *known == name)?;
    if name == "day" { text.parse().ok() } else { with_base(text).ok() }
}

fn with_base(text: &str) -> Result<toml::Table, String> {
    let mut changes: toml::Table = text.parse().map_err(|error: toml::de::Error| {
        let before = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(before).filter(|&byte| byte == b'\n').count();
        format!("{} on line {line}", error.message())
    })?;
    let base = changes.remove("base").unwrap_or_else(|| "day".into());
    let mut table = base.as_str().and_then(built_in_table).ok_or("base must be day, evening or night")?;
    for (key, change) in changes {
        match (table.get_mut(&key), change) {
            (Some(toml::Value::Table(section)), toml::Value::Table(keys)) => section.extend(keys),
            (_, other) => drop(table.insert(key, other)),
        }
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_themes_load_and_differ() {
        let [day, evening, night] = Theme::NAMES.map(|name| Theme::built_in(name).unwrap());
        assert!(day != evening && evening != night && night != day);
    }

    #[test]
    fn a_file_takes_the_keys_it_leaves_out_from_its_base() {
        let mut expected = Theme::built_in("night").unwrap();
        expected.grass.wear = Within(1.0);
        assert_eq!(Theme::from_toml("t", "base = 'night'\ngrass.wear = 1").unwrap(), expected);
    }

    #[test]
    fn a_mistake_is_named_in_one_line() {
        for (text, clue) in [
            ("[grass]\ncolour = '#00ff00'", "colour"),
            ("[grass]\ncolor = 'green'", "grass.color"),
            ("[light]\nstrength = nan", "from 0 to 10"),
            ("\n\n[light\n", "line 3"),
            ("base = 'noon'", "day, evening or night"),
            ("boards.brands = []", "1 to 12"),
        ] {
            let message = Theme::from_toml("mine.toml", text).unwrap_err().to_string();
            assert!(
                message.contains(clue) && message.contains("mine.toml") && !message.contains('\n'),
                "{message}"
            );
        }
    }
}
