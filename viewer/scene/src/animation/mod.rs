//! Poses everyone, and spins the ball.
//!
//! A state machine stepped frame by frame would have to replay the match to seek. Instead each person's
//! movement is planned a second at a time from the stream around it: his [`track`] is smoothed into a
//! [`path`], his [`gait`] sets a rhythm, events and tags become [`cues`], and [`steps`] fixes his footprints.
//! The pose at any instant is a closed form of that [`plan`], so seeking, reversing and playing all agree.
//! His [`company`] and his [`reactions`] tie him to the others, and at the last all are kept [`apart`].
//! Where the stream has his own joints, they are [`measured`] and take over. A [`performer`] keeps all this
//! up to date as a live stream grows.

mod action;
mod apart;
mod arrival;
mod company;
mod correction;
mod cues;
mod curve;
mod foothold;
mod gait;
mod locomotion;
mod manner;
mod measured;
mod moves;
mod path;
mod performer;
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
pub use gait::Gait;
use measured::Captured;
use performer::{Advance, Performer};
use plan::Posed;

use crate::{Ball, Bone, Cast, Figure};

const WAITING_MS: f64 = 25_000.0;

/// Gives the poses for a Timeline and a time, whatever it was asked before.
///
/// There is one exception, which lasts a fraction of a second. When data arrives that changes the very
/// instant being played, as it does at the edge of a live stream, the change is taken up within a tick and
/// eased in, rather than shown as a jump.
#[derive(Clone, Default)]
pub struct Animator {
    people: Vec<Option<Performer>>,
    last_t: f64,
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
        let advance = Advance { from: std::mem::replace(&mut self.last_t, t), to: t };
        let pose = |person: &PersonSample| {
            let look = cast.look(person.ix);
            let performer = self.people[person.ix.index()]
                .get_or_insert_with(|| Performer::new(timeline, person, look, t));
            performer.pose(timeline, person, look, advance)
        };
        let (mut posed, captured): (Vec<_>, Vec<_>) = sample.people.iter().map(pose).unzip();
        let is_fixed: Vec<_> = captured.iter().map(Option::is_some).collect();
        apart::keep_apart(&mut posed, &is_fixed, timeline.pitch());
        if let Some(ball) = &mut ball {
            let crown = crown_under(ball.pos.truncate(), &posed, &captured);
            ball.pos.z = (ball.pos.z - crown).max(timeline.pitch().ball_radius);
        }
        let mut figures = Vec::with_capacity(sample.people.len());
        for ((person, mut posed), captured) in sample.people.iter().zip(posed).zip(captured) {
            if let Some(performer) = &mut self.people[person.ix.index()] {
                performer.keep_footing(&mut posed, advance);
            }
            let Posed { root, pose, vel, gait, action, grip, opacity, .. } = posed;
            let mut figure = Figure {
                ix: person.ix,
                pos: root.pos,
                vel,
                yaw: wrap_angle(root.yaw),
                opacity: person.opacity * opacity,
                scale: root.scale,
                gait,
                action,
                has_flag: cast.look(person.ix).role == Role::Official
                    && signals::runs_the_line(person.pos, timeline.field_size()),
                shout: pose.shout.clamp(0.0, 1.0),
                joints: match &captured {
                    Some(captured) => captured.over(|| pose.joints(&root)),
                    None => pose.joints(&root),
                },
            };
            if let Some(captured) = captured {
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
        (figures, ball)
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
