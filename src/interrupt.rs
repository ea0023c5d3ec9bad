//! Catches Ctrl-C, SIGTERM and a closed terminal, so that a command can finish with what a live source has given, or clear up
//! its drafts.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
const EXIT_INTERRUPTED: i32 = 130;

/// From now on the first signal sets [`was_requested`], and the second exits.
pub fn listen() {
    static START: Once = Once::new();
    START.call_once(|| {
        let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_io().build() else { return };
        let Ok(mut signals) = runtime.block_on(async { Signals::catch() }) else { return };
        std::thread::spawn(move || {
            runtime.block_on(signals.next());
            INTERRUPTED.store(true, Ordering::Relaxed);
            // A terminal that closes may hang up twice.
            runtime.block_on(signals.next_but_hang_up());
            touchline_files::discard_drafts();
            std::process::exit(EXIT_INTERRUPTED);
        });
    });
}

/// For work that is no use in part. Returning the error drops its drafts, which exiting would not.
pub fn check() -> anyhow::Result<()> {
    anyhow::ensure!(!was_requested(), "interrupted, and nothing was written");
    Ok(())
}

pub fn was_requested() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// The requests to stop, caught from the moment that this is made. It needs a tokio runtime.
pub struct Signals {
    #[cfg(unix)]
    caught: (tokio::signal::unix::Signal, tokio::signal::unix::Signal),
    #[cfg(unix)]
    hang_up: Option<tokio::signal::unix::Signal>,
    #[cfg(windows)]
    caught: (tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlClose),
}

impl Signals {
    #[cfg(unix)]
    pub fn catch() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        let hang_up = (!ignores_hang_up()).then(|| signal(SignalKind::hangup())).transpose()?;
        Ok(Self { caught: (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?), hang_up })
    }

    #[cfg(windows)]
    pub fn catch() -> std::io::Result<Self> {
        use tokio::signal::windows::{ctrl_c, ctrl_close};
        Ok(Self { caught: (ctrl_c()?, ctrl_close()?) })
    }

    pub async fn next(&mut self) {
        #[cfg(unix)]
        if let Self { caught: (interrupt, terminate), hang_up: Some(hang_up) } = self {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
                _ = hang_up.recv() => {}
            }
            return;
        }
        self.next_but_hang_up().await;
    }

    async fn next_but_hang_up(&mut self) {
        let (interrupt, terminate) = &mut self.caught;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

/// `nohup` asks for this, and catching the signal would undo it.
#[cfg(unix)]
#[expect(unsafe_code, reason = "sigaction only reads here, into a struct for which all zeros are valid")]
fn ignores_hang_up() -> bool {
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
