use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use touchline_client::Feed;
use touchline_model::{Message, decode_text, unpack};
use touchline_sim::{Config, Simulation, Teams};

use crate::output::OutputArgs;
use crate::report::{Misuse, Progress};

const BATCH: usize = 64;
/// Far more than two squads need.
const MAX_TEAMS_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The same seed plays the same match, byte for byte
    #[arg(long, value_name = "N", default_value_t = Config::default().seed)]
    seed: u64,

    /// Both halves together, before added time
    #[arg(long, value_name = "M", default_value_t = Config::default().minutes, value_parser = minutes)]
    minutes: f32,

    /// Frames a second; the spec asks for 10 to 30
    #[arg(long, default_value_t = Config::default().hz)]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(*Config::HZ.start())..=i64::from(*Config::HZ.end())))]
    hz: u32,

    /// A TOML or JSON file with your own two teams, home first
    #[arg(long, value_name = "FILE")]
    teams: Option<PathBuf>,

    /// Settle a draw with extra time and a shoot-out
    #[arg(long)]
    knockout: bool,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<()> {
    let Args { seed, minutes, hz, knockout, .. } = args;
    args.output.check(&Vec::from_iter(args.teams.iter().map(|path| path.to_string_lossy().into_owned())))?;
    let teams = args.teams.as_deref().map(read_teams).transpose()?;
    let mut simulation = Simulation::new(
        Config::default()
            .with_seed(seed)
            .with_minutes(minutes)
            .with_hz(hz)
            .with_teams(teams)
            .with_knockout(knockout),
    );
    let mut output = args.output.create(None)?;
    let progress = Progress::new("Playing");
    loop {
        let batch: Vec<Message> = simulation.by_ref().take(BATCH).collect();
        let Some(last) = batch.last() else { return output.finish() };
        progress.set(last.t().unwrap_or(0) as f32 / (minutes * 66_000.0));
        output.write(&batch)?;
    }
}

/// The match that a SOURCE of the form `sim:SEED` names, played as it is read.
pub fn open(seed: &str) -> Result<Feed> {
    let seed = seed
        .parse()
        .map_err(|_| Misuse(format!("sim:{seed} has no seed; give a whole number, as in sim:7")))?;
    Ok(Feed::from_messages(Simulation::new(Config::seeded(seed)).map(Ok)))
}

fn minutes(text: &str) -> Result<f32, String> {
    let (least, most) = (Config::MINUTES.start(), Config::MINUTES.end());
    let minutes = text.parse().ok().filter(|minutes| Config::MINUTES.contains(minutes));
    minutes.ok_or_else(|| format!("give a number from {least} to {most}"))
}

fn read_teams(path: &Path) -> Result<Teams> {
    let read = || -> Result<Teams> {
        let mut bytes = Vec::new();
        unpack(File::open(path)?)?.take(MAX_TEAMS_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_TEAMS_BYTES, "it is over the limit of 1 MiB for a teams file");
        Ok(Teams::parse(&decode_text(&bytes))?)
    };
    read().with_context(|| format!("cannot use the teams in {}", path.display()))
}
