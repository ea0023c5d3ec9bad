//! Picks the transport for a location, by content.

use std::fs::File;
use std::io::Read;

use reqwest::redirect::Policy;
use tokio::runtime::Runtime;

use crate::error::file_reason;
use crate::playlist::{self, Fetcher, is_chunk_source};
use crate::session::{Fault, Session};
use crate::{FeedError, FeedOptions, FeedSender, Link, Location, bytes_in, download, http, live};

pub(crate) fn read(location: &Location, options: &FeedOptions, sender: &FeedSender) -> Result<(), FeedError> {
    let session = Session::new(location, options, sender);
    read_from(location, &session).map_err(|fault| session.error(fault))
}

fn read_from(location: &Location, session: &Session) -> Result<(), Fault> {
    match location {
        Location::Stdin => read_bytes(session, std::io::stdin(), None),
        Location::File(path) if path.is_dir() || is_chunk_source(path) => {
            let first = playlist::local_playlist(session, path)?;
            let url = first.url.clone();
            Driver::new(session.sender)?.run(playlist::read(
                session,
                &Fetcher::default(),
                &url,
                Some(first),
            ))?;
            session.finish()
        }
        Location::File(path) => {
            let file = File::open(path).map_err(|error| Fault::Missing(file_reason(&error)))?;
            let length = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
            read_bytes(session, file, length)
        }
        Location::Http(url) | Location::WebSocket(url) => {
            session.set_link(Link::Connecting);
            let driver = Driver::new(session.sender)?;
            let client = http::client(url, session.options.dead_after, Policy::default)?;
            match location {
                Location::Http(_) => download::read(session, &driver, &client, url),
                _ => driver.run(live::follow(session, &client, url, None)),
            }
        }
    }
}

fn read_bytes(session: &Session, source: impl Read + Send, length: Option<u64>) -> Result<(), Fault> {
    session.set_link(Link::Recorded);
    bytes_in::read(source, length, session.options.strictness, &mut |update| session.sender.send(update))
        .map_err(|error| session.bad_stream(error))
}

/// Runs the feed's network work on the feed's own thread, and stops it when the feed is dropped.
pub(crate) struct Driver {
    runtime: Runtime,
    sender: FeedSender,
}

impl Driver {
    fn new(sender: &FeedSender) -> Result<Self, Fault> {
        Ok(Self { runtime: runtime()?, sender: sender.clone() })
    }

    pub fn run<T>(&self, work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
        self.runtime.block_on(async {
            tokio::select! {
                result = work => result,
                () = self.sender.closed() => Err(Fault::Fatal(FeedError::Source("the feed was dropped".into()))),
            }
        })
    }
}

pub(crate) fn runtime() -> Result<Runtime, Fault> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| http::link_fault(&error))
}
