//! A proxy on loopback that fails on command, for proving a client against a bad network.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, watch};
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::{Instant, sleep_until};

use crate::locked;

const QUEUED_READS: usize = 256;
const NOT_FOUND: &[u8] = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkFault {
    /// From now on, what the server sends is late by `delay` and a random part of `jitter`.
    Jitter { delay: Duration, jitter: Duration },
    /// Nothing arrives for this long, and then everything does.
    Stall(Duration),
    /// Open connections are reset.
    Reset,
    /// Open connections go silent for good. New ones work.
    HalfOpen,
    /// The next chunk asked for is a 404 for this long.
    MissingChunk(Duration),
    /// The live playlist stays as it is for this long.
    StalePlaylist(Duration),
}

/// Stops on drop.
pub struct FaultyLink {
    address: SocketAddr,
    state: Arc<State>,
    accepting: JoinHandle<()>,
}

#[derive(Default)]
struct State {
    faults: Mutex<Faults>,
    resets: watch::Sender<()>,
    silences: watch::Sender<()>,
}

#[derive(Default)]
struct Faults {
    delay: Duration,
    jitter: Duration,
    stalled_until: Option<Instant>,
    /// Until when, and for which request once there has been one.
    missing: Option<(Instant, Option<String>)>,
    /// Until when, and the response once it has been fetched.
    stale: Option<(Instant, Option<Vec<u8>>)>,
}

impl FaultyLink {
    pub async fn to(server: SocketAddr) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (address, state) = (listener.local_addr()?, Arc::new(State::default()));
        let shared = state.clone();
        let accepting = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                while connections.try_join_next().is_some() {}
                connections.spawn(carry(shared.clone(), client, server));
            }
        });
        Ok(Self { address, state, accepting })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn inject(&self, fault: LinkFault) {
        let (mut faults, now) = (locked(&self.state.faults), Instant::now());
        match fault {
            LinkFault::Jitter { delay, jitter } => (faults.delay, faults.jitter) = (delay, jitter),
            LinkFault::Stall(length) => faults.stalled_until = Some(now + length),
            LinkFault::Reset => self.state.resets.send_replace(()),
            LinkFault::HalfOpen => self.state.silences.send_replace(()),
            LinkFault::MissingChunk(length) => faults.missing = Some((now + length, None)),
            LinkFault::StalePlaylist(length) => faults.stale = Some((now + length, None)),
        }
    }
}

impl Drop for FaultyLink {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

async fn carry(state: Arc<State>, mut client: TcpStream, address: SocketAddr) -> io::Result<()> {
    let (mut resets, mut silences) = (state.resets.subscribe(), state.silences.subscribe());
    let mut server = TcpStream::connect(address).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
    let (queue, queued) = mpsc::channel(QUEUED_READS);
    tokio::select! {
        result = requests(&state, from_client, to_server, address, queue.clone()) => result,
        result = async { tokio::try_join!(responses(&state, from_server, queue), deliver(&state, queued, to_client)) } => {
            result.map(drop)
        }
        _ = resets.changed() => client.set_zero_linger(),
        _ = silences.changed() => std::future::pending().await,
    }
}

/// Bytes for the client, and when they are due. No bytes is the end.
type Queue = mpsc::Sender<(Instant, Vec<u8>)>;

async fn requests(
    state: &State,
    mut from: ReadHalf<'_>,
    mut to: WriteHalf<'_>,
    server: SocketAddr,
    queue: Queue,
) -> io::Result<()> {
    let mut buffer = vec![0; 16 << 10];
    while let count @ 1.. = from.read(&mut buffer).await? {
        match own_answer(state, &buffer[..count], server).await? {
            Some(answer) => _ = queue.send((Instant::now(), answer)).await,
            None => to.write_all(&buffer[..count]).await?,
        }
    }
    Ok(())
}

async fn own_answer(state: &State, request: &[u8], server: SocketAddr) -> io::Result<Option<Vec<u8>>> {
    let text = String::from_utf8_lossy(request);
    let Some(line) = text.lines().next().filter(|line| line.starts_with("GET ")) else { return Ok(None) };
    let now = Instant::now();
    {
        let faults = &mut *locked(&state.faults);
        match (&mut faults.missing, &faults.stale) {
            (Some((until, which)), _) if now < *until && line.contains("/chunk-") => {
                return Ok((which.get_or_insert(line.to_owned()) == line).then(|| NOT_FOUND.to_vec()));
            }
            (_, Some((until, answer))) if now < *until && line.contains("/live.m3u8") => {
                if answer.is_some() {
                    return Ok(answer.clone());
                }
            }
            _ => return Ok(None),
        }
    }
    let (mut socket, mut answer) = (TcpStream::connect(server).await?, Vec::new());
    socket.write_all(format!("{line}\r\nHost: {server}\r\nConnection: close\r\n\r\n").as_bytes()).await?;
    socket.read_to_end(&mut answer).await?;
    if let Some((_, kept)) = &mut locked(&state.faults).stale {
        *kept = Some(answer.clone());
    }
    Ok(Some(answer))
}

async fn responses(state: &State, mut from: ReadHalf<'_>, queue: Queue) -> io::Result<()> {
    let mut buffer = vec![0; 16 << 10];
    loop {
        let count = from.read(&mut buffer).await?;
        let late = {
            let faults = locked(&state.faults);
            faults.delay + faults.jitter.mul_f64(fastrand::f64())
        };
        if queue.send((Instant::now() + late, buffer[..count].to_vec())).await.is_err() || count == 0 {
            return Ok(());
        }
    }
}

async fn deliver(
    state: &State,
    mut queued: mpsc::Receiver<(Instant, Vec<u8>)>,
    mut to: WriteHalf<'_>,
) -> io::Result<()> {
    while let Some((due, bytes)) = queued.recv().await.filter(|(_, bytes)| !bytes.is_empty()) {
        let due = due.max(locked(&state.faults).stalled_until.unwrap_or(due));
        if due > Instant::now() {
            sleep_until(due).await;
        }
        to.write_all(&bytes).await?;
    }
    Ok(())
}
