//! Stores a source's messages on a thread of its own, so that a hidden or busy window loses none.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use touchline_client::{Feed, Link, Recorder, Update};
use touchline_model::{Change, Message, Millis, StreamError, Timeline, Warnings, printable};
use touchline_scene::Supply;

use super::backfill::Backfill;

const POLL: Duration = Duration::from_millis(50);

/// Turns the sources of one match into a feed. The error is a sentence for the user.
pub type Opener = Arc<dyn Fn(&[String]) -> Result<Feed, String> + Send + Sync>;

/// All that has come so far.
pub struct Reception {
    pub timeline: Option<Timeline>,
    pub link: Link,
    pub supply: Supply,
    /// How much of a finite source has been read, from 0 to 1.
    pub progress: Option<f32>,
    pub failure: Option<String>,
    pub warnings: Warnings,
    /// Counts the matches that the source has begun.
    pub match_number: u32,
    /// The time whose data the viewer would like first.
    pub wanted: Option<Millis>,
    /// Faults that leave the match playing, for the viewer to take.
    pub complaints: Vec<String>,
    backfill: Backfill,
    is_closed: bool,
}

/// Dropping it stops the source and finishes any recording.
pub struct Intake {
    pub sources: Vec<String>,
    pub recorded_to: Option<PathBuf>,
    reception: SharedReception,
    /// Kept only while recording, since a source may take a while to notice that it is not wanted.
    recording: Option<JoinHandle<()>>,
}

#[derive(Clone)]
pub struct SharedReception(Arc<Mutex<Reception>>);

impl SharedReception {
    pub fn lock(&self) -> MutexGuard<'_, Reception> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Intake {
    pub fn start(opener: Opener, sources: Vec<String>, record: Option<PathBuf>) -> Self {
        let reception = SharedReception(Arc::new(Mutex::new(Reception {
            timeline: None,
            link: Link::Connecting,
            supply: Supply::Loading,
            progress: None,
            failure: None,
            warnings: Warnings::default(),
            match_number: 0,
            wanted: None,
            complaints: Vec::new(),
            backfill: Backfill::default(),
            is_closed: false,
        })));
        let recorded_to = record.clone();
        let (shared, to_open) = (reception.clone(), sources.clone());
        let thread = std::thread::spawn(move || {
            let outcome = opener(&to_open).and_then(|feed| receive(feed, &shared, record));
            let mut reception = shared.lock();
            let is_empty = reception.playable().is_none() && !reception.is_closed;
            let no_frames =
                is_empty.then(|| "the stream has no frames, so there is nothing to show".to_owned());
            (reception.supply, reception.failure) = (Supply::Complete, outcome.err().or(no_frames));
        });
        Self { sources, reception, recording: recorded_to.is_some().then_some(thread), recorded_to }
    }

    pub fn reception(&self) -> SharedReception {
        self.reception.clone()
    }
}

impl Drop for Intake {
    fn drop(&mut self) {
        self.reception.lock().is_closed = true;
        if let Some(thread) = self.recording.take() {
            _ = thread.join();
        }
    }
}

impl Reception {
    /// The match, once it has a frame to show.
    pub fn playable(&self) -> Option<&Timeline> {
        self.timeline.as_ref().filter(|timeline| timeline.frame_count() > 0)
    }

    /// `None` while play before `t`, and so perhaps a goal, is still to come.
    pub fn score_at(&self, t: f64) -> Option<[u32; 2]> {
        let timeline = self.playable()?;
        let is_coming = self.supply != Supply::Complete && self.progress.is_some_and(|share| share < 1.0);
        let is_whole_until_t = || {
            let loaded = super::Extent::of(timeline, self).loaded;
            self.supply == Supply::Loading && loaded.first().is_some_and(|&(_, end)| t <= end)
        };
        (!is_coming || !self.backfill.may_hide_goals() || is_whole_until_t()).then(|| timeline.score_at(t))
    }

    fn store(&mut self, messages: &[Message]) -> Result<(), StreamError> {
        for message in messages {
            if let (Message::State(frame), Some(timeline)) = (message, &self.timeline) {
                self.backfill.note_frame(frame.t, timeline);
            }
            if Timeline::start_or_push(&mut self.timeline, message)? == Change::NewMatch {
                (self.match_number, self.backfill) = (self.match_number + 1, Backfill::default());
            }
        }
        Ok(())
    }

    fn set_link(&mut self, link: Link) {
        match link {
            Link::Live { chunk_secs } => self.supply = Supply::Live { chunk_secs },
            Link::Recorded => self.supply = Supply::Loading,
            Link::Connecting | Link::Reconnecting { .. } => {}
        }
        self.link = link;
    }
}

fn receive(mut feed: Feed, shared: &SharedReception, mut record: Option<PathBuf>) -> Result<(), String> {
    let complain = |error| shared.lock().complaints.push(format!("the recording stopped: {error}"));
    let mut recorder = None;
    let mut outcome = Ok(());
    while !feed.is_finished() && outcome.is_ok() {
        let update = feed.next_timeout(POLL);
        // Not before, or a mistyped URL would empty an earlier recording.
        if let Some(path) = record.take_if(|_| matches!(update, Some(Update::Messages(_)))) {
            recorder = Recorder::create(&path).map_err(complain).ok();
        }
        if let (Some(Update::Messages(messages)), Some(file)) = (&update, &mut recorder)
            && let Err(error) = file.write(messages)
        {
            complain(error);
            recorder = None;
        }
        let mut reception = shared.lock();
        if reception.is_closed {
            break;
        }
        if let Some(t) = reception.wanted.take() {
            feed.want(t);
        }
        match update {
            Some(Update::Messages(messages)) => {
                outcome = reception.store(&messages).map_err(|error| error.to_string())
            }
            Some(Update::Warnings(warnings)) => reception.warnings.merge(warnings),
            Some(Update::Progress(share)) => reception.progress = Some(share),
            Some(Update::Link(link)) => {
                if let (Link::Reconnecting { reason }, false) = (&link, link == reception.link) {
                    tracing::warn!("{}; trying again", printable(reason));
                }
                reception.set_link(link);
            }
            Some(Update::Failed(error)) => outcome = Err(error.to_string()),
            _ => {}
        }
    }
    if let Some(Err(error)) = recorder.map(Recorder::finish) {
        complain(error);
    }
    outcome
}
