//! The player's dealings with its source: opening one, a match beginning, and the source ending.

use touchline_model::{Millis, TimeSpec, Timeline};
use touchline_scene::{Playhead, Supply, TimeCommand};

use super::{Intake, Player, Reception};

impl Player {
    pub(super) fn open(&mut self, sources: Vec<String>) {
        self.intake = Intake::start(self.opener.clone(), sources, None);
        (self.match_number, self.has_reported_end, self.start_at, self.scene) = (0, false, None, None);
        self.playhead = Playhead::default();
    }

    pub(super) fn take_news(&mut self, reception: &mut Reception) {
        reception.complaints.drain(..).for_each(|complaint| self.controls.notices.warn(complaint));
        self.jobs.take_finished().into_iter().for_each(|outcome| self.report_saved(outcome));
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
        let mut notes = self.studio.begin_match(&self.intake.sources);
        if let Some(recording) = self.intake.recorded_to.as_ref().filter(|_| !self.studio.board.saves_notes())
        {
            notes = self.studio.board.open_notes(recording);
        }
        if let Err(error) = notes {
            self.controls.notices.warn(error);
        }
        self.controls.begin_match();
        self.preferences.note_opened(&self.intake.sources);
        self.link_commentary();
        if let Some(to) = self.start_at.take() {
            self.playhead.apply(TimeCommand::Seek { to }, timeline);
        }
    }

    pub(super) fn link_commentary(&mut self) {
        if let Some((speakers, fetch)) = self.speakers.as_mut().zip(self.studio.fetch()) {
            speakers.set_commentary(fetch);
        }
    }

    /// Where an archive that is still loading should be fetched first.
    pub(super) fn wanted_time(&self, reception: &Reception) -> Option<Millis> {
        let timeline = reception.playable();
        match self.playhead.pending_seek().or(self.start_at) {
            Some(TimeSpec::Stream(t)) => Some(t),
            Some(TimeSpec::Clock(clock)) => {
                let (_, newest) = timeline?.frame_span()?;
                let known = timeline?.clock_at(newest as f64).total_seconds();
                Some(newest + (Millis::from(clock.total_seconds()) - Millis::from(known)) * 1000)
            }
            _ => timeline.map(|_| self.playhead.t() as Millis),
        }
    }
}
