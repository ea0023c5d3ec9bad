//! The playback clock. It is told how much wall time has passed, and owns no clock of its own.

mod command;
mod live_edge;
#[cfg(test)]
mod tests;

pub use command::TimeCommand;
use live_edge::LiveEdge;
use touchline_model::{Event, EventKind, MAX_GAP_MS, Millis, TimeError, TimeSpec, Timeline};

const RATES: [f64; 10] = [0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0, 8.0, 16.0];
/// With no data, time runs on this far so that the ball can coast.
const COAST_MS: f64 = 200.0;
/// Just under the 5% at which a change of speed can be seen.
const MAX_CORRECTION: f64 = 0.045;
const DEAD_BAND_MS: f64 = 20.0;
const CORRECTION_MS: f64 = 3000.0;
const FAST_SOURCE_SPEED: f64 = 1.3;
/// A backlog is over sooner than this. A source that is still fast is sending a recording as fast as it can.
const FAST_SOURCE_MS: f64 = 5000.0;
/// Where a socket's picture waits until its real delay is known.
const USUAL_DELAY_MS: f64 = 400.0;
/// Going to an event lands this long before it.
pub const EVENT_LEAD_MS: f64 = 3000.0;
/// Playback passes over a stretch with no frames or events, such as half-time, after this long.
const SILENCE_MS: f64 = 6000.0;

/// On a live stream, a seek into a hole waits this long for earlier play to fill it.
const BACKFILL_MS: f64 = 10_000.0;

/// Whether more of the match is coming.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Supply {
    Complete,
    /// A recording that is still being read.
    Loading,
    /// Also while reconnecting. `chunk_secs` is a playlist's chunk length.
    Live {
        chunk_secs: Option<f32>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Status {
    /// Waiting for data, at the start or after running out.
    #[default]
    Buffering,
    Playing,
    Paused,
    Live,
    /// Playing a live stream from this far back, with Go Live on offer.
    Behind {
        secs: f64,
    },
    Ended,
}

/// How the playhead moved in one update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub from: f64,
    pub to: f64,
    /// It was put at `to` and did not pass through what lies between, so nothing there should fire.
    pub jumped: bool,
}

/// Call [`apply`](Self::apply) for each command, then [`advance`](Self::advance) once a frame.
#[derive(Clone, Debug)]
pub struct Playhead {
    t: Option<f64>,
    rate: f64,
    paused: bool,
    /// Keeps to the live edge, until someone pauses or rewinds.
    following: bool,
    loop_points: (Option<f64>, Option<f64>),
    status: Status,
    supply: Supply,
    edge: LiveEdge,
    fast_source_ms: f64,
    jumped: bool,
    pending_seek: Option<TimeSpec>,
    seek_waited_ms: f64,
    error: Option<TimeError>,
}

impl Default for Playhead {
    fn default() -> Self {
        Self {
            t: None,
            rate: 1.0,
            paused: false,
            following: true,
            loop_points: (None, None),
            status: Status::Buffering,
            supply: Supply::Loading,
            edge: LiveEdge::default(),
            fast_source_ms: 0.0,
            jumped: false,
            pending_seek: None,
            seek_waited_ms: 0.0,
            error: None,
        }
    }
}

