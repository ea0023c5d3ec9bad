//! The player on real files and threads, with no window.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};

use touchline_client::{Feed, FeedOptions, Link, Location, Update};
use touchline_model::{Timeline, testing};
use touchline_player::{Command, Platform, Player, Preferences, QualityChoice};

use super::{Desktop, Launch, SettingsFile};
use crate::ViewOptions;

/// The source `made-up` is 100 s of jogging; any other is a file.
pub fn launch(source: &str) -> Launch {
    let open = |sources: &[String]| match sources[0].as_str() {
        "made-up" => Ok(Feed::from_messages(testing::jogging_match(100_000, 100).into_iter().map(Ok))),
        path => Ok(Feed::open(Location::File(path.into()), FeedOptions::viewer())),
    };
    Launch {
        opener: Arc::new(open),
        sources: vec![source.to_owned()],
        at: None,
        view: ViewOptions::default(),
        record: None,
        mute: true,
        settings_path: None,
    }
}

#[track_caller]
pub fn wait_for(mut is_done: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_done() {
        assert!(start.elapsed().as_secs() < 120, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

struct Viewer {
    player: Player,
    settings: SettingsFile,
    ctx: egui::Context,
}

impl Viewer {
    fn new(launch: Launch, notes_folder: Option<&Path>) -> Self {
        let (_, player, settings) = Desktop::launch(launch, notes_folder.map(Path::to_owned));
        Self { player, settings, ctx: touchline_player::new_context() }
    }

    fn loaded(launch: Launch, notes_folder: Option<&Path>) -> Self {
        let mut viewer = Self::new(launch, notes_folder);
        viewer.run_until(|player| player.is_loaded());
        viewer
    }

    fn run_until(&mut self, is_done: impl Fn(&mut Player) -> bool) {
        wait_for(|| {
            let output = self.ctx.run_ui(Default::default(), |ui| self.player.frame_ui(ui, 0.01));
            output.drop_without_applying_deltas();
            is_done(&mut self.player)
        });
    }

    fn send(&mut self, line: &str) {
        self.player.command(Command::parse(line));
        self.run_until(|_| true);
    }

    fn bookmarks(&mut self) -> usize {
        self.player.presentation_mut().board.bookmarks().count()
    }
}

const BOOKMARK: &str = r#"{"command":"board","action":"bookmark"}"#;

fn short_match_in(folder: &Path) -> PathBuf {
    let path = folder.join("short match.ndjson");
    std::fs::write(&path, testing::ndjson(&testing::jogging_match(7000, 100))).unwrap();
    path
}

#[test]
fn a_recording_holds_all_that_came_before_the_viewer_closed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("live.ndjson.gz");
    let (sender, updates) = mpsc::channel();
    let feed =
        Mutex::new(Some(Feed::spawn(move |feed| updates.iter().for_each(|update| _ = feed.send(update)))));
    let opener = Arc::new(move |_: &[String]| Ok(feed.lock().unwrap().take().unwrap()));
    let mut viewer = Viewer::new(Launch { opener, record: Some(path.clone()), ..launch("live") }, None);
    sender.send(Update::Link(Link::Live { chunk_secs: None })).unwrap();
    sender.send(Update::Messages(testing::jogging_match(3000, 100))).unwrap();
    viewer.run_until(|player| player.has_picture());
    viewer.player.close();
    let recorded = Timeline::read(std::fs::File::open(path).unwrap()).unwrap();
    assert_eq!((recorded.frame_count(), recorded.warnings().is_empty()), (31, true));
}

#[test]
fn a_source_that_fails_is_explained_and_leaves_an_earlier_recording_alone() {
    let folder = tempfile::tempdir().unwrap();
    let earlier = short_match_in(folder.path());
    let bytes = std::fs::read(&earlier).unwrap();
    let absent = folder.path().join("absent.ndjson");
    let viewer =
        Viewer::loaded(Launch { record: Some(earlier.clone()), ..launch(absent.to_str().unwrap()) }, None);
    assert!(viewer.player.failure().unwrap().contains("absent.ndjson"));
    drop(viewer);
    assert_eq!(std::fs::read(earlier).unwrap(), bytes);
}

#[test]
fn notes_on_a_source_that_is_no_file_are_saved_beside_its_recording() {
    let folder = tempfile::tempdir().unwrap();
    let record = Some(folder.path().join("kept.ndjson"));
    Viewer::loaded(Launch { record, ..launch("made-up") }, None).send(BOOKMARK);
    let notes = std::fs::read_to_string(folder.path().join("kept.ndjson.notes.json")).unwrap();
    assert_eq!(notes.matches("during").count(), 1);
}

#[test]
fn notes_on_a_source_that_is_no_file_come_back_with_their_match() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("not yet made");
    Viewer::loaded(launch("made-up"), Some(&data)).send(BOOKMARK);
    assert_eq!(Viewer::loaded(launch("made-up"), Some(&data)).bookmarks(), 1);

    let mut other = testing::jogging_match(1000, 100);
    other[0] =
        touchline_model::MatchInit { start_time: "2031-01-01T00:00:00Z".to_owned(), ..testing::init() }
            .into();
    let opener = Arc::new(move |_: &[String]| Ok(Feed::from_messages(other.clone().into_iter().map(Ok))));
    assert_eq!(Viewer::loaded(Launch { opener, ..launch("made-up") }, Some(&data)).bookmarks(), 0);
}

#[test]
fn faces_come_from_beside_the_stream_and_from_nowhere_else() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("match");
    std::fs::create_dir(&inner).unwrap();
    for place in [folder.path(), &inner] {
        image::RgbImage::new(30, 40).save(place.join("face.png")).unwrap();
    }
    let mut init = testing::init();
    for (player, uri) in init.teams[0].players.iter_mut().zip(["face.png", "../face.png", "match.ndjson"]) {
        player.face_uri = Some(uri.to_owned());
    }
    let path = inner.join("match.ndjson");
    std::fs::write(&path, testing::ndjson(&[init.into(), testing::jogging_frame(0).into()])).unwrap();
    let mut viewer = Viewer::loaded(launch(path.to_str().unwrap()), None);
    viewer.run_until(|player| !player.presentation_mut().is_loading());
    viewer.run_until(|_| true);
    let portraits = &viewer.player.presentation_mut().hud.portraits;
    assert_eq!(portraits.keys().map(|ix| ix.index()).collect::<Vec<_>>(), [0]);
}

