use std::io::Write;

pub fn run() -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{:#}", touchline_model::json_schema())?)
}
