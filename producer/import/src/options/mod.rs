//! What the user can say about a delivery that its files do not.

mod names;

use std::ops::RangeInclusive;

use glam::Vec2;
use touchline_model::{FIELD_SIDE_METRES, printable};

pub use names::{Along, Column, Format, Ids, Orient, Origin, TimeUnit, Turn, Unit};

#[derive(Clone, Debug, Default, derive_setters::Setters)]
#[setters(prefix = "with_")]
#[non_exhaustive]
pub struct Options {
    /// Read the files as this, whatever they look like.
    pub format: Option<Format>,
    pub orient: Option<Orient>,
    /// For tables, and for EPTS files that are not normalised.
    pub unit: Option<Unit>,
    pub origin: Option<Origin>,
    /// Frames a second, for sources that count frames.
    pub rate: Option<f64>,
    /// Length and width in metres. Replaces the size in the files.
    pub pitch: Option<Vec2>,
    /// For a table, the home team: its name, the ids of its players, or `all`.
    pub home: Vec<String>,
    /// Which clip of a Last Row file that holds several.
    pub play: Option<String>,
    /// The titles of a table's columns. An empty title says that there is no such column.
    pub columns: Vec<(Column, String)>,
    pub time_unit: Option<TimeUnit>,
    /// The pitch's length and width in a table's own numbers. Replaces `unit`.
    pub grid: Option<Vec2>,
    pub along: Option<Along>,
    pub turn: Option<Turn>,
    pub ids: Option<Ids>,
    /// What a table calls the first half: 0 or 1.
    pub first_period: Option<u8>,
    /// The latitude and longitude of the pitch's corners, in any order.
    pub corners: Option<[[f64; 2]; 4]>,
}

/// What a flag's value should have been.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("give {0}")]
pub struct InvalidSetting(String);

impl Options {
    /// Applies a flag of the command line, named without its dashes. `column` adds to the earlier ones.
    pub fn set(&mut self, flag: &str, value: &str) -> Result<(), InvalidSetting> {
        let wanted = |what: &str| InvalidSetting(what.to_owned());
        let one_of = |names: &[&str]| InvalidSetting(format!("one of {}", names.join(", ")));
        match flag {
            "format" => self.format = Some(Format::from_name(value).ok_or_else(|| one_of(Format::NAMES))?),
            "orient" => self.orient = Some(Orient::from_name(value).ok_or_else(|| one_of(Orient::NAMES))?),
            "origin" => self.origin = Some(Origin::from_name(value).ok_or_else(|| one_of(Origin::NAMES))?),
            "along" => self.along = Some(Along::from_name(value).ok_or_else(|| one_of(Along::NAMES))?),
            "turn" => self.turn = Some(Turn::from_name(value).ok_or_else(|| one_of(Turn::NAMES))?),
            "ids" => self.ids = Some(Ids::from_name(value).ok_or_else(|| one_of(Ids::NAMES))?),
            "time-unit" => {
                self.time_unit = Some(TimeUnit::from_name(value).ok_or_else(|| one_of(TimeUnit::NAMES))?)
            }
            "units" => {
                (self.unit, self.grid) =
                    (Some(Unit::from_name(value).ok_or_else(|| one_of(Unit::NAMES))?), None)
            }
            "grid" => {
                let grid =
                    size(value, GRID_SIDES).ok_or_else(|| wanted("a length and a width, such as 120x80"))?;
                (self.grid, self.unit) = (Some(grid), None);
            }
            "pitch" => {
                let what = "a length and a width from 5 to 300 m, such as 105x68";
                self.pitch = Some(size(value, FIELD_SIDE_METRES).ok_or_else(|| wanted(what))?);
            }
            "rate" => {
                let rate = value.parse().ok().filter(|rate| (0.1..=1000.0).contains(rate));
                self.rate = Some(rate.ok_or_else(|| wanted("a rate from 0.1 to 1000, such as 25"))?);
            }
            "first-period" => {
                self.first_period =
                    Some(value.parse().ok().filter(|&first| first <= 1).ok_or_else(|| wanted("0 or 1"))?);
            }
            "corners" => {
                let what = "the latitude and longitude of four corners: eight numbers, with commas between";
                self.corners = Some(corners(value).ok_or_else(|| wanted(what))?);
            }
            "column" => {
                let named = value
                    .split_once('=')
                    .and_then(|(role, title)| Some((Column::from_name(role.trim())?, title)));
                let roles = || {
                    InvalidSetting(format!("ROLE=TITLE, where ROLE is one of {}", Column::NAMES.join(", ")))
                };
                let (role, title) = named.ok_or_else(roles)?;
                self.columns.retain(|(own, _)| *own != role);
                self.columns.push((role, title.trim().to_owned()));
            }
            "home" => self.home = value.split(',').map(str::to_owned).collect(),
            "play" => self.play = Some(value.to_owned()),
            _ => {
                return Err(InvalidSetting(format!(
                    "a flag for tracking files, which {} is not",
                    printable(flag)
                )));
            }
        }
        Ok(())
    }
}

/// What `--grid` takes for a length or a width.
pub(crate) const GRID_SIDES: RangeInclusive<f32> = 1e-3..=1e7;

fn size(text: &str, range: RangeInclusive<f32>) -> Option<Vec2> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| range.contains(side));
    let (length, width) = text.split_once(['x', 'X', '×'])?;
    Some(Vec2::new(side(length)?, side(width)?))
}

fn corners(text: &str) -> Option<[[f64; 2]; 4]> {
    let words = text.split([',', ';', ' ']).filter(|word| !word.is_empty());
    let degrees: Vec<f64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let (corners, []) = degrees.as_chunks() else { return None };
    let is_on_earth = |[latitude, longitude]: &[f64; 2]| latitude.abs() <= 90.0 && longitude.abs() <= 180.0;
    corners.try_into().ok().filter(|_| corners.iter().all(is_on_earth))
}
