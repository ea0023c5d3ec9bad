//! `touchline bench faults`: the viewer's client and playhead, through a network that fails in each way.

use std::net::SocketAddr;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use tokio::time::sleep;
use touchline_bench::{FaultyLink, LinkFault};
use touchline_client::{Feed, FeedOptions, Link, Location, Update};
use touchline_model::{Event, EventKind, Message, Timeline, testing};
use touchline_scene::{Playhead, Status, Supply};
use touchline_serve::{Config, Destination, Server, Source, SourceKind};

const FAULT_AT: Duration = Duration::from_secs(12);
const RESTART_TAKES: Duration = Duration::from_secs(2);
const DRAWN_FRAME: Duration = Duration::from_micros(16_667);
const TRANSPORTS: [(&str, &str); 3] =
    [("socket", "ws://@/"), ("events", "http://@/stream"), ("playlist", "http://@/streams/test/live.m3u8")];

#[derive(clap::Args)]
pub struct Args {
    /// Length of the match. All cases run at once
    #[arg(long, default_value_t = 90, value_parser = clap::value_parser!(i64).range(40..=3600))]
    seconds: i64,
}

/// Each fault, how long it lasts by itself, and whether it needs a playlist. `None` restarts the producer.
fn faults() -> [(&'static str, Option<LinkFault>, Duration, bool); 7] {
    let (ms, secs) = (Duration::from_millis, Duration::from_secs);
    [
        ("300 ms jitter", Some(LinkFault::Jitter { delay: ms(100), jitter: ms(300) }), secs(0), false),
        ("10 s stall", Some(LinkFault::Stall(secs(10))), secs(10), false),
        ("reset", Some(LinkFault::Reset), secs(1), false),
        ("half-open", Some(LinkFault::HalfOpen), secs(15), false),
        ("404 chunk", Some(LinkFault::MissingChunk(secs(3))), secs(3), true),
        ("stale playlist", Some(LinkFault::StalePlaylist(secs(6))), secs(6), true),
        ("restart", None, RESTART_TAKES + secs(1), false),
    ]
}

pub fn run(args: Args) -> Result<()> {
    let mut messages = testing::jogging_match(args.seconds * 1000, 40);
    let saves = (0..args.seconds * 4).map(|n| Event::new(n * 250, EventKind::Save { keeper: "H1".into() }));
    messages.extend(saves.map(Message::from));
    messages.sort_by_key(Message::t);
    let store = tempfile::tempdir()?;
    let runtime = tokio::runtime::Runtime::new()?;
    let mut cases = runtime.block_on(start(&messages, store.path()))?;

    let began = Instant::now();
    let mut last = began;
    while cases.iter().any(|case| !case.feed.is_finished()) {
        std::thread::sleep(DRAWN_FRAME.saturating_sub(last.elapsed()));
        let now = Instant::now();
        let dt = now - std::mem::replace(&mut last, now);
        cases.iter_mut().try_for_each(|case| case.draw(now - began, dt))?;
        if now - began > Duration::from_secs(args.seconds as u64 + 60) {
            bail!("a viewer had still not reached the end a minute after the match did");
        }
    }

    let events = args.seconds as usize * 4;
    let frames = messages.len() - events - 1;
    println!("fault           transport  outage s  smooth %  events lost, doubled  frames lost");
    for case in &cases {
        let (kept_events, kept_frames) = case
            .timeline
            .as_ref()
            .map_or((0, 0), |timeline| (timeline.events().len(), timeline.frame_count()));
        println!(
            "{:<15} {:<9} {:>9.1} {:>9.2} {:>12}, {:<8} {:>11}",
            case.name,
            case.transport,
            case.frozen.as_secs_f64(),
            100.0 * case.smooth as f64 / case.drawn.max(1) as f64,
            events - kept_events,
            case.events_received - kept_events,
            frames - kept_frames,
        );
    }
    let (smooth, drawn) = cases.iter().fold((0, 0), |sum, case| (sum.0 + case.smooth, sum.1 + case.drawn));
    println!("{smooth} of {drawn} frames outside the outages advanced at 0.95 to 1.05 of real time");
    Ok(())
}

async fn start(messages: &[Message], store: &Path) -> Result<Vec<Case>> {
    let any_port = Config::default().with_listen(([127, 0, 0, 1], 0).into());
    let steady = server(any_port.clone(), messages).await?;
    let publishing = any_port.with_publish(Some(Destination::Folder(store.into())));
    let restarting = server(publishing.clone(), messages).await?;
    let (steady_at, restarting_at) = (steady.address(), restarting.address());
    let messages = messages.to_vec();
    tokio::spawn(steady.run(std::future::pending()));
    tokio::spawn(async move {
        restarting.run(sleep(FAULT_AT)).await;
        sleep(RESTART_TAKES).await;
        server(publishing.with_listen(restarting_at), &messages).await?.run(std::future::pending()).await;
        anyhow::Ok(())
    });
    let mut cases = Vec::new();
    for (name, fault, length, needs_playlist) in faults() {
        for &(transport, url) in TRANSPORTS.iter().filter(|(name, _)| *name == "playlist" || !needs_playlist)
        {
            let link = FaultyLink::to(if fault.is_some() { steady_at } else { restarting_at }).await?;
            cases.push(Case::new(name, transport, url, link.address(), length)?);
            tokio::spawn(async move {
                sleep(if length.is_zero() { length } else { FAULT_AT }).await;
                fault.into_iter().for_each(|fault| link.inject(fault));
                std::future::pending::<()>().await;
            });
        }
    }
    Ok(cases)
}

async fn server(config: Config, messages: &[Message]) -> Result<Server> {
    let server = Server::bind(config, drop).await?;
    let messages = messages.to_vec();
    let open = move || Feed::from_messages(messages.clone().into_iter().map(Ok));
    let (name, kind, feed) = ("a made-up match".to_owned(), SourceKind::Generated, open());
    server.add_sources(vec![Source { name, kind, feed, reopen: Box::new(move || Ok(open())) }]).await?;
    Ok(server)
}

struct Case {
    name: &'static str,
    transport: &'static str,
    fault_length: Duration,
    feed: Feed,
    timeline: Option<Timeline>,
    playhead: Playhead,
    supply: Supply,
    events_received: usize,
    has_started: bool,
    /// The fault is over, new frames have come, and the picture has moved again.
    has_recovered: bool,
    frozen: Duration,
    drawn: u64,
    smooth: u64,
}

impl Case {
    fn new(
        name: &'static str,
        transport: &'static str,
        url: &str,
        at: SocketAddr,
        fault_length: Duration,
    ) -> Result<Self> {
        Ok(Self {
            name,
            transport,
            fault_length,
            feed: Feed::open(Location::parse(&url.replace('@', &at.to_string()))?, FeedOptions::viewer()),
            timeline: None,
            playhead: Playhead::default(),
            supply: Supply::Loading,
            events_received: 0,
            has_started: false,
            has_recovered: fault_length.is_zero(),
            frozen: Duration::ZERO,
            drawn: 0,
            smooth: 0,
        })
    }

    fn draw(&mut self, elapsed: Duration, dt: Duration) -> Result<()> {
        let has_news = self.receive()?;
        let Some(timeline) = self.timeline.as_ref().filter(|_| !self.feed.is_finished()) else {
            return Ok(());
        };
        let motion = self.playhead.advance(dt.as_secs_f64(), timeline, self.supply);
        let is_smooth = (0.95..=1.05).contains(&((motion.to - motion.from) / 1000.0 / dt.as_secs_f64()));
        self.has_started |= self.playhead.status() != Status::Buffering;
        self.has_recovered |= elapsed > FAULT_AT + self.fault_length && has_news && is_smooth;
        if elapsed > FAULT_AT && !self.has_recovered {
            self.frozen += if is_smooth { Duration::ZERO } else { dt };
        } else if self.has_started {
            self.drawn += 1;
            self.smooth += u64::from(is_smooth);
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<bool> {
        let mut has_news = false;
        while let Some(update) = self.feed.try_next() {
            match update {
                Update::Messages(messages) => {
                    has_news = true;
                    for message in &messages {
                        self.events_received += usize::from(matches!(message, Message::Event(_)));
                        Timeline::start_or_push(&mut self.timeline, message)?;
                    }
                }
                Update::Link(Link::Live { chunk_secs }) => self.supply = Supply::Live { chunk_secs },
                Update::Failed(error) => bail!("{} over {}: {error}", self.name, self.transport),
                _ => {}
            }
        }
        Ok(has_news)
    }
}
