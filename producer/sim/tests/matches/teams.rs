//! Teams files, good and bad.

use touchline_model::{EventKind, Message};
use touchline_sim::{Config, Simulation, Teams, Tuning};

use crate::Played;

const HOME: &str = include_str!("../../../../assets/teams/harbour-athletic.toml");
const AWAY: &str = include_str!("../../../../assets/teams/redmoor-rovers.toml");

#[test]
fn seeds_take_every_pairing_of_the_built_in_teams() {
    let pairing = |seed| match Simulation::new(Config::seeded(seed)).next() {
        Some(Message::Init(init)) => init.teams.map(|team| team.name),
        _ => panic!("match.init must come first"),
    };
    assert_eq!((0..12).map(pairing).collect::<std::collections::BTreeSet<_>>().len(), 12);
}

#[test]
fn each_mistake_is_named_by_its_field() {
    for (right, wrong, expected) in [
        ("\"#C8202F\"", "\"red\"", "teams[1].kit.primary: \"red\" is not a hex colour"),
        ("\"4-4-2\"", "\"4-4-3\"", "teams[1].formation: unknown variant `4-4-3`"),
        ("rating = 70", "rating = 170", "teams[1].rating: 170 is not between 0 and 100"),
        ("rating = 70", "ratting = 70", "teams[1].ratting: unknown field"),
        ("number = 2,", "number = 1,", "teams[1].players[1].number: Gareth Stannick already wears 1"),
        ("number = 2,", "number = \"two\",", "teams[1].players[1].number: invalid type"),
        ("number = 2,", "", "teams[1].players[1]: missing field `number`"),
        ("\"RB\"", "\"sweeper\"", "teams[1].players[1].position: \"sweeper\" is not one of GK"),
        ("\"GK\"", "\"CB\"", "teams[1].players: the first eleven start"),
        ("id = \"RED\"", "id = \"HAR\"", "teams[1].id: both teams"),
        ("rating = 70", "rating 70", "not valid TOML at line"),
        (AWAY, "", "teams: a match needs 2 teams"),
    ] {
        let error = Teams::parse(&[HOME, &AWAY.replacen(right, wrong, 1)].concat()).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn json_reads_the_same_as_toml() {
    let text = [HOME, AWAY].concat();
    let json = toml::from_str::<serde_json::Value>(&text).unwrap().to_string();
    assert_eq!(Teams::parse(&json).unwrap(), Teams::parse(&text).unwrap());
}

#[test]
fn a_far_better_team_has_most_of_the_shots() {
    let text =
        [HOME.replace("rating = 71", "rating = 95"), AWAY.replace("rating = 70", "rating = 20")].concat();
    let config = Config::seeded(1).with_minutes(40.0).with_teams(Some(Teams::parse(&text).unwrap()));
    let played = Played::new(config, Tuning::default());
    let mut shots = [0, 0];
    for (event, _) in played.moments() {
        if let EventKind::Shot { player, .. } = event {
            shots[played.side_of(player)] += 1;
        }
    }
    assert!(shots[0] > 2 * shots[1], "{shots:?}");
}
