//! What the people round someone mean for him, tick by tick: room to be made, a rival to hold off, a friend to hug.
//!
//! It reads only their tracked places, never their plans, so nobody's plan waits on another's.

use std::ops::Range;

use glam::Vec2;
use touchline_model::{Frame, Millis, PersonIx, Restart, Role, Side, Timeline};

use super::curve::{ease, linear};
use super::track::{TICK_MS, Track};

/// Between the middles of two people who stand side by side, and of two who embrace.
const ROOM_METRES: f32 = 0.66;
const EMBRACE_METRES: f32 = 0.45;
/// Someone further off than this cannot reach him within [`FORESIGHT_SECS`].
const NOTICE_METRES: f32 = 5.0;
const FORESIGHT_SECS: f32 = 0.5;
/// Further from the ball than this, he does not call for it.
const FREE_METRES: f32 = 34.0;
const JOY_MS: f64 = 22_000.0;

/// Each weight goes from 0 to 1. A vector points at the other person, and is as long as its weight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Company {
    /// How far he steps aside, in metres.
    pub room: Vec2,
    /// A rival within arm's reach, while there is something to fight for.
    pub rival: Vec2,
    /// A team-mate within arm's reach, after their goal.
    pub friend: Vec2,
    pub live: f32,
    /// An opponent has the ball, near him.
    pub jockey: f32,
    /// His team has the ball, and he could be given it.
    pub free: f32,
    /// A corner is coming into the box that he is in.
    pub wrestle: f32,
    /// He stands in a wall.
    pub wall: f32,
}
linear!(Company { room, rival, friend, live, jockey, free, wrestle, wall });

/// For each of the track's `ticks`.
pub fn gather(timeline: &Timeline, ix: PersonIx, track: &Track, ticks: Range<usize>) -> Vec<Company> {
    let me = timeline.person(ix);
    let frame_at = |index: usize| timeline.frame_at(track.origin + (index as f64 + 0.002) * TICK_MS);
    let mut before = ticks.start.checked_sub(1).and_then(frame_at);
    let mut last = Company::default();
    let mut carrier_of = timeline.carriers((track.origin + ticks.end as f64 * TICK_MS) as Millis);
    let company = |index: usize| {
        let Some(frame) = frame_at(index) else { return Company::default() };
        let earlier = before.replace(frame);
        // Past the newest frame nothing changes.
        if earlier.is_none_or(|earlier| earlier.index() != frame.index()) || index == ticks.start {
            let side = me.side.filter(|_| me.role != Role::Official);
            last = at(timeline, frame, earlier, (ix, side), &mut carrier_of).unwrap_or_default();
        }
        last
    };
    ticks.clone().map(company).collect()
}

