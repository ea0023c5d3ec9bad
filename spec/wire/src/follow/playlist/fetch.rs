//! Gets a playlist's files, whole and unpacked.

use std::io::Read;

use touchline_model::unpack;
use url::Url;

use crate::Fault;
use crate::follow::http::{self, Response};
use crate::follow::session::Session;
use crate::playlist::{MAX_PLAYLIST_BYTES, Playlist};

/// The largest file that a follower takes whole. Several are held at once, and the server closes a chunk at a
/// quarter of this.
pub const MAX_CHUNK_BYTES: usize = 64 << 20;

/// A file's text, and whether its packing was damaged part of the way through.
pub(super) struct Unpacked {
    pub text: Vec<u8>,
    pub is_cut_off: bool,
}

pub(in crate::follow) async fn playlist(session: &Session, url: &Url) -> Result<Playlist, Fault> {
    from_response(session, http::get(session, url, Vec::new()).await?).await
}

pub(in crate::follow) async fn from_response(
    session: &Session,
    response: Response,
) -> Result<Playlist, Fault> {
    let bytes = http::read_body(&response.request, session.options.dead_after, MAX_PLAYLIST_BYTES).await?;
    let playlist = Playlist::parse(&unpacked(&bytes, MAX_PLAYLIST_BYTES)?.text, response.head.url)?;
    let urls =
        playlist.chunks.iter().map(|chunk| &chunk.url).chain([&playlist.init]).chain(&playlist.summary);
    let elsewhere = urls.into_iter().find(|url| !session.may_fetch(url));
    match elsewhere.map(|url| url.origin().ascii_serialization()) {
        Some(origin) => Err(Fault::Missing(format!("the playlist names files on another server, {origin}"))),
        None => Ok(playlist),
    }
}

pub(super) async fn chunk(session: &Session, url: &Url) -> Result<Unpacked, Fault> {
    let response = http::get(session, url, Vec::new()).await?;
    let bytes = http::read_body(&response.request, session.options.dead_after, MAX_CHUNK_BYTES).await?;
    let chunk = unpacked(&bytes, MAX_CHUNK_BYTES)?;
    if chunk.text.trim_ascii_start().starts_with(b"<") {
        return Err(Fault::Missing("the server sent a web page in its place".to_owned()));
    }
    Ok(chunk)
}

fn unpacked(bytes: &[u8], limit: usize) -> Result<Unpacked, Fault> {
    let mut text = Vec::new();
    let result = unpack(bytes).and_then(|source| source.take(limit as u64 + 1).read_to_end(&mut text));
    match result {
        _ if text.len() > limit => Err(Fault::too_big(limit)),
        Err(error) if text.is_empty() => Err(Fault::Missing(error.to_string())),
        result => Ok(Unpacked { text, is_cut_off: result.is_err() }),
    }
}

pub(super) fn name(url: &Url) -> &str {
    url.path().rsplit('/').next().unwrap_or_default()
}
