//! The player's dealings with its source: opening one, taking its updates, a match beginning, and its end.

use std::time::Duration;

use touchline_model::{Millis, Timeline};
use touchline_scene::{Playhead, Supply, TimeCommand};

use super::{Player, Reception};

impl Player {
    /// Stores what the source has ready, for about `budget` at most. True if anything came.
    pub fn take_updates(&mut self, budget: Duration) -> bool {
        let (deadline, mut has_news) = (self.platform.now() + budget, false);
        self.has_backlog = false;
        while let Some(source) = &mut self.source {
            if let Some(warning) = source.take_warning() {
                self.controls.notices.warn(warning);
            }
            let Some(update) = source.poll() else { break };
            self.reception.take(update);
            has_news = true;
            if self.reception.supply == Supply::Complete {
                self.source = None;
            } else if self.platform.now() >= deadline {
                self.has_backlog = true;
                break;
            }
        }
        self.ask_for_wanted();
        has_news
    }

    /// Whether the last [`take_updates`](Self::take_updates) ran out of time.
    pub fn has_backlog(&self) -> bool {
        self.has_backlog
    }

    /// Stops reading, which finishes any recording, and saves the note that was being typed.
    pub fn close(&mut self) {
        (self.source, self.sound) = (None, None);
        self.presentation.board = Default::default();
    }

    pub(super) fn open(&mut self, sources: Vec<String>) {
        // The old one goes first, so that its recording is whole before the new one starts.
        self.source = None;
        (self.source, self.sources) = (Some(self.platform.open(&sources)), sources);
        (self.match_number, self.has_reported_end, self.start_at, self.scene) = (0, false, None, None);
        (self.reception, self.playhead, self.wanted) = Default::default();
        self.controls.has_closed_question = false;
    }

    pub(super) fn take_news(&mut self, reception: &Reception) {
        self.report_saved();
        if reception.playable().is_none() {
            self.scene = None;
        }
        if let Some(timeline) = reception.playable().filter(|_| self.match_number != reception.match_number) {
            self.match_number = reception.match_number;
            self.begin_match(timeline);
        }
        if reception.supply == Supply::Complete && !std::mem::replace(&mut self.has_reported_end, true) {
            let stored = reception.timeline.iter().flat_map(|timeline| timeline.warnings().iter());
            let mut warnings = reception.warnings.iter().chain(stored).peekable();
            if let Some(first) = warnings.peek().filter(|warning| !warning.advisory) {
                self.controls.notices.tell(format!("The stream has faults: {first}"));
            }
            warnings.for_each(|warning| tracing::warn!("{warning}"));
            match &reception.failure {
                Some(failure) if reception.playable().is_some() => self.controls.notices.warn(failure),
                Some(failure) => tracing::error!("{failure}"),
                None => {}
            }
        }
    }

    fn begin_match(&mut self, timeline: &Timeline) {
        (self.playhead, self.scene) = (Playhead::default(), None);
        if let Err(error) = self.presentation.open_match(&self.sources, Some(timeline.init())) {
            self.controls.notices.warn(error);
        }
        self.controls.begin_match();
        if let Some(sources) = Some(self.presentation.lasting_source()).filter(|sources| !sources.is_empty())
        {
            self.preferences.note_opened(sources);
        }
        self.link_commentary();
        if let Some(to) = self.start_at.take() {
            self.playhead.apply(TimeCommand::Seek { to }, timeline);
        }
        if std::mem::take(&mut self.starts_paused) {
            self.playhead.apply(TimeCommand::Pause, timeline);
        }
        if let Some(id) = self.start_following.take() {
            let chosen = self.presentation.stage.choice();
            self.follow(Some(&id), timeline);
            // A link may name a camera as well, and following must not take its place.
            if chosen.mode() != Default::default() {
                self.presentation.stage.choose(chosen);
            }
        }
    }

    pub(super) fn link_commentary(&mut self) {
        if let Some((sound, fetcher)) = self.sound.as_mut().zip(self.presentation.fetcher()) {
            sound.set_commentary(fetcher);
        }
    }

    /// Tells the source where an archive that is still loading should be fetched first.
    pub(super) fn ask_for_wanted(&mut self) {
        let wanted = match self.playhead.pending_seek().or(self.start_at) {
            Some(seek) => self.wanted.time_of(seek, self.reception.timeline.as_ref()),
            None => self.scene.as_ref().map(|_| self.playhead.t() as Millis),
        };
        if let Some((source, t)) = self.source.as_mut().zip(wanted) {
            source.want(t);
        }
    }
}
