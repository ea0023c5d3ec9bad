//! The HTTP headers of a match's files, which are the same from the server and from a store.

const IMMUTABLE: &str = "public, max-age=31536000, immutable";

pub(crate) struct FileHeaders {
    pub content_type: &'static str,
    pub cache_control: &'static str,
    pub is_gzipped: bool,
}

impl FileHeaders {
    pub fn of(name: &str) -> Self {
        let (content_type, cache_control) = match name.rsplit('.').next() {
            Some("m3u8") => ("application/vnd.apple.mpegurl", "public, max-age=1"),
            Some("ndjson") => ("application/x-ndjson", "public, max-age=1"),
            Some("gz") => ("application/x-ndjson", IMMUTABLE),
            Some("wav") => ("audio/wav", IMMUTABLE),
            Some("ogg") => ("audio/ogg", IMMUTABLE),
            Some("mp3") => ("audio/mpeg", IMMUTABLE),
            _ => ("application/json", IMMUTABLE),
        };
        Self { content_type, cache_control, is_gzipped: name.ends_with(".gz") }
    }

    pub fn is_immutable(&self) -> bool {
        self.cache_control == IMMUTABLE
    }
}
