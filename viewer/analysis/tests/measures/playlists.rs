use std::path::Path;

use touchline_analysis::{Playlist, PlaylistClip, VideoOffsets};
use touchline_model::{State, Timeline, testing};

const STORED: &str = include_str!("../stored/playlist-1.json");

/// Two halves of a minute, the second from 62 s.
fn halves() -> Timeline {
    let frame = |t, period| State { period: Some(period), ..testing::jogging_frame(t) };
    testing::timeline([frame(0, 1), frame(60_000, 1), frame(62_000, 2), frame(122_000, 2)])
}

#[test]
fn the_first_format_opens_however_it_was_saved_and_is_written_as_it_was() {
    let utf16: Vec<u8> = format!("\u{feff}{STORED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [STORED.into(), format!("\u{feff}{}", STORED.replace('\n', "\r\n")).into_bytes(), utf16] {
        let playlist = Playlist::from_json(&bytes, Path::new("season")).unwrap();
        assert_eq!(Path::new(&playlist.clips[0].source[0]), Path::new("season/match.ndjson.gz"));
        assert_eq!(playlist.to_json(Path::new("season")), STORED.replace('\r', "").as_bytes());
    }
}

#[test]
fn a_clip_is_its_card_then_its_play_broken_by_freeze_frames() {
    let playlist = Playlist::from_json(STORED.as_bytes(), Path::new("")).unwrap();
    let steps = playlist.steps(0, &halves());
    let brief: Vec<_> =
        steps.iter().map(|step| (step.from, step.secs, step.is_moving, step.card.is_some())).collect();
    let card = (6000, 2.0, false, true);
    assert_eq!(
        brief,
        [card, card, (6000, 3.0, true, false), (9000, 3.0, false, false), (9000, 5.0, true, false)]
    );
    assert_eq!(playlist.secs(), 16.0);
}

#[test]
fn a_damaged_or_newer_playlist_says_what_is_wrong() {
    let fault = |text: &str| Playlist::from_json(text.as_bytes(), Path::new("")).unwrap_err().to_string();
    assert!(fault(&STORED.replace("\"version\": 1", "\"version\": 2")).contains("newer"));
    assert_eq!(fault(&STORED.replace("14000", "100")), "clip 1 ends before it starts");
    assert!(fault(&STORED.replace("\"camera\"", "\"camra\"")).contains("camra"));
    assert!(fault("{\"type\": \"state\"}").contains("not a playlist"));
}

#[test]
fn sportscode_times_are_the_videos_in_each_half_and_read_back() {
    let (timeline, offsets) = (halves(), "10,3:20.5".parse::<VideoOffsets>().unwrap());
    let clip = |from, title: &str| {
        let mut clip = PlaylistClip::new(&timeline, &[], (from, from + 4000), title.to_owned());
        clip.tags = ["Press", "Team: R&B <1>", "good"].map(str::to_owned).to_vec();
        clip
    };
    let mut playlist = Playlist::default();
    playlist.clips = vec![clip(5000, "Nøme's \"trap\""), clip(70_000, "Press")];
    let xml = playlist.to_sportscode(&timeline, &[], &offsets);
    assert!(xml.contains("<start>15</start>") && xml.contains("<end>212.5</end>"), "{xml}");
    assert_eq!(Playlist::from_sportscode(xml.as_bytes(), &timeline, &[], &offsets), Ok((playlist, 0)));
}

#[test]
fn sportscode_as_other_tools_write_it_is_read_and_the_interval_is_left_out() {
    let xml = "<?xml version='1.0'?><file><!-- <instance> --><ALL_INSTANCES>
        <Instance id='1'><start>3,5</start><end>9</end><code><![CDATA[A <b> & c]]></code><label/>
        <label><text>N&#xF8;me &amp; co</text></label></Instance>
        <instance><start>80</start><end>90</end><code>Tea</code></instance></ALL_INSTANCES></file>";
    let read =
        |xml: &str| Playlist::from_sportscode(xml.as_bytes(), &halves(), &[], &"0,200".parse().unwrap());
    let (playlist, outside) = read(xml).unwrap();
    assert_eq!((playlist.clips[0].from, outside), (3500, 1));
    assert_eq!(playlist.clips[0].tags, ["A <b> & c", "Nøme & co"]);
    assert!(read(&xml[..xml.len() - 40]).unwrap_err().to_string().contains("never closed"));
    assert!(read(&xml.replace("3,5", "soon")).unwrap_err().to_string().contains("instance 1 has no start"));
}
