//! A site's folder. Whatever a page links to is written before the page, so it can be served meanwhile.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use touchline_client::Assets;
use touchline_model::{MatchInit, Millis};
use touchline_site::{
    APP_FOLDER, Address, App, Encoding, FIXED_PAGES, FRONT_PAGE, File, Host, INDEX, Index, Mode, Summary,
    is_our_page,
};
use touchline_wire::key::key_of;
use touchline_wire::layout::{STREAMS, stream_path};

use super::stream::StreamDraft;
use crate::report;

pub struct SiteFolder {
    root: PathBuf,
    app: App,
    address: Option<Address>,
}

impl SiteFolder {
    /// Writes nothing, but fails now if it could not go on without losing something.
    pub fn open(root: &Path, app: App, address: Option<Address>) -> Result<Self> {
        ensure!(!root.is_file(), "it is a file; name a folder");
        let site = Self { root: root.to_owned(), app, address };
        for page in FIXED_PAGES.into_iter().chain([FRONT_PAGE]) {
            let is_free = site.read(page)?.is_none_or(|html| is_our_page(&html));
            ensure!(is_free, "it has a {page} of its own; name another folder, such as a new one inside it");
        }
        site.index()?;
        Ok(site)
    }

    /// As it is on disk now, with this run's viewer and address.
    pub fn index(&self) -> Result<Index> {
        let stored = self.read(INDEX)?.map(|json| Index::parse(&json)).transpose();
        let mut index = stored.with_context(|| format!("its {INDEX} cannot be used"))?.unwrap_or_default();
        index.adopt(&self.app, self.address.as_ref());
        Ok(index)
    }

    pub fn draft(&self, init: &MatchInit, chunk_ms: Millis, assets: Option<Assets>) -> Result<StreamDraft> {
        StreamDraft::create(&self.root, init, chunk_ms, assets)
            .with_context(|| format!("cannot write in {}", self.root.display()))
    }

    /// Gives the match's title, and its page from the site's address or root.
    pub fn add(&self, draft: StreamDraft) -> Result<(String, String)> {
        let (key, timeline) = draft.commit(&self.root.join(STREAMS))?;
        let usual = key_of(&timeline.init().match_id);
        if key != usual {
            report::line(format_args!(
                "note: {STREAMS}/{usual} has other play, branding or chunks, so this is {key}; to replace it, delete it first"
            ));
        }
        let summary = Summary::of(&key, &timeline, false);
        let mut index = self.index()?;
        index.put(summary.clone());
        // Deleting a match's stream is how it is taken off the site.
        index.retain(|known| self.root.join(STREAMS).join(known.key()).is_dir());
        let site = index.site(Host::Folder);

        self.write_app()?;
        // Every page, since the viewer or the address may have changed.
        let pages =
            index.matches().iter().flat_map(|known| site.match_files(known)).chain(site.fixed_files());
        let picture = |uri: &str| Some((uri.to_owned(), self.read(&stream_path(&key, uri)).ok()??.into()));
        let card = File::card(&summary, &summary.pictures().filter_map(picture).collect());
        for file in [card].into_iter().chain(pages) {
            self.write(&file.path, &file.bytes)?;
        }
        self.write(INDEX, &index.to_json())?;
        self.write(FRONT_PAGE, &site.front_file(index.matches()).bytes)?;
        let base = index.address().map(ToString::to_string).unwrap_or_default();
        Ok((summary.title(), base + &site.match_link(&summary, Mode::Live)))
    }

    /// An earlier viewer's files stay, for pages that are open or cached.
    fn write_app(&self) -> Result<()> {
        for name in self.app.names() {
            for encoding in Encoding::ALL {
                let path = format!("{APP_FOLDER}/{name}{}", encoding.suffix());
                if !self.root.join(&path).exists()
                    && let Some(bytes) = self.app.file(name, encoding)
                {
                    self.write(&path, &bytes.with_context(|| format!("the viewer's {name} is damaged"))?)?;
                }
            }
        }
        Ok(())
    }

    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        match fs::read(self.root.join(path)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            result => result.map(Some),
        }
    }

    /// Leaves a file that is already right, so that an upload after this sends only what changed.
    fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let write = || {
            if self.read(path)?.as_deref() == Some(bytes) {
                return Ok(());
            }
            let path = self.root.join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            touchline_files::replace(&path, bytes)
        };
        write().context(path.to_owned())
    }
}
