//! The passes on offer to the player on the ball, under the pitch-control model's speeds.

use glam::Vec2;
use touchline_model::{PersonIx, Pitch};

use crate::control::{BALL_SPEED, REACTION_SECS, RUN_SPEED};
use crate::{Body, Snapshot};

const LONGEST_PASS_METRES: f32 = 45.0;
/// How far a player can stretch for a ball without moving.
const STRETCH_METRES: f32 = 1.0;
const CHECKS_PER_METRE: f32 = 2.0;

/// A pass along the ground from the ball to a team-mate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lane {
    pub receiver: PersonIx,
    pub from: Vec2,
    pub to: Vec2,
    /// The first place at which an opponent could cut it out. `None` for an open lane.
    pub cut_at: Option<Vec2>,
}

/// A lane to each onside team-mate in range. There are none while nobody is on the ball.
pub fn lanes(snapshot: &Snapshot) -> Vec<Lane> {
    lanes_on(&Pitch::football(snapshot.pitch), snapshot)
}

/// As [`lanes`], where only football has offside.
pub fn lanes_on(pitch: &Pitch, snapshot: &Snapshot) -> Vec<Lane> {
    let Some(carrier) = snapshot.players.iter().find(|body| Some(body.ix) == snapshot.carrier) else {
        return Vec::new();
    };
    let from = snapshot.ball.unwrap_or(carrier.pos);
    let offside = if pitch.is_football() { snapshot.offside_players() } else { Vec::new() };
    let lane = |receiver: &Body| {
        let length = from.distance(receiver.pos);
        let checks = (length * CHECKS_PER_METRE).ceil() as u32;
        let cut_at =
            (1..=checks).map(|check| from.lerp(receiver.pos, check as f32 / checks as f32)).find(|&place| {
                let secs = from.distance(place) / BALL_SPEED;
                let to_beat = shortfall(receiver, place, secs).min(0.0);
                snapshot
                    .team(carrier.side.opponent())
                    .any(|opponent| shortfall(opponent, place, secs) < to_beat)
            });
        Lane { receiver: receiver.ix, from, to: receiver.pos, cut_at }
    };
    let is_option = |body: &&Body| {
        body.ix != carrier.ix && !offside.contains(&body.ix) && from.distance(body.pos) <= LONGEST_PASS_METRES
    };
    snapshot.team(carrier.side).filter(is_option).map(lane).collect()
}

/// How many metres short of `place` a player still is after `secs`. Negative once he is there.
fn shortfall(body: &Body, place: Vec2, secs: f32) -> f32 {
    let drifted = body.pos + body.vel * secs.min(REACTION_SECS);
    drifted.distance(place) - STRETCH_METRES - RUN_SPEED * (secs - REACTION_SECS).max(0.0)
}
