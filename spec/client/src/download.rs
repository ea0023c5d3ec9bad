//! An `http(s)` URL: a file, NDJSON without end, server-sent events or a playlist.

use std::io::{self, Read};

use bytes::{Buf, Bytes};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, Response};
use touchline_model::StreamError;
use url::Url;

use crate::live::{self, Opened};
use crate::open::Driver;
use crate::playlist::{self, Fetcher, MAX_PLAYLIST_BYTES, Playlist};
use crate::session::{Fault, Session};
use crate::{Link, Update, bytes_in, http, sse};

/// Enough to tell `#EXTM3U` after a byte-order mark.
const SNIFF_BYTES: usize = 10;

pub(crate) fn read(session: &Session, driver: &Driver, client: &Client, url: &Url) -> Result<(), Fault> {
    let opened = driver.run(open(session, client, url))?;
    if playlist::starts_one(&opened.head) {
        return driver.run(async {
            let found_at = playlist::found_at(url, opened.response.url());
            let text = http::read_body(opened.response, opened.head, MAX_PLAYLIST_BYTES).await?;
            let first = Playlist::parse(&text, found_at)?;
            playlist::read(session, &Fetcher::remote(client.clone()), url, Some(first)).await?;
            session.finish()
        });
    }
    if says_events(&opened.response) || sse::starts_one(&opened.head) {
        return driver.run(live::follow(session, client, url, Some(opened)));
    }
    let mut opened = Ok(opened);
    let mut link = Link::Recorded;
    // A body that is cut is asked for again, and what was already seen is dropped.
    while let Err(fault) = opened.and_then(|opened| read_body(session, driver, opened, &mut link)) {
        let wait = session.retry_after(fault)?;
        opened = driver.run(async {
            tokio::time::sleep(wait).await;
            open(session, client, url).await
        });
    }
    Ok(())
}

async fn open(session: &Session<'_>, client: &Client, url: &Url) -> Result<Opened, Fault> {
    let mut response = http::send(live::request(session, client, url)).await?;
    let mut head = Vec::new();
    while head.len() < SNIFF_BYTES
        && !says_events(&response)
        && let Some(bytes) = response.chunk().await.map_err(|error| http::link_fault(&error))?
    {
        head.extend_from_slice(&bytes);
    }
    Ok(Opened { response, head })
}

fn says_events(response: &Response) -> bool {
    response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"))
}

fn read_body(session: &Session, driver: &Driver, opened: Opened, link: &mut Link) -> Result<(), Fault> {
    let length = opened.response.content_length().map(|rest| rest + opened.head.len() as u64);
    let body = Body { driver, bytes: opened.head.into(), response: opened.response };
    let pass = session.new_pass();
    session.set_link(link.clone());
    let result = bytes_in::read(body, length, session.options.strictness, &mut |update| {
        match update {
            Update::Messages(batch) => session.deliver(batch, pass),
            Update::Link(now) => {
                *link = now.clone();
                session.set_link(now);
            }
            other => _ = session.sender.send(other),
        }
        !session.sender.is_closed()
    });
    result.map_err(|error| match error {
        StreamError::Io(error) if error.kind() == io::ErrorKind::Other => Fault::Link(error.to_string()),
        error => session.bad_stream(error),
    })
}

struct Body<'a> {
    driver: &'a Driver,
    response: Response,
    bytes: Bytes,
}

impl Read for Body<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.bytes.is_empty() {
            let next = async { self.response.chunk().await.map_err(|error| http::link_fault(&error)) };
            match self.driver.run(next).map_err(|fault| io::Error::other(fault.to_string()))? {
                Some(bytes) => self.bytes = bytes,
                None => return Ok(0),
            }
        }
        (&mut self.bytes).reader().read(buffer)
    }
}
