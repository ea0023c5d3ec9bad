//! The client against files and other people's servers. Its tests against Touchline's own are in the server.

mod assets;
mod compact;
mod playlists;
mod recording;
mod servers;
mod stored;

use std::net::SocketAddr;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use touchline_client::{Feed, FeedOptions, Link, Location, Update};
use touchline_model::{Event, EventKind, Message, Reader, testing};

/// Two frames and an event a second, as they are after being written and read.
fn sample_match(secs: i64) -> Vec<Message> {
    let mut messages = testing::jogging_match(secs * 1000 - 1, 500);
    messages
        .extend((0..secs).map(|n| Event::new(n * 1000 + 1, EventKind::Save { keeper: "H1".into() }).into()));
    messages.sort_by_key(Message::t);
    Reader::new(&testing::ndjson(&messages)[..]).unwrap().map(Result::unwrap).collect()
}

#[derive(Debug, Default)]
struct Received {
    messages: Vec<Message>,
    warnings: String,
    links: Vec<Link>,
    error: String,
}

fn read(source: impl ToString) -> Received {
    read_with(source, FeedOptions::default())
}

fn read_with(source: impl ToString, options: FeedOptions) -> Received {
    let mut feed = Feed::open(Location::parse(&source.to_string()).unwrap(), options);
    let mut received = Received::default();
    loop {
        match feed.next_timeout(Duration::from_secs(60)).expect("the feed went quiet") {
            Update::Messages(messages) => received.messages.extend(messages),
            Update::Warnings(warnings) => received.warnings.extend(warnings.iter().map(ToString::to_string)),
            Update::Link(link) => received.links.push(link),
            Update::Ended => return received,
            Update::Failed(error) => return Received { error: error.to_string(), ..received },
            _ => {}
        }
    }
}

/// A server on loopback, which stops on drop.
struct Mock {
    address: SocketAddr,
    _runtime: Runtime,
}

impl Mock {
    fn start<F: Future<Output = ()> + Send + 'static>(serve: impl FnOnce(TcpListener) -> F) -> Self {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        runtime.spawn(serve(listener));
        Self { address, _runtime: runtime }
    }

    /// Answers each request from its path, and how often that was asked for before.
    fn web(answer: impl Fn(&str, usize) -> axum::response::Response + Send + Sync + 'static) -> Self {
        let shared = std::sync::Arc::new((answer, std::sync::Mutex::new(Vec::<String>::new())));
        let router = axum::Router::new().fallback(async move |uri: axum::http::Uri| {
            let mut asked = shared.1.lock().unwrap();
            let before = asked.iter().filter(|path| *path == uri.path()).count();
            asked.push(uri.path().to_owned());
            shared.0(uri.path(), before)
        });
        Self::start(async |listener| axum::serve(listener, router).await.unwrap())
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }
}
