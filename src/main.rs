//! The `touchline` command line: a file per subcommand, wiring only.

#[cfg(feature = "viewer")]
mod air;
mod bench;
#[cfg(feature = "viewer")]
mod channel;
mod check;
#[cfg(feature = "viewer")]
mod clip;
#[cfg(feature = "viewer")]
mod commentary;
mod completions;
mod convert;
mod drain;
#[cfg(feature = "viewer")]
mod exposure;
mod find;
mod help;
mod import_flags;
mod info;
mod interrupt;
mod look;
mod matches;
mod names;
mod output;
#[cfg(feature = "viewer")]
mod playlist;
mod report;
mod schema;
mod serve;
#[cfg(feature = "viewer")]
mod shot;
mod simulate;
mod site;
mod source;
mod stats;
mod table;
#[cfg(feature = "viewer")]
mod view;
mod viewer_files;
#[cfg(feature = "viewer")]
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Turns a stream of match data into a football broadcast.
#[derive(Parser)]
#[command(name = "touchline", version)]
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
    /// Send a match out as live video: to RTMP, SRT, an HLS folder or a pipe
    #[cfg(feature = "viewer")]
    Air(air::Args),
    /// Summarise a match: teams, score, frames, events and warnings
    Info(info::Args),
    /// Check a stream strictly against the spec
    Check(check::Args),
    /// Describe one moment in words, or sample a stretch as JSON
    Look(look::Args),
    /// Distance, sprints, possession, passes and shots; or team shape at one moment
    Stats(stats::Args),
    /// Find every turnover, press, cross or other moment, or situations like a given one
    Find(find::Args),
    /// Import, record or repackage a match, or write it as a table
    Convert(convert::Args),
    /// Play a match from a seed, and write its stream
    Simulate(simulate::Args),
    /// Play matches to viewers over WebSocket, server-sent events and chunks
    Serve(serve::Args),
    /// Write a static website that plays matches in the browser
    Site(site::Args),
    /// Measure speed
    #[command(subcommand)]
    Bench(bench::Bench),
    /// Print the stream's JSON Schema
    Schema,
    /// Print a shell's completion script
    Completions(completions::Args),
}

fn main() -> ExitCode {
    quieten_mesa();
    let cli = parse(std::env::args_os().collect()).unwrap_or_else(|error| error.exit());
    report::start_logging();
    let result = match cli.command {
        #[cfg(feature = "viewer")]
        Command::Watch(args) => watch::run(args),
        #[cfg(feature = "viewer")]
        Command::Shot(args) => shot::run(args),
        #[cfg(feature = "viewer")]
        Command::Clip(args) => clip::run(args),
        #[cfg(feature = "viewer")]
        Command::Air(args) => air::run(args),
        Command::Info(args) => info::run(args),
        Command::Check(args) => check::run(args),
        Command::Look(args) => look::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Find(args) => find::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Site(args) => site::run(args),
        Command::Bench(bench) => bench::run(bench),
        Command::Schema => schema::run(),
        Command::Completions(args) => completions::run(args),
    };
    result.map_or_else(|error| report::failure(&error), |()| ExitCode::SUCCESS)
}

fn command() -> clap::Command {
    help::with_examples(Cli::command())
}

/// Arguments that do not start with a command are `watch`'s.
fn parse(mut args: Vec<OsString>) -> Result<Cli, clap::Error> {
    let first = args.get(1).map(|first| first.to_string_lossy().into_owned()).unwrap_or_default();
    let is_command =
        Command::has_subcommand(&first) || ["help", "-h", "--help", "-V", "--version"].contains(&&*first);
    // A bare word that names no file is a mistyped command, for which clap has a suggestion.
    let is_bare_word =
        !first.is_empty() && first.chars().all(char::is_alphabetic) && !std::path::Path::new(&first).exists();
    let is_watch = !is_command && !is_bare_word;
    if !cfg!(feature = "viewer") && (is_watch || ["watch", "shot", "clip", "air"].contains(&&*first)) {
        let reason = "this build has no viewer, so it cannot watch, shot, clip or air; build with the default features";
        return Err(command().error(ErrorKind::InvalidSubcommand, reason));
    }
    if is_watch {
        args.insert(1.min(args.len()), "watch".into());
    }
    Cli::from_arg_matches(&command().try_get_matches_from(args)?)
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
