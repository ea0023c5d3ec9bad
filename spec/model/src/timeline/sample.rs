//! People between frames: linear position, shortest-arc yaw, and never across a cut.

use std::f32::consts::{PI, TAU};
use std::iter::successors;

use glam::{FloatExt, Vec2};

use super::{BallSample, Frame, PersonIx, Role, Timeline};
use crate::{Anim, BallState, Millis, PlayerState, Side, State};

/// The longest gap that anything is carried across.
pub const MAX_GAP_MS: Millis = 2000;
const FADE_MS: f64 = 400.0;

/// The match at one instant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    pub t: f64,
    pub ball: BallSample,
    /// Everyone who is drawn, officials included, in order of index.
    pub people: Vec<PersonSample>,
    pub carrier: Option<PersonIx>,
    /// Whether the ball is in play, if the stream says.
    pub live: Option<bool>,
    pub possession: Option<Side>,
    /// No frames surround this time, so everything holds still.
    pub holding: bool,
}

impl Sample {
    /// `None` if he is not drawn.
    pub fn person(&self, ix: PersonIx) -> Option<&PersonSample> {
        self.people.iter().find(|person| person.ix == ix)
    }
}

/// One person at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PersonSample {
    pub ix: PersonIx,
    pub pos: Vec2,
    /// Metres a second between the two surrounding frames: unsmoothed, and zero at a cut.
    pub vel: Vec2,
    pub facing: f32,
    pub anim: Anim,
    pub estimated: bool,
    pub fatigue: Option<f32>,
    /// Missing from the current frame, so carried on from where he was last seen.
    pub carried: bool,
    /// 1, falling to 0 once he has been missing for too long.
    pub opacity: f32,
}

/// The same direction, from −π to π.
#[inline]
pub fn wrap_angle(radians: f32) -> f32 {
    if radians.abs() <= PI { radians } else { (radians + PI).rem_euclid(TAU) - PI }
}

impl Timeline {
    /// The match at stream time `t`, in milliseconds. `None` only while there are no frames.
    pub fn sample(&self, t: f64) -> Option<Sample> {
        let frame = self.frame_shown_at(t)?;
        let is_between_frames = frame.next().is_some_and(|next| next.t() - frame.t() <= MAX_GAP_MS);
        Some(Sample {
            t,
            ball: frame.ball_sample(t),
            people: self.people().iter().filter_map(|person| self.person_from(frame, person.ix, t)).collect(),
            carrier: frame.carrier(),
            live: frame.live(),
            possession: frame.possession(),
            holding: t < frame.t() as f64 || t > frame.t() as f64 && !is_between_frames,
        })
    }

    /// One person at `t`, if drawn then.
    pub fn person_at(&self, ix: PersonIx, t: f64) -> Option<PersonSample> {
        self.person_from(self.frame_shown_at(t)?, ix, t)
    }

    /// A sample as a `state` message, in metres.
    pub fn to_state(&self, sample: &Sample) -> State {
        let id = |ix: PersonIx| self.person(ix).player.id.clone();
        let states = |officials: bool| {
            let chosen =
                sample.people.iter().filter(|p| (self.person(p.ix).role == Role::Official) == officials);
            let state = |person: &PersonSample| PlayerState {
                has_ball: (sample.carrier == Some(person.ix)).then_some(true),
                fatigue: person.fatigue,
                estimated: person.estimated,
                ..PlayerState::new(id(person.ix), person.pos, person.facing, person.anim)
            };
            chosen.map(state).collect()
        };
        let frame = self.frame_shown_at(sample.t);
        State {
            t: sample.t.round() as Millis,
            ball: BallState {
                vel: Some(sample.ball.vel),
                carrier: sample.carrier.map(id),
                tracked: sample.ball.tracked,
                ..BallState::at(sample.ball.pos)
            },
            players: states(false),
            period: frame.and_then(Frame::period),
            clock_display: frame.and_then(Frame::clock_display).map(str::to_owned),
            live: sample.live,
            possession: sample.possession.map(|side| self.init.team(side).id.clone()),
            officials: states(true),
            ..State::default()
        }
    }

    fn person_from(&self, frame: Frame<'_>, ix: PersonIx, t: f64) -> Option<PersonSample> {
        let horizon = frame.t() - MAX_GAP_MS - FADE_MS as Millis;
        self.seen_span(ix).filter(|&(first, last)| first <= frame.t() && last >= horizon)?;
        let (before, from) = successors(Some(frame), |frame| frame.previous())
            .take_while(|earlier| earlier.t() >= horizon && earlier.period() == frame.period())
            .find_map(|earlier| Some((earlier, earlier.person(ix)?)))?;
        let after = successors(frame.next(), |frame| frame.next())
            .take_while(|later| later.t() - before.t() <= MAX_GAP_MS)
            .find_map(|later| Some((later, later.person(ix)?)))
            .filter(|&(later, _)| before.person_continues_to(later, ix));

        let elapsed_ms = (t - before.t() as f64).max(0.0);
        let carried = before.index() != frame.index();
        let overdue_ms = if carried { (elapsed_ms - MAX_GAP_MS as f64).max(0.0) } else { 0.0 };
        let mut sample = PersonSample {
            ix,
            pos: from.pos,
            vel: Vec2::ZERO,
            facing: from.facing,
            anim: from.anim,
            estimated: from.estimated,
            fatigue: from.fatigue,
            carried,
            opacity: (1.0 - overdue_ms / FADE_MS) as f32,
        };
        if let Some((later, to)) = after.filter(|_| t >= before.t() as f64) {
            let share = (elapsed_ms / (later.t() - before.t()) as f64) as f32;
            sample.pos = from.pos.lerp(to.pos, share);
            sample.vel = (to.pos - from.pos) / before.seconds_to(later);
            sample.facing = wrap_angle(from.facing + wrap_angle(to.facing - from.facing) * share);
            sample.fatigue = from.fatigue.map(|fatigue| fatigue.lerp(to.fatigue.unwrap_or(fatigue), share));
        }
        (sample.opacity > 0.0).then_some(sample)
    }
}
