use touchline_model::Message;

use crate::rig::{Rig, config, replay};
use crate::{Client, sample_match};

fn finished(matches: &[&[Message]]) -> Rig {
    let rig =
        Rig::serving(config().with_speed(1e6), matches.iter().map(|messages| replay(messages)).collect());
    (0..matches.len()).for_each(|index| rig.wait_until_ended(index));
    rig
}

#[test]
fn files_have_the_layout_and_headers_of_the_spec() {
    let rig = finished(&[&sample_match(35)]);
    let (forever, briefly) = ("public, max-age=31536000, immutable", "public, max-age=1");
    for (name, kind, cache, encoding) in [
        ("init.json", "application/json", forever, None),
        ("chunk-000001.ndjson.gz", "application/x-ndjson", forever, Some("gzip")),
        ("live.m3u8", "application/vnd.apple.mpegurl", briefly, None),
        ("archive.m3u8", "application/vnd.apple.mpegurl", briefly, None),
        ("chunk-000036.ndjson.gz", "application/json", "no-store", None),
    ] {
        let headers = rig.get(&format!("/streams/test/{name}")).headers;
        let got = ["content-type", "cache-control", "content-encoding", "access-control-allow-origin"]
            .map(|name| headers.get(name).map(|value| value.to_str().unwrap()));
        assert_eq!(got, [Some(kind), Some(cache), encoding, Some("*")], "{name}");
    }
    let live = rig.get("/streams/test/live.m3u8").text();
    assert!(live.contains("#EXT-X-MEDIA-SEQUENCE:6\n") && live.contains("#EXT-X-MAP:URI=\"init.json\"\n"));
    assert!(live.ends_with("chunk-000035.ndjson.gz\n#EXT-X-ENDLIST\n"));
    assert_eq!(rig.get("/streams/test/archive.m3u8").text().matches("chunk-").count(), 35);
}

#[test]
fn the_json_routes_describe_each_match() {
    let rig = finished(&[&sample_match(3), &sample_match(2)]);
    let matches = rig.get("/v1/matches").json();
    assert_eq!([&matches[0]["match_id"], &matches[1]["match_id"]], ["test", "test-2"]);
    assert_eq!(matches[0]["score"], serde_json::json!([1, 0]));
    let events = rig.get("/v1/match/test/events?since=500").json();
    assert_eq!(events.as_array().unwrap().iter().map(|event| &event["t"]).collect::<Vec<_>>(), [1500, 2500]);
    assert_eq!(rig.get("/schema").json(), touchline_model::json_schema());
    assert_eq!(rig.metric("touchline_matches{state=\"ended\"}"), 2.0);
    for (path, status) in [
        ("/healthz", 200),
        ("/v1/match/test-2/stream", 200),
        ("/v1/match/none/stream", 404),
        ("/v1/match/test/events?since=soon", 400),
        ("/stream?since=soon", 400),
        ("/streams/test/chunk-000000.ndjson.gz", 404),
        ("/streams/test/..%2Ftest-2%2Finit.json", 404),
    ] {
        assert_eq!(rig.get(path).status, status, "{path}");
    }
}

#[test]
fn the_addresses_that_a_person_might_paste_all_play() {
    let rig = finished(&[&sample_match(2)]);
    for path in ["/", "/v1/match/test", "/streams/test/", "/match/test"] {
        assert!(Client::recorder(&rig.url(path)).read_to_end() == sample_match(2), "{path}");
    }
}

#[test]
fn a_hostile_id_or_name_stays_text_in_pages_and_paths() {
    let mut messages = sample_match(1);
    let Message::Init(init) = &mut messages[0] else { unreachable!() };
    init.match_id = "../../<img src=x>".into();
    init.teams[0].name = "<script>alert(1)</script>".to_owned();
    let root = tempfile::tempdir().unwrap();
    let publish = Some(touchline_serve::Destination::Folder(root.path().join("a/b")));
    let mut rig = Rig::serving(config().with_speed(1e6).with_publish(publish), vec![replay(&messages)]);
    let page = rig.get("/").text();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>") && !page.contains("<img"));
    let playlist = rig.get("/v1/matches").json()[0]["playlist"].as_str().unwrap().to_owned();
    assert!(Client::recorder(&rig.url(&playlist)).read_to_end() == messages);
    rig.stop();
    assert!(root.path().join(format!("a/b{playlist}")).is_file());
    assert_eq!(root.path().join("a").read_dir().unwrap().count(), 1);
}

#[test]
fn a_live_source_never_reuses_a_cached_name_after_a_restart() {
    let first_chunk = || {
        let playlist = Rig::live(config(), &sample_match(2)).get("/streams/test/live.m3u8").text();
        playlist.lines().find(|line| line.starts_with("chunk-000001")).unwrap().to_owned()
    };
    assert_ne!(first_chunk(), first_chunk());
}
