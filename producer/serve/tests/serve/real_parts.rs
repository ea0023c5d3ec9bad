//! nginx, SeaweedFS, Node and eSpeak NG. A test whose part is not installed says so and passes.
#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use touchline_client::{Assets, Location};
use touchline_model::{Event, EventKind, Message};
use touchline_serve::{Destination, S3Bucket, S3Credentials, Server};

use crate::pages::with_viewer;
use crate::rig::{Rig, config, transports};
use crate::{Client, eventually, parse, sample_match, split};

fn find(program: &str) -> Option<PathBuf> {
    let path = std::env::var("PATH").unwrap_or_default() + ":/usr/sbin";
    let found = std::env::split_paths(&path).map(|folder| folder.join(program)).find(|file| file.is_file());
    found.or_else(|| skipped(program))
}

fn skipped<T>(part: &str) -> Option<T> {
    // Straight to standard error, which the test harness does not capture.
    _ = writeln!(std::io::stderr(), "skipped: {part} is not installed");
    None
}

/// From below the range of outgoing connections, which would take a port between this and its use.
fn free_ports<const N: usize>() -> [u16; N] {
    let bind = || TcpListener::bind(("127.0.0.1", fastrand::u16(10_000..30_000))).ok();
    [(); N].map(|()| eventually("a port was free", bind)).map(|port| port.local_addr().unwrap().port())
}

/// A program that listens on `port` until this is dropped.
struct Daemon(Child);

impl Daemon {
    fn start(command: &mut Command, port: u16) -> Self {
        let daemon = Self(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        eventually(&format!("{command:?} listened"), || TcpStream::connect(("127.0.0.1", port)).ok());
        daemon
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // nginx's workers would outlive a kill.
        _ = rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::QUIT,
        );
        _ = self.0.wait();
    }
}

