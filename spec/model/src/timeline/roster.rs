//! Gives everyone on the pitch a small, stable index.

use rustc_hash::FxHashMap;

use crate::text::excerpt;
use crate::{Id, Limit, MAX_PLAYERS, MatchInit, Player, Side, State, Warnings};

/// A place in [`Timeline::people`](super::Timeline::people). It lasts the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PersonIx(pub u8);

impl PersonIx {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// What someone is on the pitch to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Outfield,
    Keeper,
    Official,
}

/// Someone in a roster or in a frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Person {
    pub ix: PersonIx,
    /// `None` for officials, and for an id that is in neither roster.
    pub side: Option<Side>,
    pub role: Role,
    /// For someone in neither roster, the name is the id.
    pub player: Player,
}

impl Person {
    /// The last word of the name with the particles before it ("de Wit"). `None` for someone in neither roster,
    /// and for a placeholder such as "Player 7" or "Unknown".
    pub fn family_name(&self) -> Option<String> {
        let name = self.side.map(|_| self.player.name.trim()).filter(|_| !self.is_unnamed())?;
        let words: Vec<&str> =
            name.split_whitespace().filter(|word| word.chars().any(char::is_alphanumeric)).collect();
        let (last, before) =
            words.split_last().filter(|(last, _)| !last.contains(|c: char| c.is_ascii_digit()))?;
        let is_suffix = ["Jr", "Jr.", "Júnior", "Junior", "II", "III"].contains(last);
        let particles = before.iter().rev().take_while(|word| word.starts_with(char::is_lowercase)).count();
        let particles = particles.max(usize::from(is_suffix)).min(before.len());
        Some(words[before.len() - particles..].join(" "))
    }

    /// Whether the name only says that there is none, as "Unknown" and "Player 7" do.
    pub fn is_unnamed(&self) -> bool {
        const FILLERS: [&str; 5] = ["", "unknown", "player", "anonymous", "null"];
        let mut words = self.player.name.split(|c: char| !c.is_alphabetic());
        words.all(|word| FILLERS.iter().any(|filler| word.eq_ignore_ascii_case(filler)))
    }
}

#[derive(Clone, Default)]
pub(super) struct Roster {
    pub people: Vec<Person>,
    by_id: FxHashMap<Id, PersonIx>,
    /// Frames nearly always list people in the same order, which saves hashing their ids.
    last_order: Vec<PersonIx>,
}

impl Roster {
    pub fn find(&self, id: &str) -> Option<PersonIx> {
        self.by_id.get(id).copied()
    }

    pub fn merge(&mut self, init: &MatchInit) -> Result<(), Limit> {
        for side in Side::BOTH {
            for player in &init.team(side).players {
                let role = if player.is_keeper() { Role::Keeper } else { Role::Outfield };
                let ix = self.find(&player.id).map_or_else(|| self.add(&player.id, role), Ok)?;
                self.people[ix.index()] = Person { ix, side: Some(side), role, player: player.clone() };
            }
        }
        Ok(())
    }

    /// The index of each of the frame's players, then of each official.
    pub fn resolve(&mut self, state: &State, warnings: &mut Warnings) -> Result<Vec<PersonIx>, Limit> {
        let mut order = Vec::with_capacity(state.players.len() + state.officials.len());
        for (place, person) in state.players.iter().chain(&state.officials).enumerate() {
            let as_before =
                self.last_order.get(place).filter(|ix| self.people[ix.index()].player.id == person.id);
            order.push(match as_before.copied().or_else(|| self.find(&person.id)) {
                Some(ix) => ix,
                None if place >= state.players.len() => self.add(&person.id, Role::Official)?,
                None => {
                    warnings
                        .add("id not in the roster, drawn in a neutral kit", None, || excerpt(&person.id));
                    self.add(&person.id, Role::Outfield)?
                }
            });
        }
        self.last_order.clone_from(&order);
        Ok(order)
    }

    fn add(&mut self, id: &Id, role: Role) -> Result<PersonIx, Limit> {
        if self.people.len() >= MAX_PLAYERS {
            return Err(Limit::Players);
        }
        let ix = PersonIx(self.people.len() as u8);
        let player = Player { id: id.clone(), name: id.to_string(), ..Player::default() };
        self.people.push(Person { ix, side: None, role, player });
        self.by_id.insert(id.clone(), ix);
        Ok(ix)
    }
}
