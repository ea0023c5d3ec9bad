//! The keys of a branding file. `assets/branding/harbour/branding.toml` is an example.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use touchline_model::Color;

/// A picture's path as it is read, and its URI once it has been loaded.
pub(super) type Picture = Option<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    #[serde(default)]
    pub name: String,
    pub logo: Picture,
    pub venue: Option<String>,
    #[serde(default)]
    pub competition: Competition,
    #[serde(default, alias = "colours")]
    pub colors: Colors,
    #[serde(default)]
    pub wipe: Sign,
    #[serde(default)]
    pub boards: Vec<Sign>,
    pub home: Option<Team>,
    pub away: Option<Team>,
    /// By the team's id or name in the source.
    #[serde(default)]
    pub teams: BTreeMap<String, Team>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a name and a logo")]
pub(super) struct Competition {
    pub name: Option<String>,
    pub logo: Picture,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Colors {
    pub background: Option<Color>,
    pub text: Option<Color>,
    pub accent: Option<Color>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a text or an image")]
pub(super) struct Sign {
    #[serde(default)]
    pub text: String,
    pub image: Picture,
    pub ink: Option<Color>,
    pub paper: Option<Color>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Team {
    pub name: Option<String>,
    pub short_name: Option<String>,
    pub crest: Picture,
    pub kit: Option<Kit>,
    #[serde(default)]
    pub players: Vec<Player>,
}

/// Its keys are those of a kit in a stream.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Kit {
    primary: Color,
    secondary: Color,
    text: Option<Color>,
    pattern: Option<Pattern>,
    pattern_color: Option<Color>,
    sleeves: Option<Color>,
    shorts: Option<Color>,
    socks: Option<Color>,
    trim: Option<Color>,
    sponsor: Option<String>,
    goalkeeper: Option<Box<Kit>>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Pattern {
    Plain,
    Stripes,
    Hoops,
    Halves,
    Sash,
}

/// Found by `id` if it has one, and otherwise by `number`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Player {
    pub id: Option<touchline_model::Id>,
    pub number: Option<u16>,
    pub name: Option<String>,
    pub position: Option<String>,
    pub face: Picture,
}

impl File {
    pub fn all_teams(&self) -> impl Iterator<Item = &Team> {
        self.home.iter().chain(&self.away).chain(self.teams.values())
    }

    pub fn pictures_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let teams = self.home.iter_mut().chain(&mut self.away).chain(self.teams.values_mut());
        let of_teams = teams.flat_map(|Team { crest, players, .. }| {
            [crest].into_iter().chain(players.iter_mut().map(|player| &mut player.face))
        });
        let boards = self.boards.iter_mut().map(|board| &mut board.image);
        [&mut self.logo, &mut self.competition.logo, &mut self.wipe.image]
            .into_iter()
            .chain(boards)
            .chain(of_teams)
            .flatten()
    }
}

impl Kit {
    pub fn for_stream(&self) -> touchline_model::Kit {
        let mut kit: touchline_model::Kit = serde_json::to_value(self)
            .and_then(serde_json::from_value)
            .expect("a stream's kit takes any keys");
        kit.extra.retain(|_, value| !value.is_null());
        kit.goalkeeper = self.goalkeeper.as_ref().map(|keeper| keeper.for_stream().into());
        kit
    }
}
