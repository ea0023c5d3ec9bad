//! Everyone in a match, whether the metadata lists them or they only turn up in the frames.

use rustc_hash::FxHashMap;
use touchline_model::{Id, MAX_PLAYERS, Millis, Side};

use crate::value;

/// A place in the [`Roster`].
pub type Who = u16;

/// Stand-ins a side has for tracks that nobody identified. Broadcast tracking makes thousands of those.
const STAND_INS: usize = 24;
/// A stand-in is unused for this long before taking another track, so that the viewer has faded him out.
const STAND_IN_REST_MS: u64 = 3000;

#[derive(Clone, Debug)]
pub struct Person {
    pub id: Id,
    /// None for an official.
    pub side: Option<Side>,
    pub name: String,
    pub number: Option<u16>,
    pub position: String,
    /// Named by metadata or an event, so belongs on the team sheet even if never tracked.
    pub is_listed: bool,
    pub is_stand_in: bool,
}

impl Person {
    pub fn is_keeper(&self) -> bool {
        self.position == "GK"
    }

    pub fn play_at(&mut self, position: &str) {
        let is_keeper = value::is_any(position, &["gk", "g", "tw", "goalkeeper", "goal keeper", "keeper"]);
        self.position = if is_keeper { "GK" } else { position }.to_owned();
    }
}

struct StandIn {
    who: Who,
    track: i64,
    last_seen: Millis,
}

#[derive(Default)]
pub struct Roster {
    pub people: Vec<Person>,
    /// More people were named than a stream may hold.
    pub has_overflowed: bool,
    keys: FxHashMap<Id, Who>,
    shirts: FxHashMap<(Option<Side>, u16), Who>,
    stand_ins: FxHashMap<Option<Side>, Vec<StandIn>>,
}

impl Roster {
    /// Adds someone from a team sheet. `key` is the provider's id, and may be empty.
    pub fn list(
        &mut self,
        side: Option<Side>,
        key: &str,
        number: Option<u16>,
        name: &str,
        position: &str,
    ) -> Who {
        let known = self.find(key).filter(|&who| (self[who].side, self[who].number) == (side, number));
        let who = known.unwrap_or_else(|| self.add(side, key, number));
        let person = &mut self[who];
        (person.name, person.is_listed) = (name.to_owned(), true);
        person.play_at(position);
        who
    }

    /// Makes another provider's id stand for `who`.
    pub fn alias(&mut self, key: &str, who: Who) {
        self.keys.insert(key.into(), who);
    }

    pub fn find(&self, key: &str) -> Option<Who> {
        self.keys.get(key).copied()
    }

    #[inline]
    pub fn by_shirt(&mut self, side: Option<Side>, number: u16) -> Who {
        self.shirts.get(&(side, number)).copied().unwrap_or_else(|| self.add(side, "", Some(number)))
    }

    /// Goes by the provider's id, then by the shirt, and adds whoever matches neither.
    pub fn identify(&mut self, side: Option<Side>, key: &str, number: Option<u16>) -> Who {
        let by_key = self.find(key).filter(|&who| self[who].side == side);
        let known = by_key.or_else(|| self.shirts.get(&(side, number?)).copied());
        known.unwrap_or_else(|| self.add(side, key, number))
    }

    /// Someone to follow a track of unknown identity. Tracks must be given in order of time.
    pub fn stand_in(&mut self, side: Option<Side>, track: i64, t: Millis) -> Who {
        let mut pool = self.stand_ins.remove(&side).unwrap_or_default();
        let rest = |index: &usize| pool[*index].last_seen.abs_diff(t);
        let most_rested = (0..pool.len()).max_by_key(rest);
        let reusable = most_rested.filter(|index| rest(index) > STAND_IN_REST_MS || pool.len() == STAND_INS);
        let index =
            pool.iter().position(|stand_in| stand_in.track == track).or(reusable).unwrap_or_else(|| {
                let who = self.add(side, "", None);
                self[who].is_stand_in = true;
                pool.push(StandIn { who, track, last_seen: t });
                pool.len() - 1
            });
        let who = pool[index].who;
        pool[index] = StandIn { who, track, last_seen: t };
        self.stand_ins.insert(side, pool);
        who
    }

    /// The id of a player for use in an event, which puts him on the team sheet. Officials have none.
    pub fn cite(&mut self, who: Who) -> Option<Id> {
        let person = &mut self[who];
        person.is_listed = true;
        person.side.map(|_| person.id.clone())
    }

    pub fn cite_key(&mut self, key: &str) -> Option<Id> {
        self.cite(self.find(key)?)
    }

    pub fn with_id(&self, id: &Id) -> Option<Who> {
        self.people.iter().position(|person| person.id == *id).map(|index| index as Who)
    }

    pub fn side_of(&self, id: &Id) -> Option<Side> {
        self[self.with_id(id)?].side
    }

    fn add(&mut self, side: Option<Side>, key: &str, number: Option<u16>) -> Who {
        let who = self.people.len() as Who;
        if self.people.len() == MAX_PLAYERS {
            self.has_overflowed = true;
            return who - 1;
        }
        let group = side.map_or("official", Side::name);
        let by_shirt = number.map(|number| format!("{group}_{number}"));
        let serial = (1..).map(|serial| format!("{group}_unknown_{serial}"));
        let mut ids = [key.to_owned()].into_iter().chain(by_shirt).chain(serial).map(Id::from);
        let id = ids
            .find(|id| !id.is_empty() && self.with_id(id).is_none())
            .expect("serial numbers never run out");
        if !key.is_empty() {
            self.keys.entry(key.into()).or_insert(who);
        }
        if let Some(number) = number {
            self.shirts.entry((side, number)).or_insert(who);
        }
        let (name, position) = Default::default();
        self.people.push(Person { id, side, name, number, position, is_listed: false, is_stand_in: false });
        who
    }
}

impl std::ops::Index<Who> for Roster {
    type Output = Person;

    fn index(&self, who: Who) -> &Person {
        &self.people[usize::from(who)]
    }
}

impl std::ops::IndexMut<Who> for Roster {
    fn index_mut(&mut self, who: Who) -> &mut Person {
        &mut self.people[usize::from(who)]
    }
}
