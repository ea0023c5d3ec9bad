//! Which team or player `--team` or `--player` means, in one match after another.

use anyhow::{Result, bail};
use touchline_model::{PersonIx, Side, Timeline, printable};

use crate::report::Misuse;

#[derive(Default)]
pub struct Sought {
    pub was_found: bool,
    /// Of whoever was found by name. "United" must not mean one club in one match and another in the next.
    whole_name: Option<String>,
}

impl Sought {
    pub fn side(&mut self, timeline: &Timeline, word: &str) -> Result<Option<Side>> {
        let init = timeline.init();
        let is_short_for = |side: &Side| {
            [side.name(), &init.team(*side).code()].iter().any(|name| plain(name) == plain(word))
        };
        let by_id = init.side_of_team(word).or(Side::BOTH.into_iter().find(is_short_for));
        self.choose(by_id, word, Side::BOTH.map(|side| (side, &*init.team(side).name)).into())
    }

    pub fn person(&mut self, timeline: &Timeline, word: &str) -> Result<Option<PersonIx>> {
        let names = timeline.people().iter().map(|person| (person.ix, &*person.player.name));
        self.choose(timeline.find(word), word, names.collect())
    }

    /// An id comes before a whole name, and that before some words of one.
    fn choose<T: Copy>(&mut self, by_id: Option<T>, word: &str, names: Vec<(T, &str)>) -> Result<Option<T>> {
        let (mut found, wanted) = (by_id, plain(word));
        if found.is_none() {
            let whole = names.iter().find(|(_, name)| plain(name) == wanted);
            let parts = names.iter().filter(|(_, name)| whole.is_none() && plain(name).contains(&wanted));
            for &(one, name) in whole.into_iter().chain(parts) {
                let known = self.whole_name.get_or_insert_with(|| name.to_owned());
                if plain(known) != plain(name) {
                    let [word, known, name] = [word, known, name].map(printable);
                    bail!(Misuse(format!(
                        "{word:?} could be {known} or {name}; give the whole name, or an id"
                    )));
                }
                found = found.or(Some(one));
            }
        }
        self.was_found |= found.is_some();
        Ok(found)
    }
}

/// In lower case, with one space on each side of every word.
fn plain(name: &str) -> String {
    format!(" {} ", Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase())
}
