//! When and where the ball reaches a player. A keeper dives for one that he never touches, so this is its
//! nearest approach, and not only a contact.

use glam::{Vec2, Vec3};
use touchline_model::{Contact, PersonIx, Timeline};

use super::track::Track;

const SEARCH_STEP_SECS: f32 = 0.02;
/// A higher ball is beyond a keeper's leap.
const MAX_HEIGHT: f32 = 3.4;

#[derive(Clone, Copy)]
pub struct Arrival {
    pub secs: f32,
    pub ball: Vec3,
    /// The ball's velocity on its way in.
    pub vel: Vec3,
}

/// The ball as it is drawn.
pub fn ball(timeline: &Timeline, track: &Track, secs: f32) -> Option<Vec3> {
    // Whole milliseconds, so that every plan reads the same instants.
    let ball = timeline.ball_at(track.time(secs).round()).filter(|ball| ball.tracked)?;
    Some(ball.pos.with_z(ball.pos.z.max(timeline.pitch().ball_radius)))
}

/// When the ball first comes nearest to him between two times, if it comes within `reach`.
pub fn arrival(
    timeline: &Timeline,
    ix: PersonIx,
    track: &Track,
    [from, until]: [f32; 2],
    reach: f32,
) -> Option<Arrival> {
    // A contact in his reach that is nobody else's ends the search, even if the ball then rebounds nearer to him.
    let is_his = |contact: &Contact| {
        let metres = track.pos(track.secs(contact.t as f64)).distance(contact.ball.truncate());
        contact.player.is_none_or(|player| player == ix) && metres < reach
    };
    let mut contacts = timeline.contacts_between(track.time(from).round(), track.time(until).round());
    let touched = contacts.find(is_his).map(|contact| track.secs(contact.t as f64));
    let mut nearest: Option<(f32, f32, Vec3)> = None;
    for step in 0..=((until - from) / SEARCH_STEP_SECS).round() as usize {
        let secs = from + step as f32 * SEARCH_STEP_SECS;
        // Half a step, and half a millisecond so that float error cannot decide it.
        if nearest.is_some() && touched.is_some_and(|touched| secs > touched + 0.0105) {
            break;
        }
        let Some(ball) = ball(timeline, track, secs) else { continue };
        let distance = track.pos(secs).distance(ball.truncate());
        if distance < nearest.map_or(reach, |(nearest, ..)| nearest - 0.03) && ball.z < MAX_HEIGHT {
            nearest = Some((distance, secs, ball));
        }
        if nearest.is_some_and(|(nearest, ..)| nearest < 0.4 || distance > nearest + 0.5) {
            break;
        }
    }
    let (_, secs, at) = nearest?;
    let vel = ball(timeline, track, secs - 0.2).map_or(Vec3::ZERO, |earlier| (at - earlier) / 0.2);
    Some(Arrival { secs, ball: at, vel })
}

/// Which way a ball with this velocity moves over the ground, if it does.
pub fn direction(vel: Vec3) -> Option<Vec2> {
    (vel.truncate().length() > 2.0).then(|| vel.truncate().normalize())
}
