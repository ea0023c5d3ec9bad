//! One viewer's server-sent events.

use std::io::Write;

use axum::body::Body;
use futures_util::stream;
use touchline_model::Millis;
use touchline_wire::key::digest;
use touchline_wire::layout::END_COMMENT;

use super::{Permit, Viewer, error_message};
use crate::log::{Item, Position, Start};
use crate::matches::ServedMatch;

/// An event's `id`: the newest frame sent, how many events were, and which match.
pub(crate) struct EventId {
    pub start: Start,
    tag: u32,
}

impl EventId {
    pub fn parse(text: &str) -> Option<Self> {
        let [since, seen, tag] = text.split('_').collect::<Vec<_>>()[..] else { return None };
        let start = Start { since: since.parse().ok(), seen: Some(seen.parse().ok()?) };
        Some(Self { start, tag: u32::from_str_radix(tag, 16).ok()? })
    }

    pub fn is_of(&self, served: &ServedMatch) -> bool {
        self.tag == tag(served)
    }
}

fn tag(served: &ServedMatch) -> u32 {
    digest(format!("{}{}", served.key, served.suffix).as_bytes()) as u32
}

pub(crate) fn body(viewer: Viewer, permit: Permit) -> Body {
    let stream =
        Stream { newest: viewer.options.start.since, tag: tag(&viewer.served), viewer, _permit: permit };
    Body::from_stream(stream::try_unfold(Some(stream), |stream| async {
        let Some(mut stream) = stream else { return std::io::Result::Ok(None) };
        let (bytes, goes_on) = stream.next().await?;
        stream.viewer.context.metrics.sent_bytes.add(bytes.len() as u64);
        Ok(Some((bytes, goes_on.then_some(stream))))
    }))
}

struct Stream {
    viewer: Viewer,
    newest: Option<Millis>,
    tag: u32,
    _permit: Permit,
}

impl Stream {
    /// The next bytes, and whether more will follow.
    async fn next(&mut self) -> std::io::Result<(Vec<u8>, bool)> {
        let mut out = Vec::new();
        while !self.viewer.context.is_stopping() {
            tokio::task::coop::consume_budget().await;
            let mut grown = self.viewer.served.grown.subscribe();
            let position = self.viewer.read(&mut |item| {
                let Item::Json { json, frame_t, events } = item else { return };
                self.newest = self.newest.max(frame_t);
                out.extend_from_slice(b"data: ");
                out.extend_from_slice(json);
                let newest = self.newest.map(|t| t.to_string()).unwrap_or_default();
                _ = write!(out, "\nid: {newest}_{events}_{:x}\n\n", self.tag);
            })?;
            if !self.viewer.has_init {
                (self.newest, self.tag) = (None, tag(&self.viewer.served));
            }
            match position {
                Position::Ended => return Ok(([&out, END_COMMENT.as_bytes(), b"\n\n"].concat(), false)),
                Position::Failed(reason) => {
                    write!(out, "data: {}\n\n", error_message(&reason))?;
                    return Ok((out, false));
                }
                _ if !out.is_empty() => return Ok((out, true)),
                Position::AtEdge => {}
                _ => continue,
            }
            let context = &self.viewer.context;
            tokio::select! {
                _ = grown.changed() => {}
                () = context.shutdown.cancelled() => {}
                () = tokio::time::sleep(context.config.heartbeat) => out.extend_from_slice(b": heartbeat\n\n"),
            }
            self.viewer.note_at_edge();
        }
        Ok((b": shutting down\n\n".to_vec(), false))
    }
}
