//! The team sheets: from F7, or else from F24's line-up events, which have no names.

use touchline_model::{Color, Side};

use super::event::{Event, kind, qualifier};
use crate::input::tree::Node;
use crate::recording::Recording;
use crate::value;

const LINES: [&str; 4] = ["Goalkeeper", "Defender", "Midfielder", "Striker"];
/// StatsBomb's position ids for a line of one, two or more, from right to left.
const PLACES: [&[&[u8]]; 4] = [
    &[&[1]],
    &[&[4], &[3, 5], &[3, 4, 5], &[2, 3, 5, 6], &[7, 3, 4, 5, 8]],
    &[&[14], &[9, 11], &[13, 10, 15], &[12, 13, 15, 16], &[17, 9, 19, 11, 21], &[7, 13, 10, 19, 15, 8]],
    &[&[23], &[22, 24], &[17, 23, 21], &[17, 22, 24, 21]],
];

pub struct Listed {
    pub side: Side,
    pub id: String,
    pub name: String,
    pub shirt: Option<u16>,
    /// A starter's place in `LINES`.
    line: Option<usize>,
    /// A starter's position, by StatsBomb's id.
    pub position: Option<u8>,
}

pub fn read(
    document: &Node,
    events: &[Event<'_>],
    team_ids: &[String; 2],
    recording: &mut Recording,
) -> Vec<Listed> {
    let mut players = Vec::new();
    for side in Side::BOTH {
        let reference = format!("t{}", team_ids[side.index()]);
        let team = document.all("Team").find(|team| team.text("uID") == reference);
        let data = document.find_all("TeamData").into_iter().find(|data| data.text("TeamRef") == reference);
        let mut squad = match team.zip(data) {
            Some((team, data)) => {
                let [shirt, shorts] = ["Kit.colour1", "Kit.colour2"].map(|key| Color::parse(team.text(key)));
                recording.team(side).dress(shirt, shorts, None);
                from_sheet(team, data, side)
            }
            None => from_line_up(events, side),
        };
        squad.truncate(touchline_model::MAX_PLAYERS);
        assign_positions(&mut squad, events);
        players.extend(squad);
    }
    if recording.venue.is_empty() {
        recording.venue = document.text("Venue.Name").to_owned();
    }
    players
}

fn from_sheet(team: &Node, data: &Node, side: Side) -> Vec<Listed> {
    let listed = |player: &Node| {
        let reference = player.text("PlayerRef");
        let names =
            team.all("Player").find(|own| own.text("uID") == reference).map(|own| own.at("PersonName"));
        let name = names.map(|names| match names.text("Known") {
            "" => names.full_name("First", "Last"),
            known => known.to_owned(),
        });
        Listed {
            side,
            id: reference.trim_start_matches('p').to_owned(),
            name: name.unwrap_or_default(),
            shirt: player.shirt("ShirtNumber"),
            line: (player.text("Status") == "Start")
                .then(|| LINES.iter().position(|line| *line == player.text("Position")).unwrap_or(3)),
            position: None,
        }
    };
    data.find_all("MatchPlayer").into_iter().take(touchline_model::MAX_PLAYERS).map(listed).collect()
}

fn from_line_up(events: &[Event<'_>], side: Side) -> Vec<Listed> {
    let Some(line_up) = events.iter().find(|event| event.kind == kind::LINE_UP && event.side == side) else {
        return Vec::new();
    };
    let list = |id| line_up.qualifier(id).unwrap_or_default().split(',').map(str::trim);
    let players = list(qualifier::PLAYER_IDS).zip(list(qualifier::SHIRTS)).zip(list(qualifier::LINES));
    let listed = |((id, shirt), line): ((&str, &str), &str)| Listed {
        side,
        id: id.to_owned(),
        name: String::new(),
        shirt: value::shirt(value::number(shirt)),
        line: ["1", "2", "3", "4"].iter().position(|own| *own == line),
        position: None,
    };
    players.filter(|((id, _), _)| !id.is_empty()).map(listed).collect()
}

/// What Opta's places in a formation mean depends on the formation, so each line is ordered by where its players play.
fn assign_positions(squad: &mut [Listed], events: &[Event<'_>]) {
    let mean_y = |player: &Listed| {
        let own = events.iter().filter(|event| event.player == player.id).filter_map(|event| event.pos);
        let (sum, count) = own.fold((50.0, 1.0), |(sum, count), pos| (sum + pos.y, count + 1.0));
        sum / count
    };
    for (line, places) in PLACES.into_iter().enumerate() {
        let mut players: Vec<_> = squad
            .iter_mut()
            .filter(|player| player.line == Some(line))
            .map(|player| (mean_y(player), player))
            .collect();
        players.sort_by(|a, b| f32::total_cmp(&a.0, &b.0));
        let places = places[players.len().clamp(1, places.len()) - 1];
        for ((_, player), &place) in players.into_iter().zip(places.iter().cycle()) {
            player.position = Some(place);
        }
    }
}
