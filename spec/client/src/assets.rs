//! Fetches what a stream refers to: avatars, faces and spoken lines.
//!
//! A stream is not trusted. Left unchecked, its URIs could read this machine's files or probe its network.

use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::redirect::Policy;
use touchline_model::printable;
use url::Url;

use crate::error::file_reason;
use crate::layout::INIT;
use crate::playlist::read_file;
use crate::session::Fault;
use crate::{Location, http};

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 5;
const ELSEWHERE: &str =
    "it lies outside the stream's own server or folder, and remote assets are not allowed";

#[derive(Debug, thiserror::Error)]
#[error("cannot load {uri}: {reason}")]
pub struct AssetError {
    uri: String,
    reason: String,
}

#[derive(Clone, Debug)]
pub struct Assets {
    /// What URIs are relative to. Standard input has nothing.
    base: Option<Url>,
    folder: Option<PathBuf>,
    allow_remote: bool,
}

impl Assets {
    /// `allow_remote` admits any web server. Files outside the stream's folder are never read.
    pub fn new(location: &Location, allow_remote: bool) -> Self {
        let folder = match location {
            Location::File(path) => folder_of(path),
            _ => None,
        };
        let base = match location {
            Location::Http(url) | Location::WebSocket(url) => Some(http::as_http(url)),
            _ => folder.as_ref().and_then(|folder| Url::from_file_path(folder.join(INIT)).ok()),
        };
        Self { base, folder, allow_remote }
    }

    /// Blocks, so call it off the window thread, and not from async code.
    pub fn fetch(&self, uri: &str, max_bytes: usize) -> Result<Vec<u8>, AssetError> {
        let url = Url::options().base_url(self.base.as_ref()).parse(uri);
        let result = match url {
            Ok(url) if url.scheme() == "file" => self.read(&url, max_bytes),
            Ok(url) if matches!(url.scheme(), "http" | "https") => self.download(url, max_bytes),
            Ok(url) => Err(Fault::Missing(format!("{}: URIs are not supported", url.scheme()))),
            Err(error) => Err(Fault::Missing(error.to_string())),
        };
        let uri = printable(uri).chars().take(200).collect();
        result.map_err(|fault| AssetError { uri, reason: fault.to_string() })
    }

    fn read(&self, url: &Url, max_bytes: usize) -> Result<Vec<u8>, Fault> {
        let outside = || Fault::Missing("it lies outside the stream's own folder".to_owned());
        let folder = self.folder.as_ref().ok_or_else(outside)?;
        // Checked before touching the disk too: on Windows, looking at a network path already logs in to it.
        let is_inside = |url: &Url| self.base.as_ref().and_then(|base| base.make_relative(url));
        is_inside(url).filter(|relative| !relative.starts_with("../")).ok_or_else(outside)?;
        let path = url.to_file_path().map_err(|()| outside())?;
        let path = path.canonicalize().map_err(|error| Fault::Missing(file_reason(&error)))?;
        if path.starts_with(folder) { read_file(&path, max_bytes) } else { Err(outside()) }
    }

    fn download(&self, url: Url, max_bytes: usize) -> Result<Vec<u8>, Fault> {
        if !self.may_reach(&url) {
            return Err(Fault::Missing(ELSEWHERE.to_owned()));
        }
        let redirects = || {
            let assets = self.clone();
            Policy::custom(move |attempt| match attempt.previous().len() {
                _ if !assets.may_reach(attempt.url()) => attempt.error(ELSEWHERE),
                hops if hops > MAX_REDIRECTS => attempt.error("too many redirects"),
                _ => attempt.follow(),
            })
        };
        let client = http::client(&url, TIMEOUT, redirects)?;
        crate::open::runtime()?.block_on(async {
            http::read_body(http::send(client.get(url).timeout(TIMEOUT)).await?, Vec::new(), max_bytes).await
        })
    }

    fn may_reach(&self, url: &Url) -> bool {
        self.allow_remote || self.base.as_ref().is_some_and(|base| base.origin() == url.origin())
    }
}

fn folder_of(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let folder = if path.is_dir() { crate::playlist::match_folder(&path) } else { path.parent()?.into() };
    folder.canonicalize().ok()
}
