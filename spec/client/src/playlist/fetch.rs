//! Gets a playlist's files, from disk or the web.

use std::cell::OnceCell;
use std::io::Read;
use std::time::Duration;

use reqwest::Client;
use reqwest::redirect::Policy;
use touchline_model::unpack;
use url::Url;

use super::parse::Playlist;
use crate::error::file_reason;
use crate::http;
use crate::session::Fault;

pub(crate) const MAX_PLAYLIST_BYTES: usize = 32 << 20;
/// Several are held at once. The server closes a chunk at a quarter of this.
const MAX_CHUNK_BYTES: usize = 64 << 20;
/// A chunk is small and cached, so a longer wait is a dead connection, and a new one will be quicker.
const SILENCE: Duration = Duration::from_secs(15);

#[derive(Default)]
pub(crate) struct Fetcher {
    client: OnceCell<Client>,
}

/// A file's text, and whether its packing was damaged part of the way through.
pub(crate) struct Unpacked {
    pub text: Vec<u8>,
    pub is_cut_off: bool,
}

impl Fetcher {
    pub fn remote(client: Client) -> Self {
        Self { client: client.into() }
    }

    pub async fn playlist(&self, url: &Url) -> Result<Playlist, Fault> {
        let (bytes, found_at) = self.get(url, MAX_PLAYLIST_BYTES).await?;
        Playlist::parse(&unpacked(&bytes, MAX_PLAYLIST_BYTES)?.text, found_at)
    }

    pub async fn chunk(&self, url: &Url) -> Result<Unpacked, Fault> {
        let chunk = unpacked(&self.get(url, MAX_CHUNK_BYTES).await?.0, MAX_CHUNK_BYTES)?;
        if chunk.text.trim_ascii_start().starts_with(b"<") {
            return Err(Fault::Missing("the server sent a web page in its place".to_owned()));
        }
        Ok(chunk)
    }

    /// The bytes, and where they were found.
    async fn get(&self, url: &Url, limit: usize) -> Result<(Vec<u8>, Url), Fault> {
        if url.scheme() == "file" {
            let path = url.to_file_path().unwrap_or_default();
            return Ok((read_file(&path, limit)?, url.clone()));
        }
        let client = match self.client.get() {
            Some(client) => client,
            None => {
                let client = http::client(url, SILENCE, Policy::default)?;
                self.client.get_or_init(|| client)
            }
        };
        let response = http::send(client.get(url.clone())).await?;
        let found_at = found_at(url, response.url());
        Ok((http::read_body(response, Vec::new(), limit).await?, found_at))
    }
}

/// A response's URL, with the request's user and password if it is still the same server.
pub(crate) fn found_at(asked: &Url, answered: &Url) -> Url {
    let mut url = answered.clone();
    if url.origin() == asked.origin() {
        _ = url.set_username(asked.username());
        _ = url.set_password(asked.password());
    }
    url
}

pub(crate) fn read_file(path: &std::path::Path, limit: usize) -> Result<Vec<u8>, Fault> {
    let missing = |error: std::io::Error| Fault::Missing(file_reason(&error));
    match std::fs::metadata(path).map_err(missing)? {
        about if !about.is_file() => Err(Fault::Missing("it is not a plain file".to_owned())),
        about if about.len() > limit as u64 => Err(http::too_big(limit)),
        _ => std::fs::read(path).map_err(missing),
    }
}

fn unpacked(bytes: &[u8], limit: usize) -> Result<Unpacked, Fault> {
    let mut text = Vec::new();
    let result = unpack(bytes).and_then(|source| source.take(limit as u64 + 1).read_to_end(&mut text));
    match result {
        _ if text.len() > limit => Err(http::too_big(limit)),
        Err(error) if text.is_empty() => Err(Fault::Missing(error.to_string())),
        result => Ok(Unpacked { text, is_cut_off: result.is_err() }),
    }
}
