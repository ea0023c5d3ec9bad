//! Puts a replay in order of time without holding it in memory.

use touchline_model::Message;

use super::Sorter;

/// Some files list every event after the last frame. The first reading keeps only such late messages. The second
/// passes over them, and they come out on time among the rest.
///
/// Call [`scan`](Self::scan) for each message, then [`rewind`](Self::rewind), then [`push`](Self::push) and
/// [`pop`](Self::pop) for each message again. A clone made after `rewind` serves for another reading.
#[derive(Clone, Default)]
pub struct TwoPassSorter(Sorter<Message>);

impl TwoPassSorter {
    pub fn scan(&mut self, message: Message) {
        self.keep_if_late_is(true, message);
    }

    pub fn rewind(&mut self) {
        self.0.rewind();
    }

    pub fn push(&mut self, message: Message) {
        self.keep_if_late_is(false, message);
    }

    /// The next message that nothing still to be read can precede. `at_end` lets out all.
    pub fn pop(&mut self, at_end: bool) -> Option<Message> {
        if at_end { self.0.pop() } else { self.0.pop_settled() }.map(|(_, message)| message)
    }

    fn keep_if_late_is(&mut self, is_late: bool, message: Message) {
        let place = self.0.place(&message);
        if place.is_late == is_late {
            self.0.insert(place, message);
        }
    }
}
