//! The server's settings.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use ipnet::IpNet;
use touchline_client::BrandingFile;
use touchline_model::Millis;
use touchline_site::{Address, App};

/// The environment variable that may hold the ingest token.
pub const INGEST_TOKEN_VARIABLE: &str = "TOUCHLINE_INGEST_TOKEN";

#[derive(Clone, derive_setters::Setters)]
#[setters(prefix = "with_")]
#[non_exhaustive]
pub struct Config {
    pub listen: SocketAddr,
    /// How fast replays run. A live source keeps its own pace.
    pub speed: f64,
    /// Play each replay again when it ends, under a new match id.
    pub repeat: bool,
    pub chunk_ms: Millis,
    /// Lowered to what the limit on open files allows.
    pub max_viewers: usize,
    pub max_per_address: Option<usize>,
    /// Proxies whose `X-Forwarded-For` is believed. With none, a viewer's address is that of its connection.
    pub trusted_proxies: Vec<AddressRange>,
    /// How often a viewer is pinged. One who misses four is dropped.
    pub heartbeat: Duration,
    /// Ingest is off without one.
    pub ingest_token: Option<String>,
    pub publish: Option<Destination>,
    /// A program and its arguments, split as a shell would but never run by one.
    pub tts: Option<String>,
    /// Where chunks are kept while they are served. With none, the system's temporary folder.
    pub temp_folder: Option<PathBuf>,
    /// What pages load. The default has no viewer, and its pages say so.
    pub app: App,
    /// Where the published pages will be seen.
    pub site_address: Option<Address>,
    /// For the pages, and for matches that are pushed to the server. A [`Source`](crate::Source)'s feed must be
    /// [`branded`](touchline_client::Feed::branded) with it too.
    pub branding: Option<Arc<BrandingFile>>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 4001).into(),
            speed: 1.0,
            repeat: false,
            chunk_ms: 1000,
            max_viewers: 20_000,
            max_per_address: None,
            trusted_proxies: Vec::new(),
            heartbeat: Duration::from_secs(10),
            ingest_token: None,
            publish: None,
            tts: None,
            temp_folder: None,
            app: App::default(),
            site_address: None,
            branding: None,
        }
    }
}

impl Config {
    pub(crate) fn channel(&self) -> Option<&str> {
        self.branding.as_ref().map(|branding| &*branding.look().name)
    }
}

/// One IP address, or a block such as `10.0.0.0/8`. Parse it from text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressRange(IpNet);

impl AddressRange {
    pub(crate) fn contains(self, address: IpAddr) -> bool {
        self.0.contains(&address)
    }
}

impl FromStr for AddressRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range =
            text.trim().parse().or_else(|_| text.trim().parse().map(|one: IpAddr| one.to_canonical().into()));
        range.map(Self).map_err(|_| "expected an IP address, or a block such as 10.0.0.0/8".to_owned())
    }
}

/// Where `--publish` writes. A match goes under `streams/<id>/`, as on the server.
#[derive(Clone)]
#[non_exhaustive]
pub enum Destination {
    Folder(PathBuf),
    S3(S3Bucket),
}

#[derive(Clone)]
pub struct S3Bucket {
    pub bucket: String,
    pub prefix: String,
    pub region: Option<String>,
    /// For a store other than Amazon's.
    pub endpoint: Option<String>,
    pub credentials: S3Credentials,
}

#[derive(Clone)]
pub enum S3Credentials {
    Keys {
        id: String,
        secret: String,
        session_token: Option<String>,
    },
    /// The machine's or container's role. Nothing else ever consults instance metadata.
    Ambient,
}
