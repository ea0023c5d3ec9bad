//! Who plays: the built-in teams, or a user's own.

mod file;
mod formation;

use touchline_model::{Id, Kit, Player, Team};

pub use file::TeamsError;
pub(crate) use formation::{Formation, Role, Slot};

use crate::math::{Random, least};

const BUILT_IN: [&str; 4] = [
    include_str!("../../../../assets/teams/harbour-athletic.toml"),
    include_str!("../../../../assets/teams/redmoor-rovers.toml"),
    include_str!("../../../../assets/teams/solvara.toml"),
    include_str!("../../../../assets/teams/northwick-white-star.toml"),
];

/// Home and away, checked and ready to play.
#[derive(Clone, Debug, PartialEq)]
pub struct Teams(pub(crate) [Club; 2]);

impl Teams {
    /// Reads a TOML or JSON file's text: a list named `teams`, home first.
    pub fn parse(text: &str) -> Result<Self, TeamsError> {
        let clubs: [Club; 2] = file::parse(text)?.try_into().map_err(|clubs: Vec<Club>| {
            TeamsError::field("teams", format!("a match needs 2 teams, and the file has {}", clubs.len()))
        })?;
        if clubs[0].id == clubs[1].id {
            return Err(TeamsError::field("teams[1].id", "both teams have this id; give each its own"));
        }
        Ok(Self(clubs))
    }

    /// Differs when anything about either team does.
    pub(crate) fn fingerprint(&self) -> u32 {
        hash(&format!("{self:?}")) as u32
    }

    /// Seeds take every pairing in turn.
    pub(crate) fn built_in(seed: u64) -> Self {
        let count = BUILT_IN.len() as u64;
        let home = seed % count;
        let away = (home + 1 + seed / count % (count - 1)) % count;
        Self::parse(&[BUILT_IN[home as usize], BUILT_IN[away as usize]].concat())
            .expect("a test plays every pairing of the built-in teams")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Club {
    pub id: Id,
    pub name: String,
    pub short_name: Option<String>,
    pub venue: Option<String>,
    pub kit: Kit,
    pub formation: Formation,
    /// From 0, sitting off, to 1, hunting the ball high up.
    pub pressing: f32,
    /// From 0, playing out from the back, to 1, going long.
    pub directness: f32,
    /// The first eleven start.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub id: Id,
    pub name: String,
    pub number: u16,
    pub position: String,
    pub role: Role,
    pub skills: Skills,
}

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Skills {
    pub pace: f32,
    pub passing: f32,
    pub shooting: f32,
    /// For a keeper, stopping shots.
    pub defending: f32,
    pub stamina: f32,
}

impl Skills {
    /// What a player of this role in a team of this `rating` is like, varied by his name.
    fn typical(role: Role, rating: f32, name: &str) -> Self {
        let mut random = Random::new(hash(name));
        let [pace, passing, shooting, defending, stamina] = match role {
            Role::Keeper => [-0.3, -0.1, -0.3, 0.0, 0.0],
            Role::CentreBack => [-0.05, -0.05, -0.2, 0.15, 0.0],
            Role::FullBack => [0.08, 0.0, -0.15, 0.05, 0.1],
            Role::Holder => [-0.1, 0.08, -0.08, 0.1, 0.1],
            Role::Midfielder => [-0.05, 0.12, 0.0, -0.05, 0.1],
            Role::Winger => [0.15, 0.03, 0.05, -0.2, -0.05],
            Role::Striker => [0.08, -0.05, 0.15, -0.25, -0.05],
        }
        .map(|lean: f32| (rating + lean + 0.07 * random.normal()).clamp(0.0, 1.0));
        Self { pace, passing, shooting, defending, stamina }
    }
}

impl Member {
    pub fn surname(&self) -> &str {
        self.name.split_once(' ').map_or(&self.name, |(_, rest)| rest)
    }
}

impl Club {
    /// The member who starts in each of the formation's slots.
    pub fn line_up(&self) -> [usize; 11] {
        let slots = self.formation.slots();
        let misfit = |(slot, member): (usize, usize)| {
            let (slot, member) = (slots[slot], &self.members[member]);
            let flank = match member.position.trim().chars().next() {
                Some('L' | 'l') => 1.0,
                Some('R' | 'r') => -1.0,
                _ => 0.0,
            };
            slot.role.distance(member.role) - 0.3 * flank * slot.attacking.y
        };
        let mut line_up = [0; 11];
        let mut open: Vec<_> = (0..11).flat_map(|slot| (0..11).map(move |member| (slot, member))).collect();
        while let Some((slot, member)) = least(open.iter().copied(), misfit) {
            line_up[slot] = member;
            open.retain(|pair| pair.0 != slot && pair.1 != member);
        }
        line_up
    }

    pub fn to_team(&self) -> Team {
        let player = |member: &Member| Player {
            id: member.id.clone(),
            name: member.name.clone(),
            number: member.number,
            position: member.position.clone(),
            ..Player::default()
        };
        Team {
            id: self.id.clone(),
            name: self.name.clone(),
            short_name: self.short_name.clone(),
            kit: self.kit.clone(),
            players: self.members.iter().map(player).collect(),
            ..Team::default()
        }
    }
}

/// The standard library's may change between releases of Rust, and matches must not.
fn hash(text: &str) -> u64 {
    text.bytes().fold(0, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into()))
}
