use std::time::Duration;

use axum::http::StatusCode;
use axum::response::IntoResponse;
use touchline_client::{Assets, ChunkFolder, FeedOptions, Location, Recorder};
use touchline_model::{Event, EventKind, MatchInit, Message, testing};

use crate::{Mock, read, read_with, sample_match};

#[test]
fn a_recording_is_whole_on_disk_without_being_finished() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["plain.ndjson", "packed.ndjson.gz"] {
        let (path, messages) = (folder.path().join(name), sample_match(3));
        let mut recorder = Recorder::create(&path).unwrap();
        recorder.write(&messages).unwrap();
        let mut tries = std::iter::repeat_with(|| {
            std::thread::sleep(Duration::from_millis(100));
            read(path.display())
        });
        assert!(tries.by_ref().take(300).any(|read| read.messages == messages && read.warnings.is_empty()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named() {
    let mut recorder = Recorder::create("/dev/full".as_ref()).unwrap();
    let error = recorder.write(&sample_match(1)).and_then(|()| recorder.finish()).unwrap_err();
    assert!(error.to_string().contains("the disk is full"));
}

#[test]
fn a_chunk_folder_sorts_its_messages_and_appears_only_when_finished() {
    let parent = tempfile::tempdir().unwrap();
    // Long enough that early chunks are on disk when their events come.
    let (path, messages) = (parent.path().join("match"), sample_match(3200));
    let mut shuffled = messages.clone();
    shuffled.sort_by_key(|message| matches!(message, Message::Event(_)));
    let mut folder = ChunkFolder::create(&path, 30_000).unwrap();
    shuffled.iter().for_each(|message| folder.write(message).unwrap());
    assert!(!path.exists());
    folder.finish().unwrap();
    assert!(read(path.display()).messages == messages);
    assert_eq!(parent.path().read_dir().unwrap().count(), 1);
    assert!(ChunkFolder::create(&path, 1000).is_err(), "chunks never change");
}

#[test]
fn a_live_chunk_folder_lists_each_chunk_as_it_closes() {
    let path = tempfile::tempdir().unwrap();
    let mut folder = ChunkFolder::create_live(path.path(), 1000).unwrap();
    sample_match(3).iter().for_each(|message| folder.write(message).unwrap());
    let playlist = std::fs::read_to_string(path.path().join("live.m3u8")).unwrap();
    assert!(playlist.ends_with("chunk-000002.ndjson.gz\n"));
    folder.finish().unwrap();
    assert_eq!(read(path.path().display()).messages, sample_match(3));
}

fn record(path: &std::path::Path, messages: &[Message]) {
    let mut recorder = Recorder::create(path).unwrap();
    recorder.write(messages).unwrap();
    recorder.finish().unwrap();
}

#[test]
fn recording_again_keeps_the_first_recording_with_its_notes() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    record(&path("rec.ndjson.gz"), &sample_match(3));
    std::fs::write(path("rec.ndjson.gz.notes.json"), "{}").unwrap();
    record(&path("rec.ndjson.gz"), &sample_match(1));
    assert_eq!(read(path("rec.2.ndjson.gz").display()).messages, sample_match(3));
    assert_eq!(read(path("rec.ndjson.gz").display()).messages, sample_match(1));
    assert!(path("rec.2.ndjson.gz.notes.json").is_file());
}

#[test]
fn a_second_match_is_recorded_to_a_second_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut second = sample_match(2);
    second[0] = MatchInit { match_id: "second".into(), ..testing::init() }.into();
    record(&folder.path().join("rec.ndjson"), &[sample_match(1), second.clone()].concat());
    let read = ["rec.ndjson", "rec.2.ndjson"].map(|name| read(folder.path().join(name).display()).messages);
    assert_eq!(read, [sample_match(1), second]);
}

#[test]
fn spoken_lines_play_from_a_recording_after_the_server_has_gone() {
    let line = |t, uri: &str| {
        let audio_uri = Some(uri.to_owned());
        Message::from(Event::new(
            t,
            EventKind::Commentary { text: "Goal!".into(), speaker: None, voice_id: None, audio_uri },
        ))
    };
    let messages =
        [testing::init().into(), line(1, "audio/1.wav"), line(2, "../2.wav"), line(3, "file:///match/3.wav")];
    let server = Mock::web(|path, before| match (path, before) {
        ("/2.wav", 0) => StatusCode::BAD_GATEWAY.into_response(),
        _ => path.to_owned().into_response(),
    });
    let from_server = Some(Assets::new(&Location::parse(&server.url("/v1/match")).unwrap(), false));
    let folder = tempfile::tempdir().unwrap();
    let (file, chunks) = (folder.path().join("a b#1: 50%.ndjson"), folder.path().join("chunks"));
    let mut recorder = Recorder::create(&file).unwrap().with_speech_from(from_server.clone());
    recorder.write(&messages).and_then(|()| recorder.finish()).unwrap();
    let mut writer = ChunkFolder::create(&chunks, 1000).unwrap().with_speech_from(from_server);
    messages.iter().try_for_each(|message| writer.write(message)).and_then(|()| writer.finish()).unwrap();
    drop(server);

    for path in [file, chunks] {
        let assets = Assets::new(&Location::File(path.clone()), false);
        let heard = read(path.display()).messages.into_iter().filter_map(|message| match message {
            Message::Event(Event { kind: EventKind::Commentary { audio_uri: Some(uri), .. }, .. }) => {
                Some(assets.fetch(&uri, 100).map_or(uri, |audio| String::from_utf8(audio).unwrap()))
            }
            _ => None,
        });
        assert_eq!(heard.collect::<Vec<_>>(), ["/v1/audio/1.wav", "/2.wav", "file:///match/3.wav"]);
    }
}

#[test]
fn a_viewer_of_a_chunk_folder_has_the_score_before_any_frame() {
    let (parent, mut messages) = (tempfile::tempdir().unwrap(), sample_match(9));
    messages.push(Event::new(8900, EventKind::ScoreChange { home: 1, away: 0 }).into());
    let mut folder = ChunkFolder::create(parent.path(), 1000).unwrap();
    messages.iter().try_for_each(|message| folder.write(message)).and_then(|()| folder.finish()).unwrap();
    let received = read_with(parent.path().display(), FeedOptions::viewer()).messages;
    assert_eq!((received.get(1), received.len()), (messages.last(), messages.len()));
}
