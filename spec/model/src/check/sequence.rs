//! The rules between messages: order, uniqueness and rate.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::shape::ShapeCheck;
use crate::text::excerpt;
use crate::{Event, Extra, Id, MatchInit, Message, Millis, State, Warnings};

/// An event may follow frames that are this much newer: a producer often learns of it late.
const LATE_EVENT_MS: Millis = 2000;
/// Steps between frames at 30 and 10 a second, with room for rounding and jitter.
const FRAME_STEP_MS: std::ops::RangeInclusive<Millis> = 30..=110;
const VELOCITY_TOLERANCE: f32 = 5.0;

#[derive(Default)]
pub(crate) struct Checker {
    init: Option<Box<MatchInit>>,
    newest_t: Option<Millis>,
    previous_frame: Option<(Millis, Vec3)>,
    events_at_one_time: Vec<Event>,
    steps: Tally,
    velocities: Tally,
}

#[derive(Default)]
struct Tally {
    all: u64,
    odd: u64,
}

impl Tally {
    fn count(&mut self, is_odd: bool) {
        self.all += 1;
        self.odd += u64::from(is_odd);
    }
}

impl Checker {
    pub fn check_shape(&self, message: &Extra, line: u64, warnings: &mut Warnings) {
        ShapeCheck { init: self.init.as_deref(), line, warnings, path: Vec::new() }.message(message);
    }

    pub fn check_sequence(&mut self, message: &Message, line: u64, warnings: &mut Warnings) {
        let mut fault = |kind: &str, detail: String| warnings.add(kind, Some(line), || detail);
        match message {
            Message::Init(init) => {
                if self.init.is_some() {
                    fault("match.init must come once", String::new());
                    *self = Self::default();
                }
                let players = init.teams.iter().flat_map(|team| &team.players).map(|player| &player.id);
                if let Some(id) =
                    repeated(players).or_else(|| repeated(init.teams.iter().map(|team| &team.id)))
                {
                    fault("ids in match.init must differ", excerpt(id));
                }
                self.init = Some(init.clone());
                return;
            }
            Message::State(state) => self.frame(state, &mut fault),
            Message::Event(event) => self.event(event, &mut fault),
            Message::Other(_) => return,
        }
        if self.init.is_none() {
            fault("match.init must come first", String::new());
        }
        self.newest_t = self.newest_t.max(message.t());
    }

    pub fn finish(&mut self, warnings: &mut Warnings) {
        let (steps, velocities) = (std::mem::take(&mut self.steps), std::mem::take(&mut self.velocities));
        if steps.odd * 2 > steps.all {
            warnings.advise("frames should come 10 to 30 a second", None, || {
                format!("{} of {} steps are outside that", steps.odd, steps.all)
            });
        }
        // Every kick makes one frame disagree, so only a steady share is worth telling.
        if velocities.odd * 20 > velocities.all {
            warnings.advise("ball.vel disagrees with the positions", None, || {
                format!(
                    "by over {VELOCITY_TOLERANCE} a second in {} of {} frames",
                    velocities.odd, velocities.all
                )
            });
        }
    }

    fn frame(&mut self, state: &State, fault: &mut dyn FnMut(&str, String)) {
        if let Some(id) = repeated(state.players.iter().chain(&state.officials).map(|player| &player.id)) {
            fault("a player must be in a frame once", excerpt(id));
        }
        match self.previous_frame.replace((state.t, state.ball.pos)) {
            Some((t, _)) if state.t <= t => {
                fault("frames must be in order of t, one for each t", format!("{} follows {t}", state.t));
            }
            Some((t, pos)) => {
                self.steps.count(!FRAME_STEP_MS.contains(&(state.t - t)));
                if let Some(vel) = state.ball.vel {
                    let measured = (state.ball.pos - pos) * 1000.0 / (state.t - t) as f32;
                    self.velocities.count(measured.distance(vel) > VELOCITY_TOLERANCE);
                }
            }
            None => {}
        }
    }

    fn event(&mut self, event: &Event, fault: &mut dyn FnMut(&str, String)) {
        if let Some(newest) = self.newest_t.filter(|newest| event.t < newest - LATE_EVENT_MS) {
            fault("events must be in order of t with the frames", format!("{} follows {newest}", event.t));
        }
        self.events_at_one_time.retain(|earlier| earlier.t == event.t);
        if self.events_at_one_time.contains(event) {
            fault("an event must be sent once", event.kind.type_name().to_owned());
        } else if self.events_at_one_time.len() < 64 {
            self.events_at_one_time.push(event.clone());
        }
    }
}

fn repeated<'a>(mut ids: impl Iterator<Item = &'a Id>) -> Option<&'a Id> {
    let mut seen = FxHashSet::default();
    ids.find(|id| !seen.insert(*id))
}
