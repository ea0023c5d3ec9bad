//! Tells one wrongly stamped message from a true jump in time, such as half-time.
//!
//! A message cannot show by itself which it is, so one that jumps is held until what follows decides. If play goes
//! on from the old time, it was a stray. If play goes on from the new time, or the source had been silent for as
//! long as the jump, the jump was true. Play that runs on evenly is never held.

use std::collections::BTreeMap;
use std::time::Duration;

use touchline_model::{Id, MAX_SPAN_MS, Message, Millis, Warnings};

/// A frame further than this from the one before, beyond any silence between them, is a jump.
const JUMP_MS: Millis = 2000;
/// How far ahead of the frames a message may be and still be only early. Event feeds often lead tracking.
const EARLY_MS: Millis = 10_000;
/// The longest break in a match.
const BREAK_MS: Millis = 30 * 60 * 1000;
/// At the end nothing follows to decide, so a jump of up to this much is believed.
const LAST_JUMP_MS: Millis = 60_000;
/// This many frames after a jump make it true.
const CONFIRMING_FRAMES: usize = 10;
/// Held messages wait this long for a frame to decide.
const PATIENCE: Duration = Duration::from_secs(1);
const MAX_HELD: usize = 1024;
const MAX_DEFERRED_BYTES: usize = 64 << 20;

const SKIPPED: &str = "message with a stray time skipped";
const DEFERRED: &str = "event far ahead of play held back until its time";

/// Passes on a stream that comes roughly in order of time, less its strays. Use one for each connection or pipe:
/// two runs of frames that are interleaved look like strays to each other.
///
/// Call [`handle_message`](Self::handle_message) for each message, and [`finish`](Self::finish) at the end.
/// On a live source, also call [`handle_wait`](Self::handle_wait) with the time spent waiting for it, at least once
/// a second, or a first frame with none after it is held for ever. All three add to `out` what may now go on.
///
/// A stray frame is dropped. An event ahead of play goes on when play reaches it, and is dropped if that never
/// happens. Messages behind play go on as they come. [`take_warnings`](Self::take_warnings) reports the rest.
#[derive(Default)]
pub struct StrayFilter {
    match_id: Option<Id>,
    /// The time of the frame that play is at.
    clock: Option<Millis>,
    earliest_frame: Option<Millis>,
    /// The newest time passed on, events included.
    newest: Option<Millis>,
    /// Since the last frame that was passed on.
    silence: Duration,
    /// A message that jumped, and all that has come behind it.
    held: Vec<Message>,
    held_for: Duration,
    /// Found to be ahead of play, by time.
    deferred: BTreeMap<Millis, Vec<Message>>,
    deferred_bytes: usize,
    skipped: Vec<Message>,
    keeps_skipped: bool,
    warnings: Warnings,
}

impl StrayFilter {
    /// For a stream that is known to go on from time `t`, so that its first frame need not wait for a second.
    pub fn resuming_at(t: Millis) -> Self {
        Self { clock: Some(t), earliest_frame: Some(t), newest: Some(t), ..Self::default() }
    }

    pub fn handle_message(&mut self, message: Message, out: &mut Vec<Message>) {
        if let Message::Init(init) = &message {
            if self.match_id.as_ref().is_some_and(|id| *id != init.match_id) {
                self.finish(out);
            }
            self.match_id = Some(init.match_id.clone());
        }
        match frame_t(&message) {
            Some(t) if self.is_within(t, JUMP_MS) && self.clock.is_some_and(|clock| t >= clock - JUMP_MS) => {
                let held = std::mem::take(&mut self.held);
                self.play_on(held, message, out);
            }
            Some(_) => {
                self.hold(message);
                let has_start = self.clock.is_none() && self.first_of_run().is_some();
                if has_start || self.held_frames().count() >= CONFIRMING_FRAMES {
                    self.confirm_jump(out);
                }
            }
            None if self.held.is_empty() && time_of(&message).is_none_or(|t| self.is_timely(t)) => {
                self.pass(message, out)
            }
            None => self.hold(message),
        }
        if self.held.len() > MAX_HELD {
            self.stop_waiting(out);
        }
    }

    /// Says that the caller has waited this much longer for the source.
    pub fn handle_wait(&mut self, waited: Duration, out: &mut Vec<Message>) {
        self.silence = self.silence.saturating_add(waited);
        self.held_for = self.held_for.saturating_add(waited);
        if self.held_for >= PATIENCE {
            self.stop_waiting(out);
        }
    }

    /// Decides all that is still held. The filter is then as new, but for its warnings.
    pub fn finish(&mut self, out: &mut Vec<Message>) {
        while self.held_frames().count() > usize::from(self.clock.is_some()) {
            self.confirm_jump(out);
        }
        if self.held_frames().any(|t| self.is_within(t, LAST_JUMP_MS) && !self.is_long_before_play(t)) {
            self.confirm_jump(out);
        }
        self.stop_waiting(out);
        let deferred = std::mem::take(&mut self.deferred).into_values().flatten();
        for message in std::mem::take(&mut self.held).into_iter().chain(deferred) {
            let is_near = time_of(&message)
                .zip(self.newest)
                .is_some_and(|(t, newest)| (t - newest).abs() <= LAST_JUMP_MS);
            if is_near { self.pass(message, out) } else { self.warn(SKIPPED, &message) }
        }
        let (warnings, skipped) = (self.take_warnings(), std::mem::take(&mut self.skipped));
        *self = Self { warnings, skipped, keeps_skipped: self.keeps_skipped, ..Self::default() };
    }

    /// Whether a wait could let anything out.
    pub(crate) fn is_holding(&self) -> bool {
        !self.held.is_empty()
    }

