//! Lets Ctrl-C end the reading of a live source, so that the command can still finish its work.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
const EXIT_INTERRUPTED: i32 = 130;

/// From now on the first Ctrl-C sets [`was_requested`], and the second exits.
pub fn listen() {
    static START: Once = Once::new();
    START.call_once(|| {
        let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_io().build() else { return };
        std::thread::spawn(move || {
            while runtime.block_on(tokio::signal::ctrl_c()).is_ok() {
                if INTERRUPTED.swap(true, Ordering::Relaxed) {
                    std::process::exit(EXIT_INTERRUPTED);
                }
            }
        });
    });
}

pub fn was_requested() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
