//! What is on, as JSON.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use touchline_model::Millis;

use super::{Refusal, Shared, find};
use crate::matches::ServedMatch;
use crate::notice::MatchCard;

pub(super) async fn matches(State(app): Shared) -> Json<Vec<MatchCard>> {
    Json(app.matches.all().iter().map(|served| served.card()).collect())
}

pub(super) fn one(served: &ServedMatch) -> Response {
    Json(served.card()).into_response()
}

#[derive(Deserialize)]
pub(super) struct Since {
    since: Option<Millis>,
}

/// A JSON array of the events after `since`.
pub(super) async fn events(
    State(app): Shared,
    Path(id): Path<String>,
    query: Result<Query<Since>, QueryRejection>,
) -> Result<Response, Refusal> {
    let bad = |_| Refusal(StatusCode::BAD_REQUEST, "since must be a whole number of milliseconds".to_owned());
    let since = query.map_err(bad)?.since;
    let served = find(&app, &id)?;
    let events: Vec<_> =
        served.log().kept.iter().filter(|kept| kept.t > since).map(|kept| kept.json.clone()).collect();
    Ok(([(CONTENT_TYPE, "application/json")], [b"[", &events.join(&b","[..])[..], b"]"].concat())
        .into_response())
}
