//! The `touchline` command line: a file per subcommand, wiring only.

mod bench;
mod check;
#[cfg(feature = "viewer")]
mod clip;
mod convert;
mod import_flags;
mod info;
mod interrupt;
mod look;
mod output;
mod report;
mod schema;
mod serve;
#[cfg(feature = "viewer")]
mod shot;
mod simulate;
mod source;
mod stats;
#[cfg(feature = "viewer")]
mod view;
#[cfg(feature = "viewer")]
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

const AFTER_HELP: &str = "\
SOURCE is a file, a folder, - for standard input, a ws(s):// or http(s):// URL, or sim:SEED.
A time T is 754.2s or 754200ms (stream time), 67:30 or 45+2:10 (match clock), or goal:2.
`touchline SOURCE` is `touchline watch SOURCE`; with no SOURCE it shows a simulated match.";

/// Turns a stream of match data into a football broadcast.
#[derive(Parser)]
#[command(name = "touchline", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a match in a window
    #[cfg(feature = "viewer")]
    Watch(watch::Args),
    /// Render one moment to a picture, with no display needed
    #[cfg(feature = "viewer")]
    Shot(shot::Args),
    /// Export a stretch of a match, or its highlights, as video
    #[cfg(feature = "viewer")]
    Clip(clip::Args),
    /// Summarise a match: teams, score, frames, events and warnings
    Info(info::Args),
    /// Check a stream strictly against the spec
    Check(check::Args),
    /// Describe one moment in words, or sample a stretch as JSON
    Look(look::Args),
    /// Distance, sprints, possession, passes and shots; or team shape at one moment
    Stats(stats::Args),
    /// Import, record or repackage a match
    Convert(convert::Args),
    /// Play a match from a seed, and write its stream
    Simulate(simulate::Args),
    /// Play matches to viewers over WebSocket, server-sent events and chunks
    Serve(serve::Args),
    /// Measure speed
    #[command(subcommand)]
    Bench(bench::Bench),
    /// Print the stream's JSON Schema
    Schema,
}

fn main() -> ExitCode {
    quieten_mesa();
    let cli = Cli::parse_from(with_default_command(std::env::args_os().collect()));
    report::start_logging();
    let result = match cli.command {
        #[cfg(feature = "viewer")]
        Command::Watch(args) => watch::run(args),
        #[cfg(feature = "viewer")]
        Command::Shot(args) => shot::run(args),
        #[cfg(feature = "viewer")]
        Command::Clip(args) => clip::run(args),
        Command::Info(args) => info::run(args),
        Command::Check(args) => check::run(args),
        Command::Look(args) => look::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Bench(bench) => bench::run(bench),
        Command::Schema => schema::run(),
    };
    result.map_or_else(|error| report::failure(&error), |()| ExitCode::SUCCESS)
}

/// Puts `watch` in front of arguments that do not start with a command.
fn with_default_command(mut args: Vec<std::ffi::OsString>) -> Vec<std::ffi::OsString> {
    let first = args.get(1).map(|first| first.to_string_lossy().into_owned()).unwrap_or_default();
    let is_command = Command::has_subcommand(&first) || ["help", "-h", "--help", "-V", "--version"].contains(&&*first);
    // A bare word that names no file is a mistyped command, for which clap has a suggestion.
    let is_bare_word =
        !first.is_empty() && first.chars().all(char::is_alphabetic) && !std::path::Path::new(&first).exists();
    if !is_command && !is_bare_word && Command::has_subcommand("watch") {
        args.insert(1.min(args.len()), "watch".into());
    }
    args
}

/// With no desktop session, Mesa's device-selection layer prints errors about Wayland and selects nothing.
fn quieten_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        #[expect(unsafe_code, reason = "called first in main, before any other thread exists")]
        unsafe {
            std::env::set_var("NODEVICE_SELECT", "1");
        }
    }
}
