//! Where the body goes and how it is carried: the track, smoothed, turned, and drawn towards the ball.

use std::ops::Range;

use glam::{FloatExt, Vec2, Vec3};
use touchline_model::{Anim, Role, wrap_angle};

use super::action::{Action, Cue, GETTING_UP_SECS};
use super::company::Company;
use super::curve::{Linear, Spline, blur, ease, envelope, linear};
use super::gait::Gait;
use super::pose::SIDES;
use super::track::{self, TICK_SECS, Track, TrackPoint, slopes};
use crate::Look;

/// How far the eyes turn from the hips, in radians: 70° of neck and a little of spine.
const MAX_GAZE: f32 = 1.45;
/// How far ahead of its carrier a ball is kept, where a producer puts it right under him.
const CARRY_AHEAD: f32 = 0.5;
/// How far back the path must be valid, for the footprints that he stands on now and for smoothing.
const LEAD_SECS: f32 = 3.2;
/// How long after an action he may still be catching up, or standing where it left him.
const LINGER_SECS: f32 = 4.0;

/// The slow parts of a pose. Each weight goes from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Posture {
    pub acceleration: Vec2,
    /// Yaw from the hips, then pitch downwards.
    pub gaze: Vec2,
    /// From his feet to the ball, cut short when it is far, so that a ball that jumps cannot jerk a limb.
    pub to_ball: Vec3,
    pub run: f32,
    pub dribble: f32,
    /// A keeper's crouch.
    pub ready: f32,
    /// He has been still for a while, far from the ball.
    pub resting: f32,
    /// The ball is in his hands.
    pub hold: f32,
    /// Play is near, and he is on his toes.
    pub alert: f32,
    /// He is braking or changing direction hard.
    pub cut: f32,
    pub company: Company,
}
linear!(Posture { acceleration, gaze, to_ball, run, dribble, ready, resting, hold, alert, cut, company });

#[derive(Clone)]
pub struct Path {
    positions: Vec<Vec2>,
    /// Unwrapped, so that neighbours can be blended.
    yaws: Vec<f32>,
    postures: Vec<Posture>,
}

#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub pos: Vec2,
    pub vel: Vec2,
    pub yaw: f32,
    pub posture: Posture,
}

