//! Opta's F24 events, with F7 for names: alone as a reconstruction, or merged onto any tracking.

mod event;
mod restate;
mod sheet;

use touchline_model::Side;

use super::reconstruction::{self, Timed};
use crate::delivery::{Delivery, Role};
use crate::error::Result;
use crate::input::Input;
use crate::input::tree::Node;
use crate::recording::Recording;
use crate::value;
use sheet::Listed;

struct Feed {
    team_ids: [String; 2],
    players: Vec<Listed>,
    events: Vec<Timed>,
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let sheet =
        delivery.want(Role::Metadata, "players are known only by their shirts", &mut recording.warnings);
    let feed = Feed::read(delivery.need(Role::Events)?, sheet, recording)?;
    for player in &feed.players {
        recording.roster.list(Some(player.side), &player.id, player.shirt, &player.name, "SUB");
    }
    recording.set_pitch(None);
    reconstruction::rebuild(&feed.events, &feed.team_ids.each_ref().map(String::as_str), recording);
    Ok(())
}

/// Adds the events to tracking that is already read. Players are matched by side and shirt.
pub fn merge(events: &Input, sheet: Option<&Input>, recording: &mut Recording) -> Result<()> {
    let feed = Feed::read(events, sheet, recording)?;
    let known =
        recording.roster.people.iter().filter(|person| person.side.is_some() && person.number.is_some());
    let is_listed =
        |side, shirt| feed.players.iter().any(|player| (Some(player.side), player.shirt) == (side, shirt));
    if known.clone().filter(|person| is_listed(person.side, person.number)).count() * 3 <= known.count() * 2 {
        return Err(events.unusable(
            "its line-ups do not have the tracking's shirt numbers; check that both are of one match",
        ));
    }
    for player in &feed.players {
        let Some(shirt) = player.shirt else { continue };
        let who = recording.roster.by_shirt(Some(player.side), shirt);
        recording.roster.alias(&player.id, who);
        if recording.roster[who].name.is_empty() {
            recording.roster[who].name.clone_from(&player.name);
        }
    }
    // The feed has again whatever substitutions, cards and goals the metadata gave.
    recording.events.clear();
    reconstruction::add_events(&feed.events, &feed.team_ids.each_ref().map(String::as_str), recording);
    Ok(())
}

impl Feed {
    fn read(input: &Input, sheet: Option<&Input>, recording: &mut Recording) -> Result<Self> {
        let (tree, names) = (input.tree()?, sheet.map(Input::tree).transpose()?.unwrap_or_default());
        let game = tree.find("Game");
        let team_ids = ["home_team_id", "away_team_id"].map(|key| game.text(key).to_owned());
        let document = names.find("SoccerDocument");
        if let Some(sheet) = sheet.filter(|_| document.text("uID").trim_start_matches('f') != game.text("id"))
        {
            return Err(
                sheet.unusable(format!("it is not of the match in {}; give the files of one", input.name))
            );
        }
        describe_match(game, recording);
        let events = event::all(game, &team_ids, input, recording)?;
        let players = sheet::read(document, &events, &team_ids, recording);
        let events = restate::all(&events, &players, &team_ids, input, recording);
        Ok(Self { team_ids, players, events })
    }
}

/// What the tracking's own metadata said is kept.
fn describe_match(game: &Node, recording: &mut Recording) {
    for (own, key) in [(&mut recording.match_id, "id"), (&mut recording.competition, "competition_name")] {
        if own.is_empty() {
            game.text(key).clone_into(own);
        }
    }
    recording.kick_off = recording.kick_off.or(value::date_time(game.text("game_date")));
    recording.state_score(game.number("home_score"), game.number("away_score"));
    for (side, key) in Side::BOTH.into_iter().zip(["home_team_name", "away_team_name"]) {
        if value::side(&recording.team(side).name).is_some() {
            recording.team(side).call(game.text(key), "");
        }
    }
}
