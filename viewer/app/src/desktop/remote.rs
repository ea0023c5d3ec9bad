//! Commands from other threads: a script's lines, and the file dialog's answer.

use std::io::{BufRead, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use touchline_player::Command;

const MAX_LINE_KIB: usize = 64;

#[derive(Clone)]
pub struct Remote {
    sender: Sender<Result<Command, String>>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Remote {
    /// `wake` is called with each command, to bring on a frame.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> (Self, Receiver<Result<Command, String>>) {
        let (sender, commands) = mpsc::channel();
        (Self { sender, wake: Arc::new(wake) }, commands)
    }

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
                let command = Command::parse(&touchline_model::decode_text(&line));
                self.send(command.map_err(|error| format!("command line {number}: {error}")));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_command_line_is_refused_and_the_next_is_obeyed() {
        let (remote, commands) = Remote::new(|| {});
        remote.send_lines(format!("{}\n{}", "x".repeat(200_000), r#"{"command":"quit"}"#).as_bytes());
        assert!(commands.recv().unwrap().unwrap_err().contains("limit of 64 KiB"));
        assert_eq!(commands.recv().unwrap(), Ok(Command::Quit));
    }
}
