use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use touchline_client::{Assets, Location};
use touchline_model::{Event, EventKind, Message, Millis, testing};
use touchline_wire::layout::gzip;

use crate::{ROOT, Run, Scratch, command, touchline};

/// 25 s of play, in which the home side scores at each of `goals`.
fn a_match(id: &str, goals: &[Millis]) -> Vec<Message> {
    let mut messages = testing::jogging_match(25_000, 200);
    messages[0] = touchline_model::MatchInit { match_id: id.into(), ..testing::init() }.into();
    let goal = EventKind::Goal { player: "H9".into(), team: "H".into(), assist: None, own_goal: false };
    messages.extend(goals.iter().map(|&t| Event::new(t, goal.clone()).into()));
    messages
}

/// A folder in the shape of a built viewer, whose script is `main-VERSION.js`.
pub fn viewer(scratch: &Scratch, version: &str) -> String {
    let (folder, script) = (scratch.path(&format!("viewer-{version}")), format!("main-{version}.js"));
    fs::create_dir_all(&folder).unwrap();
    let manifest = serde_json::json!({ "script": script, "style": "viewer-0.css" }).to_string();
    fs::write(format!("{folder}/manifest.json"), manifest).unwrap();
    fs::write(format!("{folder}/{script}.gz"), gzip(b"script")).unwrap();
    fs::write(format!("{folder}/{script}.br"), "brotli").unwrap();
    fs::write(format!("{folder}/viewer-0.css.gz"), gzip(b"style")).unwrap();
    folder
}

fn site(scratch: &Scratch, version: &str, args: &[&str]) -> Run {
    let mut site = command(&["site", "-o", &scratch.path("site")]);
    Run::of(site.args(args).env("TOUCHLINE_VIEWER", viewer(scratch, version)))
}

pub fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => BTreeMap::from([(path, bytes)]),
        Err(_) => files_under(&path),
    };
    paths.flat_map(files).collect()
}

fn text(scratch: &Scratch, path: &str) -> String {
    fs::read_to_string(scratch.path(&format!("site/{path}"))).unwrap()
}

fn score(scratch: &Scratch, key: &str) -> String {
    let archive = scratch.path(&format!("site/streams/{key}/archive.m3u8"));
    touchline(&["info", &archive, "--json"]).json()["score"].to_string()
}

#[test]
fn a_site_holds_its_matches_and_everything_that_its_pages_link_to() {
    let scratch = Scratch::new();
    let two = scratch.stream("two.ndjson", &[a_match("cup", &[9000, 9000]), a_match("../<b>", &[])].concat());
    let printed = site(&scratch, "1", &[&two]).succeeds().stdout;
    assert!(printed.starts_with("match/cup/  Home 1–0 Away\nmatch/____b__"), "{printed}");
    assert_eq!(score(&scratch, "cup"), "[1,0]");
    assert_eq!(text(&scratch, "streams/cup/summary.ndjson").matches("event.goal").count(), 1);
    assert_eq!(text(&scratch, "streams/cup/archive.m3u8").matches("chunk-").count(), 3);
    assert_eq!(["", ".br"].map(|end| text(&scratch, &format!("app/main-1.js{end}"))), ["script", "brotli"]);

    let (root, mut links) = (scratch.folder().join("site"), 0);
    for (page, bytes) in files_under(&root).iter().filter(|(path, _)| path.ends_with("index.html")) {
        let html = std::str::from_utf8(bytes).unwrap();
        for start in [" href=\"", " src=\"", "data-src=\"", "image\" content=\""] {
            for link in html.split(start).skip(1).filter_map(|rest| rest.split(['"', '?']).next()) {
                let target = page.parent().unwrap().join(link);
                assert!(target.is_file() || target.join("index.html").is_file(), "{link} in {page:?}");
                links += 1;
            }
        }
    }
    assert!(links > 40);
}

#[test]
fn running_again_adds_and_never_changes_a_stream_or_a_script() {
    let scratch = Scratch::new();
    let root = scratch.folder().join("site");
    let first = scratch.stream("first.ndjson", &a_match("cup", &[9000]));
    site(&scratch, "1", &[&first, "--site-url", "https://example.com/tv"]).succeeds();
    let before = files_under(&root);
    fs::remove_file(root.join("streams/cup/chunk-000002.ndjson.gz")).unwrap();
    site(&scratch, "1", &[&first]).succeeds();
    assert!(files_under(&root) == before);

    let other = scratch.stream("other.ndjson", &a_match("cup", &[9000, 12_000]));
    let printed = site(&scratch, "2", &[&other]).succeeds().stdout;
    assert_eq!(printed, "https://example.com/tv/match/cup-2/  Home 2–0 Away\n");
    let after = files_under(&root);
    let is_lasting =
        |path: &Path| ["streams", "app"].iter().any(|folder| path.starts_with(root.join(folder)));
    assert!(before.iter().all(|(path, bytes)| !is_lasting(path) || after[path] == *bytes));
    assert_eq!([score(&scratch, "cup"), score(&scratch, "cup-2")], ["[1,0]", "[2,0]"]);
    assert_eq!(text(&scratch, "index.html").matches("data-match=").count(), 2);
    assert!(text(&scratch, "replay/cup/index.html").contains("main-2.js"));

    let first_playlist = text(&scratch, "streams/cup/archive.m3u8");
    fs::remove_dir_all(root.join("streams")).unwrap();
    site(&scratch, "2", &[&other]).succeeds();
    assert_eq!(text(&scratch, "index.html").matches("data-match=").count(), 1);
    let playlist = text(&scratch, "streams/cup/archive.m3u8");
    assert!(
        playlist.lines().filter(|line| line.starts_with("chunk-")).all(|url| !first_playlist.contains(url))
    );
}

