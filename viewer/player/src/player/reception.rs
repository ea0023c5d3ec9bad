//! All that has come from the source so far.

use touchline_model::{Change, Message, StreamError, Timeline, Warnings, printable};
use touchline_scene::Supply;
use touchline_wire::{Link, Question, Update};

use super::backfill::Backfill;

pub struct Reception {
    pub timeline: Option<Timeline>,
    pub link: Link,
    pub supply: Supply,
    /// How much of a finite source has been read, from 0 to 1.
    pub progress: Option<f32>,
    pub failure: Option<String>,
    /// The failure, if an answer would put it right.
    pub question: Option<Question>,
    pub warnings: Warnings,
    /// Counts the matches that the source has begun.
    pub match_number: u32,
    backfill: Backfill,
}

impl Default for Reception {
    fn default() -> Self {
        Self {
            timeline: None,
            link: Link::Connecting,
            supply: Supply::Loading,
            progress: None,
            failure: None,
            question: None,
            warnings: Warnings::default(),
            match_number: 0,
            backfill: Backfill::default(),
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

    pub fn take(&mut self, update: Update) {
        match update {
            Update::Messages(messages) => {
                if let Err(error) = self.store(&messages) {
                    self.end(Some(error.to_string()));
                }
            }
            Update::Warnings(warnings) => self.warnings.merge(warnings),
            Update::Progress(share) => self.progress = Some(share),
            Update::Link(link) => self.set_link(link),
            Update::Failed(error) => {
                self.question =
                    Question::in_error(&error).filter(|question| !question.answers.is_empty()).cloned();
                self.end(Some(error.to_string()));
            }
            Update::Ended => self.end(None),
            _ => {}
        }
    }

    fn end(&mut self, failure: Option<String>) {
        let no_frames = || "the stream has no frames, so there is nothing to show".to_owned();
        self.failure = failure.or_else(|| self.playable().is_none().then(no_frames));
        self.supply = Supply::Complete;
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
        match &link {
            Link::Live { chunk_secs } => self.supply = Supply::Live { chunk_secs: *chunk_secs },
            Link::Recorded => self.supply = Supply::Loading,
            Link::Reconnecting { reason } if link != self.link => {
                tracing::warn!("{}; trying again", printable(reason));
            }
            Link::Connecting | Link::Reconnecting { .. } => {}
        }
        self.link = link;
    }
}
