//! `touchline bench`: measures speed.

mod analysis;
#[cfg(feature = "viewer")]
mod director;
mod fanout;
mod faults;
mod load;
mod motion;
#[cfg(feature = "viewer")]
mod render;
mod simulate;

#[derive(clap::Subcommand)]
pub enum Bench {
    /// Time pitch control and whole-match statistics
    Analysis(analysis::Args),
    /// Play a match under the director, and count hidden subjects, a lost ball and long shots
    #[cfg(feature = "viewer")]
    Director(director::Args),
    /// Hold many viewers on a WebSocket server, and measure its CPU, memory and delay
    Fanout(fanout::Args),
    /// Play a live match through each network fault, and count lost events and uneven frames
    Faults(faults::Args),
    /// Time loading a match and seeking in it, beside `gzip -dc`
    Load(load::Args),
    /// Measure how footballers move: sliding feet, bodies that overlap, and poses beside measured ones
    Motion(motion::Args),
    /// Set the means of simulated matches beside real football's
    Simulate(simulate::Args),
    /// Time frames drawn off screen
    #[cfg(feature = "viewer")]
    Render(Box<render::Args>),
}

pub fn run(bench: Bench) -> anyhow::Result<()> {
    match bench {
        Bench::Analysis(args) => analysis::run(args),
        #[cfg(feature = "viewer")]
        Bench::Director(args) => director::run(args),
        Bench::Faults(args) => faults::run(args),
        Bench::Fanout(args) => fanout::run(args),
        Bench::Load(args) => load::run(args),
        Bench::Motion(args) => motion::run(args),
        Bench::Simulate(args) => simulate::run(args),
        #[cfg(feature = "viewer")]
        Bench::Render(args) => render::run(*args),
    }
}
