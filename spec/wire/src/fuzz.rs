//! The private parsers, for the fuzz targets. Each panics if it breaks a promise.

use crate::follow::SseParser;
use crate::playlist::Playlist;

pub fn playlist(bytes: &[u8]) {
    let url = "http://127.0.0.1/match/live.m3u8".parse().expect("it is a URL");
    if let Ok(playlist) = Playlist::parse(bytes, url) {
        let mut urls = playlist.chunks.iter().map(|chunk| &chunk.url).chain([&playlist.init]);
        assert!(urls.all(|url| url.scheme().starts_with("http")));
        assert!(playlist.chunk_secs.is_finite() && playlist.chunk_secs > 0.0);
    }
}

pub fn sse(bytes: &[u8]) {
    let in_pieces = |size| {
        let mut parser = SseParser::default();
        bytes
            .chunks(size)
            .map(|piece| parser.push(piece))
            .collect::<Result<Vec<_>, _>>()
            .map(|data| data.concat())
    };
    assert_eq!(in_pieces(usize::MAX), in_pieces(1 + bytes.len() % 7));
}
