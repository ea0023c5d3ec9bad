use glam::{Vec2, Vec3};
use touchline_model::{Color, Kit, MatchInit, Side, Timeline, testing};
use touchline_scene::Cast;

/// With a stranger and a referee on the pitch.
fn cast_of(init: MatchInit) -> (Timeline, Cast) {
    let mut frame = testing::frame(0, Vec3::ZERO, &[("stranger", Vec2::ZERO), ("referee", Vec2::X)]);
    frame.officials.extend(frame.players.pop());
    let timeline = Timeline::from_messages([init.into(), frame.into()]).unwrap();
    let cast = Cast::of(&timeline);
    (timeline, cast)
}

fn apart(a: Color, b: Color) -> f32 {
    Vec3::from(a.0.map(f32::from)).distance(Vec3::from(b.0.map(f32::from)))
}

#[test]
fn kits_that_do_not_clash_are_worn_as_stated() {
    let mut init = testing::init();
    init.teams[1].kit.goalkeeper = Some(Box::new(Kit::new(Color::hex(0x10B981), Color::BLACK)));
    let (timeline, cast) = cast_of(init.clone());
    for side in Side::BOTH {
        let (worn, stated) = (cast.team_kit(side), &init.team(side).kit);
        assert_eq!((worn.shirt, worn.shorts), (stated.primary, stated.secondary));
    }
    assert_eq!(cast.look(timeline.find("A1").unwrap()).kit.shirt, Color::hex(0x10B981));
}

#[test]
fn whatever_the_kits_every_group_is_distinct_and_every_number_legible() {
    let colors = [0xFFFFFF, 0x000000, 0x969696, 0xD0202A, 0xB91C1C, 0xF5D020, 0x75AADB, 0x1A2B5C, 0x30C050]
        .map(Color::hex);
    for (home, away) in colors.iter().flat_map(|&home| colors.map(|away| (home, away))) {
        let mut init = testing::init();
        init.teams[0].kit = Kit { text: Some(home), ..Kit::new(home, away) };
        init.teams[1].kit = Kit::new(away, away);
        let (timeline, cast) = cast_of(init);
        let kits = ["H9", "A9", "H1", "A1", "referee", "stranger"]
            .map(|id| cast.look(timeline.find(id).unwrap()).kit);
        assert_eq!(kits[0].shirt, home);
        for (index, kit) in kits.iter().enumerate() {
            assert!(apart(kit.shirt, kit.text) > 90.0, "{kit:?}");
            assert!(
                kits[..index].iter().all(|other| apart(kit.shirt, other.shirt) > 55.0),
                "{home} v {away}: {kit:?}"
            );
        }
    }
}

#[test]
fn a_keepers_stated_kit_is_kept_though_the_other_keeper_states_none() {
    let mut init = testing::init();
    init.teams[1].kit.goalkeeper = Some(Box::new(Kit::new(Color::hex(0xF5D020), Color::BLACK)));
    let (timeline, cast) = cast_of(init);
    assert_eq!(cast.look(timeline.find("A1").unwrap()).kit.shirt, Color::hex(0xF5D020));
}

#[test]
fn a_look_goes_with_the_id_and_not_the_place_in_the_roster() {
    let mut init = testing::init();
    let (timeline, cast) = cast_of(init.clone());
    init.teams[0].players.reverse();
    let (reordered, recast) = cast_of(init);
    assert_eq!(cast.look(timeline.find("H9").unwrap()), recast.look(reordered.find("H9").unwrap()));
    let skins: std::collections::HashSet<_> = cast.looks().iter().map(|look| look.skin).collect();
    assert!(skins.len() >= 5 && cast.looks().iter().all(|look| (1.7..=1.95).contains(&look.height)));
}

#[test]
fn the_shirt_carries_the_family_name() {
    for (name, printed) in [
        ("Ilo van der Brekke", "VAN DER BREKKE"),
        ("T. Özmerë", "ÖZMERË"),
        ("Zuvinho", "ZUVINHO"),
        ("Orlo Tavik Jr.", "TAVIK JR."),
        ("Ana Ruiz 🚀", "RUIZ"),
        ("Player 7", ""),
        ("", ""),
    ] {
        let mut init = testing::init();
        init.teams[0].players[0].name = name.to_owned();
        assert_eq!(cast_of(init).1.looks()[0].shirt_name, printed);
    }
}
