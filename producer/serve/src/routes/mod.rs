//! The server's URLs.

mod client_address;
mod files;
mod ingest;
mod listing;
mod live;
mod metrics;
mod pages;
mod upgrade;

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_EXPOSE_HEADERS, CACHE_CONTROL,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};

use upgrade::Upgrade;

use crate::context::Context;
use crate::matches::{Matches, ServedMatch};
use crate::sources::Ingest;
use crate::viewers::{ConnectionLimits, Fanout};

/// What the routes call on.
struct App {
    context: Arc<Context>,
    matches: Arc<Matches>,
    ingest: Arc<Ingest>,
    limits: Arc<ConnectionLimits>,
    fanout: Arc<Fanout>,
    cards: pages::Cards,
}

type Shared = State<Arc<App>>;

pub(crate) fn router(matches: Arc<Matches>) -> Router {
    let app = App {
        context: matches.context.clone(),
        ingest: Ingest::new(matches.clone()).into(),
        limits: ConnectionLimits::new(matches.context.clone()).into(),
        fanout: Arc::default(),
        cards: Default::default(),
        matches,
    };
    Router::new()
        .route("/", get(live::root))
        .route("/index.html", get(live::root))
        .route("/match/{id}", get(pages::live))
        .route("/match/{id}/", get(pages::live))
        .route("/match/{id}/card.png", get(pages::card))
        .route("/replay/{id}", get(pages::replay))
        .route("/replay/{id}/", get(pages::replay))
        .route("/watch", get(pages::watch))
        .route("/watch/", get(pages::watch))
        .route("/app/{name}", get(pages::app_file))
        .route("/stream", get(live::first_match))
        .route("/v1/match/{id}", get(live::named_match))
        .route("/v1/match/{id}/stream", get(live::named_stream))
        .route("/v1/match/{id}/events", get(listing::events))
        .route("/v1/matches", get(listing::matches))
        .route("/v1/ingest", get(ingest::producer))
        .route("/streams/{id}", get(files::folder))
        .route("/streams/{id}/", get(files::folder))
        .route("/streams/{id}/{name}", get(files::file))
        .route("/schema", get(async || Json(touchline_model::json_schema())))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics::page))
        .fallback(pages::elsewhere)
        .layer(from_fn(common_headers))
        .with_state(app.into())
}

async fn health(State(app): Shared) -> impl IntoResponse {
    match app.matches.problems() {
        problems if problems.is_empty() => (StatusCode::OK, Json(serde_json::json!({ "status": "ok" }))),
        problems => (
            StatusCode::SERVICE_UNAVAILABLE,
            Json(serde_json::json!({ "status": "failing", "problems": problems })),
        ),
    }
}

async fn common_headers(request: Request, next: Next) -> Response {
    let mut response = match *request.method() {
        Method::OPTIONS => (StatusCode::NO_CONTENT, [(ACCESS_CONTROL_ALLOW_HEADERS, "*")]).into_response(),
        _ => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("*"));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // Above all for a 404: the chunk may exist a moment later.
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

/// A status, and one sentence for whoever asked.
struct Refusal(StatusCode, String);

impl Refusal {
    fn not_found(reason: &str) -> Self {
        Self(StatusCode::NOT_FOUND, reason.to_owned())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = Json(serde_json::json!({ "type": "x_error", "error": self.1 }));
        let retry = (self.0 == StatusCode::SERVICE_UNAVAILABLE).then_some([("retry-after", "5")]);
        (self.0, retry, body).into_response()
    }
}

fn find(app: &App, id: &str) -> Result<Arc<ServedMatch>, Refusal> {
    app.matches
        .find(id)
        .ok_or_else(|| Refusal::not_found("there is no such match, and /v1/matches lists those there are"))
}
