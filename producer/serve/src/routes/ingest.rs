//! `/v1/ingest`: checks a producer's token, and hands over its socket.

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::AUTHORIZATION;
use axum::response::Response;
use subtle::ConstantTimeEq;

use super::{Refusal, Shared, Upgrade};

pub(super) async fn producer(State(app): Shared, mut request: Request) -> Result<Response, Refusal> {
    let Some(token) = &app.context.config.ingest_token else {
        let reason = "ingest is off, as the server has no ingest token";
        return Err(Refusal(StatusCode::FORBIDDEN, reason.to_owned()));
    };
    let given = request.headers().get(AUTHORIZATION).and_then(|value| value.as_bytes().split_at_checked(7));
    let given = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case(b"bearer ")).map(|(_, given)| given);
    if !given.is_some_and(|given| given.ct_eq(token.as_bytes()).into()) {
        let reason = "send the ingest token as Authorization: Bearer";
        return Err(Refusal(StatusCode::UNAUTHORIZED, reason.to_owned()));
    }
    let ingest = app.ingest.clone();
    Ok(Upgrade::of(&mut request)?.accept(None, |socket, early| ingest.serve(socket, early)))
}
