//! One match's chunks, playlists and summary, gathered out of sight until they are whole.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use flate2::Crc;
use touchline_client::{Assets, ChunkFolder};
use touchline_files::DraftFolder;
use touchline_model::{Change, MatchInit, Message, Millis, Timeline};
use touchline_wire::key::key_of;
use touchline_wire::layout::{ARCHIVE, INIT, LIVE, Listing, chunk_name};

pub struct StreamDraft {
    hidden: DraftFolder,
    chunks: ChunkFolder,
    chunk_ms: Millis,
    timeline: Timeline,
}

impl StreamDraft {
    /// The branding's pictures and the spoken lines are copied from `assets`.
    pub fn create(parent: &Path, init: &MatchInit, chunk_ms: Millis, assets: Option<Assets>) -> Result<Self> {
        let hidden = DraftFolder::create_in(parent)?;
        let mut chunks = ChunkFolder::create(&files_in(&hidden), chunk_ms)?.with_speech_from(assets);
        chunks.write(&init.clone().into())?;
        Ok(Self { hidden, chunks, chunk_ms, timeline: Timeline::new(init.clone())? })
    }

    pub fn is_of(&self, init: &MatchInit) -> bool {
        self.timeline.init().match_id == init.match_id
    }

    pub fn push(&mut self, message: &Message) -> Result<()> {
        if self.timeline.push(message)? == Change::None && !matches!(message, Message::Other(_)) {
            return Ok(());
        }
        Ok(self.chunks.write(message)?)
    }

    /// Puts the match in `streams` under its id, or under `ID-2` and so on if that holds other play.
    /// Gives the name, and the match.
    pub fn commit(self, streams: &Path) -> Result<(String, Timeline)> {
        let id = &self.timeline.init().match_id;
        ensure!(
            self.timeline.frame_count() > 0,
            "the match {id} has no frames, so there is nothing to watch"
        );
        self.chunks.finish()?;
        let draft = files_in(&self.hidden);
        let archive = write_playlists(&draft, self.chunk_ms)?;

        fs::create_dir_all(streams)?;
        for key in std::iter::once(key_of(id)).chain((2..).map(|run| key_of(&format!("{id}-{run}")))) {
            let folder = streams.join(&key);
            if !folder.try_exists()? {
                fs::rename(&draft, folder)?;
            } else if fs::read(folder.join(ARCHIVE)).is_ok_and(|there| there == archive.as_bytes()) {
                restore_missing(&draft, &folder)?;
            } else {
                continue;
            }
            return Ok((key, self.timeline));
        }
        unreachable!("there is no end to the names")
    }
}

fn files_in(hidden: &DraftFolder) -> PathBuf {
    hidden.path().join("stream")
}

/// Each name carries a checksum of the whole match. So equal playlists mean equal matches, and a cache never
/// mixes two that had one folder in turn. Gives the archive.
fn write_playlists(folder: &Path, chunk_ms: Millis) -> io::Result<String> {
    let (mut count, mut checksum) = (0, Crc::new());
    checksum.update(&fs::read(folder.join(INIT))?);
    while folder.join(chunk_name(count + 1)).is_file() {
        count += 1;
        checksum.update(&fs::read(folder.join(chunk_name(count)))?);
    }
    let suffix = &format!("?run={:08x}", checksum.sum());
    let listing = Listing { count, chunk_ms, ended: true, has_summary: true, suffix };
    fs::write(folder.join(LIVE), listing.live())?;
    fs::write(folder.join(ARCHIVE), listing.archive())?;
    Ok(listing.archive())
}

fn restore_missing(draft: &Path, folder: &Path) -> io::Result<()> {
    for file in fs::read_dir(draft)? {
        let name = file?.file_name();
        if !folder.join(&name).try_exists()? {
            fs::rename(draft.join(&name), folder.join(&name))?;
        }
    }
    Ok(())
}
