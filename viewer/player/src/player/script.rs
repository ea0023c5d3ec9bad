//! Commands from outside the viewer, carried out in order.

use std::collections::VecDeque;

use crate::Command;

#[derive(Default)]
pub struct Script {
    queue: VecDeque<Result<Command, String>>,
    pub wait_secs: f64,
}

impl Script {
    pub fn push(&mut self, command: Result<Command, String>) {
        self.queue.push_back(command);
    }

    /// The next command, unless it must wait: for a `wait`, or for a match that is still coming.
    pub fn next(&mut self, is_match_coming: bool) -> Option<Result<Command, String>> {
        let is_held = is_match_coming && self.queue.front()?.as_ref().is_ok_and(Command::needs_match);
        if is_held || self.wait_secs > 0.0 { None } else { self.queue.pop_front() }
    }

    pub fn is_waiting(&self) -> bool {
        !self.queue.is_empty()
    }
}
