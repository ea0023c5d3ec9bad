//! Keeps the screen on while a match plays, since nobody touches the mouse for 45 minutes.

pub use system::KeepAwake;

#[cfg(unix)]
mod system {
    use std::process::{Child, Command, Stdio};

    /// Each holds the screen on until `cat` ends, which it does when its input closes, even if we crash.
    /// No one of them works on every desktop, and those that are not installed are passed over.
    const HOLDERS: &[&[&str]] = if cfg!(target_os = "macos") {
        &[&["caffeinate", "-d", "cat"]]
    } else {
        &[
            &["gnome-session-inhibit", "--inhibit", "idle", "--reason", "A match is playing", "cat"],
            &["kde-inhibit", "--screenSaver", "--power", "cat"],
            &["systemd-inhibit", "--what=idle", "--who=Touchline", "--why=A match is playing", "cat"],
        ]
    };

    /// Until it is dropped.
    pub struct KeepAwake(Vec<Child>);

    impl KeepAwake {
        pub fn start() -> Self {
            Self::through(HOLDERS)
        }

        fn through(holders: &[&[&str]]) -> Self {
            let start = |words: &&[&str]| {
                let mut command = Command::new(words[0]);
                command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
                command.spawn().ok()
            };
            Self(holders.iter().filter_map(start).collect())
        }
    }

    impl Drop for KeepAwake {
        fn drop(&mut self) {
            // Waiting closes the input. It is done aside, so that a slow desktop cannot stall the window.
            for mut holder in self.0.drain(..) {
                std::thread::spawn(move || holder.wait());
            }
        }
    }

    #[cfg(test)]
    mod tests {
        use super::*;
        use crate::desktop::tests::wait_for;

        #[test]
        fn the_screen_is_held_by_whichever_program_is_there_until_it_is_let_go() {
            let folder = tempfile::tempdir().unwrap();
            let mark = folder.path().join("held");
            let holder = ["sh", "-c", r#"touch "$0"; cat; rm "$0""#, mark.to_str().unwrap()];
            let awake = KeepAwake::through(&[&["no-such-desktop-program"], &holder]);
            wait_for(|| mark.exists());
            drop(awake);
            wait_for(|| !mark.exists());
        }
    }
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "Windows has no program for this, and the call takes only flags")]
mod system {
    use windows_sys::Win32::System::Power::{ES_CONTINUOUS, ES_DISPLAY_REQUIRED, SetThreadExecutionState};

    /// Until it is dropped, on the same thread.
    pub struct KeepAwake(());

    impl KeepAwake {
        pub fn start() -> Self {
            unsafe { SetThreadExecutionState(ES_CONTINUOUS | ES_DISPLAY_REQUIRED) };
            Self(())
        }
    }

    impl Drop for KeepAwake {
        fn drop(&mut self) {
            unsafe { SetThreadExecutionState(ES_CONTINUOUS) };
        }
    }
}
