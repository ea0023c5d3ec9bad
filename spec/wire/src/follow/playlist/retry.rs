//! Tells a chunk that is missing from a link that is down, and waits only for the link.

use std::time::Duration;

use url::Url;

use super::fetch::{self, Unpacked, name};
use crate::Fault;
use crate::follow::session::Session;
use crate::layout::LIVE;

/// Brief, because later chunks wait behind this one.
const QUICK_RETRIES: [Duration; 2] = [Duration::from_millis(150), Duration::from_millis(350)];

/// Outlasts an outage, but not a refusal. If it `is_patient`, a refusal too is retried briefly.
/// If it `is_background`, an outage is not reported as the loss of the link.
pub(super) async fn chunk(
    session: &Session,
    url: &Url,
    is_patient: bool,
    is_background: bool,
) -> Result<Unpacked, Fault> {
    let mut waits = QUICK_RETRIES.into_iter().filter(|_| is_patient);
    let (began, mut backoff) = (session.port.now(), session.backoff());
    loop {
        let fault = match fetch::chunk(session, url).await {
            Ok(chunk) => {
                if !is_background && session.note_healthy() {
                    session.working_link().into_iter().for_each(|link| session.set_link(link));
                }
                return Ok(chunk);
            }
            Err(Fault::TooBig(reason)) => return Err(Fault::TooBig(format!("{}: {reason}", name(url)))),
            Err(fault) => fault,
        };
        let may_go_on = session.options.give_up_after.is_none_or(|limit| session.port.now() - began < limit);
        let wait = match (waits.next(), fault) {
            (Some(wait), _) => wait,
            // If the playlist still comes, the trouble is with this chunk alone.
            (None, Fault::Link(reason)) if fails_alone(session, url).await => {
                return Err(Fault::Missing(reason));
            }
            (None, fault @ Fault::Link(_)) if !is_background => session.retry_after(fault)?,
            (None, Fault::Link(_)) if may_go_on => backoff.next_wait(),
            (None, fault) => return Err(fault),
        };
        session.port.sleep(wait).await;
    }
}

async fn fails_alone(session: &Session, chunk: &Url) -> bool {
    let Ok(playlist) = chunk.join(LIVE) else { return false };
    fetch::playlist(session, &playlist).await.is_ok() && fetch::chunk(session, chunk).await.is_err()
}
