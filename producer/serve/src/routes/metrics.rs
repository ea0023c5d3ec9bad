//! `/metrics`, in Prometheus's text format.

use std::fmt::{Display, Write};

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use super::Shared;
use crate::matches::Matches;
use crate::metrics::Transport;

pub(super) async fn page(State(app): Shared) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4")], render(&app.matches))
}

fn render(matches: &Matches) -> String {
    let metrics = &matches.context.metrics;
    let mut page = Page::default();
    let viewers =
        Transport::ALL.map(|transport| (transport.name(), metrics.viewers[transport as usize].get()));
    page.by("touchline_viewers", "Open viewer connections.", "transport", &viewers);
    let all = matches.all();
    let ended = all.iter().filter(|served| served.log_counts().ended).count() as u64;
    let failed = all.iter().filter(|served| served.log_counts().failure.is_some()).count() as u64;
    page.by(
        "touchline_matches",
        "Matches served.",
        "state",
        &[("live", all.len() as u64 - ended - failed), ("ended", ended), ("failed", failed)],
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
        ("speech_errors_total", "Lines whose audio could not be made or fetched.", &metrics.speech_errors),
    ] {
        page.one(&format!("touchline_{name}"), help, count.get());
    }
    page.one(
        "touchline_publish_backlog_chunks",
        "Chunks waiting for the store.",
        crate::publish::backlog(matches),
    );
    let late_secs = metrics.pacing_late_micros.get() as f64 / 1e6;
    page.one("touchline_pacing_late_seconds", "How late the latest paced message was.", late_secs);
    if let Ok(cpu) = cpu_time::ProcessTime::try_now() {
        page.one("process_cpu_seconds_total", "CPU time, user and system.", cpu.as_duration().as_secs_f64());
    }
    if let Some(bytes) = resident_bytes() {
        page.one("process_resident_memory_bytes", "Resident memory.", bytes);
    }
    page.0
}

/// Only on Linux.
fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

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
