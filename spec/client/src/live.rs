//! Keeps a WebSocket or an event stream going: reconnecting, resuming, and fetching the play before it.

use std::time::Instant;

use reqwest::header::ACCEPT;
use reqwest::{Client, RequestBuilder, Response};
use tokio::sync::watch;
use touchline_model::{Message, Millis, printable};
use url::{Url, form_urlencoded};

use crate::layout::{ARCHIVE_HEADER, EDGE_HEADER, RESUME_HEADER};
use crate::playlist::{self, Fetcher};
use crate::session::{Fault, Session};
use crate::{Link, http, socket, sse};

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
    if options.in_order {
        query.append_pair("shed", "false");
    }
    let request = client.get(http::as_http(url)).header(ACCEPT, "text/event-stream, */*");
    match query.finish() {
        query if query.is_empty() => request,
        query => request.header(RESUME_HEADER, query),
    }
}

/// Reads until the match is over. `first` is the connection that showed an HTTP URL to be an event stream.
pub(crate) async fn follow(
    session: &Session<'_>,
    client: &Client,
    url: &Url,
    first: Option<Opened>,
) -> Result<(), Fault> {
    let (archives, mut archive) = watch::channel(None);
    let connections = async move { keep_connected(session, client, url, first, &archives).await };
    let history = async {
        let fetcher = Fetcher::remote(client.clone());
        while archive.changed().await.is_ok() {
            let Some(url) = archive.borrow_and_update().clone() else { continue };
            if let Err(fault) = playlist::read_history(session, &fetcher, &url).await {
                session.warn("earlier play could not be fetched", fault.to_string());
            }
        }
        Ok(())
    };
    tokio::try_join!(connections, history)?;
    session.finish()
}

async fn keep_connected(
    session: &Session<'_>,
    client: &Client,
    url: &Url,
    mut first: Option<Opened>,
    archives: &watch::Sender<Option<Url>>,
) -> Result<(), Fault> {
    let is_socket = url.scheme().starts_with("ws");
    // Another server closed cleanly and gave no reason: one more try tells whether it has finished.
    let mut may_be_over = false;
    loop {
        let delivered = session.delivered();
        let mut is_touchline = false;
        let outcome = async {
            let Opened { response, head } = match first.take() {
                Some(opened) => opened,
                None => connect(session, request(session, client, url), is_socket).await?,
            };
            let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
            let edge = header(EDGE_HEADER);
            let archive = header(ARCHIVE_HEADER).and_then(|path| response.url().join(path).ok());
            is_touchline = edge.is_some();
            if edge.and_then(|edge| edge.parse().ok()).is_some_and(|edge| session.restart_if_rewound(edge)) {
                archives.send_replace(None);
                return Err(Fault::Link("the server began the match again".to_owned()));
            }
            let wants_archive = session.options.history && !session.options.in_order;
            if edge == Some("ended") && delivered == 0 && session.options.history {
                session.set_link(Link::Recorded);
                if let Some(archive) = archive.as_ref().filter(|_| wants_archive) {
                    let fetcher = Fetcher::remote(client.clone());
                    if playlist::read(session, &fetcher, archive, None).await.is_ok() {
                        return Ok(Ending::MatchOver);
                    }
                }
            } else {
                session.set_link(Link::Live { chunk_secs: None });
            }
            if wants_archive && *archives.borrow() != archive {
                archives.send_replace(archive);
            }
            if is_socket {
                socket::read(session, response).await
            } else {
                sse::read(session, head, response).await
            }
        };
        let outcome = outcome.await;
        let brought_news = session.delivered() > delivered;
        let fault = match outcome {
            Ok(Ending::MatchOver) => return Ok(()),
            Err(fault @ Fault::Fatal(_)) => return Err(fault),
            _ if !is_touchline && (session.seen().saw_match_end() || may_be_over && !brought_news) => {
                return Ok(());
            }
            Ok(Ending::Unexplained) if session.delivered() == 0 => return Ok(()),
            Ok(Ending::Unexplained) => {
                may_be_over = !is_touchline;
                Fault::Link("the server closed the connection".to_owned())
            }
            Err(fault) => {
                may_be_over = false;
                fault
            }
        };
        tokio::time::sleep(session.retry_after(fault)?).await;
    }
}

async fn connect(session: &Session<'_>, request: RequestBuilder, is_socket: bool) -> Result<Opened, Fault> {
    let response = if is_socket {
        socket::handshake(request, session.options.compact).await?
    } else {
        http::send(request).await?
    };
    Ok(Opened { response, head: Vec::new() })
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
