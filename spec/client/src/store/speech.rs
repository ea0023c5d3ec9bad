//! Saves a stream's spoken commentary and its branding's pictures with it, so that it plays when the server has gone.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::ErrorKind;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use touchline_model::{Event, EventKind, Message};
use touchline_wire::key::digest;
use url::form_urlencoded;

use crate::{Assets, branding_pictures};

/// The most that a viewer plays.
const MAX_LINE_BYTES: usize = 4 << 20;
const MAX_TOTAL_BYTES: usize = 1 << 30;
/// When finishing, this many failures in a row mean that the server has gone.
const MAX_FAILURES: usize = 3;

/// Points each `audio_uri` at a file beside the stream, and fetches that file in the background.
/// The pictures of a branding go in `branding/` there. Dropping it waits for the fetching.
pub struct SavedSpeech {
    assets: Assets,
    folder: PathBuf,
    asked: HashSet<PathBuf>,
    worker: AssertUnwindSafe<Option<(Sender<Line>, JoinHandle<()>)>>,
    is_finishing: Arc<AtomicBool>,
}

struct Line {
    uri: String,
    path: PathBuf,
    is_picture: bool,
}

impl SavedSpeech {
    /// For the stream at `file`. Its lines go in `FILE.audio/`.
    pub fn beside(file: &Path, assets: Assets) -> Self {
        Self::in_folder(file.with_added_extension("audio"), assets)
    }

    /// `folder` lies beside the stream's files.
    pub(super) fn in_folder(folder: PathBuf, assets: Assets) -> Self {
        Self {
            assets,
            folder,
            asked: HashSet::new(),
            worker: Default::default(),
            is_finishing: Arc::default(),
        }
    }

    /// The message as it should be written. A URI that the source may not have fetched stays as it is.
    pub fn keep<'a>(&mut self, message: &'a Message) -> Cow<'a, Message> {
        if let Message::Init(init) = message {
            for uri in branding_pictures(init) {
                self.ask(Line { path: self.folder.with_file_name(&uri), uri, is_picture: true });
            }
        }
        let Message::Event(Event { kind: EventKind::Commentary { text, audio_uri: Some(uri), .. }, .. }) =
            message
        else {
            return Cow::Borrowed(message);
        };
        let Some(folder) = self.folder.file_name().and_then(|name| name.to_str()) else {
            return Cow::Borrowed(message);
        };
        let folder =
            form_urlencoded::byte_serialize(folder.as_bytes()).collect::<String>().replace('+', "%20");
        let name = file_name(uri, text);
        let line = Line { uri: uri.clone(), path: self.folder.join(&name), is_picture: false };
        if !self.assets.offers(uri) || !self.ask(line) {
            return Cow::Borrowed(message);
        }
        let mut message = message.clone();
        if let Message::Event(Event { kind: EventKind::Commentary { audio_uri, .. }, .. }) = &mut message {
            *audio_uri = Some(format!("{folder}/{name}"));
        }
        Cow::Owned(message)
    }

    /// False if nothing will fetch it.
    fn ask(&mut self, line: Line) -> bool {
        if self.worker.is_none() {
            let (lines, queue) = mpsc::channel();
            let (assets, is_finishing) = (self.assets.clone(), self.is_finishing.clone());
            let thread = std::thread::Builder::new().name("speech".to_owned());
            *self.worker = thread
                .spawn(move || save_all(&assets, queue, &is_finishing))
                .ok()
                .map(|thread| (lines, thread));
        }
        let Some((lines, _)) = &*self.worker else { return false };
        !self.asked.insert(line.path.clone()) || lines.send(line).is_ok()
    }
}

impl Drop for SavedSpeech {
    fn drop(&mut self) {
        self.is_finishing.store(true, Ordering::Relaxed);
        if let Some((lines, thread)) = self.worker.take() {
            drop(lines);
            _ = thread.join();
        }
    }
}

/// Nothing of the stream's own text is in it. The words count, because a server may use a URI again.
fn file_name(uri: &str, text: &str) -> String {
    let path = uri.split(['?', '#']).next().unwrap_or_default();
    let extension = ["mp3", "ogg"].into_iter().find(|extension| path.ends_with(extension)).unwrap_or("wav");
    format!("{:016x}.{extension}", digest(format!("{uri}\n{text}").as_bytes()))
}

/// Lines that fail get a second try at the end, since the link may have been down for a while.
fn save_all(assets: &Assets, queue: Receiver<Line>, is_finishing: &AtomicBool) {
    let (mut total_bytes, mut failures, mut reason) = (0, 0, String::new());
    let mut fails = |line: &Line| {
        let is_last_try = is_finishing.load(Ordering::Relaxed);
        if is_last_try && failures >= MAX_FAILURES {
            return true;
        }
        let result = save(assets, line, &mut total_bytes).map_err(|error| reason = error);
        failures = if result.is_err() && is_last_try { failures + 1 } else { 0 };
        result.is_err()
    };
    let failed: Vec<_> = queue.into_iter().filter(&mut fails).collect();
    let lost = failed.into_iter().filter(fails).count();
    if lost > 0 {
        tracing::warn!("{lost} of the spoken lines and pictures could not be saved: {reason}");
    }
}

fn save(
    assets: &Assets,
    Line { uri, path, is_picture }: &Line,
    total_bytes: &mut usize,
) -> Result<(), String> {
    if path.is_file() {
        return Ok(());
    }
    if *total_bytes > MAX_TOTAL_BYTES {
        return Err("they are over the limit of 1 GiB".to_owned());
    }
    let bytes = if *is_picture { assets.fetch_picture(uri) } else { assets.fetch(uri, MAX_LINE_BYTES) };
    let bytes = bytes.map_err(|error| error.to_string())?;
    *total_bytes += bytes.len();
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    match made.and_then(|()| touchline_files::write_new(path, &bytes)) {
        Err(error) if !(error.kind() == ErrorKind::AlreadyExists && path.is_file()) => {
            Err(format!("cannot write {}: {error}", path.display()))
        }
        _ => Ok(()),
    }
}
