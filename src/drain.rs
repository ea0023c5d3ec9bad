//! Reads a feed to its end, for a command that has no window.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use touchline_client::{Feed, Link, Update};
use touchline_model::{EventKind, Message, Warnings};

use crate::{interrupt, report};

/// How long a source may be silent after `event.match_end`, beyond two of its chunks, and still have more to say.
const QUIET_AFTER_END: Duration = Duration::from_secs(5);

/// Hands each batch, and whether the source is live, to `take`, with a progress bar. Gives the warnings.
/// A source that turns live is announced by an empty batch.
pub fn drain(
    mut feed: Feed,
    mut take: impl FnMut(Vec<Message>, bool) -> Result<ControlFlow<()>>,
) -> Result<Warnings> {
    let progress = report::Progress::new("Reading");
    let (mut warnings, mut is_live, mut end) = (Warnings::default(), false, MatchEnd::default());
    while !feed.is_finished() && !interrupt::was_requested() {
        let update = feed.next_timeout(Duration::from_millis(100));
        if end.is_followed_by_silence(update.as_ref()) {
            if is_live {
                report::line("The match has ended, and the source has nothing more.");
                break;
            }
            // A file may list the end first, and then stall.
            report::line("The match has ended, but the source is still open. Waiting for it to close.");
        }
        let messages = match update {
            Some(Update::Messages(messages)) => messages,
            Some(Update::Link(Link::Live { .. })) if !is_live => {
                is_live = true;
                interrupt::listen();
                report::line("The source is live. Ctrl-C stops reading and finishes with what has come.");
                Vec::new()
            }
            Some(Update::Failed(error)) => return Err(error.into()),
            other => {
                match other {
                    Some(Update::Warnings(more)) => warnings.merge(more),
                    Some(Update::Progress(share)) => progress.set(share),
                    Some(Update::Link(Link::Reconnecting { reason })) => {
                        report::line(format!("Reconnecting: {reason}"))
                    }
                    _ => {}
                }
                continue;
            }
        };
        if take(messages, is_live)?.is_break() {
            break;
        }
    }
    Ok(warnings)
}

/// Watches for a source that stays open after its match is over.
#[derive(Default)]
struct MatchEnd {
    has_come: bool,
    is_reconnecting: bool,
    chunk: Duration,
    quiet_since: Option<Instant>,
}

impl MatchEnd {
    /// True once for each end. `None` is a wait in which nothing came.
    fn is_followed_by_silence(&mut self, update: Option<&Update>) -> bool {
        match update {
            Some(Update::Messages(messages)) => messages.iter().for_each(|message| match message {
                Message::Init(_) => self.has_come = false,
                Message::Event(event) => self.has_come |= event.kind == EventKind::MatchEnd,
                _ => {}
            }),
            Some(Update::Link(link)) => {
                self.is_reconnecting = matches!(link, Link::Reconnecting { .. });
                if let Link::Live { chunk_secs: Some(secs) } = link {
                    self.chunk = Duration::from_secs_f32(*secs);
                }
            }
            _ => {}
        }
        self.quiet_since = (update.is_none()).then(|| self.quiet_since.unwrap_or_else(Instant::now));
        let is_quiet =
            self.quiet_since.is_some_and(|since| since.elapsed() > QUIET_AFTER_END + self.chunk * 2);
        is_quiet && !self.is_reconnecting && std::mem::take(&mut self.has_come)
    }
}
