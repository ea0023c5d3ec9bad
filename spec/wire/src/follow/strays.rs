//! Keeps a message with a stray time from the viewer, the recording, and the point to resume from.

use std::time::Duration;

use touchline_model::{Message, Millis};

use super::session::Session;
use super::tasks::{First, first};
use crate::order::StrayFilter;

/// How often held messages are looked at again while nothing comes.
const CHECK_EVERY: Duration = Duration::from_millis(250);
/// A source with more strays than this is a file in some other order.
const MAX_SET_ASIDE: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Live,
    /// It may be a piped file, in which any order is right. Strays are only set aside, until it ends or turns live.
    Undecided,
    Off,
}

/// A [`StrayFilter`] for one connection, pipe or run of chunks, on the follower's clock.
pub(super) struct Strays<'a> {
    session: &'a Session,
    mode: Mode,
    filter: StrayFilter,
    set_aside: Vec<Message>,
    waited: Duration,
}

impl<'a> Strays<'a> {
    pub fn live(session: &'a Session) -> Self {
        Self::new(session, Mode::Live)
    }

    pub fn undecided(session: &'a Session) -> Self {
        Self::new(session, Mode::Undecided)
    }

    /// Passes everything on.
    pub fn off(session: &'a Session) -> Self {
        Self::new(session, Mode::Off)
    }

    fn new(session: &'a Session, mode: Mode) -> Self {
        let mut filter = StrayFilter::default();
        filter.take_skipped();
        Self { session, mode, filter, set_aside: Vec::new(), waited: session.port.waited() }
    }

    /// Before any frame: says that play goes on from `t`.
    pub fn resume_at(&mut self, t: Millis) {
        self.filter = StrayFilter::resuming_at(t);
    }

    pub fn is_off(&self) -> bool {
        self.mode == Mode::Off
    }

    pub fn set_live(&mut self) {
        self.mode = Mode::Live;
        self.set_aside.clear();
    }

    /// What may go on now, of `batch` and of what was held.
    pub fn sift(&mut self, batch: Vec<Message>) -> Vec<Message> {
        let (mut out, waited) = (Vec::with_capacity(batch.len()), self.session.port.waited());
        self.filter.handle_wait(waited - std::mem::replace(&mut self.waited, waited), &mut out);
        for message in batch {
            if self.mode == Mode::Undecided && matches!(message, Message::Init(_)) {
                out.extend(self.finish());
            }
            match self.mode {
                Mode::Off => out.push(message),
                _ => self.filter.handle_message(message, &mut out),
            }
        }
        self.take_strays();
        if self.set_aside.len() > MAX_SET_ASIDE {
            out.extend(self.finish());
            self.mode = Mode::Off;
        }
        out
    }

    /// All that was held and is not a stray.
    pub fn finish(&mut self) -> Vec<Message> {
        let mut out = Vec::new();
        self.filter.finish(&mut out);
        self.take_strays();
        if self.mode == Mode::Undecided {
            self.filter.take_warnings();
            out.append(&mut self.set_aside);
        }
        out
    }

    /// Waits for `next`, and meanwhile sends on the messages that a pause decides.
    pub async fn during<T>(&mut self, next: impl Future<Output = T>, send: impl Fn(Vec<Message>)) -> T {
        let check = async {
            while self.filter.is_holding() {
                self.session.port.sleep(CHECK_EVERY).await;
                send(self.sift(Vec::new()));
            }
            std::future::pending().await
        };
        let (First::Left(result) | First::Right(result)) = first(next, check).await;
        result
    }

    fn take_strays(&mut self) {
        let strays = self.filter.take_skipped();
        if self.mode == Mode::Live {
            self.session.send_warnings(self.filter.take_warnings());
        } else {
            self.set_aside.extend(strays);
        }
    }
}
