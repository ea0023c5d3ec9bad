//! Chunks, playlists and spoken lines.

use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use bytes::Bytes;
use touchline_wire::layout::{ARCHIVE, INIT, LIVE, SUMMARY, chunk_number};

use super::{Refusal, Shared, find};
use crate::file_headers::FileHeaders;
use crate::matches::audio;
use crate::speech::AUDIO_FOLDER;

pub(super) async fn folder(State(app): Shared, Path(id): Path<String>) -> Result<Redirect, Refusal> {
    Ok(Redirect::temporary(&format!("/streams/{}/{LIVE}", find(&app, &id)?.key)))
}

pub(super) async fn file(
    State(app): Shared,
    Path((id, name)): Path<(String, String)>,
) -> Result<Response, Refusal> {
    let served = find(&app, &id)?;
    let is_playlist = matches!(&*name, LIVE | ARCHIVE);
    if is_playlist { &app.context.metrics.playlist_requests } else { &app.context.metrics.chunk_requests }
        .add(1);
    let bytes = match &*name {
        INIT => served.init_json.clone(),
        LIVE => served.listing().live().into(),
        ARCHIVE => served.listing().archive().into(),
        SUMMARY => served.log_counts().summary(),
        _ => {
            let chunk = chunk_number(&name).and_then(|number| served.chunk(number));
            chunk
                .ok_or_else(|| Refusal::not_found("the match has no such file, or not yet"))?
                .map_err(unreadable)?
        }
    };
    Ok(respond(&name, bytes))
}

/// `audio_uri` is relative, so that it holds in a published folder. A socket's viewer resolves it against the
/// socket's URL, so it is answered under any path.
pub(super) async fn audio_or_nothing(State(app): Shared, uri: Uri) -> Result<Response, Refusal> {
    let nothing = || Refusal::not_found("there is nothing at this path, and / lists what there is");
    let name = uri.path().rfind(AUDIO_FOLDER).map(|start| &uri.path()[start..]).ok_or_else(nothing)?;
    let served = app.matches.all().into_iter().rfind(|served| served.clips.has(name)).ok_or_else(nothing)?;
    let audio = audio::audio(&app.matches, &served, name).await;
    Ok(respond(name, audio.ok_or_else(|| Refusal::not_found("this line could not be spoken"))?))
}

fn respond(name: &str, bytes: Bytes) -> Response {
    let FileHeaders { content_type, cache_control, is_gzipped } = FileHeaders::of(name);
    let encoding = is_gzipped.then_some([(CONTENT_ENCODING, "gzip")]);
    ([(CONTENT_TYPE, content_type), (CACHE_CONTROL, cache_control)], encoding, bytes).into_response()
}

fn unreadable(error: std::io::Error) -> Refusal {
    Refusal(StatusCode::INTERNAL_SERVER_ERROR, format!("the chunk cannot be read back: {error}"))
}
