//! Passes, shots, saves and balls out of play: what became of the ball at the end of each spell.

use glam::{Vec2, Vec3};
use touchline_model::touches::{HEAD_HEIGHT, MAX_STEP_MS, velocity_after};
use touchline_model::{Anim, EventKind, GoalFrame, Millis, Pitch, Restart, Side};

use super::goals::Goal;
use super::survey::Glance;
use super::touches::Spell;
use crate::recording::Recording;

const MIN_PASS_SPEED: f32 = 4.0;
const MIN_PASS_LENGTH: f32 = 3.0;
/// A ball that an opponent takes within this distance was fought over, not passed.
const MIN_LOST_PASS_LENGTH: f32 = 6.0;
const MAX_FLIGHT_MS: Millis = 8000;
const MIN_SHOT_SPEED: f32 = 9.0;
const MAX_SHOT_RANGE: f32 = 35.0;
const MAX_SHOT_SECONDS: f32 = 1.8;
/// Metres beside a post within which a ball is still meant for the goal.
const MAX_MISS: f32 = 5.0;

/// One period's ball.
pub struct Play<'a> {
    pub period: u8,
    pub glances: &'a [Glance],
    pub spells: &'a [Spell],
    pub pitch: Pitch,
    pub home_direction: f32,
}

impl Play<'_> {
    /// The sign of x at the goal that `side` attacks.
    pub fn direction(&self, side: Side) -> f32 {
        self.home_direction * side.sign()
    }

    pub fn goal(&self) -> GoalFrame {
        self.pitch.goal.expect("a football pitch has goals")
    }

    pub fn derive<'r>(
        &self,
        t: Millis,
        kind: EventKind,
        recording: &'r mut Recording,
    ) -> &'r mut Option<Anim> {
        let happening = recording.happen(self.period, t, kind);
        happening.is_derived = true;
        &mut happening.pose
    }

    /// Follows the ball from the end of `spell` until `next` begins, or it is out of play.
    fn flight(&self, spell: &Spell, next: Option<&Spell>) -> Option<Flight> {
        let start = self.glances[spell.last].ball?;
        let velocity = velocity_after(self.glances, spell.last)?;
        let mut flight = Flight { start, velocity, end: start, end_t: spell.until, is_out: false };
        let mut has_been_inside = false;
        for pair in
            self.glances[spell.last..=next.map_or(self.glances.len() - 1, |next| next.first)].windows(2)
        {
            if pair[1].t - pair[0].t > MAX_STEP_MS || pair[1].t - spell.until > MAX_FLIGHT_MS {
                break;
            }
            let Some(ball) = pair[1].ball else { continue };
            let beyond_lines = self.pitch.beyond_lines(ball.truncate()).max_element();
            (flight.end, flight.end_t) = (ball, pair[1].t);
            has_been_inside |= beyond_lines < 0.0;
            flight.is_out = has_been_inside && beyond_lines > if pair[1].is_dead { -1.0 } else { 0.3 };
            if flight.is_out || pair[1].is_dead {
                break;
            }
        }
        // A ball that someone plays on without a stoppage was not out, whatever the tracking says.
        let is_played_on = next.is_some_and(|next| !next.is_restart && next.from - flight.end_t < 1500);
        flight.is_out &= !is_played_on;
        Some(flight)
    }
}

struct Flight {
    start: Vec3,
    velocity: Vec3,
    end: Vec3,
    end_t: Millis,
    is_out: bool,
}

impl Flight {
    /// Where the ball would cross the goal line at `goal_x`, if it is struck like a shot.
    fn aim(&self, goal_x: f32, frame: GoalFrame) -> Option<Vec3> {
        let seconds = (goal_x - self.start.x) / self.velocity.x;
        let goal = Vec2::new(goal_x, 0.0);
        let is_struck = self.velocity.length() > MIN_SHOT_SPEED && (0.0..MAX_SHOT_SECONDS).contains(&seconds);
        let is_cross = self.start.y.abs() > 9.0 + (goal_x - self.start.x).abs();
        if !is_struck || is_cross || self.start.truncate().distance(goal) > MAX_SHOT_RANGE {
            return None;
        }
        let projected = self.start + self.velocity * seconds - Vec3::Z * 4.9 * seconds * seconds;
        let aim = if (self.end.x - goal_x).abs() < 1.5 { self.end } else { projected };
        (frame.outside(aim).x < MAX_MISS).then_some(Vec3::new(goal_x, aim.y, aim.z.max(0.1)))
    }
}

