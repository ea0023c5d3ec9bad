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
            Some("png") => ("image/png", IMMUTABLE),
            Some("jpg") => ("image/jpeg", IMMUTABLE),
            _ => ("application/json", IMMUTABLE),
        };
        Self { content_type, cache_control, is_gzipped: name.ends_with(".gz") }
    }

    /// For a page, a card or a file of the viewer's, by its path from the site's root.
    pub fn of_site(path: &str) -> Self {
        let cache_control = match path.split('/').next() {
            Some(touchline_site::APP_FOLDER) => IMMUTABLE,
            _ if path.ends_with(touchline_site::CARD) => "public, max-age=60",
            _ => "public, max-age=1",
        };
        Self { content_type: touchline_site::content_type(path), cache_control, is_gzipped: false }
    }

    pub fn is_immutable(&self) -> bool {
        self.cache_control == IMMUTABLE
    }
}