#[test]
fn a_folder_with_other_peoples_pages_is_left_alone() {
    for (name, words) in [("index.html", "index.html of its own"), ("site.json", "site.json cannot be used")]
    {
        let scratch = Scratch::new();
        fs::create_dir(scratch.path("site")).unwrap();
        fs::write(scratch.path(&format!("site/{name}")), "mine").unwrap();
        site(&scratch, "1", &[&scratch.stream("a.ndjson", &a_match("cup", &[]))]).fails_with(1, words);
        assert_eq!(files_under(&scratch.folder().join("site")).into_values().collect::<Vec<_>>(), [b"mine"]);
    }
}

#[test]
fn a_providers_loose_files_are_one_match_and_each_other_source_another() {
    let scratch = Scratch::new();
    let [events, positions, about] = ["events", "positions", "match"]
        .map(|name| format!("{ROOT}/producer/import/tests/fixtures/sportec/{name}.xml"));
    let stream = scratch.stream("a.ndjson", &a_match("cup", &[]));
    let printed = site(&scratch, "1", &[&events, &stream, &positions, &about]).succeeds().stdout;
    assert_eq!(printed.lines().count(), 2, "{printed}");

    let tables = ["first.csv", "second.csv"].map(|name| scratch.path(name));
    for (across, table) in tables.iter().enumerate() {
        let row = |n: u8| {
            format!(
                "{},{},{},{},{across}5\n",
                f64::from(n / 2) / 10.0,
                ["home", "away"][usize::from(n % 2)],
                n % 2,
                n / 4
            )
        };
        fs::write(table, format!("time,team,player,x,y\n{}", (0..40).map(row).collect::<String>())).unwrap();
    }
    let printed = site(&scratch, "1", &[&tables[0], &tables[1], "--units", "m", "--origin", "centre"])
        .succeeds()
        .stdout;
    assert_eq!(printed.lines().count(), 2, "{printed}");
}

#[test]
fn a_site_written_by_the_first_release_that_had_them_can_be_added_to() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("site/streams/stored")).unwrap();
    fs::copy(format!("{ROOT}/producer/site/tests/stored/site-1.json"), scratch.path("site/site.json"))
        .unwrap();
    site(&scratch, "1", &[&scratch.stream("a.ndjson", &a_match("cup", &[]))]).succeeds();
    let page = text(&scratch, "match/stored/index.html");
    for words in
        ["Northwick White Star 1, Blackfen United 1, 4–3 on penalties", "Sam Whitlow", "example.com/tv"]
    {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn a_branded_match_has_its_pictures_on_the_site_and_the_same_card_as_on_a_server() {
    let scratch = Scratch::new();
    let source = scratch.stream(
        "cup.ndjson",
        &[a_match("cup", &[]), vec![Event::new(25_000, EventKind::MatchEnd).into()]].concat(),
    );
    let (club, store) = (format!("{ROOT}/assets/branding/harbour"), scratch.path("store"));
    let branding = format!("{club}/branding.toml");
    site(&scratch, "1", &[&source, "--branding", &branding]).succeeds();

    let kept: Vec<_> =
        files_under(Path::new(&scratch.path("site/streams/cup/branding"))).into_values().collect();
    for name in ["harbour", "redmoor", "channel", "league", "saltwick", "corvane"] {
        assert!(kept.contains(&fs::read(format!("{club}/{name}.png")).unwrap()), "{name}");
    }
    for (page, folder) in [("index.html", "site"), ("match/cup/index.html", "site/match/cup")] {
        let html = text(&scratch, page);
        let links = html.split("<img ").skip(1).map(|tag| tag.split('"').nth(3).unwrap());
        let found = links.filter(|link| Path::new(&scratch.path(folder)).join(link).is_file());
        assert_eq!(found.count(), 3, "two crests and the channel's logo in {page}");
    }

    let card = fs::read(scratch.path("site/match/cup/card.png")).unwrap();
    let (_server, address) =
        crate::serve(&[&source, "--branding", &branding, "--speed", "1000", "--publish", &store]);
    crate::wait_until(|| fs::read(format!("{store}/match/cup/card.png")).is_ok_and(|there| there == card));
    let assets = Assets::new(&Location::parse(&format!("http://{address}/live.m3u8")).unwrap(), false);
    assert!(assets.fetch("match/cup/card.png", 1 << 20).unwrap() == card);
}
