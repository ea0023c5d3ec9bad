//! Poses everyone, and spins the ball.
//!
//! A state machine stepped frame by frame would have to replay the match to seek. Instead each person's
//! movement is planned a second at a time from the stream around it: his [`track`] is smoothed into a
//! [`path`], his [`gait`] sets a rhythm, events and tags become [`cues`], and [`steps`] fixes his footprints.
//! The pose at any instant is a closed form of that [`plan`], so seeking, reversing and playing all agree.
//! His [`company`] and his [`reactions`] tie him to the others, and at the last all are kept [`apart`].
//! Where the stream has his own joints, they are [`measured`] and take over.

mod action;
mod apart;
mod arrival;
mod company;
mod correction;
mod cues;
mod curve;
mod gait;
mod locomotion;
mod manner;
mod measured;
mod moves;
mod path;
mod plan;
mod pose;
mod reactions;
mod signals;
mod spin;
mod steps;
mod track;

use glam::{Vec2, Vec3};
use touchline_model::{EventKind, PersonSample, Role, Timeline, wrap_angle};

pub use action::Action;
pub(crate) use apart::trunk_gap;
use correction::Correction;
pub use gait::Gait;
use measured::Captured;
use plan::{Plan, Posed};

use crate::{Ball, Bone, Cast, Figure, Look};

/// A longer step than this is a seek.
const LONGEST_FRAME_MS: f64 = 250.0;
const WAITING_MS: f64 = 25_000.0;

/// Gives the poses for a Timeline and a time, whatever it was asked before.
///
/// There is one exception, which lasts a fraction of a second. When data arrives that changes the very
/// instant being played, as it does at the edge of a live stream, the change is eased in rather than shown as
/// a jump.
#[derive(Clone, Default)]
pub struct Animator {
    people: Vec<Option<Planned>>,
    last_t: f64,
}

#[derive(Clone)]
struct Planned {
    plan: Plan,
    seed: u32,
    revision: u64,
    version: DataVersion,
    correction: Option<Correction>,
}

/// Differs whenever the stream's contents between two times do, which makes a plan stale.
#[derive(Clone, Copy, PartialEq)]
struct DataVersion {
    frames: usize,
    events: usize,
    /// Changes that added nothing: a frame written over, or a new `match.init`.
    rewrites: u64,
}

impl DataVersion {
    fn of(timeline: &Timeline, (from, until): (f64, f64)) -> Self {
        let frames_until = |t| timeline.frame_at(t).map_or(0, |frame| frame.index() + 1);
        Self {
            frames: frames_until(until) - frames_until(from - 1.0),
            // All earlier ones count, since an `out_of_bounds` long before makes a pass a throw-in.
            events: timeline.events_between(f64::NEG_INFINITY, until).len(),
            rewrites: timeline
                .revision()
                .wrapping_sub((timeline.frame_count() + timeline.events().len()) as u64),
        }
    }
}

impl Animator {
    /// Everyone who is drawn at `t`, in order of index, and the ball unless it is lost.
    ///
    /// An Animator serves one Timeline, which may grow and change.
    pub fn animate(&mut self, timeline: &Timeline, cast: &Cast, t: f64) -> (Vec<Figure>, Option<Ball>) {
        let t = timeline.frame_span().map_or(t, |(first, _)| t.max(first as f64));
        let Some(mut sample) = timeline.sample(t) else { return (Vec::new(), None) };
        add_substitutes(&mut sample.people, timeline, t);
        let ball_pos = sample
            .ball
            .tracked
            .then(|| sample.ball.pos.with_z(sample.ball.pos.z.max(timeline.pitch().ball_radius)));
        let mut ball =
            ball_pos.map(|pos| Ball { pos, vel: sample.ball.vel, rotation: spin::rotation(timeline, t) });
        self.people.resize(timeline.people().len(), None);
        let (mut posed, captured): (Vec<_>, Vec<_>) =
            sample.people.iter().map(|person| self.pose(timeline, person, cast.look(person.ix), t)).unzip();
        let is_fixed: Vec<_> = captured.iter().map(Option::is_some).collect();
        apart::keep_apart(&mut posed, &is_fixed, timeline.pitch());
        if let Some(ball) = &mut ball {
            let crown = crown_under(ball.pos.truncate(), &posed, &captured);
            ball.pos.z = (ball.pos.z - crown).max(timeline.pitch().ball_radius);
        }
        let mut figures = Vec::with_capacity(sample.people.len());
        for ((person, posed), captured) in sample.people.iter().zip(posed).zip(captured) {
            let Posed { root, pose, vel, gait, action, grip, .. } = posed;
            let mut figure = Figure {
                ix: person.ix,
                pos: root.pos,
                vel,
                yaw: wrap_angle(root.yaw),
                opacity: person.opacity,
                scale: root.scale,
                gait,
                action,
                has_flag: cast.look(person.ix).role == Role::Official
                    && signals::runs_the_line(person.pos, timeline.field_size()),
                shout: pose.shout.clamp(0.0, 1.0),
                joints: pose.joints(&root),
            };
            if let Some(captured) = captured {
                figure.joints = captured.over(&figure.joints);
                figure.pos = figure.pos.lerp(figure.joint(Bone::Pelvis).pos.truncate(), captured.weight());
                figure.yaw =
                    wrap_angle(figure.yaw + wrap_angle(person.facing - figure.yaw) * captured.weight());
            }
            if let Some(ball) = ball.as_mut().filter(|_| grip != Vec2::ZERO) {
                let is_at_hand = curve::ease(8.0, 5.0, ball.pos.truncate().distance(figure.pos));
                ball.pos = ball.pos.lerp(in_hand(&figure, grip), grip.element_sum().min(1.0) * is_at_hand);
            }
            figures.push(figure);
        }
        self.last_t = t;
        (figures, ball)
    }

