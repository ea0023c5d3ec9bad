//! A match as a folder of chunks and playlists, ready for any web server.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use touchline_files::{Draft, DraftFolder, follow_links};
use touchline_model::{Id, Message, Millis, unpack, write_json};

use super::SavedSpeech;
use crate::Assets;
use crate::layout::{ARCHIVE, INIT, LIVE, Listing, SUMMARY, chunk_name, gzip, is_in_summary};

/// Messages held before they are sorted into the chunks on disk.
const MAX_HELD_BYTES: usize = 8 << 20;

/// Takes `match.init`, then messages in any order.
pub struct ChunkFolder {
    path: PathBuf,
    /// Dropped before `staging`, which it writes into.
    speech: Option<SavedSpeech>,
    /// Where the files gather until `finish`. A live folder has none.
    staging: Option<DraftFolder>,
    chunk_ms: Millis,
    match_id: Option<Id>,
    last_t: Millis,
    /// By window: lines not yet on disk.
    held: BTreeMap<Millis, Vec<(Millis, Vec<u8>)>>,
    held_bytes: usize,
    /// By window: the `t` of each line on disk.
    written: BTreeMap<Millis, Vec<Millis>>,
    summary: Vec<(Millis, Vec<u8>)>,
    published: u64,
}

impl ChunkFolder {
    /// The folder appears whole at [`finish`](Self::finish), or not at all.
    pub fn create(path: &Path, chunk_ms: Millis) -> io::Result<Self> {
        let mut folder = Self::new(path, chunk_ms)?;
        let parent = folder.path.parent().unwrap_or(&folder.path);
        folder.staging = Some(DraftFolder::create_in(parent)?);
        Ok(folder)
    }

    /// For a recording: each chunk appears as its window closes, and a late message joins the open one.
    pub fn create_live(path: &Path, chunk_ms: Millis) -> io::Result<Self> {
        let folder = Self::new(path, chunk_ms)?;
        fs::create_dir_all(path)?;
        Ok(folder)
    }

    /// Also saves the spoken commentary, in `audio/`. Give it [`Feed::own_assets`](crate::Feed::own_assets).
    pub fn with_speech_from(mut self, assets: Option<Assets>) -> Self {
        self.speech = assets.map(|assets| SavedSpeech::in_folder(self.file("audio"), assets));
        self
    }

    fn new(path: &Path, chunk_ms: Millis) -> io::Result<Self> {
        if path.is_file() || fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some()) {
            let reason =
                "it already holds something, and chunks must never change; name a new or empty folder";
            return Err(io::Error::new(ErrorKind::AlreadyExists, reason));
        }
        Ok(Self {
            path: follow_links(&std::path::absolute(path)?.components().collect::<PathBuf>())?,
            speech: None,
            staging: None,
            chunk_ms: chunk_ms.max(1),
            match_id: None,
            last_t: 0,
            held: BTreeMap::new(),
            held_bytes: 0,
            written: BTreeMap::new(),
            summary: Vec::new(),
            published: 0,
        })
    }

    pub fn write(&mut self, message: &Message) -> io::Result<()> {
        let mut line = Vec::new();
        let kept = self.speech.as_mut().map(|speech| speech.keep(message));
        write_json(kept.as_deref().unwrap_or(message), &mut line);
        line.push(b'\n');
        if let Message::Init(init) = message {
            match self.match_id.replace(init.match_id.clone()) {
                None => return self.put(INIT, &line),
                Some(id) if id == init.match_id => {}
                Some(_) => return Err(io::Error::other("a second match began, and a folder holds only one")),
            }
        }
        self.last_t = message.t().unwrap_or(self.last_t);
        let mut window = self.last_t.div_euclid(self.chunk_ms);
        if let (None, Some((&open, _))) = (&self.staging, self.held.first_key_value()) {
            if window > open {
                self.publish_open_chunk()?;
                self.put_playlists(false)?;
            }
            window = window.max(open);
        }
        if is_in_summary(message) {
            self.summary.push((self.last_t, line.clone()));
        }
        self.held_bytes += line.len();
        self.held.entry(window).or_default().push((self.last_t, line));
        if self.staging.is_some() && self.held_bytes > MAX_HELD_BYTES { self.sort_to_disk() } else { Ok(()) }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.staging.is_none() {
            self.publish_open_chunk()?;
            return self.put_playlists(true);
        }
        self.sort_to_disk()?;
        for window in std::mem::take(&mut self.written).into_keys() {
            self.published += 1;
            fs::rename(self.file(&window.to_string()), self.file(&chunk_name(self.published)))?;
        }
        self.put_playlists(true)?;
        drop(self.speech);
        self.staging.map_or(Ok(()), |staging| staging.commit(&self.path))
    }

    fn publish_open_chunk(&mut self) -> io::Result<()> {
        let Some((_, lines)) = self.held.pop_first() else { return Ok(()) };
        self.published += 1;
        self.put_chunk(&chunk_name(self.published), lines).map(drop)
    }

    fn sort_to_disk(&mut self) -> io::Result<()> {
        self.held_bytes = 0;
        for (window, new_lines) in std::mem::take(&mut self.held) {
            let name = window.to_string();
            let mut lines = Vec::new();
            if let Some(times) = self.written.remove(&window) {
                let mut text = Vec::new();
                unpack(fs::File::open(self.file(&name))?)?.read_to_end(&mut text)?;
                lines.extend(
                    times.into_iter().zip(text.split_inclusive(|&byte| byte == b'\n').map(Vec::from)),
                );
            }
            lines.extend(new_lines);
            let times = self.put_chunk(&name, lines)?;
            self.written.insert(window, times);
        }
        Ok(())
    }

    fn put_chunk(&self, name: &str, mut lines: Vec<(Millis, Vec<u8>)>) -> io::Result<Vec<Millis>> {
        lines.sort_by_key(|&(t, _)| t);
        let (times, lines): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
        self.put(name, &gzip(&lines.concat())).map(|()| times)
    }

    fn put_playlists(&mut self, ended: bool) -> io::Result<()> {
        self.summary.sort_by_key(|&(t, _)| t);
        self.put(SUMMARY, &self.summary.iter().flat_map(|(_, line)| line).copied().collect::<Vec<_>>())?;
        let listing =
            Listing { count: self.published, chunk_ms: self.chunk_ms, ended, has_summary: true, suffix: "" };
        self.put(ARCHIVE, listing.archive().as_bytes())?;
        self.put(LIVE, listing.live().as_bytes())
    }

    fn put(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut draft = Draft::create(&self.file(name))?;
        draft.write_all(bytes)?;
        draft.commit_unsynced()
    }

    fn folder(&self) -> &Path {
        self.staging.as_ref().map_or(&self.path, DraftFolder::path)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }
}