fn at(
    timeline: &Timeline,
    frame: Frame<'_>,
    earlier: Option<Frame<'_>>,
    (ix, side): (PersonIx, Option<Side>),
    carrier_of: &mut impl FnMut(Frame<'_>) -> Option<PersonIx>,
) -> Option<Company> {
    let (pos, ball, is_live) = (frame.person(ix)?.pos, frame.ball().truncate(), timeline.is_live(frame));
    let earlier =
        earlier.filter(|earlier| earlier.index() < frame.index() && earlier.person_continues_to(frame, ix));
    let (to_ball, mut company) =
        (pos.distance(ball), Company { live: f32::from(is_live), ..Company::default() });
    let is_joyful = !is_live && side.is_some() && side == last_scorers(timeline, frame);
    let mut beside_him = 0.0_f32;
    for (other, placed) in frame.people().filter(|&(other, _)| other != ix) {
        let to_other = placed.pos - pos;
        if to_other.length_squared() > NOTICE_METRES * NOTICE_METRES {
            continue;
        }
        let (their_side, distance) = (timeline.person(other).side, to_other.length());
        let closing = earlier.and_then(|earlier| {
            let was = earlier.person(other)?.pos - earlier.person(ix)?.pos;
            Some(((to_other - was) / earlier.seconds_to(frame)).clamp_length_max(20.0))
        });
        let is_friend = is_joyful && their_side == side;
        let room = if is_friend { EMBRACE_METRES } else { ROOM_METRES };
        company.room += step_aside(to_other, closing.unwrap_or_default(), room, ix < other);
        let in_reach = to_other.normalize_or_zero() * ease(1.45, 0.85, distance);
        if is_friend {
            company.friend += in_reach;
        } else if side.is_some_and(|side| their_side == Some(side.opponent())) {
            company.rival += in_reach;
        } else if their_side == side {
            beside_him = beside_him.max(ease(1.2, 0.9, distance));
        }
    }
    let Some(side) = side else { return Some(company) };
    let holder = (is_live && to_ball < FREE_METRES)
        .then(|| carrier_of(frame))
        .flatten()
        .filter(|&holder| holder != ix)
        .and_then(|holder| timeline.person(holder).side);
    company.jockey = f32::from(holder == Some(side.opponent())) * ease(8.0, 3.5, to_ball);
    company.free =
        f32::from(holder == Some(side)) * ease(7.0, 11.0, to_ball) * ease(FREE_METRES, 26.0, to_ball);

    let goal = timeline.pitch().goal_centre(ball.x);
    if company.rival != Vec2::ZERO {
        let is_corner = !is_live && timeline.restart_due(frame.t()) == Some(&Restart::Corner);
        let is_placed = (ball.abs() - timeline.field_size() / 2.0).length() < 2.0;
        company.wrestle = f32::from(is_corner && is_placed) * ease(18.0, 15.0, pos.distance(goal));
        let is_in_box = ease(20.0, 15.0, pos.distance(goal)) * ease(42.0, 36.0, ball.distance(goal));
        let contest = company.live * ease(14.0, 7.0, to_ball).max(is_in_box);
        company.rival = company.rival.clamp_length_max(1.0) * contest.max(company.wrestle);
    }
    if !is_live && beside_him > 0.0 && (8.0..11.5).contains(&to_ball) && ball.distance(goal) < 38.0 {
        let is_in_the_way = (goal - ball).normalize_or_zero().dot((pos - ball) / to_ball) > 0.95;
        let defends_it = timeline.attack_direction(side, frame.t() as f64) * goal.x < 0.0;
        company.wall = f32::from(is_in_the_way && defends_it) * beside_him;
    }
    company.friend = company.friend.clamp_length_max(1.0);
    Some(company)
}

/// His half of the room that two people lack where they will pass nearest. Going by that place, and not by the
/// present one, keeps each on his own side all the way past.
fn step_aside(to_other: Vec2, closing: Vec2, room: f32, goes_left: bool) -> Vec2 {
    let secs = -to_other.dot(closing) / (closing.length_squared() + 0.3);
    let nearest = to_other + closing * secs.clamp(-FORESIGHT_SECS, FORESIGHT_SECS);
    let head_on = closing.perp().normalize_or(if goes_left { Vec2::Y } else { Vec2::NEG_Y });
    let away = -(nearest + head_on * 0.02).normalize_or(head_on);
    away * 0.5
        * (room - nearest.length()).max(0.0)
        * ease(2.0 * FORESIGHT_SECS, 0.5 * FORESIGHT_SECS, secs.abs())
}

pub fn is_in_wall(timeline: &Timeline, ix: PersonIx, t: f64) -> bool {
    let me = (ix, timeline.person(ix).side);
    let company = timeline.frame_at(t).and_then(|frame| at(timeline, frame, None, me, &mut |_| None));
    company.is_some_and(|company| company.wall > 0.5)
}

fn last_scorers(timeline: &Timeline, frame: Frame<'_>) -> Option<Side> {
    scorers_between(timeline, frame.t() as f64 - JOY_MS, frame.t() as f64).map(|(side, _)| side)
}

/// The side credited with the latest goal between two times, and who scored it for them.
pub fn scorers_between(timeline: &Timeline, from: f64, until: f64) -> Option<(Side, Option<PersonIx>)> {
    // They celebrate a goal that is disallowed later, too.
    let goal = timeline.goals_at(until).last().filter(|goal| goal.t as f64 > from)?;
    Some((goal.side, goal.scorer.filter(|_| !goal.own_goal)))
}