    fn pose(
        &mut self,
        timeline: &Timeline,
        person: &PersonSample,
        look: &Look,
        t: f64,
    ) -> (Posed, Option<Captured>) {
        let (last_t, revision) = (self.last_t, timeline.revision());
        let is_playing = (0.0..LONGEST_FRAME_MS).contains(&(t - last_t));
        let slot = &mut self.people[person.ix.index()];
        let is_current = |planned: &Planned| {
            planned.seed == look.seed
                && (planned.revision == revision
                    || planned.version == DataVersion::of(timeline, planned.plan.reads()))
        };
        let mut planned = match slot.take() {
            Some(planned) if planned.plan.covers(t) && is_current(&planned) => planned,
            old => {
                let plan = Plan::make(timeline, person, look, t);
                let correction =
                    match old.filter(|old| is_playing && old.seed == look.seed && old.plan.covers(last_t)) {
                        Some(old) if !is_current(&old) && plan.is_unbroken_since(last_t) => {
                            let shown = Correction::apply(old.correction, old.plan.pose(look, last_t));
                            Correction::between(&shown, &plan.pose(look, last_t))
                        }
                        old => old.and_then(|old| old.correction),
                    };
                Planned {
                    version: DataVersion::of(timeline, plan.reads()),
                    plan,
                    seed: look.seed,
                    revision,
                    correction,
                }
            }
        };
        planned.revision = revision;
        let right = planned.plan.pose(look, t);
        planned.correction = planned
            .correction
            .filter(|_| is_playing)
            .and_then(|correction| correction.faded(t - last_t, &right));
        let posed = Correction::apply(planned.correction, right);
        (posed, slot.insert(planned).plan.captured(t))
    }
}

/// Where it is known that someone is about to come on, he waits on the touchline.
fn add_substitutes(people: &mut Vec<PersonSample>, timeline: &Timeline, t: f64) {
    for event in timeline.events_between(t - 1000.0, t + WAITING_MS) {
        let EventKind::Substitution { player_in, .. } = &event.kind else { continue };
        let first_seen =
            timeline.find(player_in).and_then(|ix| timeline.person_at(ix, timeline.seen_span(ix)?.0 as f64));
        let Some(mut first) = first_seen.filter(|first| timeline.pitch().is_throw_in_place(first.pos)) else {
            continue;
        };
        let is_to_come =
            timeline.seen_span(first.ix).is_some_and(|(from, _)| from as f64 > t && from <= event.t + 1000);
        if let Some(place) =
            people.binary_search_by_key(&first.ix, |seen| seen.ix).err().filter(|_| is_to_come)
        {
            first.vel = Vec2::ZERO;
            first.opacity = curve::ease(0.0, 500.0, (t + WAITING_MS - event.t as f64) as f32);
            people.insert(place, first);
        }
    }
}

/// How far above z = 0 the stream has the grass at a place, going by the feet of those who are measured.
/// A real pitch is crowned and ours is flat, so a rolling ball would otherwise float.
fn crown_under(place: Vec2, posed: &[Posed], captured: &[Option<Captured>]) -> f32 {
    let known = posed.iter().zip(captured).filter_map(|(posed, captured)| {
        let captured = captured.as_ref()?;
        let weight = captured.weight() / (25.0 + posed.root.pos.distance_squared(place)).powi(2);
        Some(Vec2::new(captured.ground.clamp(0.0, 0.15), 1.0) * weight)
    });
    let sum = known.sum::<Vec2>();
    sum.x / (sum.y + 1e-7)
}

fn in_hand(figure: &Figure, grip: Vec2) -> Vec3 {
    let palm = |bone| {
        let wrist = figure.joint(bone);
        wrist.pos + wrist.rotation * Vec3::NEG_Z * 0.1 * figure.scale
    };
    palm(Bone::LeftHand).lerp(palm(Bone::RightHand), grip.y / grip.element_sum())
}
