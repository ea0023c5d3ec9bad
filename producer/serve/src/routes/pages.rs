//! What a browser asks for: pages, cards, and the viewer's files.

use std::collections::VecDeque;

use axum::extract::{Path, Request, State};
use axum::http::header::{
    ACCEPT, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, VARY,
};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use bytes::Bytes;
use tokio::task::spawn_blocking;
use touchline_site::{APP_FOLDER, Address, CARD, Encoding, Host, Mode, Page, Pictures, Site, Summary};

use super::{App, Refusal, Shared, files, find, live};
use crate::file_headers::FileHeaders;
use crate::matches::audio;

/// About 90 kB each.
const CARDS_KEPT: usize = 64;

/// The cards drawn last. The lock is held while one is drawn, so that they never take more than one core.
#[derive(Default)]
pub(super) struct Cards(tokio::sync::Mutex<VecDeque<(Summary, Bytes)>>);

pub(super) fn front(app: &App, headers: &HeaderMap) -> Response {
    let matches: Vec<_> = app.matches.all().iter().filter_map(|served| served.summary()).collect();
    page(app, headers, |site| site.front_page(&matches))
}

pub(super) async fn live(app: Shared, Path(id): Path<String>, request: Request) -> Response {
    match_page(app, &id, Mode::Live, request).await
}

pub(super) async fn replay(app: Shared, Path(id): Path<String>, request: Request) -> Response {
    match_page(app, &id, Mode::Replay, request).await
}

/// A socket at a page's address gets its match, so one link serves the browser and `touchline watch`.
async fn match_page(State(app): Shared, id: &str, mode: Mode, request: Request) -> Response {
    if live::wants_stream(&request) {
        return live::named_match(State(app), Path(id.to_owned()), request).await.into_response();
    }
    let (uri, headers) = (request.uri(), request.headers());
    match app.matches.find(id).and_then(|served| served.summary()) {
        Some(summary) => page(&app, headers, |site| site.match_page(&summary, mode, &root_from(uri))),
        None => missing(&app, uri, headers),
    }
}

pub(super) async fn watch(State(app): Shared, uri: Uri, headers: HeaderMap) -> Response {
    page(&app, &headers, |site| site.watch_page(&root_from(&uri)))
}

/// Any other path. If nothing is there, a browser gets a page and a program gets JSON.
pub(super) async fn elsewhere(State(app): Shared, uri: Uri, headers: HeaderMap) -> Response {
    let is_browser = text(&headers, ACCEPT.as_str()).is_some_and(|accepted| accepted.contains("text/html"));
    match files::audio_or_nothing(State(app.clone()), uri.clone()).await {
        Err(_) if is_browser => missing(&app, &uri, &headers),
        answer => answer.into_response(),
    }
}

fn missing(app: &App, uri: &Uri, headers: &HeaderMap) -> Response {
    (StatusCode::NOT_FOUND, page(app, headers, |site| site.missing_page(&root_from(uri)))).into_response()
}

pub(super) async fn card(State(app): Shared, Path(id): Path<String>) -> Result<Response, Refusal> {
    let served = find(&app, &id)?;
    let summary = served.summary().ok_or_else(|| Refusal::not_found("the match has no card"))?;
    let mut pictures = Pictures::new();
    for uri in summary.pictures() {
        pictures.extend(audio::audio(&app.matches, &served, uri).await.map(|file| (uri.to_owned(), file)));
    }
    let mut cards = app.cards.0.lock().await;
    let png = match cards.iter().find(|(drawn, _)| drawn.has_same_card(&summary)) {
        Some((_, png)) => png.clone(),
        None => {
            let draw = move || (Bytes::from(touchline_site::card(&summary, &pictures)), summary);
            let (png, summary) = spawn_blocking(draw).await.map_err(failed)?;
            cards.push_front((summary, png.clone()));
            cards.truncate(CARDS_KEPT);
            png
        }
    };
    Ok((file_headers(CARD), png).into_response())
}

/// These carry no policy: a worker would take it for its own, and could then fetch nothing.
pub(super) async fn app_file(
    State(app): Shared,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let file_headers = file_headers(&format!("{APP_FOLDER}/{name}"));
    // The plain file has to be unpacked.
    let best = spawn_blocking(move || {
        let mut usable = Encoding::ALL
            .into_iter()
            .filter(|encoding| encoding.token().is_none_or(|token| files::accepts(&headers, token)));
        usable.find_map(|encoding| Some((encoding, app.context.config.app.file(&name, encoding)?)))
    });
    let (encoding, bytes) =
        best.await.map_err(failed)?.ok_or_else(|| Refusal::not_found("the viewer has no such file"))?;
    let encoding = encoding.token().map(|token| [(CONTENT_ENCODING, token)]);
    Ok((file_headers, [(VARY, "Accept-Encoding")], encoding, bytes.map_err(failed)?).into_response())
}

fn file_headers(path: &str) -> [(axum::http::HeaderName, &'static str); 2] {
    let headers = FileHeaders::of_site(path);
    [(CONTENT_TYPE, headers.content_type), (CACHE_CONTROL, headers.cache_control)]
}

fn page(app: &App, headers: &HeaderMap, make: impl FnOnce(Site) -> Page) -> Response {
    let address = address_of(headers);
    let (config, newest) = (&app.context.config, app.matches.all().pop().and_then(|served| served.summary()));
    let channel = config.channel().or(newest.as_ref().and_then(Summary::channel));
    let page = make(Site::new(Host::Server, config.app.manifest(), address.as_ref()).of_channel(channel));
    // Unlike `no-store`, this lets the browser's Back button keep the page.
    ([(CONTENT_SECURITY_POLICY, &*page.policy), (CACHE_CONTROL, "no-cache")], Html(page.html)).into_response()
}

/// The way from the page at `uri` to the front page.
fn root_from(uri: &Uri) -> String {
    "../".repeat(uri.path().matches('/').count().saturating_sub(1))
}

/// Where the reader sees this server, as far as the request and a proxy say.
fn address_of(headers: &HeaderMap) -> Option<Address> {
    let first = |name: &str| text(headers, name)?.split(',').next().map(str::trim);
    let scheme = first("x-forwarded-proto").unwrap_or("http");
    let host = first("x-forwarded-host").or(first(HOST.as_str()))?;
    format!("{scheme}://{host}{}", first("x-forwarded-prefix").unwrap_or_default()).parse().ok()
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn failed(error: impl std::fmt::Display) -> Refusal {
    Refusal(StatusCode::INTERNAL_SERVER_ERROR, format!("the file cannot be made: {error}"))
}
