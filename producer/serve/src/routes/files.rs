//! Chunks, playlists and spoken lines.

use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use bytes::Bytes;
use touchline_client::layout::{ARCHIVE, INIT, LIVE, SUMMARY, chunk_number};

use super::{Refusal, Shared, find};
use crate::publish::Headers;
use crate::speech::AUDIO_FOLDER;

pub(super) async fn folder(State(hub): Shared, Path(id): Path<String>) -> Result<Redirect, Refusal> {
    Ok(Redirect::temporary(&format!("/streams/{}/{LIVE}", find(&hub, &id)?.key)))
}

pub(super) async fn file(
    State(hub): Shared,
    Path((id, name)): Path<(String, String)>,
) -> Result<Response, Refusal> {
    let channel = find(&hub, &id)?;
    let is_playlist = matches!(&*name, LIVE | ARCHIVE);
    if is_playlist { &hub.metrics.playlist_requests } else { &hub.metrics.chunk_requests }.add(1);
    let bytes = match &*name {
        INIT => channel.init_json.clone(),
        LIVE => channel.listing().live().into(),
        ARCHIVE => channel.listing().archive().into(),
        SUMMARY => channel.glance().summary(),
        _ => {
            let chunk = chunk_number(&name).and_then(|number| channel.chunk(number));
            chunk
                .ok_or_else(|| Refusal::not_found("the match has no such file, or not yet"))?
                .map_err(unreadable)?
        }
    };
    Ok(respond(&name, bytes))
}

/// `audio_uri` is relative, so that it holds in a published folder. A socket's viewer resolves it against the
/// socket's URL, so it is answered under any path.
pub(super) async fn audio_or_nothing(State(hub): Shared, uri: Uri) -> Result<Response, Refusal> {
    let nothing = || Refusal::not_found("there is nothing at this path, and / lists what there is");
    let name = uri.path().rfind(AUDIO_FOLDER).map(|start| &uri.path()[start..]).ok_or_else(nothing)?;
    let channel = hub.all().into_iter().rfind(|channel| channel.clips.has(name)).ok_or_else(nothing)?;
    let audio = crate::speech::audio(&hub, &channel, name).await;
    Ok(respond(name, audio.ok_or_else(|| Refusal::not_found("this line could not be spoken"))?))
}

fn respond(name: &str, bytes: Bytes) -> Response {
    let Headers { content_type, cache_control, is_gzipped } = Headers::of(name);
    let encoding = is_gzipped.then_some([(CONTENT_ENCODING, "gzip")]);
    ([(CONTENT_TYPE, content_type), (CACHE_CONTROL, cache_control)], encoding, bytes).into_response()
}

fn unreadable(error: std::io::Error) -> Refusal {
    Refusal(StatusCode::INTERNAL_SERVER_ERROR, format!("the chunk cannot be read back: {error}"))
}
