//! Playlist text to a list of chunks.
//!
//! m3u8-rs reads anything it does not understand as a chunk's name, so it is given only lines it handles.

use url::Url;

use crate::layout::{INIT, SUMMARY, SUMMARY_TAG};
use crate::session::Fault;

/// Stands in for a duration that is missing or absurd.
const USUAL_SECS: f32 = 1.0;
const MAX_SECS: f32 = 600.0;
/// A day of half-second chunks is 172,800.
const MAX_CHUNKS: usize = 200_000;
const MAX_URL_BYTES: usize = 2048;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chunk {
    pub url: Url,
    pub secs: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Playlist {
    /// After redirects.
    pub url: Url,
    pub init: Url,
    pub summary: Option<Url>,
    pub first_number: u64,
    pub chunks: Vec<Chunk>,
    pub chunk_secs: f32,
    pub ended: bool,
}

pub(crate) fn starts_one(head: &[u8]) -> bool {
    head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start().starts_with(b"#EXTM3U")
}

impl Playlist {
    pub fn parse(bytes: &[u8], url: Url) -> Result<Self, Fault> {
        let bad = |reason: &str| Fault::Missing(reason.to_owned());
        if !starts_one(bytes) {
            return Err(bad("what came is not a playlist; check the URL"));
        }
        let text = String::from_utf8_lossy(bytes);
        if text.contains("#EXT-X-STREAM-INF") {
            return Err(bad("it is a video's master playlist, not a match; open the match's live.m3u8"));
        }
        let names = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        if names.count() > MAX_CHUNKS {
            return Err(Fault::TooBig("the playlist is over the limit of 200,000 chunks".to_owned()));
        }
        let parsed = m3u8_rs::parse_media_playlist_res(normalise(&text).as_bytes())
            .map_err(|_| bad("the playlist is damaged"))?;
        let resolve = |name: &str| {
            // A playlist on the web must not be able to name a file on this machine.
            let is_allowed =
                |found: &Url| matches!(found.scheme(), "http" | "https") || found.scheme() == url.scheme();
            match url.join(name).ok().filter(is_allowed) {
                Some(found) if found.as_str().len() > MAX_URL_BYTES => {
                    Err(Fault::TooBig("a URL in the playlist is over the limit of 2,048 bytes".to_owned()))
                }
                found => found.ok_or_else(|| bad("the playlist names something it may not")),
            }
        };
        let sane = |secs: f32| (secs > 0.0 && secs <= MAX_SECS).then_some(secs);
        let target = sane(parsed.target_duration as f32).unwrap_or(USUAL_SECS);
        let chunks = parsed.segments.iter().map(|segment| {
            Ok(Chunk { url: resolve(&segment.uri)?, secs: sane(segment.duration).unwrap_or(target) })
        });
        let chunks = chunks.collect::<Result<Vec<_>, Fault>>()?;
        // From the text, because m3u8-rs loses a map that no chunk follows yet.
        let map = text
            .lines()
            .filter(|line| line.starts_with("#EXT-X-MAP:"))
            .find_map(|line| line.split_once("URI=\"")?.1.split_once('"').map(|(name, _)| name));
        Ok(Self {
            init: resolve(map.unwrap_or(INIT))?,
            summary: text.contains(SUMMARY_TAG).then(|| resolve(SUMMARY)).transpose()?,
            first_number: parsed.media_sequence,
            chunk_secs: chunks.iter().map(|chunk| chunk.secs).reduce(f32::max).unwrap_or(target),
            chunks,
            ended: parsed.end_list,
            url,
        })
    }

    /// The number that the next chunk will have.
    pub fn next_number(&self) -> u64 {
        self.first_number.saturating_add(self.chunks.len() as u64)
    }
}

fn normalise(text: &str) -> String {
    let number = |value: &str| value.trim().parse::<f64>().ok().filter(|value| (0.0..1e15).contains(value));
    let mut clean = String::from("#EXTM3U\n");
    let mut secs = 0.0;
    for raw in text.trim_start_matches('\u{feff}').split_inclusive('\n') {
        let line = raw.trim();
        let (tag, value) = line.split_once(':').unwrap_or((line, ""));
        match tag {
            "#EXT-X-TARGETDURATION" | "#EXT-X-MEDIA-SEQUENCE" => {
                clean += &format!("{tag}:{}\n", number(value).unwrap_or_default().ceil());
            }
            "#EXT-X-ENDLIST" => clean += "#EXT-X-ENDLIST\n",
            "#EXTINF" => secs = value.split(',').next().and_then(number).unwrap_or_default(),
            _ if line.is_empty() || line.starts_with('#') => {}
            // A last line with no newline may be half written, unless it ends as a chunk's name does.
            _ if raw.ends_with('\n') || line.ends_with(".gz") => {
                clean += &format!("#EXTINF:{:.3},\n{line}\n", std::mem::take(&mut secs));
            }
            _ => {}
        }
    }
    clean
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Playlist, Fault> {
        Playlist::parse(text.as_bytes(), "http://127.0.0.1/s/live.m3u8".parse().unwrap())
    }

    #[test]
    fn awkward_lines_invent_no_chunks() {
        let playlist = parse(
            "\u{feff}#EXTM3U\r\n#EXT-X-TARGETDURATION:0.5\r\n#EXT-X-MEDIA-SEQUENCE:7\r\n#EXT-X-MAP:URI=\"i.json\"\r\n\
             #EXTINF:0.5,one, two\r\na.gz\r\n#EXTINF:0.5\r\nb.gz\r\n#EXTINF:0.5,\r\nchunk-00",
        )
        .unwrap();
        let paths: Vec<_> = playlist.chunks.iter().map(|chunk| chunk.url.path()).collect();
        assert_eq!(paths, ["/s/a.gz", "/s/b.gz"]);
        assert_eq!(
            (playlist.next_number(), playlist.chunk_secs, playlist.init.path()),
            (9, 0.5, "/s/i.json")
        );
    }

    #[test]
    fn a_bare_playlist_has_usual_values() {
        let playlist = parse("#EXTM3U\n").unwrap();
        assert_eq!((playlist.chunk_secs, playlist.init.path(), playlist.ended), (1.0, "/s/init.json", false));
    }

    #[test]
    fn a_playlist_past_a_limit_is_refused_by_the_limits_name() {
        let refusal = |names: String| parse(&format!("#EXTM3U\n{names}\n")).unwrap_err().to_string();
        assert!(refusal("a\n".repeat(MAX_CHUNKS + 1)).contains("200,000 chunks"));
        assert!(refusal("a".repeat(MAX_URL_BYTES)).contains("2,048 bytes"));
    }

    #[test]
    fn a_web_playlist_cannot_name_local_files() {
        assert!(parse("#EXTM3U\n#EXTINF:1,\nfile:///match/chunk.gz\n").is_err());
    }
}
