//! The CPU time and memory of the server under load.

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub cpu_secs: f64,
    pub resident_bytes: f64,
}

impl Usage {
    /// From `/proc`, so only on Linux.
    pub fn of(process: u32) -> Option<Self> {
        /// Fixed by the kernel's ABI.
        const TICKS_PER_SEC: f64 = 100.0;
        let read = |file| std::fs::read_to_string(format!("/proc/{process}/{file}")).ok();
        let stat = read("stat")?;
        let ticks = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2).flat_map(str::parse::<f64>);
        Some(Self {
            cpu_secs: ticks.sum::<f64>() / TICKS_PER_SEC,
            resident_bytes: number_after(&read("status")?, "VmRSS:")? * 1024.0,
        })
    }

    pub fn from_metrics(page: &str) -> Option<Self> {
        Some(Self {
            cpu_secs: number_after(page, "process_cpu_seconds_total")?,
            resident_bytes: number_after(page, "process_resident_memory_bytes")?,
        })
    }
}

fn number_after(text: &str, name: &str) -> Option<f64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}
