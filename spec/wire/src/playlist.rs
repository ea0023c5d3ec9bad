//! Playlist text to a list of chunks.

use url::Url;

use crate::Fault;
use crate::layout::{INIT, SUMMARY, SUMMARY_TAG};

pub const MAX_PLAYLIST_BYTES: usize = 32 << 20;
/// Stands in for a duration that is missing or absurd.
const USUAL_SECS: f32 = 1.0;
const MAX_SECS: f32 = 600.0;
/// A day of half-second chunks is 172,800.
const MAX_CHUNKS: usize = 200_000;
const MAX_URL_BYTES: usize = 2048;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chunk {
    pub url: Url,
    pub secs: f32,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Playlist {
    /// After redirects.
    pub url: Url,
    pub init: Url,
    pub summary: Option<Url>,
    pub first_number: u64,
    pub chunks: Vec<Chunk>,
    pub chunk_secs: f32,
    pub ended: bool,
}

/// Whether a file that begins so is a playlist.
pub fn starts_one(head: &[u8]) -> bool {
    head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start().starts_with(b"#EXTM3U")
}

impl Playlist {
    pub fn parse(bytes: &[u8], url: Url) -> Result<Self, Fault> {
        let bad = |reason: &str| Fault::Missing(reason.to_owned());
        if !starts_one(bytes) {
            return Err(bad("what came is not a playlist; check the URL"));
        }
        let text = touchline_model::decode_text(bytes);
        if text.contains("#EXT-X-STREAM-INF") {
            return Err(bad("it is a video's master playlist, not a match; open the match's live.m3u8"));
        }
        let listed = Listed::read(&text);
        if listed.chunks.len() > MAX_CHUNKS {
            return Err(Fault::TooBig("the playlist is over the limit of 200,000 chunks".to_owned()));
        }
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
        let target = sane(listed.target_secs).unwrap_or(USUAL_SECS);
        let chunk = |&(name, secs)| Ok(Chunk { url: resolve(name)?, secs: sane(secs).unwrap_or(target) });
        let chunks = listed.chunks.iter().map(chunk).collect::<Result<Vec<_>, Fault>>()?;
        Ok(Self {
            init: resolve(listed.init.unwrap_or(INIT))?,
            summary: listed.has_summary.then(|| resolve(SUMMARY)).transpose()?,
            first_number: listed.first_number,
            chunk_secs: chunks.iter().map(|chunk| chunk.secs).reduce(f32::max).unwrap_or(target),
            chunks,
            ended: listed.ended,
            url,
        })
    }

    /// The number that the next chunk will have.
    pub(crate) fn next_number(&self) -> u64 {
        self.first_number.saturating_add(self.chunks.len() as u64)
    }
}

/// What the lines say, before any name is resolved.
#[derive(Default)]
struct Listed<'a> {
    target_secs: f32,
    first_number: u64,
    init: Option<&'a str>,
    has_summary: bool,
    /// Names and durations. One more than the limit is enough to refuse them.
    chunks: Vec<(&'a str, f32)>,
    ended: bool,
}

impl<'a> Listed<'a> {
    fn read(text: &'a str) -> Self {
        let number =
            |text: &str| text.trim().parse().ok().filter(|n| (0.0..1e15).contains(n)).unwrap_or(0.0_f64);
        let (mut listed, mut secs) = (Self::default(), 0.0);
        for raw in text.split_inclusive('\n') {
            let line = raw.trim();
            let (tag, value) = line.split_once(':').unwrap_or((line, ""));
            match tag {
                "#EXT-X-TARGETDURATION" => listed.target_secs = number(value).ceil() as f32,
                "#EXT-X-MEDIA-SEQUENCE" => listed.first_number = number(value).ceil() as u64,
                "#EXT-X-MAP" => {
                    let quoted = value.split_once("URI=\"").and_then(|(_, rest)| rest.split_once('"'));
                    listed.init = listed.init.or(quoted.map(|(name, _)| name));
                }
                "#EXT-X-ENDLIST" => listed.ended = true,
                "#EXTINF" => secs = number(value.split(',').next().unwrap_or_default()) as f32,
                SUMMARY_TAG => listed.has_summary = true,
                _ if line.is_empty() || line.starts_with('#') || listed.chunks.len() > MAX_CHUNKS => {}
                // A last line with no newline may be half written, unless it ends as a chunk's name does.
                _ if raw.ends_with('\n') || line.ends_with(".gz") => {
                    listed.chunks.push((line, std::mem::take(&mut secs)));
                }
                _ => {}
            }
        }
        listed
    }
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
