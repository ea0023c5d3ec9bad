//! `touchline bench`: measures speed.

#[cfg(feature = "viewer")]
mod render;

#[derive(clap::Subcommand)]
pub enum Bench {
    /// Time frames drawn off screen
    #[cfg(feature = "viewer")]
    Render(render::Args),
}

pub fn run(bench: Bench) -> anyhow::Result<()> {
    match bench {
        #[cfg(feature = "viewer")]
        Bench::Render(args) => render::run(args),
    }
}
