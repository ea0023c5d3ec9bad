//! Puts a branding on one stream's messages.

use std::sync::Arc;

use touchline_model::{EventKind, MatchInit, Message, Player, Side, Team, printable};

use super::{BrandingFile, file};

const OWN_NAME: &str = "Touchline";

/// Give it each message of a stream, in the order that they came.
pub struct Brander {
    pub(crate) branding: Arc<BrandingFile>,
    /// The source's names and the branding's, longest first.
    renames: Vec<(String, String)>,
    has_warned: bool,
}

impl Brander {
    pub fn new(branding: Arc<BrandingFile>) -> Self {
        Self { branding, renames: Vec::new(), has_warned: false }
    }

    pub fn apply(&mut self, message: &mut Message) {
        match message {
            Message::Init(init) => {
                let before = init.clone();
                let faults = brand(&self.branding, init);
                if !faults.is_empty() && !std::mem::replace(&mut self.has_warned, true) {
                    faults.iter().for_each(|fault| tracing::warn!("the branding {}", printable(fault)));
                }
                self.renames = renames(&before, init);
            }
            Message::Event(event) => {
                if let EventKind::Commentary { text, audio_uri, .. } = &mut event.kind {
                    let said = renamed(text, &self.renames);
                    // The recording would say the old name.
                    audio_uri.take_if(|_| said != *text);
                    *text = said;
                }
            }
            Message::State(_) | Message::Other(_) => {}
        }
    }
}

/// Gives what could not be done.
fn brand(BrandingFile { file, look, .. }: &BrandingFile, init: &mut MatchInit) -> Vec<String> {
    let not_ours = |text: &mut Option<String>| text.take().filter(|text| !text.contains(OWN_NAME));
    init.competition = file.competition.name.clone().or(not_ours(&mut init.competition));
    init.producer = not_ours(&mut init.producer);
    init.venue = file.venue.clone().or(init.venue.take());
    init.set_branding(look);

    let sections = Side::BOTH.map(|side| {
        let team = init.team(side);
        let is_named =
            |key: &str| team.id == key || team.name.trim().to_lowercase() == key.trim().to_lowercase();
        let named = file.teams.iter().find(|(key, _)| is_named(key)).map(|(_, section)| section);
        named.or([&file.home, &file.away][side.index()].as_ref())
    });
    if sections.iter().all(Option::is_none) && !file.teams.is_empty() {
        let [home, away] = init.teams.each_ref().map(|team| format!("{:?} (id {})", team.name, team.id));
        return vec![format!("has neither {home} nor {away} among its teams")];
    }
    let teams = init.teams.iter_mut().zip(sections);
    teams.filter_map(|(team, section)| brand_team(team, section?)).collect()
}

fn brand_team(team: &mut Team, section: &file::Team) -> Option<String> {
    if let Some(name) = section.name.as_ref().filter(|name| **name != team.name) {
        (team.name, team.short_name) = (name.clone(), None);
    }
    team.short_name = section.short_name.clone().or(team.short_name.take());
    if let Some(kit) = &section.kit {
        team.kit = kit.for_stream();
    }
    if let Some(crest) = &section.crest {
        team.kit.extra.insert("crest_uri".to_owned(), crest.as_str().into());
    }
    let mut left_out = Vec::new();
    for player in &mut team.players {
        let by_id = section.players.iter().find(|entry| entry.id.as_ref() == Some(&player.id));
        let by_number = |entry: &&file::Player| entry.id.is_none() && entry.number == Some(player.number);
        match by_id.or(section.players.iter().find(by_number)) {
            Some(entry) => brand_player(player, entry),
            None => left_out.push(format!("number {} (id {})", player.number, player.id)),
        }
    }
    (!section.players.is_empty() && !left_out.is_empty()).then(|| {
        let more =
            if left_out.len() > 3 { format!(" and {} more", left_out.len() - 3) } else { String::new() };
        left_out.truncate(3);
        format!(
            "does not list {}{more} of {}, so the source's names are used",
            left_out.join(", "),
            team.name
        )
    })
}

fn brand_player(player: &mut Player, entry: &file::Player) {
    player.name = entry.name.as_ref().unwrap_or(&player.name).clone();
    player.number = entry.number.unwrap_or(player.number);
    player.position = entry.position.as_ref().unwrap_or(&player.position).clone();
    player.face_uri = entry.face.clone().or(player.face_uri.take());
}

/// What a source's own commentary may call things: whole names, and players by their last.
fn renames(before: &MatchInit, after: &MatchInit) -> Vec<(String, String)> {
    let names = |init: &MatchInit| -> Vec<String> {
        let players = || init.teams.iter().flat_map(|team| &team.players).map(|player| player.name.trim());
        let last_names = players().map(|name| name.rsplit(' ').next().unwrap_or(name));
        let setting =
            [init.venue.as_deref().unwrap_or_default(), init.competition.as_deref().unwrap_or("league")];
        let teams = init.teams.iter().map(|team| team.name.trim());
        teams.chain(setting).chain(players()).chain(last_names).map(str::to_owned).collect()
    };
    let mut pairs: Vec<_> = names(before).into_iter().zip(names(after)).collect();
    // A last name that is a number, as in "Player 9", would turn a score into a name. Names that stay are kept,
    // so that no part of one is replaced.
    pairs.retain(|(old, _)| old.contains(char::is_alphabetic));
    pairs.sort_by_key(|(old, _)| std::cmp::Reverse(old.len()));
    pairs
}

/// In one pass, so that two names may change places.
fn renamed(mut rest: &str, renames: &[(String, String)]) -> String {
    let (mut text, mut is_in_word) = (String::new(), false);
    while let Some(next) = rest.chars().next() {
        let found = renames.iter().filter(|_| !is_in_word).find_map(|(old, new)| {
            Some((new, rest.strip_prefix(old).filter(|after| !after.starts_with(char::is_alphanumeric))?))
        });
        match found {
            Some((new, after)) => {
                text.push_str(new);
                rest = after;
            }
            None => {
                text.push(next);
                (rest, is_in_word) = (&rest[next.len_utf8()..], next.is_alphanumeric());
            }
        }
    }
    text
}
