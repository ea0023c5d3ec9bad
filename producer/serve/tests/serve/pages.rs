use std::fs;

use touchline_serve::{Config, Destination};
use touchline_site::App;
use touchline_wire::layout::gzip;

use crate::rig::{Rig, config};
use crate::{eventually, sample_match, split};

pub fn with_viewer(config: Config) -> Config {
    let files = [
        (
            "manifest.json",
            br#"{"script":"main-1.js","style":"viewer-1.css","preload":["viewer-1.wasm"]}"#.to_vec(),
        ),
        ("main-1.js.gz", gzip(b"script")),
        ("viewer-1.css.gz", gzip(b"style")),
        ("viewer-1.wasm.gz", gzip(b"wasm")),
        ("viewer-1.wasm.br", b"brotli".to_vec()),
    ];
    config.with_app(App::with_viewer(files.map(|(name, bytes)| (name.to_owned(), bytes))).unwrap())
}

#[test]
fn a_match_page_is_live_until_the_match_ends_and_its_links_lead_to_the_root() {
    let mut rig = Rig::live(with_viewer(config()), &sample_match(2));
    for (path, root) in [("/match/test", "../"), ("/match/test/", "../../")] {
        let page = rig.get(path);
        assert!(page.text().contains(&format!(r#"data-socket="{root}v1/match/test""#)), "{path}");
        assert!(page.text().contains(&format!(r#"src="{root}app/main-1.js""#)), "{path}");
        assert!(page.text().contains(page.headers["content-security-policy"].to_str().unwrap()));
    }
    assert!(rig.get("/").text().contains(r#"data-news="Live: Home 1, Away 0""#));
    assert!(rig.get("/replay/test?t=1s").text().contains(r#"data-mode="replay""#));
    assert!(rig.get("/watch").text().contains(r#"data-root="./" data-mode="watch""#));
    let live_card = rig.get("/match/test/card.png").body;
    rig.end_with(&[]);
    assert!(
        rig.get("/match/test").text().contains(r#"data-mode="replay" data-src="../streams/test/archive"#)
    );
    let card = rig.get("/match/test/card.png").body;
    assert!(card.starts_with(b"\x89PNG") && card != live_card);
}

#[test]
fn a_wrong_path_gets_a_page_in_a_browser_and_json_in_a_program() {
    let rig = Rig::serving(config(), Vec::new());
    assert!(rig.get("/").text().contains("No match has begun"));
    let page = rig.request(|client| client.get(rig.url("/a/b")).header("accept", "text/html")).unwrap();
    for reply in [page, rig.get("/match/none")] {
        assert!(reply.status == 404 && reply.text().contains(r#"href="../">See all matches"#));
    }
    assert_eq!(rig.get("/a/b").json()["type"], "x_error");
}

#[test]
fn the_card_is_at_the_address_that_a_proxy_reports() {
    let rig = Rig::live(config(), &sample_match(1));
    assert!(rig.get("/match/test").text().contains(&rig.url("/match/test/card.png")));
    let proxied = rig.request(|client| {
        let request = client.get(rig.url("/match/test")).header("host", "example.com");
        request.header("x-forwarded-proto", "https").header("x-forwarded-prefix", "/tv")
    });
    assert!(proxied.unwrap().text().contains("\"https://example.com/tv/match/test/card.png"));
}

#[test]
fn the_viewer_comes_in_the_best_encoding_that_is_accepted() {
    let rig = Rig::serving(with_viewer(config()), Vec::new());
    for (name, accepted, kind, encoding, body) in [
        ("viewer-1.wasm", "gzip, deflate, br", "application/wasm", Some("br"), b"brotli".to_vec()),
        ("viewer-1.wasm", "br;q=0, GZIP; q=0.5", "application/wasm", Some("gzip"), gzip(b"wasm")),
        ("viewer-1.wasm", "identity", "application/wasm", None, b"wasm".to_vec()),
        ("main-1.js", "*", "text/javascript; charset=utf-8", Some("gzip"), gzip(b"script")),
    ] {
        let url = rig.url(&format!("/app/{name}"));
        let reply = rig.request(|client| client.get(url).header("accept-encoding", accepted)).unwrap();
        let headers = ["content-type", "content-encoding", "cache-control", "content-security-policy"]
            .map(|name| reply.headers.get(name).map(|value| value.to_str().unwrap()));
        assert_eq!(headers, [Some(kind), encoding, Some("public, max-age=31536000, immutable"), None]);
        assert_eq!(reply.body, body, "{accepted}");
    }
    assert_eq!(rig.get("/app/main-2.js").status, 404);
}

#[test]
fn a_published_site_follows_its_match_and_keeps_it_over_restarts() {
    let (messages, folder) = (sample_match(4), tempfile::tempdir().unwrap());
    let publishing = || with_viewer(config()).with_publish(Some(Destination::Folder(folder.path().into())));
    let text = |path: &str| fs::read_to_string(folder.path().join(path)).unwrap_or_default();
    let wait_for = |path: &str, words: &str| eventually(words, || text(path).contains(words).then_some(()));
    let mut rig = Rig::live(publishing(), split(&messages, 2500).0);
    wait_for("site.json", "Home 9");
    assert!(text("index.html").contains("Live: Home 1, Away 0"));
    assert!(text("match/test/index.html").contains("streams/test/live.m3u8"));
    assert_eq!([text("app/viewer-1.wasm"), text("app/viewer-1.wasm.br")], ["wasm", "brotli"]);
    assert!(
        folder.path().join("match/test/card.png").is_file() && text("watch/index.html").contains("main-1")
    );
    let as_if_killed = text("site.json");
    rig.stop();
    drop(rig);

    fs::write(folder.path().join("site.json"), as_if_killed).unwrap();
    fs::remove_file(folder.path().join("index.html")).unwrap();
    let idle = Rig::serving(publishing(), Vec::new());
    wait_for("index.html", "Replay: Home 1, Away 0");
    drop(idle);

    let mut rig = Rig::live(publishing(), &messages);
    wait_for("index.html", "Live: Home 1, Away 0");
    rig.end_with(&[]);
    wait_for("match/test/index.html", r#"data-mode="replay""#);
    assert_eq!(text("index.html").matches("data-match=").count(), 1);
}

#[test]
fn publishing_replaces_no_page_of_somebody_elses() {
    let folder = tempfile::tempdir().unwrap();
    let theirs = ["index.html", "site.json"].map(|name| folder.path().join(name));
    theirs.iter().for_each(|path| fs::write(path, "mine").unwrap());
    let mut rig =
        Rig::live(config().with_publish(Some(Destination::Folder(folder.path().into()))), &sample_match(2));
    eventually("it had a page", || folder.path().join("replay/test/index.html").is_file().then_some(()));
    rig.stop();
    assert_eq!(theirs.map(|path| fs::read_to_string(path).unwrap()), ["mine", "mine"]);
    assert!(!folder.path().join("404.html").exists());
}