    /// The messages skipped since the last call. None are kept before the first.
    pub(crate) fn take_skipped(&mut self) -> Vec<Message> {
        self.keeps_skipped = true;
        std::mem::take(&mut self.skipped)
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Warnings {
        std::mem::take(&mut self.warnings)
    }

    /// Whether play could have reached `t` by now, give or take `slack`.
    fn is_within(&self, t: Millis, slack: Millis) -> bool {
        let silence = self.silence.as_millis().min(MAX_SPAN_MS as u128) as Millis;
        self.clock.is_some_and(|clock| t <= clock + silence + slack)
    }

    /// Whether a message other than a frame may go on at once.
    fn is_timely(&self, t: Millis) -> bool {
        match self.clock {
            Some(clock) => self.is_within(t, EARLY_MS) && t >= clock - MAX_SPAN_MS,
            None => self.newest.is_some_and(|newest| (t - newest).abs() <= BREAK_MS),
        }
    }

    fn is_long_before_play(&self, t: Millis) -> bool {
        self.earliest_frame.is_some_and(|earliest| t < earliest - BREAK_MS)
    }

    fn hold(&mut self, message: Message) {
        if self.held.is_empty() {
            self.held_for = Duration::ZERO;
        }
        self.held.push(message);
    }

    fn held_frames(&self) -> impl Iterator<Item = Millis> {
        self.held.iter().filter_map(frame_t)
    }

    /// The time of the first held frame that another held frame is near.
    fn first_of_run(&self) -> Option<Millis> {
        self.held_frames()
            .find(|&t| self.held_frames().any(|other| other != t && (other - t).abs() <= EARLY_MS))
    }

    /// Takes play to have moved to the held frames, and reads again what came after the first of them.
    fn confirm_jump(&mut self, out: &mut Vec<Message>) {
        let Some(start) = self.first_of_run().or(self.held_frames().min()) else { return };
        let mut held = std::mem::take(&mut self.held).into_iter().peekable();
        let before = std::iter::from_fn(|| held.next_if(|message| frame_t(message) != Some(start))).collect();
        self.play_on(before, held.next().expect("a held frame has that time"), out);
        held.for_each(|message| self.handle_message(message, out));
    }

    /// Moves play to `frame`, which decides the messages held `before` it.
    fn play_on(&mut self, before: Vec<Message>, frame: Message, out: &mut Vec<Message>) {
        let clock = frame_t(&frame).expect("only a frame moves the clock");
        self.earliest_frame = Some(self.earliest_frame.map_or(clock, |earliest| earliest.min(clock)));
        (self.clock, self.silence) = (Some(clock), Duration::ZERO);
        for message in before {
            match (frame_t(&message), time_of(&message)) {
                (Some(t), _) if self.is_long_before_play(t) || t > clock + EARLY_MS => {
                    self.warn(SKIPPED, &message)
                }
                (Some(t), _) if t > clock => self.defer(t, message),
                (None, Some(t)) if !self.is_timely(t) => self.defer(t, message),
                _ => self.pass(message, out),
            }
        }
        while let Some(due) = self.deferred.first_entry().filter(|due| *due.key() <= clock) {
            for message in due.remove() {
                self.deferred_bytes -= message.memory_bytes();
                self.pass(message, out);
            }
        }
        self.pass(frame, out);
    }

    /// No frame has come to decide, so play has paused. Events in a pause are believed, but one frame alone is
    /// not: it may be the last before a link dropped.
    fn stop_waiting(&mut self, out: &mut Vec<Message>) {
        if self.clock.is_none() || self.first_of_run().is_some() {
            self.confirm_jump(out);
        }
        let reach = if self.clock.is_some() { BREAK_MS } else { MAX_SPAN_MS };
        for message in std::mem::take(&mut self.held) {
            match time_of(&message).zip(self.newest) {
                _ if frame_t(&message).is_some() => self.held.push(message),
                Some((t, newest)) if !(-MAX_SPAN_MS..=reach).contains(&(t - newest)) => {
                    self.defer(t, message)
                }
                _ => self.pass(message, out),
            }
        }
        self.held_for = Duration::ZERO;
    }

    fn defer(&mut self, t: Millis, message: Message) {
        let is_reachable = self.clock.or(self.newest).is_some_and(|now| (t - now).abs() <= MAX_SPAN_MS);
        if !is_reachable || self.deferred_bytes > MAX_DEFERRED_BYTES {
            return self.warn(SKIPPED, &message);
        }
        if frame_t(&message).is_none() {
            self.warn(DEFERRED, &message);
        }
        self.deferred_bytes += message.memory_bytes();
        self.deferred.entry(t).or_default().push(message);
    }

    fn pass(&mut self, message: Message, out: &mut Vec<Message>) {
        self.newest = self.newest.max(time_of(&message));
        out.push(message);
    }

    fn warn(&mut self, kind: &str, message: &Message) {
        if self.keeps_skipped && kind == SKIPPED {
            self.skipped.push(message.clone());
        }
        let (t, now) = (message.t().unwrap_or_default(), self.clock.or(self.newest).unwrap_or_default());
        self.warnings
            .add(kind, None, || format!("{} has t = {t} while play is at {now}", message.type_name()));
    }
}

fn frame_t(message: &Message) -> Option<Millis> {
    time_of(message).filter(|_| matches!(message, Message::State(_)))
}

/// Clamped, so that no sum or difference of times overflows.
fn time_of(message: &Message) -> Option<Millis> {
    message.t().map(|t| t.clamp(Millis::MIN / 4, Millis::MAX / 4))
}
