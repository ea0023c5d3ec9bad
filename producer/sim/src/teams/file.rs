//! A teams file, and what can be wrong with one.

use serde::Deserialize;
use touchline_model::{Color, Kit, printable};

use super::{Club, Formation, Member, Role, Skills};

const MAX_PLAYERS: usize = 40;

#[derive(Debug, thiserror::Error)]
#[error("{field}: {problem}")]
pub struct TeamsError {
    field: String,
    problem: String,
}

impl TeamsError {
    pub(super) fn field(field: impl AsRef<str>, problem: impl AsRef<str>) -> Self {
        Self {
            field: printable(field.as_ref()).to_string(),
            problem: printable(problem.as_ref()).to_string(),
        }
    }

    fn within(self, parent: &str) -> Self {
        Self { field: format!("{parent}.{}", self.field), ..self }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    teams: Vec<TeamEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TeamEntry {
    id: Option<String>,
    name: String,
    short_name: Option<String>,
    venue: Option<String>,
    kit: KitEntry,
    #[serde(default)]
    formation: Formation,
    rating: Option<f32>,
    pressing: Option<f32>,
    directness: Option<f32>,
    players: Vec<PlayerEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KitEntry {
    primary: Color,
    secondary: Color,
    text: Option<Color>,
    goalkeeper: Option<Box<KitEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlayerEntry {
    name: String,
    number: u16,
    position: String,
    pace: Option<f32>,
    passing: Option<f32>,
    shooting: Option<f32>,
    defending: Option<f32>,
    stamina: Option<f32>,
}

pub(super) fn parse(text: &str) -> Result<Vec<Club>, TeamsError> {
    let text = text.trim_start_matches('\u{feff}');
    let line_at = |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    let tree: serde_json::Value = if text.trim_start().starts_with('{') {
        serde_json::from_str(text).map_err(|error| TeamsError::field("not valid JSON", error.to_string()))?
    } else {
        toml::from_str(text).map_err(|error| {
            let line = line_at(error.span().map_or(0, |span| span.start));
            TeamsError::field(format!("not valid TOML at line {line}"), error.message())
        })?
    };
    let file: File = serde_path_to_error::deserialize(tree).map_err(|error| {
        let path = error.path().to_string();
        TeamsError::field(if path == "." { "the top level" } else { &path }, error.inner().to_string())
    })?;
    let club = |(index, team): (usize, TeamEntry)| {
        team.checked(if index == 0 { 'H' } else { 'A' })
            .map_err(|error| error.within(&format!("teams[{index}]")))
    };
    file.teams.into_iter().enumerate().map(club).collect()
}

/// A figure out of 100, as a share.
fn share(field: &str, value: Option<f32>, otherwise: f32) -> Result<f32, TeamsError> {
    match value {
        None => Ok(otherwise),
        Some(value) if (0.0..=100.0).contains(&value) => Ok(value / 100.0),
        Some(value) => Err(TeamsError::field(field, format!("{value} is not between 0 and 100"))),
    }
}

fn filled(field: &str, text: String) -> Result<String, TeamsError> {
    if text.trim().is_empty() { Err(TeamsError::field(field, "must not be empty")) } else { Ok(text) }
}

impl TeamEntry {
    fn checked(self, id_prefix: char) -> Result<Club, TeamsError> {
        if !(11..=MAX_PLAYERS).contains(&self.players.len()) {
            let problem = format!("list 11 to {MAX_PLAYERS} players, not {}", self.players.len());
            return Err(TeamsError::field("players", problem));
        }
        let rating = share("rating", self.rating, 0.7)?;
        let mut members: Vec<Member> = Vec::new();
        for (index, player) in self.players.into_iter().enumerate() {
            let place = format!("players[{index}]");
            if let Some(other) = members.iter().find(|other| other.number == player.number) {
                let problem = format!("{} already wears {}", other.name, other.number);
                return Err(TeamsError::field("number", problem).within(&place));
            }
            members.push(player.checked(id_prefix, rating).map_err(|error| error.within(&place))?);
        }
        let keepers = members[..11].iter().filter(|member| member.role == Role::Keeper).count();
        if keepers != 1 {
            let problem =
                format!("the first eleven start, so one of them must have position GK, not {keepers}");
            return Err(TeamsError::field("players", problem));
        }
        let default_id = if id_prefix == 'H' { "home" } else { "away" };
        Ok(Club {
            id: filled("id", self.id.unwrap_or_else(|| default_id.to_owned()))?.into(),
            name: filled("name", self.name)?,
            short_name: self.short_name,
            venue: self.venue,
            kit: self.kit.into_kit(),
            formation: self.formation,
            pressing: share("pressing", self.pressing, 0.5)?,
            directness: share("directness", self.directness, 0.5)?,
            members,
        })
    }
}

impl KitEntry {
    fn into_kit(self) -> Kit {
        let goalkeeper = self.goalkeeper.map(|kit| Box::new(Kit { goalkeeper: None, ..kit.into_kit() }));
        Kit { text: self.text, goalkeeper, ..Kit::new(self.primary, self.secondary) }
    }
}

impl PlayerEntry {
    fn checked(self, id_prefix: char, rating: f32) -> Result<Member, TeamsError> {
        if !(1..=99).contains(&self.number) {
            return Err(TeamsError::field("number", format!("{} is not between 1 and 99", self.number)));
        }
        let role = Role::of_position(&self.position).ok_or_else(|| {
            TeamsError::field("position", format!("{:?} is not one of {}", self.position, Role::POSITIONS))
        })?;
        let typical = Skills::typical(role, rating, &self.name);
        Ok(Member {
            id: format!("{id_prefix}{}", self.number).into(),
            name: filled("name", self.name)?,
            number: self.number,
            position: self.position,
            role,
            skills: Skills {
                pace: share("pace", self.pace, typical.pace)?,
                passing: share("passing", self.passing, typical.passing)?,
                shooting: share("shooting", self.shooting, typical.shooting)?,
                defending: share("defending", self.defending, typical.defending)?,
                stamina: share("stamina", self.stamina, typical.stamina)?,
            },
        })
    }
}
