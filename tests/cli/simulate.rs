use std::io::Read;

use crate::{ROOT, Scratch, touchline};

#[test]
fn a_simulated_match_passes_the_check() {
    let scratch = Scratch::new();
    let file = scratch.path("match.ndjson.gz");
    touchline(&["simulate", "--seed", "9", "--minutes", "1", "--hz", "30", "-o", &file]).succeeds();
    assert_eq!(touchline(&["check", &file]).succeeds().stderr, "");
    assert_eq!(touchline(&["info", &file, "--json"]).json()["events"]["event.match_end"], 1);
}

#[test]
fn a_teams_file_picks_the_sides_and_its_mistakes_are_named() {
    let scratch = Scratch::new();
    let (teams, output) = (scratch.path("teams.toml"), scratch.path("match.ndjson"));
    let team = |name| std::fs::read_to_string(format!("{ROOT}/assets/teams/{name}.toml")).unwrap();
    let text = team("solvara") + &team("redmoor-rovers").replace("Redmoor Rovers", "Our Lot");
    let simulate = |text: &str| {
        std::fs::write(&teams, text).unwrap();
        touchline(&["simulate", "--minutes", "0.2", "--teams", &teams, "-o", &output])
    };
    simulate(&text.replace("pressing = 45", "pressing = 450")).fails_with(1, "teams[1].pressing");
    assert!(!std::path::Path::new(&output).exists());
    simulate(&(text.clone() + &"\n".repeat(1 << 20))).fails_with(1, "limit of 1 MiB");
    simulate(&format!("\u{feff}{text}").replace('\n', "\r\n")).succeeds();
    assert!(std::fs::read_to_string(&output).unwrap().contains("Our Lot"));
}

#[test]
fn senseless_numbers_are_misuse() {
    touchline(&["simulate", "--minutes", "NaN", "-o", "-"]).fails_with(2, "from 0.1 to 240");
    touchline(&["simulate", "--hz", "0", "-o", "-"]).fails_with(2, "--hz");
    touchline(&["info", "sim:seven"]).fails_with(2, "as in sim:7");
}

/// They were made by a release build, so this also shows that the build profile does not change a match.
#[test]
fn the_replays_are_what_their_commands_make() {
    let readme = std::fs::read_to_string(format!("{ROOT}/replays/README.md")).unwrap();
    let commands: Vec<_> =
        readme.lines().filter_map(|line| line.strip_prefix("touchline simulate ")).collect();
    assert!(commands.len() >= 2);
    for command in commands {
        let (flags, file) = command.split_once(" -o ").unwrap();
        let args: Vec<_> = ["simulate", "-o", "-"].into_iter().chain(flags.split(' ')).collect();
        let mut kept = String::new();
        let packed = std::fs::File::open(format!("{ROOT}/{file}")).unwrap();
        flate2::read::MultiGzDecoder::new(packed).read_to_string(&mut kept).unwrap();
        assert!(touchline(&args).succeeds().stdout == kept, "{file} is stale: see replays/README.md");
    }
}

#[test]
#[cfg(unix)]
fn a_terminated_command_leaves_no_draft() {
    let scratch = Scratch::new();
    let file = scratch.path("match.ndjson.gz");
    let mut simulate = crate::command(&["simulate", "--minutes", "240", "--hz", "100", "-o", &file]);
    let mut running = crate::Running(simulate.stderr(std::process::Stdio::null()).spawn().unwrap());
    let files = || std::fs::read_dir(scratch.folder()).unwrap().count();
    crate::wait_until(|| files() == 1);
    let kill = format!("kill {}", running.0.id());
    crate::Run::of(std::process::Command::new("sh").args(["-c", &kill])).succeeds();
    assert_eq!((running.0.wait().unwrap().code(), files()), (Some(1), 0));
}