impl Path {
    /// Valid only from `from` on. Earlier ticks are left blank, to save the work.
    pub fn of(
        track: &Track,
        gaits: &[Gait],
        cues: &[Cue],
        look: &Look,
        field: Vec2,
        company: &[Company],
        from: f32,
    ) -> Self {
        let lingering = cues.iter().filter(|cue| cue.end + LINGER_SECS > from);
        let from = lingering.fold(from, |from, cue| from.min(cue.start + 1.0)) - LEAD_SECS;
        let ticks = ((from / TICK_SECS) as usize).min(track.ticks.len() - 1)..track.ticks.len();
        let is_keeper = look.role == Role::Keeper;
        let guards =
            series(&ticks, 0, |index| if is_keeper { guard(&track.ticks[index], field) } else { 0.0 });
        let yaws = yaws(track, &ticks, &guards, cues);

        let room = series(&ticks, 5, |index| room_for_ball(&track.ticks[index], yaws[index]));
        let mut positions: Vec<Vec2> =
            track.positions.iter().zip(room).map(|(pos, room)| *pos + room).collect();
        cues.iter().for_each(|cue| draw_towards(cue, &mut positions));
        let company = |index: usize| company[index.min(company.len() - 1)];
        // Whoever plays the ball, or is down, stays where that needs him.
        let is_tied = |cue: &&Cue| {
            cue.ball.is_some() || matches!(cue.action, Action::Fall | Action::KneeSlide) || cue.slides
        };
        let room = series(&ticks, 2, |index| {
            let tied = |cue: &Cue| {
                envelope([cue.start - 0.5, cue.start - 0.1, cue.end, cue.end + 0.5], index as f32 * TICK_SECS)
            };
            company(index).room.clamp_length_max(0.4)
                * (1.0 - cues.iter().filter(is_tied).map(tied).fold(0.0, f32::max))
        });
        positions.iter_mut().zip(room).for_each(|(pos, room)| *pos += room);

        let velocities = slopes(&positions);
        let accelerations = slopes(&velocities);
        let is_calm = |index: usize| {
            velocities[index].length() < 0.5
                && track.ticks[index].ball.truncate().distance(positions[index]) > 15.0
        };
        let calm = series(&ticks, 0, |index| f32::from(is_calm(index)));
        let postures = series(&ticks, 3, |index| {
            let (tick, speed) = (&track.ticks[index], velocities[index].length());
            let to_ball = tick.ball.truncate() - positions[index];
            let distance = to_ball.length();
            let is_at_feet = tick.ball_tracked && tick.ball.z < 0.45 && distance < 1.3;
            let is_on_the_line = tick.pos.y.abs() > field.y / 2.0 - 0.5;
            let may_handle = is_keeper || tick.carries_dead_ball || is_on_the_line;
            // Tracking names no carrier for a dead ball, even one that a thrower holds over his head.
            let waits_to_throw = is_on_the_line
                && look.side.is_some()
                && company(index).live == 0.0
                && tick.ball_tracked
                && tick.ball.z < 2.5
                && distance < 0.7;
            let has_it = may_handle && tick.carries || waits_to_throw;
            let lately = &calm[index.saturating_sub(14)..=index];
            Posture {
                acceleration: accelerations[index].clamp_length_max(9.0),
                gaze: if tick.ball_tracked { gaze(to_ball, tick.ball.z, yaws[index]) } else { Vec2::ZERO },
                to_ball: to_ball.clamp_length_max(1.5).extend(tick.ball.z.clamp(0.0, 2.6)),
                run: ease(1.75, 2.5, speed).max(f32::from(gaits[index] >= Gait::Run) * ease(1.0, 2.0, speed)),
                dribble: f32::from(tick.anim == Anim::Dribble || is_at_feet),
                ready: guards[index] * ease(38.0, 20.0, distance) * ease(3.5, 2.0, speed),
                resting: ease(9.0, 15.0, lately.iter().sum()),
                hold: f32::from(has_it && tick.ball.z >= 0.45 && distance < 1.0),
                alert: company(index).live
                    * f32::from(tick.ball_tracked && look.role == Role::Outfield)
                    * ease(22.0, 6.0, distance),
                cut: ease(0.9, 3.2, across_or_against(accelerations[index], velocities[index])),
                company: company(index),
            }
        });
        Self { positions, yaws, postures }
    }

    pub fn body(&self, secs: f32) -> Body {
        let spline = Spline::at(secs / TICK_SECS, self.positions.len());
        Body {
            pos: spline.value(&self.positions),
            vel: spline.slope(&self.positions) / TICK_SECS,
            yaw: spline.value(&self.yaws),
            posture: spline.value(&self.postures),
        }
    }
}

/// A value for each of `ticks`, blurred, after blanks for the ticks before them.
fn series<T: Linear + Default>(
    ticks: &Range<usize>,
    blur_passes: usize,
    value: impl FnMut(usize) -> T,
) -> Vec<T> {
    let mut values = Vec::with_capacity(ticks.end);
    values.resize(ticks.start, T::default());
    values.extend(ticks.clone().map(value));
    blur(&mut values[ticks.start..], blur_passes);
    values
}

/// An acceleration, less the part that speeds him up.
fn across_or_against(acceleration: Vec2, vel: Vec2) -> f32 {
    let way = vel.normalize_or_zero();
    (acceleration - way * acceleration.dot(way).max(0.0)).length() * ease(0.5, 1.5, vel.length())
}

