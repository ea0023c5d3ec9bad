//! The ball's path from event to event.

use glam::{Vec2, Vec3};
use touchline_model::{BALL_RADIUS, Millis, Side};

use super::entry::{Entry, direction};
use super::players::Path;
use crate::recording::{Frame, Who};

pub const OWN_GOAL_FLIGHT_MS: Millis = 400;
/// Metres a second. Two events that would need more disagree, and the later one is believed.
const MAX_SPEED: f32 = 42.0;
const GRAVITY: f32 = 9.81;
const HEAD_HEIGHT: f32 = 1.9;
/// A dead ball lies for this long before it is fetched, and is in place this long before the restart.
const REST_MS: Millis = 3000;
const FETCH_SPEED: f32 = 7.0;
/// How far ahead of a running player the ball is.
const CARRY_LEAD: f32 = 0.55;

/// What the ball does from one mark to the next.
#[derive(Clone, Copy, PartialEq)]
enum Leg {
    Roll,
    /// In the air, reaching at most this high.
    Fly(f32),
    Carried(Who),
    Dead,
}

#[derive(Clone, Copy)]
struct Mark {
    t: Millis,
    pos: Vec3,
    leg: Leg,
    possession: Option<Side>,
}

pub struct BallPath(Vec<Mark>);

impl BallPath {
    pub fn new(entries: &[Entry<'_>], pitch: Vec2) -> Self {
        let mut path = Self(Vec::new());
        for entry in entries.iter().filter(|entry| entry.is_on_ball() || entry.kind == "Foul Won") {
            let Some(pos) = entry.pos else { continue };
            let is_high = entry.is_header() || entry.restart() == Some("Throw-in");
            let leg = match (entry.kind, entry.node.text("pass.height.name")) {
                ("Carry", _) => entry.who.map_or(Leg::Roll, Leg::Carried),
                ("Clearance", _) | (_, "High Pass") => Leg::Fly(14.0),
                ("Shot", _) | (_, "Low Pass") => Leg::Fly(1.2),
                _ => Leg::Roll,
            };
            let start = Mark {
                t: entry.t,
                pos: pos.extend(if is_high { HEAD_HEIGHT } else { 0.0 }),
                leg,
                possession: entry.possession,
            };
            if entry.restart().is_some() {
                path.fetch(start);
            }
            path.add(start);
            let own_goal =
                Vec3::new(-direction(entry.side, entry.period) * pitch.x / 2.0, pos.y.clamp(-3.0, 3.0), 0.4);
            let end = if entry.kind == "Own Goal Against" {
                Some((entry.t + OWN_GOAL_FLIGHT_MS, own_goal))
            } else {
                entry.end.map(|end| (entry.end_t, end))
            };
            let Some((t, end)) = end.filter(|&(t, _)| t > entry.t) else { continue };
            path.0.push(Mark { t, pos: end, leg: Leg::Roll, ..start });
            // Events stop at the line, but the ball goes on into the net, or out of play.
            if (end.truncate().abs() - pitch / 2.0).max_element() > -0.3 && entry.kind != "Carry" {
                let onward = (end.truncate() - pos).normalize_or_zero() * 4.0;
                let in_net =
                    Vec2::new(end.x + 1.4 * end.x.signum(), (end.y + onward.y / 4.0).clamp(-3.4, 3.4));
                let (delay, rest) =
                    if entry.is_goal() { (350, in_net) } else { (700, end.truncate() + onward) };
                path.0.push(Mark { t: t + delay, pos: rest.extend(0.0), leg: Leg::Roll, ..start });
            }
        }
        path
    }

    fn add(&mut self, mark: Mark) {
        let contradicts = |last: &mut Mark| {
            last.t >= mark.t
                || last.pos.distance(mark.pos) > 0.5 + MAX_SPEED * (mark.t - last.t) as f32 / 1000.0
        };
        for _ in 0..3 {
            self.0.pop_if(contradicts);
        }
        while self.0.pop_if(|last| last.t >= mark.t).is_some() {}
        self.0.push(mark);
    }

    /// Takes the dead ball to where play restarts.
    fn fetch(&mut self, restart: Mark) {
        let spot = Mark { pos: restart.pos.with_z(0.0), leg: Leg::Dead, ..restart };
        let Some(last) = self.0.last_mut() else { return self.0.push(Mark { t: -1, ..spot }) };
        let wait = restart.t - last.t;
        last.leg = Leg::Dead;
        if wait >= 400 {
            let (last, rest) = (*last, REST_MS.min(wait / 5));
            let journey = ((last.pos.distance(spot.pos) / FETCH_SPEED * 1000.0) as Millis)
                .clamp(1, wait - 2 * rest - 1);
            self.0.push(Mark { t: last.t + rest, pos: last.pos.with_z(0.0), ..spot });
            self.0.push(Mark { t: last.t + rest + journey, ..spot });
            self.0.push(Mark { t: restart.t - rest, ..spot });
        }
    }

    pub fn end(&self) -> Millis {
        self.0.last().map_or(0, |last| last.t)
    }

    /// The marks on either side of `t`, and how far `t` is from the first to the second.
    fn around(&self, t: Millis) -> Option<(Mark, Mark, f32)> {
        let index = self.0.partition_point(|mark| mark.t <= t).saturating_sub(1);
        let from = *self.0.get(index)?;
        let to = self.0.get(index + 1).copied().unwrap_or(from);
        Some((from, to, ((t - from.t) as f32 / (to.t - from.t).max(1) as f32).clamp(0.0, 1.0)))
    }

    /// Roughly where the ball is, and who has it.
    pub fn situation(&self, t: Millis) -> (Vec2, Option<Side>) {
        self.around(t).map_or((Vec2::ZERO, None), |(from, to, share)| {
            (from.pos.lerp(to.pos, share).truncate(), from.possession)
        })
    }

    pub fn place(&self, frame: &mut Frame, paths: &[Path]) {
        let Some((from, to, share)) = self.around(frame.t) else { return };
        let slowing = |by: f32| from.pos.lerp(to.pos, share + by * share * (1.0 - share));
        let pos = match from.leg {
            Leg::Roll | Leg::Dead => slowing(0.35),
            Leg::Fly(highest) => {
                let seconds = (to.t - from.t) as f32 / 1000.0;
                let rise =
                    (GRAVITY * seconds * seconds / 8.0).min(highest).min(from.pos.distance(to.pos) / 3.0);
                slowing(0.15) + Vec3::Z * 4.0 * rise * share * (1.0 - share)
            }
            Leg::Carried(who) => {
                let path = paths.iter().find(|path| path.who == who);
                let at = |t| Some(path?.at(t, 0)?.pos);
                // At his feet, but still from where the carry starts to where it ends.
                let feet = || {
                    let slip = (from.pos.truncate() - at(from.t)?).lerp(to.pos.truncate() - at(to.t)?, share);
                    let ease = ((frame.t - from.t).min(to.t - frame.t) as f32 / 400.0).clamp(0.0, 1.0);
                    let lead = ((at(frame.t + 200)? - at(frame.t)?) * 2.0).clamp_length_max(CARRY_LEAD);
                    Some((at(frame.t)? + slip + lead * ease).extend(0.0))
                };
                frame.carrier = Some(who);
                feet().unwrap_or(slowing(0.0))
            }
        };
        frame.ball = Some(pos.with_z(pos.z.max(BALL_RADIUS)));
        (frame.live, frame.possession) = (Some(from.leg != Leg::Dead), from.possession);
    }
}
