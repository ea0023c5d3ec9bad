//! `touchline serve`: plays matches over WebSocket, server-sent events and chunks.

use std::io::Write;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use touchline_client::{FeedOptions, Location};
use touchline_model::printable;
use touchline_serve::{
    AddressRange, Config, Destination, INGEST_TOKEN_VARIABLE, MatchCard, Notice, S3Bucket, S3Credentials,
    Server, Source, SourceKind,
};
use touchline_site::{Address, NO_VIEWER};
use touchline_wire::key::key_of;

use crate::interrupt::Signals;
use crate::report::{self, Misuse};
use crate::source::{self, SourceFlags};
use crate::viewer_files;

#[derive(clap::Args)]
pub struct Args {
    /// One match each: a file, a folder, -, another server's URL, or sim:SEED. With none, and no ingest
    /// token, a simulated match
    #[arg(value_name = "SOURCE")]
    sources: Vec<String>,

    /// Address to listen on. Port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:4001", value_parser = address)]
    listen: SocketAddr,

    /// How fast replays run
    #[arg(long, value_name = "X", default_value = "1", value_parser = |text: &str| between(text, 0.01, 1e6))]
    speed: f64,

    /// Play each replay again when it ends, under a new match id
    #[arg(long = "loop")]
    repeat: bool,

    /// Also write chunks to a FOLDER or to s3://bucket/prefix, for a CDN. S3 takes AWS_ACCESS_KEY_ID,
    /// AWS_SECRET_ACCESS_KEY, and optionally AWS_SESSION_TOKEN, AWS_REGION and AWS_ENDPOINT_URL
    #[arg(long, value_name = "WHERE")]
    publish: Option<String>,

    /// Where the published pages will be on the web, which link previews need [default: as last given]
    #[arg(long, value_name = "URL", requires = "publish")]
    site_url: Option<Address>,

    /// Without S3 keys, use the machine's or container's role, from instance metadata
    #[arg(long, requires = "publish")]
    s3_instance_role: bool,

    /// Seconds of play in a chunk
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = |text: &str| between(text, 0.1, 60.0))]
    chunk_secs: f64,

    /// Accept matches pushed to /v1/ingest with the token in this file. TOUCHLINE_INGEST_TOKEN also turns it on
    #[arg(long, value_name = "FILE")]
    ingest_token_file: Option<PathBuf>,

    /// Speak commentary with a program that reads text and writes audio, such as "espeak-ng --stdout"
    #[arg(long, value_name = "COMMAND")]
    tts: Option<String>,

    /// Most sockets and event streams at once
    #[arg(long, value_name = "N", default_value_t = Config::default().max_viewers)]
    max_viewers: usize,

    /// Most sockets and event streams from one IP address [default: no limit]
    #[arg(long, value_name = "N")]
    max_per_address: Option<usize>,

    /// Believe the X-Forwarded-For of a proxy at this address, or in a block such as 10.0.0.0/8, for
    /// --max-per-address. May be repeated
    #[arg(long = "trusted-proxy", value_name = "ADDRESS", value_delimiter = ',')]
    trusted_proxies: Vec<AddressRange>,

    /// Seconds between pings. A viewer who misses four is dropped
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = |text: &str| between(text, 0.05, 3600.0))]
    heartbeat_secs: f64,

    #[command(flatten)]
    flags: SourceFlags,
}

pub fn run(mut args: Args) -> Result<()> {
    if args.tts.as_deref() == Some("auto") {
        bail!(Misuse(
            "a server does not choose a voice; give a command, such as --tts \"espeak-ng --stdout\""
                .to_owned()
        ));
    }
    let config = Config::default()
        .with_listen(args.listen)
        .with_speed(args.speed)
        .with_repeat(args.repeat)
        .with_chunk_ms((args.chunk_secs * 1000.0).round() as i64)
        .with_max_viewers(args.max_viewers)
        .with_max_per_address(args.max_per_address)
        .with_trusted_proxies(args.trusted_proxies)
        .with_heartbeat(Duration::from_secs_f64(args.heartbeat_secs))
        .with_ingest_token(ingest_token(args.ingest_token_file.as_deref())?)
        .with_publish(
            args.publish.as_deref().map(|text| destination(text, args.s3_instance_role)).transpose()?,
        )
        .with_app(viewer_files::load()?)
        .with_site_address(args.site_url)
        .with_branding(args.flags.branding()?.cloned())
        .with_tts(args.tts);
    let has_ingest = config.ingest_token.is_some();
    if args.sources.is_empty() && !has_ingest {
        args.sources.push(format!("sim:{}", std::time::UNIX_EPOCH.elapsed()?.as_secs() % 1_000_000));
    }
    if args.sources.iter().filter(|source| *source == "-").count() > 1 {
        bail!(Misuse("standard input can be only one of the sources".to_owned()));
    }
    let sources = args.sources.iter().map(|text| open(text, &args.flags)).collect::<Result<Vec<_>>>()?;
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(serve(config, sources, has_ingest));
    runtime.shutdown_timeout(Duration::from_millis(200));
    result
}

