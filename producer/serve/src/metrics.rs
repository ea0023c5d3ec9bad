//! Counters, in Prometheus's text format.

use std::fmt::{Display, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::hub::Hub;
use crate::viewers::Transport;

#[derive(Default)]
pub(crate) struct Count(AtomicU64);

impl Count {
    pub fn add(&self, more: u64) {
        self.0.fetch_add(more, Ordering::Relaxed);
    }

    pub fn subtract(&self, less: u64) {
        self.0.fetch_sub(less, Ordering::Relaxed);
    }

    pub fn set(&self, value: u64) {
        self.0.store(value, Ordering::Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Default)]
pub(crate) struct Metrics {
    pub viewers: [Count; Transport::ALL.len()],
    pub refused: Count,
    pub timed_out: Count,
    pub received: Count,
    pub sent: Count,
    pub sent_bytes: Count,
    pub shed: Count,
    pub chunk_requests: Count,
    pub playlist_requests: Count,
    pub published: Count,
    pub publish_errors: Count,
    pub speech_errors: Count,
    pub pacing_late_micros: Count,
}

pub(crate) fn render(hub: &Hub) -> String {
    let metrics = &hub.metrics;
    let mut page = Page::default();
    let viewers =
        Transport::ALL.map(|transport| (transport.name(), metrics.viewers[transport as usize].get()));
    page.by("touchline_viewers", "Open viewer connections.", "transport", &viewers);
    let all = hub.all();
    let ended = all.iter().filter(|channel| channel.glance().ended).count() as u64;
    page.by(
        "touchline_matches",
        "Matches served.",
        "state",
        &[("live", all.len() as u64 - ended), ("ended", ended)],
    );
    let requests = [("chunk", metrics.chunk_requests.get()), ("playlist", metrics.playlist_requests.get())];
    page.by("touchline_file_requests_total", "Requests under /streams/.", "file", &requests);
    for (name, help, count) in [
        ("viewers_refused_total", "Viewers turned away at a limit.", &metrics.refused),
        ("viewers_timed_out_total", "Sockets dropped for missing heartbeats.", &metrics.timed_out),
        ("messages_received_total", "Messages taken from sources.", &metrics.received),
        ("messages_sent_total", "Messages written to viewers.", &metrics.sent),
        ("sent_bytes_total", "Bytes written to viewers.", &metrics.sent_bytes),
        ("frames_shed_total", "Frames that slow viewers skipped.", &metrics.shed),
        ("chunks_published_total", "Chunks written to the store.", &metrics.published),
        ("publish_errors_total", "Failed writes to the store.", &metrics.publish_errors),
        ("speech_errors_total", "Lines that could not be spoken.", &metrics.speech_errors),
    ] {
        page.one(&format!("touchline_{name}"), help, count.get());
    }
    page.one(
        "touchline_publish_backlog_chunks",
        "Chunks waiting for the store.",
        crate::publish::backlog(hub),
    );
    let late_secs = metrics.pacing_late_micros.get() as f64 / 1e6;
    page.one("touchline_pacing_late_seconds", "How late the latest paced message was.", late_secs);
    if let Some(usage) = Usage::of("self") {
        page.one(CPU_SECONDS, "CPU time, user and system.", usage.cpu_secs);
        page.one(RESIDENT_BYTES, "Resident memory.", usage.resident_bytes);
    }
    page.0
}

const CPU_SECONDS: &str = "process_cpu_seconds_total";
const RESIDENT_BYTES: &str = "process_resident_memory_bytes";

#[derive(Default)]
struct Page(String);

impl Page {
    fn describe(&mut self, name: &str, help: &str) {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        _ = writeln!(self.0, "# HELP {name} {help}\n# TYPE {name} {kind}");
    }

    fn one(&mut self, name: &str, help: &str, value: impl Display) {
        self.describe(name, help);
        _ = writeln!(self.0, "{name} {value}");
    }

    fn by(&mut self, name: &str, help: &str, label: &str, values: &[(&str, u64)]) {
        self.describe(name, help);
        for (case, value) in values {
            _ = writeln!(self.0, "{name}{{{label}=\"{case}\"}} {value}");
        }
    }
}

/// What a process has used.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub cpu_secs: f64,
    pub resident_bytes: f64,
}

impl Usage {
    /// From `/proc`, so only on Linux.
    pub fn of(process: impl Display) -> Option<Self> {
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
            cpu_secs: number_after(page, CPU_SECONDS)?,
            resident_bytes: number_after(page, RESIDENT_BYTES)?,
        })
    }
}

fn number_after(text: &str, name: &str) -> Option<f64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}
