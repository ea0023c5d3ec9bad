//! The queues and the clock between a follower's steps and its shell.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use touchline_model::Millis;

use super::tasks::{First, first};
use super::{Action, Input, RequestId};
use crate::{Fault, Update};

const QUEUED_UPDATES: usize = 16;
/// How much may come for one request while nothing is being taken.
const MAX_UNREAD_BYTES: usize = 16 << 20;
/// Silence is timed in parts. A shell that was itself held up then loses one part, and not the link.
const SILENT_PARTS: u32 = 3;

/// Which part of an archive the viewer needs.
#[derive(Clone, Copy, Default)]
pub(super) struct Need {
    pub t: Option<Millis>,
    pub reach: Option<Millis>,
}

#[derive(Default)]
pub(super) struct Port {
    now: Cell<Duration>,
    /// The earliest time that a step was waiting for, at the last poll.
    deadline: Cell<Option<Duration>>,
    /// How much of `now` the shell has spent waiting for input.
    waited: Cell<Duration>,
    has_given_update: Cell<bool>,
    /// The last step of the clock, if it was not counted as waiting.
    uncounted: Cell<Duration>,
    has_moved: Cell<bool>,
    need: Cell<Need>,
    last_id: Cell<u64>,
    actions: RefCell<VecDeque<Action>>,
    updates: RefCell<VecDeque<Update>>,
    inboxes: RefCell<BTreeMap<RequestId, Inbox>>,
}

#[derive(Default)]
struct Inbox {
    inputs: VecDeque<Input>,
    bytes: usize,
    is_closed: bool,
}

/// The shell's side.
impl Port {
    pub fn handle_timeout(&self, now: Duration) {
        // After taking an update, the shell may have been busy handing it on.
        self.advance(now, !self.has_given_update.get());
    }

    fn advance(&self, now: Duration, was_waiting: bool) {
        let step = now.saturating_sub(self.now.get());
        // A shell may give the time and then, at the same instant, the input that it was waiting for.
        let earlier = self.uncounted.replace(if was_waiting { Duration::ZERO } else { step });
        if was_waiting {
            self.waited.update(|waited| waited + if step.is_zero() { earlier } else { step });
        }
        self.has_given_update.set(false);
        self.now.set(now.max(self.now.get()));
        if self.deadline.get().is_some_and(|deadline| deadline <= now) {
            self.wake();
        }
    }

    pub fn receive(&self, now: Duration, id: RequestId, mut input: Input) {
        self.advance(now, true);
        let mut inboxes = self.inboxes.borrow_mut();
        let Some(inbox) = inboxes.get_mut(&id).filter(|inbox| !inbox.is_closed) else { return };
        if self.is_full() && inbox.bytes > MAX_UNREAD_BYTES && id != RequestId::PUSHED {
            inbox.is_closed = true;
            self.actions.borrow_mut().push_back(Action::Close { id });
            input = Input::Failure(Fault::Link("the stream was not read for a long time".to_owned()));
        }
        inbox.bytes += input.size();
        inbox.inputs.push_back(input);
        self.wake();
    }

    pub fn change_need(&self, change: impl FnOnce(&mut Need)) {
        let mut need = self.need.get();
        change(&mut need);
        self.need.set(need);
        self.wake();
    }

    pub fn take_update(&self) -> Option<Update> {
        if self.is_full() {
            self.wake();
        }
        self.updates.borrow_mut().pop_front().inspect(|_| self.has_given_update.set(true))
    }

    pub fn take_action(&self) -> Option<Action> {
        self.actions.borrow_mut().pop_front()
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.deadline.get()
    }

    pub fn is_full(&self) -> bool {
        self.updates.borrow().len() >= QUEUED_UPDATES
    }

    pub fn wake(&self) {
        self.has_moved.set(true);
    }

    /// Whether a poll could get anywhere. Steps that still wait for a time say so again during it.
    pub fn begin_poll(&self) -> bool {
        self.has_moved.take() && {
            self.deadline.set(None);
            true
        }
    }
}

