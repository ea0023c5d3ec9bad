//! Following a source: telling what it is, resuming, reconnecting, and fetching its archive.
//!
//! The steps are written as async functions, because "ask, wait, try again" reads best that way. They have no
//! runtime: all they can wait on is the [`Port`], whose queues and clock the [`Follower`] fills and empties.

mod body;
mod download;
mod exchange;
mod http;
mod live;
mod merge;
mod pace;
mod pipe;
mod playlist;
mod port;
mod session;
mod strays;
mod tasks;

use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Waker};
use std::time::Duration;

use touchline_model::Millis;
use url::Url;

pub use exchange::{Action, Head, Input, RequestId};
#[cfg(feature = "fuzzing")]
pub(crate) use live::SseParser;
pub use playlist::MAX_CHUNK_BYTES;
use port::Port;
use session::Session;

use crate::playlist::Playlist;
use crate::{Fault, FeedOptions, Link, Update, url_name};

/// Turns a source into [`Update`]s. It owns no socket, thread or clock: a shell does what it asks.
///
/// After making one, and after any call that gives it something, the shell:
///
/// 1. takes updates from [`poll_update`](Self::poll_update), for as long as it has a use for them;
/// 2. carries out every [`poll_action`](Self::poll_action);
/// 3. waits for the network or for [`poll_timeout`](Self::poll_timeout), and reports which came to
///    [`handle_input`](Self::handle_input) or [`handle_timeout`](Self::handle_timeout).
///
/// Several inputs given before step 1 come out as one batch. `now` is the time since any fixed moment before the
/// follower was made, and is taken to be zero until it is first given.
///
/// Updates that are not taken fill a short queue. While it [is full](Self::is_full) nothing new is asked for,
/// and the shell should stop reading responses. What it cannot stop, such as a browser's socket, is closed
/// after 16 MiB, and resumed when there is room again.
pub struct Follower {
    port: Rc<Port>,
    /// `None` once it has ended.
    work: Option<Pin<Box<dyn Future<Output = ()>>>>,
}

impl Follower {
    /// Follows a `ws(s)` URL, or an `http(s)` one to a file, a playlist, server-sent events or endless NDJSON.
    pub fn new(url: Url, options: FeedOptions) -> Self {
        Self::start(Rc::default(), url_name(&url), options, async move |session| {
            session.set_link(Link::Connecting);
            session.trust_origin(&url);
            match url.scheme() {
                "ws" | "wss" => live::follow(session, &url, None).await,
                "http" | "https" => download::read(session, &url).await,
                other => {
                    Err(Fault::Missing(format!("{other}: is not supported; use ws(s):// or http(s)://")))
                }
            }
        })
    }

    /// Follows a playlist that the shell has found itself, as in a folder. `name` is for errors.
    pub fn of_playlist(name: String, first: Playlist, options: FeedOptions) -> Self {
        Self::start(Rc::default(), name, options, async move |session| {
            session.trust_origin(&first.url);
            playlist::read(session, &first.url.clone(), Some(first)).await?;
            session.finish()
        })
    }

    /// Reads bytes that the shell pushes, such as a file or a pipe: give [`Input::Body`] and then [`Input::End`]
    /// for [`RequestId::PUSHED`]. There are no actions, and timeouts only without a `length`.
    ///
    /// With a `length` it reports progress. Without, it turns live if the bytes come at the pace of play, so call
    /// [`handle_timeout`](Self::handle_timeout) just before each wait for them.
    pub fn pushed(name: String, length: Option<u64>, options: FeedOptions) -> Self {
        let port = Rc::<Port>::default();
        let request = port.pushed();
        Self::start(port, name, options, async move |session| {
            body::read_pushed(session, &request, length).await
        })
    }

    fn start(
        port: Rc<Port>,
        name: String,
        options: FeedOptions,
        read: impl AsyncFnOnce(&Session) -> Result<(), Fault> + 'static,
    ) -> Self {
        let session = Session::new(port.clone(), name, options);
        port.wake();
        let work = async move {
            let result = read(&session).await;
            session
                .port
                .send(result.map_or_else(|fault| Update::Failed(session.error(fault)), |()| Update::Ended));
        };
        Self { port, work: Some(Box::pin(work)) }
    }

    /// What came for a request. Input for one that has been closed is ignored.
    pub fn handle_input(&mut self, now: Duration, id: RequestId, input: Input) {
        self.port.receive(now, id, input);
    }

    /// Moves the clock on. Calling it early or often does no harm.
    pub fn handle_timeout(&mut self, now: Duration) {
        self.port.handle_timeout(now);
    }

    /// Fetch an archive's chunks round `t` first. It may be called at any time, even before the first poll.
    pub fn want(&mut self, t: Millis) {
        self.port.change_need(|need| need.t = Some(t));
    }

    /// Fetch no more of an archive than this much play on each side of the wanted time, or of where play starts
    /// if none is wanted. `None`, the default, fetches it all. `Ended` waits until all has been fetched.
    /// It does not limit live play, or reading [in order](FeedOptions::in_order).
    pub fn set_reach(&mut self, reach: Option<Millis>) {
        self.port.change_need(|need| need.reach = reach);
    }

    /// `Ended` or `Failed` always comes, and comes last.
    pub fn poll_update(&mut self) -> Option<Update> {
        self.run();
        self.port.take_update()
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.run();
        self.port.take_action()
    }

    /// When to call [`handle_timeout`](Self::handle_timeout), on the clock of `now`.
    pub fn poll_timeout(&mut self) -> Option<Duration> {
        self.run();
        self.port.deadline().filter(|_| self.work.is_some())
    }

    /// Whether so many updates are waiting that the shell should stop reading.
    pub fn is_full(&mut self) -> bool {
        self.run();
        self.port.is_full()
    }

    /// Polls until nothing moves. There are no wakers: every step that can move says so to the port.
    fn run(&mut self) {
        while let Some(work) = &mut self.work
            && self.port.begin_poll()
        {
            if work.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready() {
                self.work = None;
            }
        }
    }
}
