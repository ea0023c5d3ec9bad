//! Fetches what a stream refers to: avatars, faces, logos and spoken lines.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use reqwest::redirect::Policy;
use touchline_model::{Branding, printable};
use touchline_wire::Fault;
use touchline_wire::assets::{Refusal, resolve};
use touchline_wire::layout::INIT;
use url::Url;

use crate::branding::picture_uri;
use crate::error::file_reason;
use crate::folder::{match_folder, read_file};
use crate::http::{self, Purpose, link_fault};
use crate::{BrandingFile, Location};

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 5;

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
    branding: Option<Arc<BrandingFile>>,
}

impl Assets {
    /// `allow_remote` admits any web server. Files outside the stream's folder are never read.
    pub fn new(location: &Location, allow_remote: bool) -> Self {
        let folder = match location {
            Location::File(path) => folder_of(path),
            _ => None,
        };
        let base = match location {
            Location::Http(url) | Location::WebSocket(url) => Some(url.clone()),
            _ => folder.as_ref().and_then(|folder| Url::from_file_path(folder.join(INIT)).ok()),
        };
        Self { base, folder, allow_remote, branding: None }
    }

    /// Also gives the pictures of a branding that was put on the stream here.
    pub fn with_branding(self, branding: Option<Arc<BrandingFile>>) -> Self {
        Self { branding, ..self }
    }

    /// One of [`branding_pictures`](crate::branding_pictures), to be passed on. It must be the picture that its name
    /// says, or a stream could have any file beside it published.
    pub fn fetch_picture(&self, uri: &str) -> Result<Vec<u8>, AssetError> {
        let bytes = self.fetch(uri, Branding::MAX_PICTURE_BYTES)?;
        let other =
            || AssetError { uri: printable(uri).into(), reason: "it is not the picture of that name".into() };
        picture_uri(&bytes).filter(|name| name == uri).map(|_| bytes).ok_or_else(other)
    }

    /// Blocks, so call it off the window thread, and not from async code.
    pub fn fetch(&self, uri: &str, max_bytes: usize) -> Result<Vec<u8>, AssetError> {
        if let Some(picture) = self.branding.as_ref().and_then(|branding| branding.picture(uri)) {
            return Ok(picture.to_vec());
        }
        // Before touching the disk: on Windows, looking at a network path already logs in to it.
        let result = match self.resolve(uri) {
            Ok(url) if url.scheme() == "file" => self.read(&url, max_bytes),
            Ok(url) => self.download(url, max_bytes),
            Err(refusal) => Err(Fault::Missing(refusal.to_string())),
        };
        let uri = printable(uri).chars().take(200).collect();
        result.map_err(|fault| AssetError { uri, reason: fault.to_string() })
    }

    /// Whether [`fetch`](Self::fetch) has anything to try: the URI is allowed, and if it is a file, it is there.
    pub(crate) fn offers(&self, uri: &str) -> bool {
        self.resolve(uri)
            .is_ok_and(|url| url.scheme() != "file" || url.to_file_path().is_ok_and(|path| path.is_file()))
    }

    fn resolve(&self, uri: &str) -> Result<Url, Refusal> {
        resolve(self.base.as_ref(), uri, self.allow_remote)
    }

    fn read(&self, url: &Url, max_bytes: usize) -> Result<Vec<u8>, Fault> {
        let outside = || Fault::Missing(Refusal::OtherFolder.to_string());
        let folder = self.folder.as_ref().ok_or_else(outside)?;
        let path = url.to_file_path().map_err(|()| outside())?;
        let path = path.canonicalize().map_err(|error| Fault::Missing(file_reason(&error)))?;
        if path.starts_with(folder) { read_file(&path, max_bytes) } else { Err(outside()) }
    }

    fn download(&self, url: Url, max_bytes: usize) -> Result<Vec<u8>, Fault> {
        let redirects = || {
            let assets = self.clone();
            Policy::custom(move |attempt| match assets.resolve(attempt.url().as_str()) {
                Err(refusal) => attempt.error(refusal),
                Ok(_) if attempt.previous().len() > MAX_REDIRECTS => attempt.error("too many redirects"),
                Ok(_) => attempt.follow(),
            })
        };
        let request = http::client(Purpose::Files, &url, TIMEOUT, redirects)?.get(url).timeout(TIMEOUT);
        http::runtime()?.block_on(async {
            let mut response = request.send().await.map_err(|error| link_fault(&error))?;
            let (head, mut body) = (http::head(&response), Vec::new());
            while body.len() <= max_bytes
                && let Some(bytes) = response.chunk().await.map_err(|error| link_fault(&error))?
            {
                body.extend_from_slice(&bytes);
            }
            match head.status {
                300.. => Err(head.refusal(&body)),
                _ if body.len() > max_bytes => Err(Fault::too_big(max_bytes)),
                _ => Ok(body),
            }
        })
    }
}

fn folder_of(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let folder = if path.is_dir() { match_folder(&path) } else { path.parent()?.into() };
    folder.canonicalize().ok()
}
