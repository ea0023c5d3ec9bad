//! Nothing that a user has is lost: inputs, earlier recordings, earlier matches and spoken lines.

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use touchline_model::{Event, EventKind, MatchInit, Message, testing};

use crate::{Run, Running, Scratch, command, serve, touchline, wait_until};

fn named_match(id: &str, end: i64) -> Vec<Message> {
    let mut messages = testing::jogging_match(end, 100);
    messages[0] = MatchInit { match_id: id.into(), ..testing::init() }.into();
    messages
}

fn info(path: &str, more: &[&str]) -> (String, u64) {
    let info: Value = Run::of(command(&["info", path, "--json"]).args(more)).json();
    (info["match_id"].as_str().unwrap().to_owned(), info["frames"].as_u64().unwrap())
}

fn names(scratch: &Scratch) -> Vec<String> {
    let entries = scratch.folder().read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_input_is_never_the_output() {
    let scratch = Scratch::new();
    let stream = scratch.stream("a.ndjson", &named_match("a", 1000));
    let [table, teams, chunks, alias] =
        ["a.csv", "t.toml", "chunks/", "./a.csv"].map(|name| scratch.path(name));
    fs::write(&table, "frame,id,x,y\n").unwrap();
    fs::write(&teams, "").unwrap();
    touchline(&["convert", &stream, "-o", &chunks]).succeeds();
    for args in [
        &["convert", &table, "-o", &alias][..],
        &["convert", &format!("file://{stream}"), "-o", &stream],
        &["convert", &scratch.path(""), "-o", &table],
        &["convert", &format!("{chunks}live.m3u8"), "-o", &format!("{chunks}init.json")],
        &["simulate", "--teams", &teams, "-o", &teams],
    ] {
        touchline(args).fails_with(2, "is being read");
    }
    #[cfg(unix)]
    Run::of(command(&["convert", "-", "-o", &stream]).stdin(fs::File::open(&stream).unwrap()))
        .fails_with(2, "is being read");
    assert_eq!(fs::read_to_string(&table).unwrap(), "frame,id,x,y\n");
}

#[test]
#[cfg(unix)]
fn an_output_keeps_its_link_and_mode_and_is_refused_if_read_only() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::new();
    let (stream, link) = (scratch.stream("a.ndjson", &named_match("a", 1000)), scratch.path("link.ndjson"));
    let target = scratch.stream("target", &[]);
    symlink("target", &link).unwrap();
    fs::set_permissions(&target, PermissionsExt::from_mode(0o600)).unwrap();
    touchline(&["convert", &stream, "-o", &link]).succeeds();
    assert_eq!(
        (info(&target, &[]).1, fs::metadata(&target).unwrap().permissions().mode() & 0o777),
        (11, 0o600)
    );
    fs::set_permissions(&target, PermissionsExt::from_mode(0o400)).unwrap();
    touchline(&["convert", "sim:1", "-o", &link]).fails_with(1, "read-only");
    touchline(&["simulate", "-o", &link]).fails_with(1, "read-only");
}

#[test]
fn each_match_gets_its_own_output_and_a_flag_picks_one() {
    let scratch = Scratch::new();
    let both = scratch.stream("both", &[named_match("a", 1000), named_match("b", 2000)].concat());
    let [first, second] = [("a".to_owned(), 11), ("b".to_owned(), 21)];
    for (name, next) in [("out.ndjson.gz", "out.2.ndjson.gz"), ("chunks/", "chunks.2/")] {
        assert!(touchline(&["convert", &both, "-o", &scratch.path(name)]).succeeds().stderr.contains(next));
        assert_eq!([name, next].map(|name| info(&scratch.path(name), &[])), [first.clone(), second.clone()]);
    }
    assert_eq!(
        ["a", "1", "2"].map(|choice| info(&both, &["--match", choice])),
        [first.clone(), first, second]
    );
    assert!(touchline(&["info", &both]).succeeds().stderr.contains("last of 2 matches; --match"));
    assert_eq!(touchline(&["info", &both, "--match", "b"]).succeeds().stderr, "");
    touchline(&["info", &both, "--match", "c"]).fails_with(1, "no match c; it has 1 (a), 2 (b)");
}

