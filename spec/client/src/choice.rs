//! Picks one match out of a source that has several.

use touchline_model::{Id, Message, printable};

use crate::{FeedError, Link, Update};

/// How many of a source's matches an error lists.
const MAX_LISTED: usize = 20;

pub(crate) struct Choice {
    /// An id, or a place in the source from 1.
    asked: String,
    chosen: Option<Id>,
    current: Option<Id>,
    count: usize,
    listed: Vec<String>,
    is_live: bool,
}

impl Choice {
    pub fn new(asked: String) -> Self {
        Self { asked, chosen: None, current: None, count: 0, listed: Vec::new(), is_live: false }
    }

    /// `None` if nothing is left of `update`.
    pub fn apply(&mut self, mut update: Update) -> Option<Update> {
        match &mut update {
            Update::Messages(messages) => {
                messages.retain(|message| self.keeps(message));
                return (!messages.is_empty()).then_some(update);
            }
            Update::Link(Link::Live { .. }) => self.is_live = true,
            Update::Ended if self.chosen.is_none() => {
                let (asked, listed) = (printable(&self.asked), self.listed.join(", "));
                let reason = format!("the source has no match {asked}; it has {listed}");
                return Some(Update::Failed(FeedError::Source(reason.into())));
            }
            _ => {}
        }
        Some(update)
    }

    /// Whether a live source has gone on to a later match.
    pub fn is_over(&self) -> bool {
        self.is_live && self.chosen.is_some() && self.chosen != self.current
    }

    fn keeps(&mut self, message: &Message) -> bool {
        if let Message::Init(init) = message
            && self.current.as_ref() != Some(&init.match_id)
        {
            self.count += 1;
            self.current = Some(init.match_id.clone());
            if self.chosen.is_none()
                && (*init.match_id == *self.asked || self.asked.parse() == Ok(self.count))
            {
                self.chosen.clone_from(&self.current);
            }
            if self.count <= MAX_LISTED {
                self.listed.push(format!("{} ({})", self.count, printable(&init.match_id)));
            }
        }
        self.chosen.is_some() && self.chosen == self.current
    }
}