async fn serve(config: Config, sources: Vec<(Source, Location)>, has_ingest: bool) -> Result<()> {
    let (notices_in, notices) = unbounded_channel();
    let has_viewer = config.app.manifest().is_some();
    let server = Server::bind(config, move |notice| _ = notices_in.send(notice)).await?;
    let (address, source_count) = (server.address(), sources.len());
    for (source, location) in sources {
        server.add_source(source, Some(location)).await?;
    }
    let mut signals = Signals::catch()?;
    say(&format!("Serving at http://{address}/"));
    if !has_viewer {
        report::line(format_args!("note: {NO_VIEWER}"));
    }
    if has_ingest {
        say(&format!("  ingest     ws://{address}/v1/ingest"));
    }
    // On its own thread, so that a terminal or pipe that is not being read holds up no viewer.
    let (all_failed, have_all_failed) = tokio::sync::oneshot::channel();
    let printer = std::thread::spawn(move || {
        if print_notices(notices, address, if has_ingest { usize::MAX } else { source_count }) {
            _ = all_failed.send(());
        }
    });
    let mut result = Ok(());
    let stop = async {
        tokio::select! {
            () = signals.next() => {}
            Ok(()) = have_all_failed => result = Err(anyhow::anyhow!("there is nothing to serve")),
        }
    };
    server.run(stop).await;
    // A moment for the last notices.
    if !printer.is_finished() {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    result
}

/// True if all the sources fail before any match has begun.
fn print_notices(
    mut notices: UnboundedReceiver<Notice>,
    address: SocketAddr,
    mut sources_left: usize,
) -> bool {
    let title = |card: &MatchCard, between: &str| {
        printable(&format!("{}: {} {between} {}", card.match_id, card.teams[0], card.teams[1])).into_owned()
    };
    while sources_left > 0 {
        match notices.blocking_recv() {
            Some(Notice::Opened(card)) => {
                sources_left = usize::MAX;
                say(&format!(
                    "{}\n  watch      http://{address}/match/{}\n  websocket  ws://{address}{}\n  events     http://{address}{}\n  playlist   http://{address}{}",
                    title(&card, "v"),
                    key_of(&card.match_id),
                    card.websocket,
                    card.sse,
                    card.playlist,
                ));
            }
            Some(Notice::Ended(card)) => {
                let title = title(&card, &format!("{}-{}", card.score[0], card.score[1]));
                say(&format!("{title} has ended\n  archive    http://{address}{}", card.archive));
            }
            Some(Notice::Warning(text)) => report::line(format_args!("warning: {text}")),
            Some(Notice::SourceFailed(text)) => {
                sources_left -= 1;
                report::line(format_args!("error: {}", printable(&text)));
            }
            Some(_) => {}
            None => return false,
        }
    }
    true
}

/// A server outlives whatever was reading its output.
fn say(text: &str) {
    _ = writeln!(std::io::stdout(), "{text}");
}

fn open(text: &str, flags: &SourceFlags) -> Result<(Source, Location)> {
    let (sources, flags) = ([text.to_owned()], flags.clone());
    // A relay waits for its upstream for as long as it runs.
    let open = move || source::open(&sources, &flags, FeedOptions::default().with_give_up_after(None));
    let first = open()?;
    let location = Location::parse(text)?;
    let kind = match &location {
        Location::Stdin => SourceKind::Pipe,
        Location::File(path) if path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir()) => {
            SourceKind::Pipe
        }
        _ if first.is_generated => SourceKind::Generated,
        _ => SourceKind::Stored,
    };
    let source = Source {
        name: location.to_string(),
        kind,
        feed: first.feed,
        reopen: Box::new(move || Ok(open()?.feed)),
    };
    Ok((source, location))
}

pub fn ingest_token(file: Option<&Path>) -> Result<Option<String>> {
    let Some(file) = file else { return Ok(variable(INGEST_TOKEN_VARIABLE)) };
    let bytes =
        std::fs::read(file).with_context(|| format!("cannot read the token in {}", file.display()))?;
    let text = touchline_model::decode_text(&bytes);
    if text.trim().is_empty() {
        bail!("{} is empty; put a long random token in it", file.display());
    }
    Ok(Some(text.trim().to_owned()))
}

fn destination(text: &str, may_use_role: bool) -> Result<Destination> {
    let Some(path) = text.strip_prefix("s3://") else {
        if text.contains("://") {
            bail!(Misuse("--publish takes a folder or s3://bucket/prefix".to_owned()));
        }
        return Ok(Destination::Folder(text.into()));
    };
    let (bucket, prefix) = path.split_once('/').unwrap_or((path, ""));
    if bucket.is_empty() || !bucket.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)) {
        bail!(Misuse(format!("{text} names no valid bucket; write s3://bucket/prefix")));
    }
    let credentials = match variable("AWS_ACCESS_KEY_ID").zip(variable("AWS_SECRET_ACCESS_KEY")) {
        Some((id, secret)) => {
            S3Credentials::Keys { id, secret, session_token: variable("AWS_SESSION_TOKEN") }
        }
        None if may_use_role => S3Credentials::Ambient,
        None => bail!(
            "cannot publish to {text} without credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, \
             or pass --s3-instance-role"
        ),
    };
    Ok(Destination::S3(S3Bucket {
        bucket: bucket.to_owned(),
        prefix: prefix.to_owned(),
        region: ["AWS_REGION", "AWS_DEFAULT_REGION"].into_iter().find_map(variable),
        endpoint: ["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"].into_iter().find_map(variable),
        credentials,
    }))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// `host:port`, or a port alone on loopback.
fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.trim_start_matches(':').parse() {
        return Ok(SocketAddr::new(Config::default().listen.ip(), port));
    }
    let found = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "expected an address and a port, such as 127.0.0.1:4001".to_owned())
}

fn between(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("expected a number from {least} to {most}"))
}
