//! Names from release 0.1 for what is now in `touchline-bench`.
#![allow(deprecated)]

use std::time::Duration;

pub use touchline_bench::LinkFault;
use touchline_bench::LoadGenerator;
use touchline_client::BoxedError;

#[deprecated(note = "use touchline_bench::FaultyLink")]
pub type FaultyLink = touchline_bench::FaultyLink;

#[deprecated(note = "use touchline_bench::LoadReport")]
pub type CrowdReport = touchline_bench::LoadReport;

#[deprecated(note = "use touchline_bench::Push")]
pub type Push = touchline_bench::Push;

#[deprecated(note = "use touchline_bench::LoadGenerator")]
pub struct Crowd {
    pub url: String,
    pub clients: usize,
    pub duration: Duration,
    pub compact: bool,
    pub pids: Vec<u32>,
    pub push: Option<Push>,
}

impl Crowd {
    pub async fn measure(self) -> Result<CrowdReport, BoxedError> {
        let Self { url, clients, duration, compact, pids, push } = self;
        crate::listener::raise_file_limit();
        LoadGenerator { url, clients, duration, compact, pids, push }.measure().await
    }
}
