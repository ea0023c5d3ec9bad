use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use touchline_model::{Event, EventKind, testing};

use crate::{Run, Scratch, command, touchline};

const SMALL: [&str; 4] = ["--camera", "tactical", "--size", "161x90"];

fn clip(source: &str, args: &[&str]) -> Run {
    touchline(&[&["clip", source], &SMALL[..], args].concat())
}

fn streams_of(video: &str) -> Value {
    let entries = "stream=codec_name,width,r_frame_rate,nb_frames,duration";
    Run::of(Command::new("ffprobe").args(["-v", "error", "-of", "json", "-show_entries", entries, video]))
        .json()["streams"]
        .take()
}

#[test]
fn a_clip_is_h264_and_aac_with_an_exact_number_of_frames() {
    let scratch = Scratch::new();
    let (source, video) =
        (scratch.stream("match.ndjson", &testing::jogging_match(5000, 100)), scratch.path("a:b.mp4"));
    clip(&source, &["--from", "1s", "--to", "3s", "--fps", "25", "-o", &video]).succeeds();
    let streams = streams_of(&video);
    let picture = json!({"codec_name": "h264", "width": 162, "r_frame_rate": "25/1", "nb_frames": "50", "duration": "2.000000"});
    assert_eq!((&streams[0], &streams[1]["codec_name"]), (&picture, &json!("aac")));
    assert!((streams[1]["duration"].as_str().unwrap().parse::<f64>().unwrap() - 2.0).abs() < 0.03);
    assert_eq!(fs::read_dir(scratch.folder()).unwrap().count(), 2, "no drafts are left");
    let tags = [
        "-v",
        "error",
        "-of",
        "csv=p=0",
        "-show_entries",
        "stream=color_space,color_transfer,color_primaries",
    ];
    let tags = Run::of(Command::new("ffprobe").args(tags).args(["-select_streams", "v", &video])).stdout;
    assert_eq!(tags.trim(), "bt709,bt709,bt709");
}

/// An ffmpeg that fails with any of these encoders, and is otherwise the real one. Gives the PATH.
#[cfg(unix)]
pub fn ffmpeg_without(encoders: &str, scratch: &Scratch) -> String {
    use std::os::unix::fs::PermissionsExt;
    let (path, ours) = (std::env::var("PATH").unwrap(), scratch.path("ffmpeg"));
    let script =
        format!("#!/bin/sh\ncase \"$*\" in {encoders}) exit 1;; esac\nPATH='{path}' exec ffmpeg \"$@\"\n");
    fs::write(&ours, script).unwrap();
    fs::set_permissions(&ours, fs::Permissions::from_mode(0o755)).unwrap();
    format!("{}:{path}", scratch.folder().display())
}

#[test]
#[cfg(unix)]
fn an_ffmpeg_without_libx264_uses_another_encoder_or_says_what_to_install() {
    let scratch = Scratch::new();
    let (source, video) =
        (scratch.stream("match.ndjson", &testing::jogging_match(5000, 100)), scratch.path("a.mp4"));
    let args =
        [&["clip", &source, "--from", "1s", "--to", "1.2s", "--mute", "-o", &video], &SMALL[..]].concat();
    Run::of(command(&args).env("PATH", ffmpeg_without("*264*|*mpeg4*", &scratch))).fails_with(1, "libx264");
    let run = Run::of(command(&args).env("PATH", ffmpeg_without("*264*", &scratch))).succeeds();
    assert!(run.stderr.contains("no H.264 encoder"), "{}", run.stderr);
    assert_eq!(streams_of(&video)[0]["codec_name"], "mpeg4");
}