impl Playhead {
    /// Stream time in milliseconds.
    pub fn t(&self) -> f64 {
        self.t.unwrap_or_default()
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// Negative in reverse.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether it would keep to the edge of a live stream: nobody has paused or rewound.
    pub fn is_following(&self) -> bool {
        self.following
    }

    /// The loop's A and B, as far as they are set.
    pub fn loop_points(&self) -> (Option<f64>, Option<f64>) {
        self.loop_points
    }

    /// The seek that is waiting for its data.
    pub fn pending_seek(&self) -> Option<TimeSpec> {
        self.pending_seek
    }

    /// Why the last seek or loop was refused. Each refusal is given once.
    pub fn take_error(&mut self) -> Option<TimeError> {
        self.error.take()
    }

    pub fn apply(&mut self, command: TimeCommand, timeline: &Timeline) {
        let t = self.t();
        match command {
            TimeCommand::Play => {
                let has_ended = self.supply == Supply::Complete && self.rate > 0.0 && t >= last_t(timeline);
                if has_ended {
                    self.go_to(f64::MIN, timeline);
                }
                self.paused = false;
            }
            TimeCommand::Pause => (self.paused, self.following) = (true, false),
            TimeCommand::TogglePause if self.paused || self.status == Status::Ended => {
                self.apply(TimeCommand::Play, timeline);
            }
            TimeCommand::TogglePause => self.apply(TimeCommand::Pause, timeline),
            TimeCommand::Seek { to } => {
                (self.pending_seek, self.seek_waited_ms, self.following) = (Some(to), 0.0, false);
                self.try_pending_seek(timeline);
            }
            TimeCommand::Scrub { t } => self.go_to(t, timeline),
            TimeCommand::SeekBy { secs } => self.go_to(t + secs * 1000.0, timeline),
            TimeCommand::Step { frames } => self.step(frames, timeline),
            TimeCommand::Rate { rate } => self.set_rate(rate),
            TimeCommand::Faster => self.shift_rate(RATES.into_iter().find(|&rate| rate > self.rate.abs())),
            TimeCommand::Slower => self.shift_rate(RATES.into_iter().rfind(|&rate| rate < self.rate.abs())),
            TimeCommand::Reverse => {
                self.set_rate(-self.rate);
                self.paused = false;
            }
            TimeCommand::CycleLoop => match self.loop_points {
                (None, _) => self.loop_points = (Some(t), None),
                (Some(a), None) => self.set_loop(a, t),
                (Some(_), Some(_)) => self.loop_points = (None, None),
            },
            TimeCommand::Loop { from, to } => match (from.resolve(timeline), to.resolve(timeline)) {
                (Ok(from), Ok(to)) => {
                    self.set_loop(from as f64, to as f64);
                    self.go_to(from.min(to) as f64, timeline);
                }
                (Err(error), _) | (_, Err(error)) => self.error = Some(error),
            },
            TimeCommand::ClearLoop => self.loop_points = (None, None),
            TimeCommand::GoLive if matches!(self.supply, Supply::Live { .. }) => {
                self.go_to(self.edge.target().unwrap_or(f64::MAX), timeline);
                (self.rate, self.paused, self.following, self.loop_points) = (1.0, false, true, (None, None));
                self.fast_source_ms = 0.0;
            }
            TimeCommand::GoLive => {}
            TimeCommand::NextEvent => {
                self.go_to_stop(event_stops(timeline).find(|&stop| stop > t + 1.0), timeline)
            }
            // Pressed again soon after, it goes further back, as in a music player.
            TimeCommand::PreviousEvent => {
                self.go_to_stop(event_stops(timeline).rfind(|&stop| stop < t - 1500.0), timeline);
            }
        }
    }

    pub fn advance(&mut self, dt_secs: f64, timeline: &Timeline, supply: Supply) -> Motion {
        let from = self.t();
        let elapsed_ms = dt_secs.max(0.0) * 1000.0;
        self.supply = supply;
        self.seek_waited_ms += elapsed_ms;
        self.try_pending_seek(timeline);
        if let Some((first, _)) = timeline.frame_span() {
            if let Supply::Live { chunk_secs } = supply {
                let chunk_ms = f64::from(chunk_secs.unwrap_or(0.0)) * 1000.0;
                self.edge.observe(elapsed_ms, newest_t(timeline), frame_step_ms(timeline), chunk_ms);
            }
            self.status = match supply {
                Supply::Live { .. } if self.following => self.follow(elapsed_ms, timeline),
                _ if self.t.is_none() => {
                    self.place(first as f64);
                    self.play(0.0, timeline)
                }
                _ => self.play(elapsed_ms, timeline),
            };
        }
        Motion { from, to: self.t(), jumped: std::mem::take(&mut self.jumped) }
    }

    fn follow(&mut self, elapsed_ms: f64, timeline: &Timeline) -> Status {
        let first = timeline.frame_span().map_or(0.0, |(first, _)| first as f64);
        let newest = newest_t(timeline);
        let (Some(t), Some(target)) = (self.t, self.edge.target()) else {
            let start = self.edge.target().unwrap_or(newest - USUAL_DELAY_MS);
            self.place(start.max(first));
            return Status::Buffering;
        };
        let speed = self.edge.source_speed();
        let is_fast = speed.is_some_and(|speed| speed > FAST_SOURCE_SPEED);
        self.fast_source_ms = if is_fast { self.fast_source_ms + elapsed_ms } else { 0.0 };
        let error = target - (t + elapsed_ms);
        let is_far = error > self.edge.far_ms() && target <= newest;
        if is_far && speed.is_some() && !is_fast {
            self.place(target);
            return Status::Live;
        }
        self.following = !is_far || self.fast_source_ms < FAST_SOURCE_MS;

        let is_refilling = self.status == Status::Buffering && target < t;
        if is_refilling || t >= newest + COAST_MS {
            return Status::Buffering;
        }
        let excess = error - error.clamp(-DEAD_BAND_MS, DEAD_BAND_MS);
        let most = if is_far || is_fast || t + elapsed_ms >= newest { 0.0 } else { MAX_CORRECTION };
        let rate = 1.0 + (excess / CORRECTION_MS).clamp(-MAX_CORRECTION, most);
        self.t = Some((t + elapsed_ms * rate).min(newest + COAST_MS));
        Status::Live
    }

    fn play(&mut self, elapsed_ms: f64, timeline: &Timeline) -> Status {
        if self.pending_seek.is_some() {
            return Status::Buffering;
        }
        if self.paused {
            return Status::Paused;
        }
        let (first, last) = (timeline.span().map_or(0.0, |(first, _)| first as f64), last_t(timeline));
        let from = self.t();
        let to = from + elapsed_ms * self.rate;
        if let (Some(a), Some(b)) = self.loop_points
            && (a..=b).contains(&from)
            && !(a..=b).contains(&to)
        {
            self.place(a + (to - a).rem_euclid(b - a));
        } else if let Some(resume) = silence_end(timeline, from).filter(|_| self.rate > 0.0) {
            // While loading, a hole is data that has not come yet.
            if self.supply == Supply::Loading {
                return Status::Buffering;
            }
            self.place(resume.max(to).min(last));
        } else {
            self.t = Some(to.clamp(first, last.max(from).max(first)));
        }
        let t = self.t();
        match self.supply {
            _ if self.rate < 0.0 && t <= first => {
                (self.rate, self.paused) = (-self.rate, true);
                Status::Paused
            }
            Supply::Live { .. } => match self.edge.target() {
                Some(target) if t >= target && self.rate >= 1.0 && self.loop_points.1.is_none() => {
                    (self.rate, self.following) = (1.0, true);
                    Status::Live
                }
                target => Status::Behind { secs: (target.unwrap_or(last).min(last) - t).max(0.0) / 1000.0 },
            },
            Supply::Complete if t >= last && self.rate > 0.0 => Status::Ended,
            Supply::Loading if t >= last && self.rate > 0.0 => Status::Buffering,
            _ => Status::Playing,
        }
    }

    fn try_pending_seek(&mut self, timeline: &Timeline) {
        let Some(to) = self.pending_seek else { return };
        let may_be_coming = match self.supply {
            Supply::Complete => false,
            Supply::Loading => true,
            Supply::Live { .. } => self.seek_waited_ms < BACKFILL_MS,
        };
        match to.resolve(timeline) {
            Ok(t) if !may_be_coming || has_arrived(to, t, timeline) => self.go_to(t as f64, timeline),
            Err(error) if self.supply == Supply::Complete => {
                (self.pending_seek, self.error) = (None, Some(error))
            }
            _ => {}
        }
    }

    fn step(&mut self, frames: i32, timeline: &Timeline) {
        self.paused = true;
        let Some(frame) = timeline.frame_shown_at(self.t()) else { return };
        // From between two frames, one step back is the frame just passed.
        let start = frame.index() + usize::from(frames < 0 && (frame.t() as f64) < self.t());
        let index = start.saturating_add_signed(frames as isize).min(timeline.frame_count() - 1);
        self.go_to_stop(timeline.frame(index).map(|frame| frame.t() as f64), timeline);
    }

    fn set_rate(&mut self, rate: f64) {
        if rate.is_finite() {
            self.rate = rate.abs().clamp(RATES[0], RATES[RATES.len() - 1]).copysign(rate);
            self.following &= self.rate == 1.0;
        }
    }

    fn shift_rate(&mut self, speed: Option<f64>) {
        self.set_rate(speed.unwrap_or(self.rate).copysign(self.rate));
    }

    fn set_loop(&mut self, a: f64, b: f64) {
        if a != b {
            self.loop_points = (Some(a.min(b)), Some(a.max(b)));
            self.following = false;
        }
    }

    fn go_to_stop(&mut self, stop: Option<f64>, timeline: &Timeline) {
        if let Some(t) = stop {
            self.go_to(t, timeline);
        }
    }

    /// A move that the user asked for.
    fn go_to(&mut self, t: f64, timeline: &Timeline) {
        if let Some((first, last)) = timeline.span().filter(|_| !t.is_nan()) {
            self.place(t.clamp(first as f64, last as f64));
            (self.following, self.pending_seek) = (false, None);
        }
    }

    fn place(&mut self, t: f64) {
        self.jumped |= self.t != Some(t);
        self.t = Some(t);
    }
}

/// Whether `t`, which `to` resolves to so far, is in play that has come. In a hole of an archive that is still
/// loading there is nothing to show, and a time on the clock resolves to the hole's far side.
fn has_arrived(to: TimeSpec, t: Millis, timeline: &Timeline) -> bool {
    let has_frame = timeline.frame_at(t as f64).is_some_and(|frame| t - frame.t() <= MAX_GAP_MS);
    let reading = timeline.clock_at(t as f64).total_seconds();
    has_frame && !matches!(to, TimeSpec::Clock(clock) if clock.total_seconds().abs_diff(reading) > 2)
}

fn last_t(timeline: &Timeline) -> f64 {
    timeline.span().map_or(0.0, |(_, last)| last as f64)
}

/// The live edge: the newest frame, unless events have gone on without frames, as in some shoot-outs.
fn newest_t(timeline: &Timeline) -> f64 {
    let newest_frame = timeline.frame_span().map_or(0.0, |(_, last)| last as f64);
    if last_t(timeline) > newest_frame + SILENCE_MS { last_t(timeline) } else { newest_frame }
}

/// The usual step between the newest frames.
fn frame_step_ms(timeline: &Timeline) -> f64 {
    let recent = timeline.frames().rev().take(9);
    let mut steps: Vec<_> = recent.filter_map(|frame| Some(frame.t() - frame.previous()?.t())).collect();
    steps.sort_unstable();
    steps.get(steps.len() / 2).map_or(100.0, |&step| step.min(1000) as f64)
}

/// Where to resume, if nothing has happened for a while before `t` and nothing happens soon after.
fn silence_end(timeline: &Timeline, t: f64) -> Option<f64> {
    let frame = timeline.frame_at(t).filter(|frame| t - frame.t() as f64 > SILENCE_MS)?;
    let next_event =
        timeline.events_between(t - SILENCE_MS, f64::INFINITY).first().map(|event| event.t as f64 - 1000.0);
    let resume = frame.next().map(|next| next.t() as f64).into_iter().chain(next_event).reduce(f64::min)?;
    (resume > t).then_some(resume)
}

fn event_stops(timeline: &Timeline) -> impl DoubleEndedIterator<Item = f64> {
    let is_notable = |event: &&Event| {
        use EventKind::*;
        !matches!(
            event.kind,
            Pass { .. } | Tackle { .. } | Commentary { .. } | ScoreChange { .. } | Save { .. }
        )
    };
    timeline.events().iter().filter(is_notable).map(|event| event.t as f64 - EVENT_LEAD_MS)
}
