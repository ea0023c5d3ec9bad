//! The pages. Every URL in one is relative to it, so a site works under any prefix.
//!
//! A page's `root` leads from it to the front page: empty, `../` or `../../`.

mod document;
mod front;
mod parts;
mod viewer;

use std::fmt;

pub(crate) use document::GENERATORS;
use touchline_wire::layout::{ARCHIVE, LIVE, stream_path};

use crate::{Address, Manifest, Summary};

/// What will hand the pages out, which decides how they link to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Host {
    /// `touchline serve`, which also has sockets.
    Server,
    /// A web server that answers a folder with its `index.html`.
    Folder,
    /// An object store, where a page must be named in full.
    Bucket,
}

/// Which of a match's two pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// At the live edge. Once the match has ended, it is a replay too.
    Live,
    Replay,
}

impl Mode {
    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Live => "match",
            Self::Replay => "replay",
        }
    }
}

#[non_exhaustive]
pub struct Page {
    pub html: String,
    /// Its `Content-Security-Policy`, which the page also states itself for hosts that send no headers.
    pub policy: String,
}

#[derive(Clone, Copy)]
pub struct Site<'a> {
    host: Host,
    viewer: Option<&'a Manifest>,
    pub(crate) address: Option<&'a Address>,
    channel: Option<&'a str>,
}

impl<'a> Site<'a> {
    pub fn new(host: Host, viewer: Option<&'a Manifest>, address: Option<&'a Address>) -> Self {
        Self { host, viewer, address, channel: None }
    }

    /// Puts a channel's name on the pages, in place of ours.
    pub fn of_channel(self, channel: Option<&'a str>) -> Self {
        Self { channel, ..self }
    }

    /// A match's page, from the root.
    pub fn match_link(&self, summary: &Summary, mode: Mode) -> String {
        self.link(&format!("{}/{}", mode.folder(), summary.key))
    }

    fn link(&self, page: &str) -> String {
        match self.host {
            Host::Server => page.to_owned(),
            Host::Folder => format!("{page}/"),
            Host::Bucket => format!("{page}/index.html"),
        }
    }

    fn front_link(&self, root: &str) -> String {
        match (self.host, root) {
            (Host::Bucket, _) => format!("{root}index.html"),
            (_, "") => "./".to_owned(),
            _ => root.to_owned(),
        }
    }
}

fn playlist(summary: &Summary, mode: Mode) -> String {
    stream_path(&summary.key, if mode == Mode::Live && summary.is_live { LIVE } else { ARCHIVE })
}

/// Text that stays text, between tags or in a quoted attribute.
struct Text<T>(T);

impl<T: AsRef<str>> fmt::Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            c => fmt::Write::write_char(f, c),
        })
    }
}