#[test]
#[cfg(unix)]
fn ctrl_c_at_the_terminal_stops_a_clip_without_blaming_ffmpeg_or_leaving_a_draft() {
    use std::os::unix::process::CommandExt;
    let scratch = Scratch::new();
    let source = scratch.stream("match.ndjson", &testing::jogging_match(600_000, 100));
    let video = scratch.path("long.mp4");
    let args =
        [&["clip", &source, "--from", "1s", "--to", "599s", "--mute", "-o", &video], &SMALL[..]].concat();
    let clip = command(&args).process_group(0).stderr(std::process::Stdio::piped()).spawn().unwrap();
    crate::wait_until(|| fs::read_dir(scratch.folder()).unwrap().count() == 2);
    Run::of(Command::new("kill").args(["-INT", "--", &format!("-{}", clip.id())])).succeeds();
    let said = String::from_utf8(clip.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("was stopped") && !said.contains("ffmpeg"), "{said}");
    assert_eq!(fs::read_dir(scratch.folder()).unwrap().count(), 1);
}

#[test]
fn highlights_cut_to_the_goals_or_say_that_there_are_none() {
    let (scratch, mut messages) = (Scratch::new(), testing::jogging_match(100_000, 100));
    let video = scratch.path("reel.mp4");
    clip(&scratch.stream("dull.ndjson", &messages), &["--highlights", "-o", &video])
        .fails_with(1, "no goals");
    let goal = EventKind::Goal { player: "H9".into(), team: "H".into(), assist: None, own_goal: false };
    messages.extend([20_000, 70_000].map(|t| Event::new(t, goal.clone()).into()));
    clip(&scratch.stream("two.ndjson", &messages), &["--highlights", "--fps", "1", "-o", &video]).succeeds();
    assert_eq!(streams_of(&video)[0]["nb_frames"], "30");
}

#[test]
fn without_ffmpeg_it_says_how_to_get_it_and_frames_match_stills() {
    let scratch = Scratch::new();
    let source = scratch.stream("match.ndjson", &testing::jogging_match(5000, 100));
    let without_ffmpeg = |out: &str| {
        let args =
            [&["clip", &source, "--from", "1s", "--to", "2s", "--fps", "4", "-o", out], &SMALL[..]].concat();
        Run::of(command(&args).env("PATH", scratch.folder()))
    };
    without_ffmpeg(&scratch.path("out.mp4")).fails_with(1, "install ffmpeg");
    without_ffmpeg(&scratch.path("frames/")).succeeds();
    assert_eq!(fs::read_dir(scratch.path("frames")).unwrap().count(), 4);

    touchline(&[&["shot", &source, "--at", "1.5s", "-o", &scratch.path("still.png")], &SMALL[..]].concat())
        .succeeds();
    let open = |name| image::open(scratch.path(name)).unwrap();
    assert!(
        open("frames/frame-000003.png") == open("still.png")
            && open("frames/frame-000002.png") != open("still.png")
    );
}

#[test]
fn each_clip_of_a_playlist_speaks_its_own_matchs_lines() {
    let scratch = Scratch::new();
    for (name, source) in [("quiet", "anullsrc=r=48000"), ("loud", "sine=440:r=48000,volume=6")] {
        let (text, audio_uri) = ("Hello".to_owned(), Some("line.wav".to_owned()));
        let line = EventKind::Commentary { text, speaker: None, voice_id: None, audio_uri };
        let mut messages = testing::jogging_match(5000, 100);
        messages.push(Event::new(1100, line).into());
        fs::create_dir(scratch.path(name)).unwrap();
        scratch.stream(&format!("{name}/match.ndjson"), &messages);
        let wav = scratch.path(&format!("{name}/line.wav"));
        Run::of(Command::new("ffmpeg").args(["-f", "lavfi", "-i", source, "-t", "0.8", &wav])).succeeds();
    }
    let (list, video) = (scratch.path("list.json"), scratch.path("both.mkv"));
    let clips = ["quiet", "loud"]
        .map(|name| json!({"from": 1000, "to": 2000, "source": [format!("{name}/match.ndjson")]}));
    fs::write(&list, json!({"clips": clips}).to_string()).unwrap();
    clip(&scratch.path("quiet/match.ndjson"), &["--playlist", &list, "--fps", "2", "-o", &video]).succeeds();
    let near_the_tone = ["-af", "bandpass=440:t=q:w=20", "-ac", "1", "-ar", "8000", "-f", "s8", "-"];
    let sound = Command::new("ffmpeg").args(["-i", &video]).args(near_the_tone).output().unwrap().stdout;
    let [quiet, loud] = [0, 8000].map(|from| {
        sound[from..][..7000].iter().map(|&sample| u32::from((sample as i8).unsigned_abs())).sum::<u32>()
    });
    assert!(loud > 5 * quiet.max(1), "{quiet} and {loud}");
}

