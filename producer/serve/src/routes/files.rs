//! Chunks, playlists, spoken lines and pictures.

use axum::extract::{Path, State};
use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use bytes::Bytes;
use touchline_wire::layout::{ARCHIVE, INIT, LIVE, SUMMARY, chunk_number, gzip, stream_path};

use super::{Refusal, Shared, find};
use crate::file_headers::FileHeaders;
use crate::matches::audio;

pub(super) async fn folder(State(app): Shared, Path(id): Path<String>) -> Result<Redirect, Refusal> {
    Ok(Redirect::temporary(&format!("/{}", stream_path(&find(&app, &id)?.key, LIVE))))
}

pub(super) async fn file(
    State(app): Shared,
    Path((id, name)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let served = find(&app, &id)?;
    let is_playlist = matches!(&*name, LIVE | ARCHIVE);
    if is_playlist { &app.context.metrics.playlist_requests } else { &app.context.metrics.chunk_requests }
        .add(1);
    // These two grow with the match, and shrink tenfold.
    let is_negotiated = matches!(&*name, ARCHIVE | SUMMARY);
    let is_gzipped = is_negotiated && accepts(&headers, "gzip");
    let bytes = match &*name {
        INIT => served.init_json.clone(),
        LIVE => served.listing().live().into(),
        ARCHIVE if is_gzipped => served.gzipped_archive(),
        ARCHIVE => served.listing().archive().into(),
        SUMMARY if is_gzipped => gzip(&served.summary_lines()).into(),
        SUMMARY => served.summary_lines(),
        _ => {
            let chunk = chunk_number(&name).and_then(|number| served.chunk(number));
            chunk
                .ok_or_else(|| Refusal::not_found("the match has no such file, or not yet"))?
                .map_err(unreadable)?
        }
    };
    let vary = is_negotiated.then_some([(VARY, "Accept-Encoding")]);
    Ok((vary, is_gzipped.then_some([(CONTENT_ENCODING, "gzip")]), respond(&name, bytes)).into_response())
}

/// `audio_uri` is relative, so that it holds in a published folder. A socket's viewer resolves it against the
/// socket's URL, so it is answered under any path. So are a branding's pictures.
pub(super) async fn audio_or_nothing(State(app): Shared, uri: Uri) -> Result<Response, Refusal> {
    let nothing = || Refusal::not_found("there is nothing at this path, and / lists what there is");
    let name = uri
        .path()
        .rmatch_indices('/')
        .nth(1)
        .map(|(slash, _)| &uri.path()[slash + 1..])
        .ok_or_else(nothing)?;
    let served = app.matches.all().into_iter().rfind(|served| served.clips.has(name)).ok_or_else(nothing)?;
    let audio = audio::audio(&app.matches, &served, name).await;
    Ok(respond(name, audio.ok_or_else(|| Refusal::not_found("this file could not be had"))?))
}

/// Whether a request's `Accept-Encoding` admits `coding`.
pub(super) fn accepts(headers: &HeaderMap, coding: &str) -> bool {
    let lists = headers.get_all(ACCEPT_ENCODING).iter().filter_map(|list| list.to_str().ok());
    let offers: Vec<_> = lists
        .flat_map(|list| list.split(','))
        .map(|offer| offer.split_once(';').unwrap_or((offer, "")))
        .collect();
    let offer_of = |wanted: &str| offers.iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted));
    let weight = |parameter: &str| parameter.split_once('=')?.1.trim().parse::<f32>().ok();
    offer_of(coding).or(offer_of("*")).is_some_and(|(_, parameter)| weight(parameter) != Some(0.0))
}

fn respond(name: &str, bytes: Bytes) -> Response {
    let FileHeaders { content_type, cache_control, is_gzipped } = FileHeaders::of(name);
    let encoding = is_gzipped.then_some([(CONTENT_ENCODING, "gzip")]);
    ([(CONTENT_TYPE, content_type), (CACHE_CONTROL, cache_control)], encoding, bytes).into_response()
}

fn unreadable(error: std::io::Error) -> Refusal {
    Refusal(StatusCode::INTERNAL_SERVER_ERROR, format!("the chunk cannot be read back: {error}"))
}
