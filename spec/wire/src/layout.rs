//! The files of a chunked stream, and the headers by which a Touchline client and server know each other.

use std::fmt::Write as _;
use std::io::Write as _;
use std::ops::RangeInclusive;

use flate2::Compression;
use flate2::write::GzEncoder;
use touchline_model::{EventKind, Message, Millis};

pub const INIT: &str = "init.json";
pub const LIVE: &str = "live.m3u8";
pub const ARCHIVE: &str = "archive.m3u8";
/// A folder that has any of these is one match's.
pub const MARKS: [&str; 3] = [LIVE, ARCHIVE, INIT];
/// Where a server, a store or a site keeps each match's folder.
pub const STREAMS: &str = "streams";
/// The events that make the score, the cards and the line-up, so that a late joiner needs no old chunks.
pub const SUMMARY: &str = "summary.ndjson";
/// A playlist comment that says [`SUMMARY`] lies beside it.
pub const SUMMARY_TAG: &str = "#TOUCHLINE-SUMMARY";
pub const LIVE_CHUNKS: u64 = 30;

/// In a request: the query of a resumed stream. As a header, it cannot upset another server's routing.
pub const RESUME_HEADER: &str = "touchline-resume";
/// In a response: where the match's archive playlist is, relative to the request.
pub const ARCHIVE_HEADER: &str = "touchline-archive";
/// In a response: the `t` of the newest frame, `none`, or `ended`.
pub const EDGE_HEADER: &str = "touchline-edge";
/// Offered beside another subprotocol, it asks for an `x_hello` that holds the two headers above, and heartbeats.
pub const HELLO_SUBPROTOCOL: &str = "touchline.hello";
/// For a browser that wants JSON, and must still be told of a choice.
pub const JSON_SUBPROTOCOL: &str = "touchline.json";
/// The server-sent comment that tells the end of a match from a dropped connection.
pub const END_COMMENT: &str = ": end of match";

/// One of a match's files, from the root of a server, a store or a site.
pub fn stream_path(key: &str, name: &str) -> String {
    format!("{STREAMS}/{key}/{name}")
}

pub fn chunk_name(number: u64) -> String {
    format!("chunk-{number:06}.ndjson.gz")
}

pub fn chunk_number(name: &str) -> Option<u64> {
    let number = name.strip_prefix("chunk-")?.strip_suffix(".ndjson.gz")?.parse().ok()?;
    (chunk_name(number) == name).then_some(number)
}

/// Whether a message belongs in [`SUMMARY`].
pub fn is_in_summary(message: &Message) -> bool {
    let Message::Event(event) = message else { return false };
    event.kind.is_milestone()
        || matches!(event.kind, EventKind::PeriodStart { .. } | EventKind::PeriodEnd { .. })
}

/// The same bytes for the same input, which lets a replay be served again under immutable names.
pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::with_capacity(bytes.len() / 5), Compression::new(5));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a Vec takes every write")
}

/// Chunks 1 to `count` of a match, as playlists.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub count: u64,
    pub chunk_ms: Millis,
    pub ended: bool,
    pub has_summary: bool,
    /// Added to every name: empty, or a query that keeps caches from confusing two runs.
    pub suffix: &'a str,
}

impl Listing<'_> {
    pub fn live(&self) -> String {
        self.text(self.count.saturating_sub(LIVE_CHUNKS) + 1..=self.count, "")
    }

    pub fn archive(&self) -> String {
        self.text(1..=self.count, "#EXT-X-PLAYLIST-TYPE:EVENT\n")
    }

    fn text(&self, numbers: RangeInclusive<u64>, kind: &str) -> String {
        let (suffix, secs) = (self.suffix, self.chunk_ms as f64 / 1000.0);
        let mut text = format!(
            "#EXTM3U\n#EXT-X-VERSION:6\n#EXT-X-TARGETDURATION:{}\n#EXT-X-MEDIA-SEQUENCE:{}\n{kind}",
            secs.ceil(),
            numbers.start(),
        );
        if self.has_summary {
            _ = writeln!(text, "{SUMMARY_TAG}");
        }
        _ = writeln!(text, "#EXT-X-MAP:URI=\"{INIT}{suffix}\"");
        let duration = format!("#EXTINF:{secs:.3},");
        for number in numbers {
            _ = writeln!(text, "{duration}\n{}{suffix}", chunk_name(number));
        }
        if self.ended {
            text.push_str("#EXT-X-ENDLIST\n");
        }
        text
    }
}
