//! Keeps a WebSocket or an event stream going: reconnecting, resuming, and fetching the play before it.

mod backfill;
mod greeting;
mod resume;
mod socket;
mod sse;

use touchline_model::Message;
use url::Url;

use backfill::Backfill;
use greeting::{Greeting, Hello};
pub(super) use resume::resumed;
use socket::Socket;
use sse::Events;
#[cfg(feature = "fuzzing")]
pub(crate) use sse::Parser as SseParser;
pub(super) use sse::starts_events;

use super::http::{self, Response};
use super::session::{Session, is_chatter};
use super::strays::Strays;
use super::tasks::both;
use super::{Head, playlist};
use crate::{Fault, Link};

enum Ending {
    MatchOver,
    /// Closed cleanly, as a finished server and an impatient proxy both do.
    Unexplained,
    /// Closed from this side, to be opened again at once on other terms.
    Reopen,
}

enum Transport {
    Socket(Box<Socket>),
    Events(Events),
}

/// Reads until the match is over. `first` is the response that showed an HTTP URL to be an event stream.
pub(super) async fn follow(session: &Session, url: &Url, first: Option<Response>) -> Result<(), Fault> {
    session.set_live();
    let backfill = &Backfill::new(session);
    let connector = Connector { session, url, backfill, is_touchline: false, tried_archive: false };
    let connections = async { connector.run(first).await.map(|()| backfill.close()) };
    both(connections, backfill.run()).await?;
    session.finish()
}

struct Connector<'a> {
    session: &'a Session,
    url: &'a Url,
    backfill: &'a Backfill<'a>,
    /// The server has shown itself to be Touchline's.
    is_touchline: bool,
    tried_archive: bool,
}

impl Connector<'_> {
    async fn run(mut self, mut first: Option<Response>) -> Result<(), Fault> {
        let session = self.session;
        // Another server closed cleanly and gave no reason: one more try tells whether it has finished.
        let mut may_be_over = false;
        loop {
            let delivered = session.delivered();
            let outcome = match self.connect(first.take()).await {
                Ok((head, transport)) => self.read(head, transport).await,
                Err(fault) => Err(fault),
            };
            let is_over = session.seen().saw_match_end() || may_be_over && session.delivered() == delivered;
            may_be_over = !self.is_touchline && matches!(outcome, Ok(Ending::Unexplained));
            let fault = match outcome {
                Ok(Ending::MatchOver) => return Ok(()),
                Ok(Ending::Reopen) => continue,
                Err(fault @ Fault::Fatal(_)) => return Err(fault),
                _ if is_over && !self.is_touchline => return Ok(()),
                Ok(Ending::Unexplained) if session.delivered() == 0 => return Ok(()),
                Ok(Ending::Unexplained) => Fault::Link("the server closed the connection".to_owned()),
                Err(fault) => fault,
            };
            session.port.sleep(session.retry_after(fault)?).await;
        }
    }

    async fn connect(&self, first: Option<Response>) -> Result<(Head, Transport), Fault> {
        let (url, headers) = resumed(self.session, self.url, self.is_touchline);
        let Response { head, request } = match first {
            Some(first) => first,
            None if url.scheme().starts_with("ws") => {
                let (head, socket) = Socket::open(self.session, &url, headers, self.is_touchline).await?;
                return Ok((head, Transport::Socket(socket.into())));
            }
            None => http::get(self.session, &url, headers).await?,
        };
        Ok((head, Transport::Events(Events::new(self.session, request))))
    }

    async fn read(&mut self, head: Head, mut transport: Transport) -> Result<Ending, Fault> {
        let (session, options) = (self.session, &self.session.options);
        let (mut batch, mut outcome) = (Vec::new(), Ok(None));
        let mut hello = Hello::in_headers(&head);
        // A browser cannot see a socket's headers, and is told the same in the first message.
        if hello.is_none() && options.in_browser {
            while batch.is_empty() && matches!(outcome, Ok(None)) {
                outcome = transport.read(session, &mut batch).await;
            }
            hello = batch.first().and_then(Hello::in_message);
        }
        let was_resumed = self.is_touchline || !options.in_browser;
        self.is_touchline |= hello.is_some();
        let has_heartbeat = hello.is_some();
        let Hello { edge, archive } = hello.unwrap_or_default();
        if self.is_touchline && !was_resumed && options.in_order {
            return Ok(Ending::Reopen);
        }
        if edge.parse().is_ok_and(|edge| session.restart_if_rewound(edge)) {
            return Err(Fault::Link("the server began the match again".to_owned()));
        }
        let mut archive = archive.and_then(|path| self.archive_at(&head, &path));
        if edge == "ended" && options.history && (session.delivered() == 0 || self.tried_archive) {
            session.set_link(Link::Recorded);
            if let Some(archive) = archive.take().filter(|_| !self.tried_archive) {
                drop(transport);
                self.tried_archive = true;
                let is_read = playlist::read(session, &archive, None).await.is_ok();
                return Ok(if is_read { Ending::MatchOver } else { Ending::Reopen });
            }
        } else if outcome.is_ok() {
            session.set_link(Link::Live { chunk_secs: None });
        }
        if let Transport::Socket(socket) = &mut transport {
            socket.has_heartbeat = has_heartbeat;
        }
        let mut strays = Strays::live(session);
        let (mut greeting, pass) = (Greeting::new(session), session.new_pass());
        let (mut has_init, deliver) = (false, |batch| session.deliver(batch, pass));
        let ending = loop {
            self.is_touchline |= matches!(&transport, Transport::Socket(socket) if socket.has_had_compact);
            let refusal = greeting.check(session, &batch);
            // The archive and the newest frame are those of the first match, and a second may follow in the batch.
            let is_init = |message: &Message| matches!(message, Message::Init(_));
            if let Some(index) = batch.iter().position(is_init).filter(|_| !has_init) {
                has_init = true;
                deliver(batch.drain(..index).collect());
                // The filter needs to see it too, and its second copy is dropped as a repeat.
                deliver(vec![batch[0].clone()]);
                session.seen().newest_frame().into_iter().for_each(|t| strays.resume_at(t));
                archive.take().into_iter().for_each(|archive| self.backfill.set_archive(archive));
            }
            batch.retain(|message| !is_chatter(message));
            deliver(strays.sift(std::mem::take(&mut batch)));
            if let Some(ending) = refusal.and(outcome).transpose() {
                break ending;
            }
            outcome = strays.during(transport.read(session, &mut batch), deliver).await;
        };
        deliver(strays.finish());
        ending
    }

    /// The archive to fill in from. When reading in order, the server sends the history itself.
    fn archive_at(&self, head: &Head, path: &str) -> Option<Url> {
        let options = &self.session.options;
        let url = head.url.join(path).ok().filter(|_| options.history && !options.in_order)?;
        let is_allowed = url.scheme() != "file" && self.session.may_fetch(&url);
        if !is_allowed {
            self.session.warn(backfill::NO_HISTORY, "the archive is on another server".to_owned());
        }
        is_allowed.then_some(url)
    }
}

impl Transport {
    /// Adds the next messages to `batch`, even when it goes on to fail.
    async fn read(&mut self, session: &Session, batch: &mut Vec<Message>) -> Result<Option<Ending>, Fault> {
        session.port.room().await;
        match self {
            Self::Socket(socket) => socket.read(session, batch).await,
            Self::Events(events) => events.read(session, batch).await,
        }
    }
}
