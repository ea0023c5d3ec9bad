use std::io::Write;

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // Into memory first, as the generator panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::command(), "touchline", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