#[test]
fn a_playlist_that_names_its_matches_needs_no_source() {
    let scratch = Scratch::new();
    scratch.stream("cup.ndjson", &testing::jogging_match(3000, 100));
    let (list, sound) = (scratch.path("list.json"), scratch.path("coach.wav"));
    let export = |file: &str| {
        fs::write(&list, file).unwrap();
        touchline(&["clip", "--playlist", &list, "-o", &sound])
    };
    export(r#"{"clips": [{"from": 0, "to": 900}]}"#).fails_with(1, "give one SOURCE");
    export("<file><ALL_INSTANCES></ALL_INSTANCES></file>").fails_with(2, "give one SOURCE");
    touchline(&["clip", "--highlights", "-o", &sound]).fails_with(2, "<SOURCE>");
    export(r#"{"clips": [{"from": 0, "to": 900, "source": ["cup.ndjson"]}]}"#).succeeds();
    assert_eq!(streams_of(&sound)[0]["duration"], "0.900000");
    touchline(&["watch", &list]).fails_with(2, "is a playlist");
}

#[test]
fn a_playlist_reads_a_table_as_it_was_read_for_the_search() {
    let scratch = Scratch::new();
    let (table, list) = (scratch.path("cup.parquet"), scratch.path("goals.json"));
    touchline(&["convert", &crate::find::replay(), "-o", &table]).succeeds();
    touchline(&["find", "goal", &table, "--origin", "centre-down", "-o", &list]).succeeds();
    let saved: Value = serde_json::from_slice(&fs::read(&list).unwrap()).unwrap();
    assert_eq!(saved["clips"][0]["source"], json!(["cup.parquet", "--origin=centre-down"]));
    let said = touchline(&["clip", "--playlist", &list, "-o", &scratch.path("coach.wav")]).succeeds().stderr;
    assert!(said.contains("read as --units m --origin centre-down"), "{said}");
}

#[test]
fn a_playlist_joins_two_matches_with_its_cards_and_freezes() {
    let scratch = Scratch::new();
    let first = scratch.stream("first.ndjson", &testing::jogging_match(5000, 100));
    scratch.stream("second.ndjson", &testing::jogging_match(9000, 100));
    let (list, video) = (scratch.path("list.json"), scratch.path("coach.mp4"));
    let export = |clips: Value| {
        fs::write(&list, json!({"clips": clips}).to_string()).unwrap();
        clip(&first, &["--playlist", &list, "--fps", "10", "-o", &video])
    };
    export(json!([{"from": 7000, "to": 8000}])).fails_with(1, "clip 1 cannot be shown: it lies outside");
    export(json!([{"from": 0, "to": 900, "camera": "blimp"}])).fails_with(1, "the cameras are");
    export(json!([{"from": 0, "to": 900, "source": ["gone.ndjson"]}]))
        .fails_with(1, "gone.ndjson, is not there");
    assert!(!std::path::Path::new(&video).exists());
    export(json!([
        {"from": 1000, "to": 2000, "title": "First", "freezes": [{"t": 1500, "secs": 3}]},
        {"from": 7000, "to": 8000, "source": ["second.ndjson"], "overlays": ["control"]},
    ]))
    .succeeds();
    let streams = streams_of(&video);
    assert_eq!(streams[0]["nb_frames"], "70");
    assert!((streams[1]["duration"].as_str().unwrap().parse::<f64>().unwrap() - 7.0).abs() < 0.03);
}
