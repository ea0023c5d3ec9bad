//! Commands from outside the window, carried out in order.

use std::collections::VecDeque;
use std::io::{BufRead, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use crate::Command;

const MAX_LINE_KIB: usize = 64;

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
    pub fn send_lines(&self, mut input: impl BufRead) {
        for number in 1_u64.. {
            let mut line = Vec::new();
            let Ok(1..) = input.by_ref().take((MAX_LINE_KIB << 10) as u64).read_until(b'\n', &mut line)
            else {
                return;
            };
            if line.len() == MAX_LINE_KIB << 10 && !line.ends_with(b"\n") {
                self.send(Err(format!(
                    "command line {number} is longer than the limit of {MAX_LINE_KIB} KiB"
                )));
                _ = input.skip_until(b'\n');
            } else if !line.trim_ascii().is_empty() {
                let command = Command::parse(&String::from_utf8_lossy(&line));
                self.send(command.map_err(|error| format!("command line {number}: {error}")));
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
