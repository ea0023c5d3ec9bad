//! What is on: as JSON for programs, and as a page for people.

use std::fmt::Write;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST};
use axum::response::{Html, IntoResponse, Response};
use serde::{Deserialize, Serialize};
use touchline_client::layout::{ARCHIVE, LIVE};
use touchline_model::{Millis, Timeline};

use super::{Refusal, Shared, find};
use crate::channel::Channel;
use crate::hub::Hub;

/// A match at a glance. Names are the stream's own text; paths are safe.
#[derive(Clone, Debug, Serialize)]
pub struct MatchCard {
    pub match_id: String,
    pub teams: [String; 2],
    pub score: [u32; 2],
    pub ended: bool,
    pub frames: u64,
    pub newest_t: Option<Millis>,
    pub websocket: String,
    pub sse: String,
    pub playlist: String,
    pub archive: String,
}

impl MatchCard {
    pub(crate) fn of(channel: &Channel) -> Self {
        let summary = channel.glance().summary();
        let so_far = Timeline::read(&[&channel.init_json[..], b"\n", &summary].concat()[..]);
        let (key, log) = (&channel.key, channel.glance());
        Self {
            match_id: channel.init.match_id.to_string(),
            teams: channel.init.teams.each_ref().map(|team| team.name.clone()),
            score: so_far.map_or([0, 0], |timeline| timeline.score_at(f64::MAX)),
            ended: log.ended,
            frames: log.frames,
            newest_t: log.newest_t,
            websocket: format!("/v1/match/{key}"),
            sse: format!("/v1/match/{key}/stream"),
            playlist: format!("/streams/{key}/{LIVE}"),
            archive: format!("/streams/{key}/{ARCHIVE}"),
        }
    }
}

pub(super) async fn matches(State(hub): Shared) -> Json<Vec<MatchCard>> {
    Json(hub.all().iter().map(|channel| MatchCard::of(channel)).collect())
}

pub(super) fn one(channel: &Channel) -> Response {
    Json(MatchCard::of(channel)).into_response()
}

#[derive(Deserialize)]
pub(super) struct Since {
    since: Option<Millis>,
}

/// A JSON array of the events after `since`.
pub(super) async fn events(
    State(hub): Shared,
    Path(id): Path<String>,
    query: Result<Query<Since>, QueryRejection>,
) -> Result<Response, Refusal> {
    let bad = |_| Refusal(StatusCode::BAD_REQUEST, "since must be a whole number of milliseconds".to_owned());
    let since = query.map_err(bad)?.since;
    let channel = find(&hub, &id)?;
    let events: Vec<_> =
        channel.log().kept.iter().filter(|kept| kept.t > since).map(|kept| kept.json.clone()).collect();
    Ok(([(CONTENT_TYPE, "application/json")], [b"[", &events.join(&b","[..])[..], b"]"].concat())
        .into_response())
}

pub(super) fn page(hub: &Hub, request: &Request) -> Response {
    // People paste these lines into a shell, so only a plain host gets into them.
    let is_plain = |host: &&str| host.chars().all(|c| c.is_ascii_alphanumeric() || ".-:[]".contains(c));
    let host =
        request.headers().get(HOST).and_then(|host| host.to_str().ok()).filter(is_plain).unwrap_or("HOST");
    let s = if request.headers().get("x-forwarded-proto").is_some_and(|scheme| scheme == "https") {
        "s"
    } else {
        ""
    };
    let mut matches = String::new();
    for channel in hub.all() {
        let MatchCard { teams, score, ended, websocket, sse, playlist, archive, .. } =
            MatchCard::of(&channel);
        let [home, away] = teams.each_ref().map(|name| escape(name));
        let (state, id) = (if ended { "ended" } else { "live" }, escape(&channel.init.match_id));
        _ = write!(
            matches,
            "<section><p><span class=\"{state}\">{state}</span> {id}</p>\n\
             <h2><bdi>{home}</bdi> <b>{} – {}</b> <bdi>{away}</bdi></h2>\n<dl>\
             <dt>WebSocket<dd><code>touchline watch ws{s}://{host}{websocket}</code>\n\
             <dt>Events<dd><code>curl -N http{s}://{host}{sse}</code>\n\
             <dt>Playlist<dd><code>touchline watch http{s}://{host}{playlist}</code>\n\
             <dt>Save<dd><code>touchline convert http{s}://{host}{archive} -o match.ndjson.gz</code>\n</dl></section>\n",
            score[0], score[1],
        );
    }
    if matches.is_empty() {
        matches.push_str("<section><h2>No match has begun yet</h2></section>");
    }
    let policy = [(CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'")];
    (policy, Html(include_str!("index.html").replacen("<!-- matches -->", &matches, 1))).into_response()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