#[test]
fn settings_are_remembered_but_flags_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config/settings.json");
    let remembering = || {
        let mut launch = launch("made-up");
        (launch.settings_path, launch.view.quality) = (Some(path.clone()), Some(QualityChoice::Low));
        Viewer::loaded(launch, None)
    };
    let mut viewer = remembering();
    viewer.send(r#"{"command":"show","what":"radar"}"#);
    viewer.settings.save_changes(&mut viewer.player);
    let saved = viewer.settings.load();
    assert_eq!((saved.radar, saved.sound, saved.quality), (false, true, QualityChoice::Auto));
    assert!(!remembering().player.presentation_mut().hud.radar);
}

#[test]
fn the_first_releases_settings_file_opens_whole() {
    let (folder, kept) = (tempfile::tempdir().unwrap(), include_str!("settings-0.1.json"));
    let path = folder.path().join("settings.json");
    std::fs::write(&path, kept).unwrap();
    let [loaded, defaults] = [SettingsFile::new(Some(path)).load(), Preferences::default()]
        .map(|preferences| serde_json::from_str::<serde_json::Value>(&preferences.to_json()).unwrap());
    for (name, value) in serde_json::from_str::<serde_json::Map<_, _>>(kept).unwrap() {
        assert_eq!(loaded[&name], value, "{name}");
        assert_ne!(defaults[&name], value, "{name} would pass without being read");
    }
}

#[test]
fn a_broken_settings_file_gives_the_defaults_and_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.json");
    std::fs::write(&path, "{\"volume\": 0.3,,").unwrap();
    assert_eq!(SettingsFile::new(Some(path.clone())).load(), Preferences::default());
    assert_eq!(std::fs::read_to_string(path.with_extension("json.bad")).unwrap(), "{\"volume\": 0.3,,");
}

#[test]
fn pipes_and_secrets_are_not_remembered_and_stray_text_is_no_source() {
    let folder = tempfile::tempdir().unwrap();
    let file = short_match_in(folder.path());
    for (source, is_lasting, is_real) in [
        ("sim:1", true, true),
        ("-", false, false),
        ("ws://me:secret@localhost/", false, true),
        ("http://localhost/a?token=1", false, true),
        ("ws://localhost/", true, true),
        (file.to_str().unwrap(), true, true),
        ("some words", true, false),
    ] {
        let name = Desktop::without_sources().name_of(source);
        assert_eq!((name.lasting.is_some(), name.is_real), (is_lasting, is_real), "{source}");
        assert!(!name.shown.contains("secret") && !name.shown.contains("token"));
    }
}