#[test]
fn a_recorder_left_on_a_loop_and_run_again_keeps_every_match() {
    let scratch = Scratch::new();
    let (_server, address) = serve(&[&scratch.stream("replay", &named_match("a", 1000)), "--loop"]);
    let record = || {
        let mut convert =
            command(&["convert", &format!("ws://{address}/"), "-o", &scratch.path("rec.ndjson")]);
        Running(convert.stderr(Stdio::null()).spawn().unwrap())
    };
    let recorder = record();
    wait_until(|| fs::exists(scratch.path("rec.3.ndjson")).unwrap());
    drop(recorder);
    let (first, second) = (info(&scratch.path("rec.ndjson"), &[]), info(&scratch.path("rec.2.ndjson"), &[]));
    assert!(first.0 != second.0 && (first.1, second.1) == (11, 11), "{first:?} {second:?}");

    let (before, aside) =
        (fs::read(scratch.path("rec.ndjson")).unwrap(), format!("rec.{}.ndjson", names(&scratch).len()));
    let _again = record();
    wait_until(|| fs::read(scratch.path(&aside)).is_ok_and(|kept| kept == before));
}

/// `convert` on a pipe that has been fed at the pace of play until it counted as live.
fn live_pipe(scratch: &Scratch) -> (Running, i64) {
    let mut convert = command(&["convert", "-", "-o", &scratch.path("rec.ndjson")]);
    let mut running = Running(convert.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    send(&mut running.0, &[testing::init().into()]);
    let began = std::time::Instant::now();
    while !fs::exists(scratch.path("rec.ndjson")).unwrap() {
        assert!(began.elapsed() < Duration::from_secs(60));
        send(&mut running.0, &[testing::jogging_frame(began.elapsed().as_millis() as i64).into()]);
        std::thread::sleep(Duration::from_millis(50));
    }
    (running, began.elapsed().as_millis() as i64)
}

fn send(child: &mut Child, messages: &[Message]) {
    child.stdin.as_mut().unwrap().write_all(&testing::ndjson(messages)).unwrap();
}

#[test]
fn a_live_pipe_outlasts_stray_times_and_ends_with_its_match_though_it_stays_open() {
    let scratch = Scratch::new();
    let (mut running, t) = live_pipe(&scratch);
    let frames = [3_600_000, t + 40, 200_000_000, t + 80].map(|t| testing::jogging_frame(t).into());
    send(&mut running.0, &[&frames[..], &[Event::new(t + 80, EventKind::MatchEnd).into()]].concat());
    let said = std::io::read_to_string(running.0.stderr.take().unwrap()).unwrap();
    assert!(running.0.wait().unwrap().success(), "{said}");
    assert!(said.contains("stray time skipped (2 times") && said.contains("match has ended"), "{said}");
    assert_eq!(touchline(&["info", &scratch.path("rec.ndjson"), "--json"]).json()["last_t"], t + 80);
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_leaves_no_draft_and_does_not_stop_a_command_under_nohup() {
    let hang_up = |child: &Child| {
        assert!(Command::new("kill").args(["-HUP", &child.id().to_string()]).status().unwrap().success())
    };
    for (wrapper, left) in [(&["env", "--default-signal=HUP"][..], &[][..]), (&["nohup"], &["out.ndjson"])] {
        let scratch = Scratch::new();
        let mut simulate = Command::new(wrapper[0]);
        simulate.args(&wrapper[1..]).arg(env!("CARGO_BIN_EXE_touchline"));
        simulate.args(["simulate", "--minutes", "20", "-o", &scratch.path("out.ndjson")]);
        let mut running = Running(simulate.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        wait_until(|| !names(&scratch).is_empty());
        hang_up(&running.0);
        running.0.wait().unwrap();
        assert_eq!(names(&scratch), left);
    }
}
