//! Keeps a WebSocket or an event stream going: reconnecting, resuming, and fetching the play before it.

use std::time::{Duration, Instant};

use reqwest::header::ACCEPT;
use reqwest::{Client, RequestBuilder, Response};
use tokio::sync::watch;
use touchline_model::{Message, Millis, printable};
use url::{Url, form_urlencoded};

use crate::layout::{ARCHIVE_HEADER, EDGE_HEADER, RESUME_HEADER};
use crate::playlist::{self, Fetcher};
use crate::session::{Fault, Session};
use crate::{Backoff, Link, http, socket, sse};

const HOLE_CHECK: Duration = Duration::from_secs(1);

pub(crate) enum Ending {
    MatchOver,
    /// Closed cleanly, as a finished server and an impatient proxy both do.
    Unexplained,
}

/// An open stream, with what was read of its body to tell what it is.
pub(crate) struct Opened {
    pub response: Response,
    pub head: Vec<u8>,
}

/// A GET that tells a Touchline server where to start. Other servers ignore that.
pub(crate) fn request(session: &Session, client: &Client, url: &Url) -> RequestBuilder {
    let (options, seen) = (session.options, session.seen());
    let mut query = form_urlencoded::Serializer::new(String::new());
    let from_start = (options.in_order && options.history).then_some(Millis::MIN);
    if let Some(since) = seen.newest_frame().or(from_start) {
        // All events again, since a restarted server may count them differently. The repeats are dropped here.
        query.append_pair("since", &since.to_string()).append_pair("seen", "0");
    }
    if let Some(id) = seen.match_id().filter(|id| id.len() < 1024) {
        query.append_pair("match", id);
    }
    query.append_pair("shed", if options.in_order { "false" } else { "true" });
    client
        .get(http::as_http(url))
        .header(ACCEPT, "text/event-stream, */*")
        .header(RESUME_HEADER, query.finish())
}

/// Reads until the match is over. `first` is the connection that showed an HTTP URL to be an event stream.
pub(crate) async fn follow(
    session: &Session<'_>,
    client: &Client,
    url: &Url,
    first: Option<Opened>,
) -> Result<(), Fault> {
    session.set_live();
    let fetcher = &Fetcher::remote(client.clone());
    let (archives, archive) = watch::channel(None);
    let connector = Connector { session, client, fetcher, url, archives };
    tokio::try_join!(connector.run(first), fill_in(session, fetcher, archive))?;
    session.finish()
}

/// Fetches from the archive what a viewer's connection does not bring: the play before he joined, and any
/// frames that were shed. It outlasts a bad link, and ends after the connections do.
async fn fill_in(
    session: &Session<'_>,
    fetcher: &Fetcher,
    mut archive: watch::Receiver<Option<Url>>,
) -> Result<(), Fault> {
    // The time back to which play is missing.
    let (mut owed, mut backoff) = (None, Backoff::default());
    loop {
        let change = tokio::time::timeout(HOLE_CHECK, archive.changed()).await;
        let (is_new, is_over) = (matches!(change, Ok(Ok(()))), matches!(change, Ok(Err(_))));
        let url = archive.borrow_and_update().clone();
        owed = [owed, is_new.then_some(Millis::MIN), session.take_hole()].into_iter().flatten().min();
        let result = match url.zip(owed) {
            Some((url, Millis::MIN)) => playlist::read_history(session, fetcher, &url).await,
            Some((url, t)) => playlist::read_back_to(session, fetcher, &url, t).await,
            None if is_over => return Ok(()),
            None => Ok(()),
        };
        match result {
            Err(Fault::Link(_)) if !is_over => {
                tokio::time::sleep(backoff.next_wait()).await;
                continue;
            }
            Err(fault) => session.warn("earlier play could not be fetched", fault.to_string()),
            Ok(()) => {}
        }
        (owed, backoff) = (None, Backoff::default());
    }
}

struct Connector<'a> {
    session: &'a Session<'a>,
    client: &'a Client,
    fetcher: &'a Fetcher,
    url: &'a Url,
    archives: watch::Sender<Option<Url>>,
}

impl Connector<'_> {
    async fn run(self, mut first: Option<Opened>) -> Result<(), Fault> {
        let session = self.session;
        let mut is_touchline = false;
        // Another server closed cleanly and gave no reason: one more try tells whether it has finished.
        let mut may_be_over = false;
        loop {
            let delivered = session.delivered();
            let outcome = async {
                let opened = match first.take() {
                    Some(opened) => opened,
                    None => self.connect().await?,
                };
                is_touchline = opened.response.headers().contains_key(EDGE_HEADER);
                self.read(opened).await
            };
            let outcome = outcome.await;
            let is_over = session.seen().saw_match_end() || may_be_over && session.delivered() == delivered;
            may_be_over = !is_touchline && matches!(outcome, Ok(Ending::Unexplained));
            let fault = match outcome {
                Ok(Ending::MatchOver) => return Ok(()),
                Err(fault @ Fault::Fatal(_)) => return Err(fault),
                _ if is_over && !is_touchline => return Ok(()),
                Ok(Ending::Unexplained) if session.delivered() == 0 => return Ok(()),
                Ok(Ending::Unexplained) => Fault::Link("the server closed the connection".to_owned()),
                Err(fault) => fault,
            };
            tokio::time::sleep(session.retry_after(fault)?).await;
        }
    }

    fn is_socket(&self) -> bool {
        self.url.scheme().starts_with("ws")
    }

    async fn connect(&self) -> Result<Opened, Fault> {
        let request = request(self.session, self.client, self.url);
        let response = if self.is_socket() {
            socket::handshake(request, self.session.options.compact).await?
        } else {
            http::send(request).await?
        };
        Ok(Opened { response, head: Vec::new() })
    }

    async fn read(&self, Opened { response, head }: Opened) -> Result<Ending, Fault> {
        let (session, options) = (self.session, self.session.options);
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let edge = header(EDGE_HEADER);
        if edge.and_then(|edge| edge.parse().ok()).is_some_and(|edge| session.restart_if_rewound(edge)) {
            self.archives.send_replace(None);
            return Err(Fault::Link("the server began the match again".to_owned()));
        }
        // In order, the server sends the history itself.
        let archive = header(ARCHIVE_HEADER).filter(|_| options.history && !options.in_order);
        let archive = archive
            .and_then(|path| playlist::found_at(&http::as_http(self.url), response.url()).join(path).ok());
        if edge == Some("ended") && session.delivered() == 0 && options.history {
            session.set_link(Link::Recorded);
            if let Some(archive) = &archive
                && playlist::read(session, self.fetcher, archive, None).await.is_ok()
            {
                return Ok(Ending::MatchOver);
            }
        } else {
            session.set_link(Link::Live { chunk_secs: None });
        }
        if *self.archives.borrow() != archive {
            self.archives.send_replace(archive);
        }
        if self.is_socket() {
            socket::read(session, response).await
        } else {
            sse::read(session, head, response).await
        }
    }
}

/// Watches a connection for a refusal, and a first one for a match that never comes.
pub(crate) struct Greeting {
    deadline: Option<Instant>,
    has_no_match: bool,
}

impl Greeting {
    pub fn new(session: &Session) -> Self {
        // A viewer waits for a match to begin for as long as it is left open.
        let patience = session.options.give_up_after.map(|limit| limit.min(session.options.dead_after / 4));
        Self { deadline: patience.map(|patience| Instant::now() + patience), has_no_match: false }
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
                _ => {}
            }
        }
        let waited = self.deadline.map(|deadline| Instant::now().saturating_duration_since(deadline));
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
