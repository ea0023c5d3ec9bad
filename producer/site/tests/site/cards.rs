use touchline_model::testing;
use touchline_site::{Summary, card};

use crate::{MINUTE, first_half, frame, goal, live, named, summary_of};

fn pixels(summary: &Summary) -> Vec<[u8; 3]> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(card(summary))).read_info().unwrap();
    assert_eq!(reader.info().size(), (1200, 630));
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

#[test]
fn each_shirt_is_on_its_own_side_in_its_own_colour() {
    let pixels = pixels(&live());
    let shirts = [265, 935].map(|x| pixels[240 * 1200 + x]);
    assert_eq!(shirts, testing::init().teams.map(|team| team.kit.primary.0));
    assert!(card(&live()).len() < 300_000, "some chat apps show no larger picture");
}

#[test]
fn a_goal_changes_the_card_and_the_clock_does_not() {
    let then = |more| summary_of(testing::init(), [first_half(), vec![more]].concat(), true);
    let (later, scored) = (then(frame(44 * MINUTE, 1)), then(goal(39 * MINUTE, "A9")));
    assert!(live().has_same_card(&later) && card(&live()) == card(&later));
    assert!(!live().has_same_card(&scored) && card(&live()) != card(&scored));
}

#[test]
fn names_of_any_length_and_script_keep_to_their_own_side() {
    let plain = pixels(&live());
    for name in
        ["W".repeat(100_000), "Wanderers ".repeat(30), "نادي الأهلي 1907".to_owned(), "\u{202e}\0".to_owned()]
    {
        let drawn = pixels(&named(&name));
        let mut clear = (320..500).flat_map(|y| (0..55).chain(480..720).map(move |x| y * 1200 + x));
        assert!(clear.all(|at| drawn[at] == plain[at]), "{name:.20}");
    }
}

#[test]
fn a_name_that_the_fonts_lack_gives_way_to_the_short_name() {
    let with_name = |name: &str| {
        let mut init = testing::init();
        (init.teams[0].name, init.teams[0].short_name) = (name.to_owned(), Some("KAS".to_owned()));
        card(&summary_of(init, first_half(), true))
    };
    assert!(with_name("鹿島") == with_name("KAS") && with_name("Кашима") != with_name("KAS"));
}
