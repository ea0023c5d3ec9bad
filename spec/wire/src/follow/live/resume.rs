//! Tells a Touchline server where to start.

use touchline_model::Millis;
use url::{Url, form_urlencoded};

use crate::follow::session::Session;
use crate::layout::RESUME_HEADER;

const MAX_ID_BYTES: usize = 1024;

/// The URL and headers with which to ask for `url` again.
///
/// The terms go in a header, which other servers ignore. A browser may not send one, so there they go in the
/// query, and only if the server `is_touchline`: a query can upset another's routing or signature.
pub(in crate::follow) fn resumed(
    session: &Session,
    url: &Url,
    is_touchline: bool,
) -> (Url, Vec<(&'static str, String)>) {
    let (mut url, mut headers) = (url.clone(), Vec::new());
    let (options, terms) = (&session.options, terms(session));
    if !(options.in_browser && url.scheme().starts_with("ws")) {
        headers.push(("accept", "text/event-stream, */*".to_owned()));
    }
    if !options.in_browser {
        headers.push((
            RESUME_HEADER,
            form_urlencoded::Serializer::new(String::new()).extend_pairs(terms).finish(),
        ));
    } else if is_touchline {
        let given: Vec<_> = url.query_pairs().into_owned().collect();
        let kept = given.iter().filter(|(name, _)| terms.iter().all(|(term, _)| term != name));
        url.query_pairs_mut().clear().extend_pairs(kept).extend_pairs(&terms);
    }
    (url, headers)
}

fn terms(session: &Session) -> Vec<(&'static str, String)> {
    let (options, seen, mut terms) = (&session.options, session.seen(), Vec::new());
    let from_start = (options.in_order && options.history).then_some(Millis::MIN);
    if let Some(since) = seen.newest_frame().or(from_start) {
        // All events again, since a restarted server may count them differently. The repeats are dropped here.
        terms.extend([("since", since.to_string()), ("seen", "0".to_owned())]);
    }
    terms.extend(seen.match_id().filter(|id| id.len() < MAX_ID_BYTES).map(|id| ("match", id.to_string())));
    terms.push(("shed", (!options.in_order).to_string()));
    terms
}
