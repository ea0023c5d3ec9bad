use std::fs;
use std::path::Path;

use touchline_model::Message;
use touchline_serve::{Config, Destination};

use crate::rig::{Rig, config, transports};
use crate::{Client, eventually, sample_match, split};

pub fn publishing(folder: &Path) -> Config {
    config().with_publish(Some(Destination::Folder(folder.into())))
}

pub fn published(folder: &Path, id: &str) -> Vec<Message> {
    Client::recorder(&folder.join("streams").join(id).display().to_string()).read_to_end()
}

#[test]
fn a_restart_adopts_a_chunk_that_no_playlist_listed_and_changes_nothing() {
    let (messages, folder) = (sample_match(8), tempfile::tempdir().unwrap());
    Rig::live(publishing(folder.path()), split(&messages, 3500).0).stop();
    let file = |name: &str| folder.path().join("streams/test").join(name);
    let playlist = fs::read_to_string(file("live.m3u8")).unwrap();
    fs::write(file("live.m3u8"), &playlist[..playlist.rfind("#EXTINF").unwrap()]).unwrap();
    let early = || {
        ["init.json", "chunk-000001.ndjson.gz", "chunk-000004.ndjson.gz"]
            .map(|name| fs::read(file(name)).unwrap())
    };
    let before = early();
    let mut rig = Rig::live(publishing(folder.path()), &messages);
    assert_eq!(rig.get("/v1/matches").json()[0]["score"], serde_json::json!([1, 0]));
    rig.end_with(&[]);
    assert!(published(folder.path(), "test") == messages);
    assert!(early() == before);
}

#[test]
fn a_finished_match_served_again_gets_a_new_id() {
    let folder = tempfile::tempdir().unwrap();
    for (secs, id) in [(2, "test"), (3, "test-2")] {
        let mut rig = Rig::live(publishing(folder.path()), &sample_match(secs));
        rig.end_with(&[]);
        assert_eq!(rig.get("/v1/matches").json()[0]["match_id"], id);
        rig.stop();
    }
    assert!(published(folder.path(), "test") == sample_match(2));
    assert!(published(folder.path(), "test-2")[1..] == sample_match(3)[1..]);
}

#[test]
fn a_match_begun_during_an_outage_never_writes_into_an_earlier_runs_folder() {
    let folder = tempfile::tempdir().unwrap();
    let init = folder.path().join("streams/test/init.json");
    fs::create_dir_all(&init).unwrap();
    let mut rig = Rig::live(publishing(folder.path()), &sample_match(2));
    rig.end_with(&[]);
    // The store comes back, and turns out to have the name already.
    let (earlier, swapped) = (folder.path().join("earlier"), folder.path().join("swapped"));
    fs::create_dir(&earlier).unwrap();
    fs::write(earlier.join("init.json"), "earlier").unwrap();
    let errors = || rig.metric("touchline_publish_errors_total");
    let before = errors();
    eventually("it was waiting to retry", || (errors() > before + 2.0).then_some(()));
    fs::rename(init.parent().unwrap(), swapped)
        .and_then(|()| fs::rename(earlier, init.parent().unwrap()))
        .unwrap();
    eventually("it was published", || folder.path().join("streams/test-2/live.m3u8").exists().then_some(()));
    assert!(published(folder.path(), "test-2") == sample_match(2));
    assert_eq!(init.parent().unwrap().read_dir().unwrap().count(), 1);
}

#[test]
fn an_outage_stalls_no_socket_lists_no_missing_chunk_and_is_made_up() {
    let (messages, folder) = (sample_match(8), tempfile::tempdir().unwrap());
    let obstacle = folder.path().join("streams/test/chunk-000003.ndjson.gz");
    let mut rig = Rig::live(publishing(folder.path()), &messages[..2]);
    fs::create_dir_all(&obstacle).unwrap();
    rig.end_with(&messages[2..]);
    assert!(Client::recorder(&transports(rig.address)[0]).read_to_end() == messages);
    eventually("it had failed", || (rig.metric("touchline_publish_errors_total") > 0.0).then_some(()));
    assert!(rig.metric("touchline_publish_backlog_chunks") >= 6.0);
    let playlist = || fs::read_to_string(obstacle.with_file_name("live.m3u8")).unwrap_or_default();
    assert!(!playlist().contains("chunk-000003"));
    fs::remove_dir(&obstacle).unwrap();
    eventually("it had caught up", || playlist().contains("ENDLIST").then_some(()));
    assert!(published(folder.path(), "test") == messages);
}
