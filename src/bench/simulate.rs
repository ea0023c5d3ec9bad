use anyhow::Result;
use touchline_sim::{Config, Figures, Simulation};

use crate::report::Progress;

#[derive(clap::Args)]
pub struct Args {
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// How many full matches to play, on consecutive seeds
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    matches: u32,
}

pub fn run(args: Args) -> Result<()> {
    let progress = Progress::new("Playing");
    let mut figures = Figures::default();
    for played in 0..args.matches {
        progress.set(played as f32 / args.matches as f32);
        figures.add_match(Simulation::new(Config::seeded(args.seed.wrapping_add(played.into()))));
    }
    drop(progress);
    std::io::Write::write_all(&mut std::io::stdout(), figures.to_string().as_bytes())?;
    Ok(())
}
