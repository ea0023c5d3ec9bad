//! A server whose one live source is the test itself.

use std::net::{SocketAddr, TcpStream};
use std::sync::{Arc, Mutex, mpsc};

use reqwest::header::HeaderMap;
use tokio::runtime::Runtime;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Message as Frame, WebSocket};
use touchline_bench::FaultyLink;
use touchline_client::{Feed, FeedOptions, Link, Location, Update};
use touchline_model::Message;
use touchline_serve::{Config, Notice, Server, Source, SourceKind};

use crate::{PATIENCE, eventually};

pub struct Rig {
    pub address: SocketAddr,
    input: Option<mpsc::Sender<Vec<Message>>>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
    warnings: Arc<Mutex<Vec<String>>>,
    runtime: Runtime,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

pub fn config() -> Config {
    Config::default().with_listen(([127, 0, 0, 1], 0).into())
}

pub fn replay(messages: &[Message]) -> Source {
    let messages = messages.to_vec();
    let open = move || Feed::from_messages(messages.clone().into_iter().map(Ok));
    Source {
        name: "replay".to_owned(),
        kind: SourceKind::Stored,
        feed: open(),
        reopen: Box::new(move || Ok(open())),
    }
}

impl Rig {
    pub fn serving(config: Config, sources: Vec<Source>) -> Self {
        Self::start(config, sources, None)
    }

    /// Serves a URL or a file, as the command line does.
    pub fn relaying(config: Config, upstream: &str) -> Self {
        let location = Location::parse(upstream).unwrap();
        let opened = location.clone();
        let open = move || Feed::open(opened.clone(), FeedOptions::default());
        let (name, kind, feed) = ("upstream".to_owned(), SourceKind::Stored, open());
        Self::start(
            config,
            vec![Source { name, kind, feed, reopen: Box::new(move || Ok(open())) }],
            Some(location),
        )
    }

    fn start(config: Config, sources: Vec<Source>, location: Option<Location>) -> Self {
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let heard = warnings.clone();
        let notify = move |notice| {
            if let Notice::Warning(text) = notice {
                heard.lock().unwrap().push(text);
            }
        };
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap();
        let server = runtime.block_on(Server::bind(config, notify)).unwrap();
        for source in sources {
            runtime.block_on(server.add_source(source, location.clone())).unwrap();
        }
        let (address, (stop, stopped)) = (server.address(), oneshot::channel());
        let running = runtime.spawn(server.run(async { _ = stopped.await }));
        Self { address, input: None, running: Some((stop, running)), warnings, runtime }
    }

    /// A live match that has got as far as `opening`.
    pub fn live(config: Config, opening: &[Message]) -> Self {
        let (input, batches) = mpsc::channel();
        let feed = Feed::spawn(|sender| {
            sender.send(Update::Link(Link::Live { chunk_secs: None }));
            batches.into_iter().for_each(|batch| _ = sender.send(Update::Messages(batch)));
        });
        input.send(opening.to_vec()).unwrap();
        let reopen = Box::new(|| Err("it is live".into()));
        let source = Source { name: "live".to_owned(), kind: SourceKind::Generated, feed, reopen };
        let rig = Self { input: Some(input), ..Self::serving(config, vec![source]) };
        rig.wait_for(opening);
        rig
    }

    pub fn send(&self, messages: &[Message]) {
        self.input.as_ref().unwrap().send(messages.to_vec()).unwrap();
        self.wait_for(messages);
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().unwrap().clone()
    }

    pub fn wait_for_warning(&self, words: &str) {
        eventually(words, || self.warnings().iter().any(|warning| warning.contains(words)).then_some(()));
    }

    pub fn wait_for(&self, messages: &[Message]) {
        let newest = messages.iter().rfind(|message| message.type_name() == "state").and_then(Message::t);
        eventually("it was all in", || {
            (self.get("/v1/matches").json()[0]["newest_t"].as_i64() >= newest).then_some(())
        });
    }

    pub fn end_with(&mut self, messages: &[Message]) {
        self.input.take().unwrap().send(messages.to_vec()).unwrap();
        self.wait_until_ended(0);
    }

    pub fn wait_until_ended(&self, index: usize) {
        eventually("it ended", || (self.get("/v1/matches").json()[index]["ended"] == true).then_some(()));
    }

    pub fn stop(&mut self) {
        let (stop, running) = self.running.take().unwrap();
        stop.send(()).unwrap();
        self.runtime.block_on(running).unwrap();
    }

    pub fn link_to(&self, address: SocketAddr) -> FaultyLink {
        self.runtime.block_on(FaultyLink::to(address)).unwrap()
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn get(&self, path: &str) -> Reply {
        self.request(|client| client.get(self.url(path))).unwrap()
    }

    pub fn request(
        &self,
        make: impl FnOnce(reqwest::Client) -> reqwest::RequestBuilder,
    ) -> reqwest::Result<Reply> {
        touchline_client::install_crypto();
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(PATIENCE).build()?;
        self.runtime.block_on(async {
            let response = make(client).send().await?;
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            Ok(Reply { status, headers, body: response.bytes().await?.into() })
        })
    }

    pub fn metric(&self, name: &str) -> f64 {
        let page = self.get("/metrics").text();
        page.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).expect(name)
    }

    pub fn socket(&self, path: &str) -> Socket {
        self.try_socket(path, &[]).unwrap()
    }

    /// Fails with the status of the refusal.
    pub fn try_socket(&self, path: &str, headers: &[(&'static str, &str)]) -> Result<Socket, u16> {
        let mut request = format!("ws://{}{path}", self.address).into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        match tungstenite::client(request, stream) {
            Ok((socket, response)) => Ok(Socket(socket, response.headers().clone())),
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(refusal))) => {
                Err(refusal.status().as_u16())
            }
            Err(error) => panic!("{error}"),
        }
    }
}

/// The three ways to watch match `test`.
pub fn transports(address: SocketAddr) -> [String; 3] {
    [
        format!("ws://{address}/"),
        format!("http://{address}/stream"),
        format!("http://{address}/streams/test/live.m3u8"),
    ]
}

/// A WebSocket client that knows nothing of Touchline, and the headers that it was answered with.
pub struct Socket(pub WebSocket<TcpStream>, pub HeaderMap);

impl Socket {
    /// The text messages, a line each, and the close code.
    pub fn read_to_close(&mut self) -> (String, u16) {
        let mut lines = String::new();
        loop {
            match self.0.read().unwrap() {
                Frame::Text(text) => {
                    assert!(!text.contains('\n'), "one object a message");
                    lines.extend([text.as_str(), "\n"]);
                }
                Frame::Close(close) => return (lines, close.unwrap().code.into()),
                frame => assert!(!frame.is_binary()),
            }
        }
    }
}
