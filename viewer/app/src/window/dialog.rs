//! The system's file dialog, which runs beside the match and not in its way.

use std::time::{Duration, Instant};

use touchline_player::Command;
use winit::window::Window;

use crate::desktop::Remote;

/// No one cancels this quickly, so an empty answer this soon means that no dialog appeared.
const NO_DIALOG_WITHIN: Duration = Duration::from_millis(400);

pub fn browse(window: &Window, remote: Remote) {
    let dialog = rfd::AsyncFileDialog::new().set_title("Open a match").set_parent(window);
    let (asked, answer) = (Instant::now(), dialog.pick_files());
    std::thread::spawn(move || match pollster::block_on(answer) {
        Some(files) if !files.is_empty() => {
            let sources = files.iter().map(|file| file.path().to_string_lossy().into_owned()).collect();
            remote.send(Ok(Command::Open { sources }));
        }
        _ if asked.elapsed() < NO_DIALOG_WITHIN => {
            remote.send(Err("this desktop has no file dialog; type or paste the path".to_owned()));
        }
        _ => {}
    });
}
