//! What a server says of itself when a connection opens.

use std::time::Duration;

use touchline_model::{Message, printable};

use crate::Fault;
use crate::follow::Head;
use crate::follow::session::Session;
use crate::layout::{ARCHIVE_HEADER, EDGE_HEADER};

/// What only a Touchline server says: the values of [`EDGE_HEADER`] and [`ARCHIVE_HEADER`].
#[derive(Default)]
pub(super) struct Hello {
    pub edge: String,
    pub archive: Option<String>,
}

impl Hello {
    pub fn in_headers(head: &Head) -> Option<Self> {
        Some(Self {
            edge: head.header(EDGE_HEADER)?.into(),
            archive: head.header(ARCHIVE_HEADER).map(Into::into),
        })
    }

    /// Other servers send an `x_hello` too, but with no `edge`.
    pub fn in_message(message: &Message) -> Option<Self> {
        let (Message::Other(fields), "x_hello") = (message, message.type_name()) else { return None };
        let text = |name| fields.get(name)?.as_str().map(str::to_owned);
        Some(Self { edge: text("edge")?, archive: text("archive") })
    }
}

/// Watches a connection for a refusal, and a first one for a match that never comes.
pub(super) struct Greeting {
    deadline: Option<Duration>,
    has_no_match: bool,
}

impl Greeting {
    pub fn new(session: &Session) -> Self {
        // A viewer waits for a match to begin for as long as it is left open.
        let patience = session.options.give_up_after.map(|limit| limit.min(session.options.dead_after / 4));
        Self { deadline: patience.map(|patience| session.port.now() + patience), has_no_match: false }
    }

    pub fn check(&mut self, session: &Session, batch: &[Message]) -> Result<(), Fault> {
        for message in batch {
            match (message, message.type_name()) {
                (Message::Init(_), _) => self.deadline = None,
                (Message::Other(fields), "x_error") => {
                    let said =
                        fields.get("error").and_then(|error| error.as_str()).unwrap_or("no reason given");
                    return Err(Fault::Link(format!("the server refused: {}", printable(said))));
                }
                (Message::Other(fields), "x_hello") => {
                    self.has_no_match = fields.get("ring").is_some_and(|ring| ring["has_init"] == false);
                }
                (_, "x_heartbeat") => _ = session.note_healthy(),
                _ => {}
            }
        }
        let waited = self.deadline.map(|deadline| session.port.now().saturating_sub(deadline));
        match waited.filter(|waited| !waited.is_zero() && session.delivered() == 0) {
            Some(_) if self.has_no_match => {
                Err(Fault::Missing("the server has no such match yet; check the id, or try later".to_owned()))
            }
            Some(waited) if waited > session.options.dead_after => {
                Err(Fault::Missing("the server sent no match.init; check the URL".to_owned()))
            }
            _ => Ok(()),
        }
    }
}