/// nginx with the documented config, and its plain and TLS addresses.
fn edge(folder: &Path, origin: SocketAddr) -> Option<(Daemon, [SocketAddr; 2])> {
    let nginx = find("nginx")?;
    let addresses = free_ports().map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
    let config = include_str!("../../../../docs/nginx.conf")
        .replace("127.0.0.1:4001", &origin.to_string())
        .replace("127.0.0.1:8080", &addresses[0].to_string())
        .replace("127.0.0.1:8443", &addresses[1].to_string())
        .replace("worker_processes auto;", "worker_processes 2; worker_shutdown_timeout 1s;");
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let (certificate, key) = (identity.cert.pem(), identity.signing_key.serialize_pem());
    for (name, text) in [("nginx.conf", config), ("edge.crt", certificate), ("edge.key", key)] {
        fs::write(folder.join(name), text).unwrap();
    }
    // Started by root, the workers run as nobody.
    fs::set_permissions(folder, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = Command::new(nginx);
    command.arg("-p").arg(folder).args(["-c", "nginx.conf", "-e", "error.log"]);
    Some((Daemon::start(&mut command, addresses[0].port()), addresses))
}

#[test]
fn behind_nginx_the_origin_serves_each_chunk_once_however_many_watch() {
    let (messages, folder) = (sample_match(6), tempfile::tempdir().unwrap());
    let (opening, rest) = split(&messages, 2500);
    let publish = Some(Destination::Folder(folder.path().join("published")));
    let mut rig = Rig::live(with_viewer(config()).with_publish(publish), opening);
    let Some((_nginx, [address, _])) = edge(folder.path(), rig.address) else { return };
    let began = std::time::Instant::now();
    let [socket, events, playlist] = transports(address);
    let urls = [socket, events, format!("http://{address}/published/streams/test/live.m3u8")];
    let urls = urls.into_iter().chain(std::iter::repeat_n(playlist, 20));
    let mut clients: Vec<_> = urls.map(|url| Client::recorder(&url)).collect();
    clients.iter_mut().for_each(|client| _ = client.read_to_frame(1000));
    rig.end_with(rest);
    for (number, client) in clients.into_iter().enumerate() {
        let got = client.read_to_end();
        assert!(got == messages, "client {number} had {:?}", crate::outline(&got));
    }

    let chunks = rig.get("/streams/test/archive.m3u8").text().matches("chunk-").count();
    assert_eq!(
        rig.metric("touchline_file_requests_total{file=\"chunk\"}"),
        chunks as f64 + 1.0,
        "and init.json"
    );
    let polls = rig.metric("touchline_file_requests_total{file=\"playlist\"}");
    assert!(polls <= began.elapsed().as_secs_f64() + 4.0, "{polls} playlist requests");
    let get = |path: &str| {
        let url = format!("http://{address}{path}");
        rig.request(|client| client.get(url).header("accept-encoding", "gzip")).unwrap()
    };
    eventually("it had its pages", || (get("/published/").status == 200).then_some(()));
    eventually("it had a card", || (get("/published/match/test/card.png").status == 200).then_some(()));
    let stream =
        ["live.m3u8", "init.json", "chunk-000001.ndjson.gz"].map(|name| format!("streams/test/{name}"));
    for name in stream.iter().map(String::as_str).chain(["app/viewer-1.wasm", "match/test/card.png"]) {
        let [cached, published] = ["", "/published"].map(|place| {
            let reply = get(&format!("{place}/{name}"));
            ["content-type", "cache-control", "content-encoding"].map(|name| reply.headers.get(name).cloned())
        });
        assert_eq!(cached, published, "{name}");
    }
    let early = get("/published/streams/test/chunk-000099.ndjson.gz");
    assert!(early.status == 404 && !early.headers.contains_key("cache-control"));
    assert_eq!(early.headers["access-control-allow-origin"], "*");
}

/// Trust is set by the environment, so the trusting half runs in a second copy of this test.
#[test]
#[cfg(target_os = "linux")]
fn every_transport_works_over_tls_once_the_certificate_is_trusted() {
    let secure =
        |address: &str| transports(address.parse().unwrap()).map(|url| url.replacen("://", "s://", 1));
    if let Ok(address) = std::env::var("TOUCHLINE_TEST_EDGE") {
        return secure(&address)
            .iter()
            .for_each(|url| assert!(Client::recorder(url).read_to_end() == sample_match(2)));
    }
    let (mut rig, folder) = (Rig::live(config(), &sample_match(2)), tempfile::tempdir().unwrap());
    rig.end_with(&[]);
    let Some((_nginx, [_, address])) = edge(folder.path(), rig.address) else { return };
    for url in secure(&address.to_string()) {
        let last = Client::recorder(&url).feed.last();
        assert!(
            matches!(&last, Some(touchline_client::Update::Failed(error)) if error.to_string().contains("SSL_CERT_FILE")),
            "{last:?}"
        );
    }
    let mut trusting = Command::new(std::env::current_exe().unwrap());
    trusting.arg("every_transport_works_over_tls").env("TOUCHLINE_TEST_EDGE", address.to_string());
    let output = trusting.env("SSL_CERT_FILE", folder.path().join("edge.crt")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "{output:?}");
}

#[test]
fn nodes_ws_gets_plain_json_with_match_init_first() {
    const SCRIPT: &str = "
        const socket = new (require('ws'))(process.argv[1]);
        socket.on('message', (data, binary) => binary || console.log(JSON.stringify(JSON.parse(data))));
        socket.on('close', code => { process.exitCode = code === 1000 ? 0 : 1; });";
    let Some(node) = find("node") else { return };
    let run = |script: &str, url: &str| {
        let mut command = Command::new(&node);
        command.env("NODE_PATH", "/usr/share/nodejs").args(["-e", script, url]).stdout(Stdio::piped());
        command.stderr(Stdio::null()).spawn().unwrap()
    };
    if !run("require('ws')", "").wait().unwrap().success() {
        return skipped("Node's ws").unwrap_or(());
    }
    let messages = sample_match(3);
    let mut rig = Rig::live(config(), &messages[..2]);
    let client = run(SCRIPT, &format!("ws://{}/v1/match/test?shed=false", rig.address));
    eventually("it joined", || (rig.metric("touchline_messages_sent_total") >= 2.0).then_some(()));
    rig.end_with(&messages[2..]);
    let output = client.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.starts_with(br#"{"type":"match.init""#));
    assert!(parse(&output.stdout) == messages);
}

#[test]
fn espeak_speaks_commentary_that_never_reaches_a_shell() {
    let Some(espeak) = find("espeak-ng") else { return };
    let folder = tempfile::tempdir().unwrap();
    let text = format!("--version $(touch {0}); touch {0}", folder.path().join("ran").display());
    let mut messages = sample_match(1);
    messages.push(
        Event::new(950, EventKind::Commentary { text, speaker: None, voice_id: None, audio_uri: None })
            .into(),
    );
    for (id, output) in [("test", "--stdout"), ("test-2", "-w {out}")] {
        let (tts, publish) = (
            Some(format!("'{}' {output}", espeak.display())),
            Some(Destination::Folder(folder.path().into())),
        );
        let mut rig = Rig::live(config().with_tts(tts).with_publish(publish), &messages);
        rig.end_with(&[]);
        let published = folder.path().join("streams").join(id);
        eventually("it was published", || published.join("live.m3u8").exists().then_some(()));
        for source in [format!("ws://{}/v1/match/{id}", rig.address), published.display().to_string()] {
            let last = Client::recorder(&source).read_to_end().pop();
            let Some(Message::Event(Event {
                kind: EventKind::Commentary { audio_uri: Some(uri), .. }, ..
            })) = last
            else {
                panic!("no audio_uri in {last:?}");
            };
            let audio = Assets::new(&Location::parse(&source).unwrap(), false).fetch(&uri, 1 << 24).unwrap();
            assert!(audio.len() > 40_000 && audio.starts_with(b"RIFF"));
            assert_eq!(audio[4..8], (audio.len() as u32 - 8).to_le_bytes(), "the header's length is true");
        }
    }
    assert!(!folder.path().join("ran").exists());
}

#[test]
fn a_speech_command_that_cannot_work_stops_the_start() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    for (command, words) in
        [("no-such-voice", "was not found"), ("false", "it failed"), ("true", "no audio"), ("'", "quote")]
    {
        let server = runtime.block_on(Server::bind(config().with_tts(Some(command.to_owned())), drop));
        assert!(server.err().unwrap().to_string().contains(words), "{command}");
    }
}

#[test]
fn s3_gets_the_match_with_its_headers_across_a_restart_and_an_outage() {
    let named = std::env::var_os("TOUCHLINE_WEED").filter(|path| !path.is_empty()).map(PathBuf::from);
    let Some(weed) = named.or_else(|| find("weed")) else { return };
    let (messages, folder) = (sample_match(8), tempfile::tempdir().unwrap());
    let identities = r#"{"identities": [
        {"name": "test", "credentials": [{"accessKey": "key", "secretKey": "secret"}], "actions": ["Admin"]},
        {"name": "anonymous", "actions": ["Read"]}]}"#;
    fs::write(folder.path().join("s3.json"), identities).unwrap();
    let ports: [u16; 8] = free_ports();
    let mut command = Command::new(weed);
    command.current_dir(folder.path()).args([
        "server",
        "-dir=.",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-s3",
    ]);
    command.args([
        "-s3.config=s3.json",
        "-s3.port.iceberg=0",
        "-master.peers=none",
        "-master.telemetry=false",
    ]);
    command.args(["-master.volumeSizeLimitMB=16", "-volume.max=32"]);
    for (part, ports) in ["s3", "filer", "master", "volume"].iter().zip(ports.chunks(2)) {
        command.args([format!("-{part}.port={}", ports[0]), format!("-{part}.port.grpc={}", ports[1])]);
    }
    let _weed = Daemon::start(&mut command, ports[0]);
    let s3 = SocketAddr::from(([127, 0, 0, 1], ports[0]));
    let helper = Rig::serving(config(), Vec::new());
    let create =
        |client: reqwest::Client| client.post(format!("http://127.0.0.1:{}/buckets/matches/", ports[2]));
    eventually("there was a bucket", || helper.request(create).ok().filter(|reply| reply.status == 201));
    let link = helper.link_to(s3);
    let with_secret = |secret: &str| {
        with_viewer(config()).with_publish(Some(Destination::S3(S3Bucket {
            bucket: "matches".to_owned(),
            prefix: "cup".to_owned(),
            region: None,
            endpoint: Some(format!("http://{}", link.address())),
            credentials: S3Credentials::Keys {
                id: "key".to_owned(),
                secret: secret.to_owned(),
                session_token: None,
            },
        })))
    };
    let url = |name: &str| format!("http://{s3}/matches/cup/streams/test/{name}");
    let get = |name: &str| helper.request(|client| client.get(url(name))).unwrap();
    let listed = |text: &str| eventually(text, || get("live.m3u8").text().contains(text).then_some(()));

    let mut first = Rig::live(with_secret("secret"), split(&messages, 3500).0);
    listed("chunk-000004");
    first.stop();
    let chunk = get("chunk-000001.ndjson.gz");
    let (again, rest) = split(&messages, 5000);
    let mut second = Rig::live(with_secret("secret"), again);
    link.inject(touchline_bench::LinkFault::HalfOpen);
    second.end_with(rest);
    assert!(Client::recorder(&transports(second.address)[0]).read_to_end() == messages);
    listed("ENDLIST");

    assert!(Client::recorder(&url("live.m3u8")).read_to_end() == messages);
    assert_eq!(get("chunk-000001.ndjson.gz").headers["last-modified"], chunk.headers["last-modified"]);
    assert_eq!(chunk.headers["cache-control"], "public, max-age=31536000, immutable");
    assert_eq!(chunk.headers["content-type"], "application/x-ndjson");
    assert_eq!(get("live.m3u8").headers["cache-control"], "public, max-age=1");
    let from_root = |path: &str| {
        let url = format!("http://{s3}/matches/cup/{path}");
        helper.request(|client| client.get(url).header("accept-encoding", "gzip")).unwrap()
    };
    eventually("it had a page", || {
        from_root("index.html").text().contains("match/test/index.html").then_some(())
    });
    assert_eq!(from_root("match/test/index.html").headers["content-type"], "text/html; charset=utf-8");
    let wasm = from_root("app/viewer-1.wasm").headers;
    assert_eq!([&wasm["content-type"], &wasm["content-encoding"]], ["application/wasm", "gzip"]);
    assert!(second.get("/streams/test/chunk-000001.ndjson.gz").body.starts_with(b"\x1f\x8b"));
    let refused = tokio::runtime::Runtime::new().unwrap().block_on(Server::bind(with_secret("wrong"), drop));
    assert!(refused.err().unwrap().to_string().contains("access was denied"));
}