/// How much a keeper is minding his goal, and so keeps his eyes and chest to the ball.
fn guard(tick: &TrackPoint, field: Vec2) -> f32 {
    let distance = tick.ball.truncate().distance(tick.pos);
    let is_watching = tick.ball_tracked && !tick.carries && tick.ball.x.abs() < field.x / 2.0;
    f32::from(is_watching)
        * ease(25.0, 18.0, field.x / 2.0 - tick.pos.x.abs())
        * envelope([1.0, 2.5, 45.0, 60.0], distance)
}

fn yaws(track: &Track, ticks: &Range<usize>, guards: &[f32], cues: &[Cue]) -> Vec<f32> {
    let wanted_facings = series(ticks, 2, |index| {
        let (tick, vel, guard) = (&track.ticks[index], track.velocities[index], guards[index]);
        let mut facing = Vec2::from_angle(tick.facing);
        if guard > 0.0 {
            facing = facing.lerp((tick.ball.truncate() - tick.pos).normalize_or_zero(), guard);
        }
        // He can backpedal faster than he can side-step. Any faster, and the hips turn to the run.
        let (speed, travel) = (vel.length(), vel.normalize_or_zero());
        let limit = 1.7 + 1.4 * ease(-0.3, -0.8, facing.dot(travel));
        facing.lerp(travel, ease(limit, limit + 1.2, speed))
    });
    // A facing that is derived from travel spins when he is nearly still, so then it is followed more slowly.
    let steady = series(ticks, 14, |index| wanted_facings[index]);
    let mut yaw = 0.0;
    let mut yaws = series(ticks, 2, |index| {
        let wanted =
            steady[index].lerp(wanted_facings[index], ease(0.8, 2.2, track.velocities[index].length()));
        // A turn of exactly 180° could go either way. The 0.01 makes every plan choose the same one.
        yaw += wrap_angle(wanted.to_angle() - yaw + 0.01) - 0.01;
        yaw
    });
    cues.iter().for_each(|cue| turn_towards(cue, track, &mut yaws));
    yaws
}

fn turn_towards(cue: &Cue, track: &Track, yaws: &mut [f32]) {
    let (held, most) = match cue.action {
        Action::Celebrate | Action::Cheer | Action::Despair | Action::Jump | Action::Trap | Action::Flag => {
            return;
        }
        Action::Dismay | Action::Appeal | Action::Protest | Action::Stumble | Action::ChestControl => return,
        Action::Fall | Action::Dive | Action::Throw | Action::KneeSlide | Action::Greet => {
            ((cue.start + 0.2, cue.end - 0.4), f32::INFINITY)
        }
        Action::Tackle if cue.slides => ((cue.start, cue.end), f32::INFINITY),
        Action::Point | Action::YellowCard | Action::RedCard => {
            let speed = track.vel(cue.start).length().max(track.vel(cue.end).length());
            ((cue.start + 0.3, cue.end - 0.5), 2.0 * ease(3.0, 1.0, speed))
        }
        _ => (
            (cue.moment - 0.05, cue.moment + 0.1),
            3.2.lerp(0.7, ease(1.5, 5.0, track.vel(cue.moment).length())),
        ),
    };
    let usual = track::at(yaws, cue.moment);
    let wanted = usual + wrap_angle(cue.toward.to_angle() - usual).clamp(-most, most);
    let times = [held.0 - 0.55, held.0, held.1, held.1 + 0.7];
    // If he has turned right round meanwhile, he comes out of the action the short way.
    let turns = |secs: f32| {
        let gap = track::at(yaws, secs) - wanted;
        gap - wrap_angle(gap)
    };
    let (turns_before, turns_after) = (turns(held.0), turns(held.1));
    for (index, yaw) in yaws.iter_mut().enumerate() {
        let secs = index as f32 * TICK_SECS;
        *yaw -= if secs < cue.moment { turns_before } else { turns_after };
        *yaw = yaw.lerp(wanted, envelope(times, secs));
    }
}