/// The steps' side.
impl Port {
    pub fn now(&self) -> Duration {
        self.now.get()
    }

    pub fn waited(&self) -> Duration {
        self.waited.get()
    }

    pub fn need(&self) -> Need {
        self.need.get()
    }

    pub fn send(&self, update: Update) {
        self.updates.borrow_mut().push_back(update);
    }

    /// Every wait goes through here. The step that follows may change what another waits for, so all are polled
    /// again.
    pub async fn wait_for<T>(&self, mut find: impl FnMut() -> Option<T>) -> T {
        let found = poll_fn(|_| find().map_or(Poll::Pending, Poll::Ready)).await;
        self.wake();
        found
    }

    pub async fn until(&self, is_so: impl Fn() -> bool) {
        self.wait_for(|| is_so().then_some(())).await;
    }

    /// Waits for room in the queue of updates.
    pub async fn room(&self) {
        self.until(|| !self.is_full()).await;
    }

    pub async fn sleep(&self, wait: Duration) {
        let due = self.now().saturating_add(wait);
        let is_due = || {
            if self.now() < due {
                self.deadline.set(Some(self.deadline.get().map_or(due, |other| other.min(due))));
            }
            self.now() >= due
        };
        self.until(is_due).await;
    }

    /// Asks the shell for something, once there is room for what it will bring.
    pub async fn request(self: &Rc<Self>, action: impl FnOnce(RequestId) -> Action) -> Request {
        self.room().await;
        self.last_id.update(|id| id + 1);
        let id = RequestId(self.last_id.get());
        self.actions.borrow_mut().push_back(action(id));
        self.inboxes.borrow_mut().insert(id, Inbox::default());
        Request { port: self.clone(), id }
    }

    pub fn pushed(self: &Rc<Self>) -> Request {
        self.inboxes.borrow_mut().insert(RequestId::PUSHED, Inbox::default());
        Request { port: self.clone(), id: RequestId::PUSHED }
    }
}

/// Dropping it closes the request.
pub(super) struct Request {
    port: Rc<Port>,
    id: RequestId,
}

impl Request {
    pub fn try_next(&self) -> Option<Input> {
        self.inbox(|inbox| inbox.inputs.pop_front().inspect(|input| inbox.bytes -= input.size()))
    }

    pub fn put_back(&self, input: Input) {
        self.inbox(|inbox| {
            inbox.bytes += input.size();
            inbox.inputs.push_front(input);
        });
    }

    /// `None` after so much `silence`. Pushed bytes are waited for without end.
    pub async fn next(&self, silence: Duration) -> Option<Input> {
        self.next_or_ping(silence, false).await
    }

    pub async fn next_or_ping(&self, silence: Duration, pings: bool) -> Option<Input> {
        let input = || self.port.wait_for(|| self.try_next());
        if self.id == RequestId::PUSHED {
            return Some(input().await);
        }
        let mut silent_parts = 0;
        while silent_parts < SILENT_PARTS {
            if pings && silent_parts > 0 {
                self.port.actions.borrow_mut().push_back(Action::Ping { id: self.id });
            }
            match first(input(), self.port.sleep(silence / SILENT_PARTS)).await {
                First::Left(input) => return Some(input),
                // The shell has stopped reading, so silence says nothing.
                First::Right(()) if self.port.is_full() => {
                    self.port.room().await;
                    silent_parts = 0;
                }
                First::Right(()) => silent_parts += 1,
            }
        }
        None
    }

    fn inbox<T>(&self, change: impl FnOnce(&mut Inbox) -> T) -> T {
        change(self.port.inboxes.borrow_mut().entry(self.id).or_default())
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        let inbox = self.port.inboxes.borrow_mut().remove(&self.id);
        if self.id != RequestId::PUSHED && inbox.is_some_and(|inbox| !inbox.is_closed) {
            self.port.actions.borrow_mut().push_back(Action::Close { id: self.id });
        }
    }
}