pub fn find(play: &Play<'_>, goals: &[Goal], recording: &mut Recording) {
    let pitch = play.pitch;
    for (index, spell) in play.spells.iter().enumerate() {
        let next = play.spells.get(index + 1);
        let (Some(flight), Some(player)) = (play.flight(spell, next), recording.roster.cite(spell.who))
        else {
            continue;
        };
        let receiver =
            next.filter(|next| !next.is_restart && !flight.is_out && next.from - flight.end_t < 1500);
        let is_completed = receiver.is_some_and(|next| next.side == spell.side);
        let is_throw = spell.is_restart && pitch.is_throw_in_place(flight.start.truncate());
        let is_header =
            flight.start.z > HEAD_HEIGHT && !spell.is_restart && !recording.roster[spell.who].is_keeper();
        let pose = if is_throw { Some(Anim::Throw) } else { is_header.then_some(Anim::Header) };

        let goal = goals.iter().find(|goal| goal.scorer_spell == index);
        let goal_x = pitch.goal_centre(play.direction(spell.side)).x;
        let aim = flight.aim(goal_x, play.goal()).filter(|_| !is_completed && !is_throw);
        if let Some(target) = goal.filter(|goal| goal.side == spell.side).map(|goal| goal.entry).or(aim) {
            let keeper = receiver.filter(|next| goal.is_none() && recording.roster[next.who].is_keeper());
            let on_target = goal.is_some() || (play.goal().contains(target) && !flight.is_out);
            let saved = (on_target && keeper.is_some()).then_some(true);
            *play.derive(
                spell.until,
                EventKind::Shot { player: player.clone(), target, on_target, saved },
                recording,
            ) = pose;
            if let Some(save) = keeper.filter(|_| on_target)
                && let Some(keeper) = recording.roster.cite(save.who)
            {
                play.derive(save.from, EventKind::Save { keeper }, recording);
            }
        } else if goal.is_none() && is_pass(play.spells[..index].last(), spell, &flight, receiver) {
            let to = receiver.filter(|_| is_completed).and_then(|next| recording.roster.cite(next.who));
            let success = (receiver.is_some() || flight.is_out).then_some(is_completed);
            let pass = EventKind::Pass { from: player.clone(), to, target: flight.end.truncate(), success };
            *play.derive(spell.until, pass, recording) = pose;
        }

        if flight.is_out && goals.iter().all(|goal| goal.t.abs_diff(flight.end_t) > 3000) {
            let beyond = pitch.beyond_lines(flight.end.truncate());
            let restart = match (beyond.y > beyond.x, flight.end.x * goal_x > 0.0) {
                (true, _) => Restart::ThrowIn,
                (false, true) => Restart::GoalKick,
                (false, false) => Restart::Corner,
            };
            play.derive(
                flight.end_t,
                EventKind::OutOfBounds { touched_by: Some(player), restart },
                recording,
            );
        }
    }
}

fn is_pass(previous: Option<&Spell>, spell: &Spell, flight: &Flight, receiver: Option<&Spell>) -> bool {
    let length = flight.start.truncate().distance(flight.end.truncate());
    let is_struck = flight.velocity.length() >= MIN_PASS_SPEED || spell.is_restart;
    // One touch that cuts out an opponent's ball, and finds nobody, is a block or a clearance.
    let is_block = spell.from == spell.until
        && !spell.is_restart
        && previous.is_some_and(|previous| previous.side != spell.side);
    match receiver {
        Some(next) if next.who == spell.who => false,
        Some(next) if next.side == spell.side => spell.is_restart || (is_struck && length >= MIN_PASS_LENGTH),
        _ => is_struck && !is_block && length >= MIN_LOST_PASS_LENGTH,
    }
}
