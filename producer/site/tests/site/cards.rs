use serde_json::json;
use touchline_model::testing;
use touchline_site::{Pictures, Summary};

use crate::{MINUTE, first_half, frame, goal, live, named, summary_of};

fn card(summary: &Summary) -> Vec<u8> {
    touchline_site::card(summary, &Pictures::new())
}

fn pixels(summary: &Summary) -> Vec<[u8; 3]> {
    pixels_of(card(summary))
}

fn pixels_of(file: Vec<u8>) -> Vec<[u8; 3]> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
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

fn with_home_kit(fields: serde_json::Value) -> Summary {
    let mut init = testing::init();
    init.teams[0].kit.extra = fields.as_object().unwrap().clone();
    summary_of(init, first_half(), true)
}

#[test]
fn a_shirt_has_its_pattern_and_its_sleeves() {
    let summary =
        with_home_kit(json!({ "pattern": "halves", "pattern_color": "#00ff00", "sleeves": "#ff00ff" }));
    let pixels = pixels(&summary);
    let shown = [(255, 240), (280, 240), (340, 170)].map(|(x, y)| pixels[y * 1200 + x]);
    assert_eq!(shown, [testing::init().teams[0].kit.primary.0, [0, 255, 0], [255, 0, 255]]);
}

#[test]
fn a_crest_takes_the_place_of_the_shirt_unless_it_cannot_be_read() {
    let uri = "branding/0123456789abcdef.png";
    let summary = with_home_kit(json!({ "crest_uri": uri }));
    let mut crest = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(3, 2, [1, 2, 250].into())
        .write_to(&mut crest, image::ImageFormat::Png)
        .unwrap();
    let shown = |file: Vec<u8>| {
        pixels_of(touchline_site::card(&summary, &[(uri.to_owned(), file.into())].into()))[240 * 1200 + 265]
    };
    assert_eq!(shown(crest.into_inner()), [1, 2, 250]);
    assert_eq!(shown(b"\x89PNG\r\n\x1a\n".to_vec()), testing::init().teams[0].kit.primary.0);
    assert_eq!(with_home_kit(json!({ "crest_uri": "../../secret.png" })).pictures().count(), 0);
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