fn room_for_ball(tick: &TrackPoint, yaw: f32) -> Vec2 {
    let to_ball = tick.ball.truncate() - tick.pos;
    if !tick.carries || tick.ball.z > 1.7 {
        return Vec2::ZERO;
    }
    let ahead = if tick.ball.z > 0.6 { 0.3 } else { CARRY_AHEAD };
    -Vec2::from_angle(yaw) * ahead * ease(0.3, 0.05, to_ball.length())
}

/// Tracking puts a player up to a metre from a ball that he plays, and keeps a fallen one moving. This
/// shifts him to where the action needs him, and lets him catch up afterwards.
fn draw_towards(cue: &Cue, positions: &mut [Vec2]) {
    let at = |secs| track::at(positions, secs);
    let (left, moment) = (cue.toward.perp() * SIDES[cue.side], cue.moment);
    let ball = cue.ball.map(|ball| ball.truncate());
    let down_until = cue.end - GETTING_UP_SECS * 0.4;
    let (place, held, most) = match (cue.action, ball) {
        (Action::Fall, _) => (at(cue.start + 0.45), (cue.start + 0.45, down_until), 3.0),
        (Action::KneeSlide, _) => (at(moment + 1.1), (moment + 1.1, down_until), 1.5),
        (Action::ChestControl, Some(ball)) => (ball - cue.toward * 0.2, (moment, moment), 0.7),
        (Action::Dive, Some(ball)) => (ball - left * 0.95 - cue.toward * 0.25, (moment, down_until), 1.5),
        (Action::Tackle, _) if cue.slides => {
            let aside = ball.map_or(0.0, |ball| left.dot(ball - at(moment)).clamp(-0.8, 0.8));
            (at(moment + 0.3) + left * aside, (moment + 0.3, cue.end + 0.1), 1.5)
        }
        (Action::Tackle, Some(ball)) => (ball - cue.toward * 0.65, (moment, moment), 0.8),
        (Action::Trap, Some(ball)) => (ball - cue.toward * 0.42 - left * 0.1, (moment, moment), 0.45),
        (Action::Header, Some(ball)) => (ball - cue.toward * 0.3, (moment, moment), 1.2),
        (Action::Catch, Some(ball)) => (ball - cue.toward * 0.42, (moment, moment), 0.8),
        (action, Some(ball)) if action.is_kick() => {
            let room = 0.36.lerp(0.8, ease(0.3, 1.0, cue.ball.map_or(0.0, |ball| ball.z)));
            (ball - cue.toward * room - left * 0.1, (moment, moment), 1.5)
        }
        _ => return,
    };
    let shift_at = |secs: f32| (place - at(secs.clamp(held.0, held.1))).clamp_length_max(most);
    let (lead, recovery) = (0.45 + 0.5 * shift_at(held.0).length(), 0.7 + 0.5 * shift_at(held.1).length());
    let times = [held.0 - lead, held.0, held.1, held.1 + recovery];
    let shifts: Vec<Vec2> = (0..positions.len())
        .map(|index| index as f32 * TICK_SECS)
        .map(|secs| shift_at(secs) * envelope(times, secs))
        .collect();
    positions.iter_mut().zip(shifts).for_each(|(pos, shift)| *pos += shift);
}

fn gaze(to_ball: Vec2, height: f32, yaw: f32) -> Vec2 {
    let distance = to_ball.length();
    let bearing = wrap_angle(to_ball.to_angle() - yaw);
    // He does not look at a ball right behind him, or the head would whip from one shoulder to the other.
    let interest = ease(3.0, 2.2, bearing.abs());
    let pitch = ((1.65 - height) / (distance + 0.6)).clamp(-0.6, 0.7);
    Vec2::new(bearing.clamp(-MAX_GAZE, MAX_GAZE) * ease(0.2, 1.5, distance), pitch) * interest
}
