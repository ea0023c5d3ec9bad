//! Other vendors' layouts of a format, and words that a format does not have.

use super::*;

/// Two keepers and the ball, as SciSports lays them out: periods as sessions, and the visitors listed first.
fn epts_with_sessions(centre: Option<(f32, f32)>, lines: &str) -> TempDir {
    let parameter = |name: &str, value: &dyn std::fmt::Display| {
        format!("<ProviderParameter><Value>{value}</Value><Name>{name}</Name></ProviderParameter>")
    };
    let centre = centre.map(|(x, y)| parameter("Pitch Centre X", &x) + &parameter("Pitch Centre Y", &y));
    let sessions =
        [("Full Match", 8, 99), ("Period", 10, 11), ("Period", 50, 51)].map(|(kind, first, last)| {
            let frames = parameter("Start Frame", &first) + &parameter("End Frame", &last);
            format!("<Session><SessionType>{kind}</SessionType>{frames}</Session>")
        });
    let teams = [("A", "Port Orrin"), ("H", "Fjällby")].map(|(id, name)| {
        let (side, role) = (parameter("Side", &id), parameter("PlayerType", &"Goalkeeper"));
        format!(
            r#"<Team id="{id}"><Name>{name}</Name>{side}</Team>
            <Player id="{id}1" teamId="{id}"><ShirtNumber>1</ShirtNumber>{role}</Player>
            <PlayerChannel id="{id}x" channelId="x" playerId="{id}1"/>
            <PlayerChannel id="{id}y" channelId="y" playerId="{id}1"/>"#
        )
    });
    let players = ["Hx", "Hy", "Ax", "Ay"].map(|id| format!(r#"<PlayerChannelRef playerChannelId="{id}"/>"#));
    let ball =
        ["x", "y", "z-estimate", "air", "alive"].map(|id| format!(r#"<BallChannelRef channelId="{id}"/>"#));
    let metadata = format!(
        r#"<Epts><GlobalConfig><FrameRate>25</FrameRate>{}</GlobalConfig>{}{}
        <FieldSize><Length>100</Length><Width>64</Width></FieldSize><Channel id="x"><Unit>m</Unit></Channel>
        <DataFormatSpecification separator=":"><StringRegister name="frame"/>
        <SplitRegister separator=",">{}</SplitRegister><SplitRegister separator=",">{}</SplitRegister>
        </DataFormatSpecification></Epts>"#,
        centre.unwrap_or_default(),
        sessions.concat(),
        teams.concat(),
        players.concat(),
        ball.concat(),
    );
    let folder = folder_with("match.xml", &metadata);
    let frames = [9, 10, 11, 50, 51].map(|frame| format!("{frame}:{lines}\n"));
    fs::write(folder.path().join("positions.txt"), frames.concat()).unwrap();
    folder
}

#[test]
fn epts_is_placed_by_its_centre_spot_or_its_negative_positions() {
    for (centre, line, origin) in [
        (Some((32.0, 50.0)), "30,5,33,96:22,70,1.5,1,1", "top-left"),
        (Some((50.0, 32.0)), "5,34,96,31:70,42,1.5,1,1", "bottom-left"),
        (Some((0.0, 0.0)), "-45,2,46,-1:20,10,1.5,1,1", "centre"),
        (None, "-45,2,46,-1:20,10,1.5,1,1", "centre"),
    ] {
        let imported = Imported::from(epts_with_sessions(centre, line).path());
        imported.assert_warns(&format!("read as --origin {origin}"));
        let periods: Vec<_> = imported.frames.iter().filter_map(|frame| frame.period).collect();
        assert_eq!(periods, [1, 1, 2, 2]);
        assert_eq!(imported.init.teams[0].name, "Fjällby");
        assert_near(imported.player(0, Side::Home, 1).pos, -45.0, 2.0);
        assert_near(imported.player(0, Side::Away, 1).pos, 46.0, -1.0);
        assert_near(imported.frames[0].ball.pos.truncate(), 20.0, 10.0);
        assert!((imported.frames[0].ball.pos.z - 1.5).abs() < 0.001);
    }
}

#[test]
fn statsbomb_words_match_in_any_letter_case() {
    let shouted = resaved("statsbomb", |_, text| {
        let words =
            ["Carry", "Goal", "High Pass", "Kick Off", "Own Goal Against", "Pass", "Penalty", "Saved"];
        (words.iter().chain(&["Shot", "Starting XI", "Substitution"])).fold(text, |text, word| {
            text.replace(&format!("\"{word}\""), &format!("\"{}\"", word.to_uppercase()))
        })
    });
    let (clean, shouted) = (Imported::from(&fixture("statsbomb")), Imported::from(shouted.path()));
    assert_eq!(shouted.score(), [2, 0]);
    assert!(shouted.events == clean.events && shouted.frames == clean.frames);
}

#[test]
fn an_unknown_word_draws_a_warning_and_costs_no_frame() {
    for (name, known, unknown, what) in [
        ("tracab_dat", ",H,", ",Zed,", "side in possession"),
        ("second_spectrum", "\"home\"", "\"Zed\"", "side in possession"),
        ("skillcorner_v3", "\"home team\"", "\"Zed\"", "side in possession"),
        ("sportec", "BallPossession=\"1", "BallPossession=\"Zed", "side in possession"),
        ("sportec", "BallStatus=\"1", "BallStatus=\"Zed", "ball status"),
        ("table_wide", ",home,", ",Zed,", "side in possession"),
        ("table_wide", ",alive,", ",Zed,", "ball status"),
        ("pff", "ESTIMATED", "Zed", "visibility"),
        ("statsbomb", "\"Saved\"", "\"Zed\"", "outcome of a shot"),
    ] {
        let imported = Imported::from(resaved(name, |_, text| text.replace(known, unknown)).path());
        imported.assert_warns(&format!("ignored an unknown {what}"));
        imported.assert_warns("\"Zed\"");
        assert_eq!(imported.frames.len(), Imported::from(&fixture(name)).frames.len(), "{name}");
    }
}

#[test]
fn a_wide_table_of_jumbled_ids_with_the_keepers_last_gets_its_teams_right() {
    let ids: Vec<_> = ('a'..='v').map(|letter| format!("{letter}4k9z")).collect();
    let along = (1..=10).map(|place| -3 * place).chain((1..=10).map(|place| 3 * place)).chain([-48, 48]);
    let titles: Vec<_> = ids.iter().map(|id| format!("{id}_x,{id}_y")).collect();
    let cells: Vec<_> = along.map(|x| format!("{x},{}", x / 2)).collect();
    let (titles, cells) = (titles.join(","), cells.join(","));
    let table = format!("time,ball_x,ball_y,{titles}\n0,0,0,{cells}\n0.04,0,0,{cells}\n");
    let imported = Imported::from(folder_with("wide.csv", &table).path());
    imported.assert_warns("the titles name no teams");
    assert_eq!(imported.frames[0].players.len(), 22);
    for player in &imported.frames[0].players {
        assert_eq!(imported.shirt(&player.id).0 == Side::Home, player.pos.x < 0.0, "{}", player.id);
    }
}
