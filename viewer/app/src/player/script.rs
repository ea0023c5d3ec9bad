//! Commands from outside the window, carried out in order.

use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use crate::Command;

/// Sends commands to a [`Player`](crate::Player) from any thread.
#[derive(Clone)]
pub struct Remote {
    sender: Sender<Result<Command, String>>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Remote {
    /// An error is shown to the user.
    pub fn send(&self, command: Result<Command, String>) {
        // A player that has gone needs no commands.
        _ = self.sender.send(command);
        (self.wake)();
    }

    /// Sends each line of JSON, until the input ends. A bad line is reported and passed over.
    pub fn send_lines(&self, input: impl BufRead) {
        for (index, line) in input.split(b'\n').map_while(Result::ok).enumerate() {
            let line = String::from_utf8_lossy(&line);
            if !line.trim().is_empty() {
                self.send(
                    Command::parse(&line).map_err(|error| format!("command line {}: {error}", index + 1)),
                );
            }
        }
    }
}

pub struct Script {
    sender: Sender<Result<Command, String>>,
    receiver: Receiver<Result<Command, String>>,
    queue: VecDeque<Result<Command, String>>,
    pub wait_secs: f64,
}

impl Default for Script {
    fn default() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { sender, receiver, queue: VecDeque::new(), wait_secs: 0.0 }
    }
}

impl Script {
    pub fn remote(&self, wake: impl Fn() + Send + Sync + 'static) -> Remote {
        Remote { sender: self.sender.clone(), wake: Arc::new(wake) }
    }

    /// The next command, unless it must wait: for a `wait`, or for a match that is still coming.
    pub fn next(&mut self, is_match_coming: bool) -> Option<Result<Command, String>> {
        self.queue.extend(self.receiver.try_iter());
        let is_held = is_match_coming && self.queue.front()?.as_ref().is_ok_and(Command::needs_match);
        if is_held || self.wait_secs > 0.0 { None } else { self.queue.pop_front() }
    }

    pub fn is_waiting(&self) -> bool {
        !self.queue.is_empty()
    }
}
