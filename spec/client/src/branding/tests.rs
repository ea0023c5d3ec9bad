use std::sync::Arc;

use touchline_model::{Event, EventKind, Message, testing};

use super::*;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/branding/harbour/branding.toml");

fn open(bytes: impl AsRef<[u8]>) -> Result<BrandingFile, BrandingError> {
    let folder = tempfile::tempdir().unwrap();
    let crest = std::fs::read(Path::new(EXAMPLE).with_file_name("harbour.png")).unwrap();
    std::fs::write(folder.path().join("cut.png"), &crest[..crest.len() / 2]).unwrap();
    std::fs::write(folder.path().join("logo.svg"), "<svg/>").unwrap();
    image::GrayImage::new(4097, 1).save(folder.path().join("wide.png")).unwrap();
    std::fs::write(folder.path().join("club.toml"), bytes).unwrap();
    BrandingFile::open(&folder.path().join("club.toml"))
}

fn branded(brander: &mut Brander, init: MatchInit) -> MatchInit {
    let mut message = Message::from(init);
    brander.apply(&mut message);
    let Message::Init(init) = message else { unreachable!() };
    *init
}

fn brander(text: &str) -> Brander {
    Brander::new(Arc::new(open(text).unwrap()))
}

#[test]
fn the_example_club_names_both_teams_and_links_to_pictures_that_it_holds() {
    let (file, mut init) = (Arc::new(BrandingFile::open(Path::new(EXAMPLE)).unwrap()), testing::init());
    (init.producer, init.competition) = (Some("Touchline".into()), Some("Touchline Cup".into()));
    let init = branded(&mut Brander::new(file.clone()), init);
    let [home, away] = &init.teams;
    assert_eq!((&*home.name, &*away.code()), ("Harbour Athletic", "RED"));
    assert_eq!(home.players.iter().find(|player| player.number == 9).unwrap().name, "Teo Valdrane");
    assert_eq!((home.kit.extra["pattern"].as_str(), home.kit.extra.get("nothing")), (Some("stripes"), None));
    assert_eq!(init.branding().as_ref(), Some(file.look()));
    assert!(!touchline_model::to_json(&init.clone().into()).contains("Touchline"));
    let pictures = branding_pictures(&init);
    assert!(pictures.len() >= 6 && pictures.iter().all(|uri| file.picture(uri).is_some()), "{pictures:?}");
}

#[test]
fn a_team_is_found_by_name_on_either_side_and_a_player_by_id_before_number() {
    let mut brander = brander(
        "home.name = 'Hosts'\n[teams.AWAY]\nname = 'Ours'\n\
         players = [{ number = 7, name = 'By Number' }, { id = 'A7', number = 70, name = 'By Id' }]",
    );
    let init = branded(&mut brander, testing::init());
    let seven = init.teams[1].players.iter().find(|player| player.id == "A7").unwrap();
    assert_eq!((&*init.teams[0].name, &*seven.name, seven.number), ("Hosts", "By Id", 70));

    let mut return_leg = testing::init();
    return_leg.teams.swap(0, 1);
    assert_eq!(branded(&mut brander, return_leg).teams.map(|team| team.name), ["Ours", "Home"]);
}

#[test]
fn the_sources_commentary_takes_the_new_names_and_loses_recordings_of_the_old() {
    let mut brander =
        brander("home = { name = 'Away', players = [{ number = 9, name = 'Zoë Ash' }] }\naway.name = 'Home'");
    let mut init = testing::init();
    init.teams[0].players.iter_mut().find(|player| player.number == 9).unwrap().name = "Al Birch".into();
    branded(&mut brander, init);
    let line = |text: &str, audio_uri: Option<&str>| {
        let (text, audio_uri) = (text.to_owned(), audio_uri.map(str::to_owned));
        Message::from(Event::new(0, EventKind::Commentary { text, speaker: None, voice_id: None, audio_uri }))
    };
    for (given, expected) in [
        (
            line("Al Birch! Birch's ninth: Home 90, Away 70", Some("1.wav")),
            line("Zoë Ash! Ash's ninth: Away 90, Home 70", None),
        ),
        (line("Birchwood is quiet", Some("2.wav")), line("Birchwood is quiet", Some("2.wav"))),
    ] {
        let mut message = given;
        brander.apply(&mut message);
        assert_eq!(message, expected);
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "name = 'Málaga TV'\n[[boards]]\ntext = 'Café'\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    for bytes in [windows.into_bytes(), utf16, latin1] {
        assert_eq!(open(bytes).unwrap().look(), open(text).unwrap().look());
    }
}

#[test]
fn a_mistake_is_named_in_one_line() {
    for (text, clue) in [
        ("\n\n[colors]\nacent = '#fff'", "line 4: unknown field `acent`"),
        ("colors.text = 'white'", "hex colour"),
        ("home.kit = { primary = '#fff', secondary = '#000', pattern = 'dots' }", "`stripes`"),
        ("logo = 'missing.png'", "the picture missing.png"),
        ("logo = 'logo.svg'", "not a PNG or a JPEG"),
        ("logo = 'cut.png'", "damaged"),
        ("home.crest = 'wide.png'", "limit of 4096"),
        ("boards = [{ text = 'A' }, { ink = '#fff' }]", "board 2"),
        (&"[[boards]]\ntext = 'A'\n".repeat(13), "room for 12"),
        ("home.players = [{ name = 'Al' }]", "Al needs a number"),
        ("home.players = [{ number = 4 }, { number = 4 }]", "the number 4"),
    ] {
        let message = open(text).unwrap_err().to_string();
        assert!(
            message.contains(clue) && message.contains("club.toml") && !message.contains('\n'),
            "{message}"
        );
    }
}

#[test]
fn only_a_picture_under_one_of_our_own_names_is_kept_with_a_stream() {
    let mut init = testing::init();
    let ours = "branding/0123456789abcdef.png";
    for (player, uri) in init.teams[0].players.iter_mut().zip([ours, "branding/../secret.png", "faces/1.png"])
    {
        player.face_uri = Some(uri.to_owned());
    }
    assert_eq!(branding_pictures(&init), [ours]);
}
