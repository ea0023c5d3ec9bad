use std::time::Duration;

use touchline_client::{ChunkFolder, Recorder};
use touchline_model::Message;

use crate::{read, sample_match};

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
