use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use touchline_model::testing;

use crate::{Run, Running, Scratch, command, wait_until};

/// The board needs no 3D, so these tests cost little.
const SMALL: [&str; 10] =
    ["--camera", "tactical", "--board", "light", "--size", "160x90", "--quality", "low", "--fps", "10"];

fn air(source: &str, args: &[&str]) -> Command {
    command(&[&["air", source], &SMALL[..], args].concat())
}

fn decoded(video: &str, format: &str) -> Vec<u8> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i", video]).args(format.split(' ')).arg("-").output().unwrap().stdout
}

/// The mean of red, green and blue in each frame.
fn colours(video: &str) -> Vec<[u8; 3]> {
    decoded(video, "-vf scale=1:1:flags=area -vsync passthrough -pix_fmt rgb24 -f rawvideo")
        .as_chunks()
        .0
        .to_vec()
}

/// At 8000 a second.
fn sound(video: &str) -> Vec<i16> {
    decoded(video, "-ac 1 -ar 8000 -f s16le")
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| i16::from_le_bytes(bytes))
        .collect()
}

/// The board is light, and the holding card dark.
fn is_pitch([_, green, _]: [u8; 3]) -> bool {
    green > 128
}

#[test]
fn a_pipe_gets_every_frame_with_its_sound_and_a_command_changes_both_at_once() {
    let scratch = Scratch::new();
    let (source, video) =
        (scratch.stream("match.ndjson", &testing::jogging_match(9000, 100)), scratch.path("out.ts"));
    let script = [
        r#"{"command":"wait","secs":1.05}"#,
        r#"{"command":"show","what":"sound","on":true}"#,
        r#"{"command":"sheet","name":"statistics"}"#,
        r#"{"command":"status"}"#,
    ];
    fs::write(scratch.path("script"), script.join("\n")).unwrap();
    let args =
        ["-o", "-", "--at", "3s", "--mute", "--exit-after", "2s", "--commands", &scratch.path("script")];
    let run = Run::of(air(&source, &args).stdout(fs::File::create(&video).unwrap())).succeeds();
    assert!(
        run.stderr.contains(r#""status":"playing""#) && run.stderr.contains("20 frames"),
        "{}",
        run.stderr
    );

    let (colours, sound) = (colours(&video), sound(&video));
    assert_eq!(colours.len(), 20);
    assert!((sound.len() as f64 / 8000.0 - 2.0).abs() < 0.05, "{}", sound.len());
    let sound_begins = sound.iter().position(|sample| sample.abs() > 20).unwrap() as f64 / 8000.0;
    assert!((sound_begins - 1.1).abs() < 0.04, "{sound_begins}");
    // On a busy machine the picture may be held, but it is never early.
    let sheet = colours.iter().position(|colour| colour[1].abs_diff(colours[0][1]) > 8);
    assert!(sheet.is_none_or(|frame| frame >= 11), "{colours:?}");
    assert!(sheet == Some(11) || !run.stderr.contains(" 0 repeated"), "{colours:?}");
}

#[test]
fn a_playlist_ends_with_the_match_is_added_to_by_a_later_run_and_is_not_anothers() {
    let scratch = Scratch::new();
    let source = scratch.stream("match.ndjson", &testing::jogging_match(1000, 100));
    let playlist = scratch.path("100%d: tv/index.m3u8");
    let frames_after_a_run = || {
        Run::of(&mut air(&source, &["-o", &playlist])).succeeds();
        assert!(fs::read_to_string(&playlist).unwrap().ends_with("#EXT-X-ENDLIST\n"));
        colours(&playlist).len()
    };
    let first = frames_after_a_run();
    assert!((9..=11).contains(&first), "{first}");
    assert_eq!(frames_after_a_run(), 2 * first);

    fs::write(&playlist, "#EXTM3U\nholiday.ts\n").unwrap();
    Run::of(&mut air(&source, &["-o", &playlist])).fails_with(1, "a playlist of something else");
    assert_eq!(fs::read_to_string(&playlist).unwrap(), "#EXTM3U\nholiday.ts\n");
}

#[test]
fn a_source_that_is_not_there_yet_gets_the_holding_card_and_then_plays() {
    let scratch = Scratch::new();
    let playlist = scratch.path("tv/index.m3u8");
    let mut running = Running(air("-", &["-o", &playlist]).stdin(Stdio::piped()).spawn().unwrap());
    wait_until(|| fs::exists(&playlist).unwrap());
    let stream = testing::ndjson(&testing::jogging_match(3000, 100));
    running.0.stdin.take().unwrap().write_all(stream.as_ref()).unwrap();
    assert!(running.0.wait().unwrap().success());
    let colours = colours(&playlist);
    assert!(
        !colours[..20].iter().copied().any(is_pitch) && is_pitch(*colours.last().unwrap()),
        "{colours:?}"
    );
}

#[test]
fn a_mistake_is_found_before_anything_goes_on_air_and_no_key_is_printed() {
    let scratch = Scratch::new();
    let (source, folder) =
        (scratch.stream("match.ndjson", &testing::jogging_match(1000, 100)), scratch.path("tv/"));
    Run::of(&mut air(&scratch.path("missing"), &["-o", &folder])).fails_with(1, "missing");
    Run::of(&mut air(&source, &["-o", &folder, "--at", "goal:1"])).fails_with(1, "goal");
    Run::of(air(&source, &["-o", &folder]).env("PATH", scratch.folder())).fails_with(1, "needs ffmpeg");
    assert!(!fs::exists(&folder).unwrap());
    for (source, target) in
        [(&*source, "rmtp://127.0.0.1/live/SECRET"), ("rtmp://127.0.0.1/live/SECRET", "-")]
    {
        let run = Run::of(&mut air(source, &["-o", target]));
        assert!(run.code == Some(2) && !run.stderr.contains("SECRET"), "{run:#?}");
    }
}

#[test]
#[cfg(unix)]
fn hardware_is_used_if_it_works_and_without_h264_it_says_what_to_install() {
    let scratch = Scratch::new();
    let source = scratch.stream("match.ndjson", &testing::jogging_match(3000, 100));
    let path = crate::clip::ffmpeg_without("*264*", &scratch);
    Run::of(air(&source, &["-o", "-"]).env("PATH", &path)).fails_with(1, "install one with libx264");
    // An ffmpeg whose only encoder is Quick Sync's.
    fs::write(
        scratch.path("ffmpeg"),
        "#!/bin/sh\ncase \"$*\" in *h264_qsv*|*libx264*) cat >/dev/null;; *) exit 1;; esac\n",
    )
    .unwrap();
    let run = Run::of(air(&source, &["-o", "-"]).env("PATH", &path)).succeeds();
    assert!(run.stderr.contains("Mbit/s, h264_qsv"), "{}", run.stderr);
}

#[test]
#[cfg(target_os = "linux")]
fn an_rtmp_server_that_comes_late_and_restarts_gets_the_programme_and_its_key_stays_unprinted() {
    let scratch = Scratch::new();
    let source = scratch.stream("match.ndjson", &testing::jogging_match(120_000, 200));
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let nginx = |records: &str| {
        fs::create_dir(scratch.path(records)).unwrap();
        let config = format!(
            "load_module /usr/lib/nginx/modules/ngx_rtmp_module.so; daemon off; master_process off; pid nginx.pid; \
             events {{}} rtmp {{ access_log off; server {{ listen {address}; \
             application live {{ live on; record all; record_path {}; }} }} }}",
            scratch.path(records)
        );
        fs::write(scratch.path("nginx.conf"), config).unwrap();
        let arguments = ["-p", &scratch.path(""), "-c", "nginx.conf", "-e", "stderr"];
        Running(Command::new("/usr/sbin/nginx").args(arguments).spawn().unwrap())
    };
    let (log, target) = (scratch.path("log"), format!("rtmp://{address}/live/SECRET-key"));
    let mut command = air(&source, &["--commands", "-", "--encoder", "libx264"]);
    command
        .env("TOUCHLINE_AIR_TARGET", &target)
        .stdin(Stdio::piped())
        .stderr(fs::File::create(&log).unwrap());
    let mut running = Running(command.spawn().unwrap());
    let wait_for = |words: &str| wait_until(|| fs::read_to_string(&log).unwrap().contains(words));

    wait_for("will keep trying");
    let server = nginx("first");
    wait_for("On air to rtmp://127.0.0.1:");
    drop(server);
    let _server = nginx("second");
    wait_for("Back on air");
    writeln!(running.0.stdin.take().unwrap(), r#"{{"command":"quit"}}"#).unwrap();
    assert!(running.0.wait().unwrap().success());

    let recording = scratch.path("second/SECRET-key.flv");
    wait_until(|| colours(&recording).len() >= 20);
    assert!(
        colours(&recording).into_iter().all(is_pitch) && sound(&recording).iter().any(|&sample| sample > 500)
    );
    assert!(!fs::read_to_string(&log).unwrap().contains("SECRET"));
}
