//! The players and their squads, and moving them.

use glam::Vec2;
use touchline_model::Anim;

use super::keeper::Dive;
use super::{Game, Who, side_of};
use crate::math::{Random, mix, ramp, toward};
use crate::physics::{Body, Order, STEP};
use crate::teams::{Club, Skills, Slot};

/// The least distance between two players' centres.
const SHOULDER_TO_SHOULDER: f32 = 0.6;

pub struct Squad {
    pub club: Club,
    /// 1 when attacking +x, and −1 when attacking −x.
    pub direction: f32,
    pub goals: u32,
    /// False for a slot whose player is off or on his way off.
    pub playing: [bool; 11],
    /// The members yet to come on.
    pub bench: Vec<usize>,
    /// When the next changes are planned, as shares of normal time, latest first.
    pub change_times: Vec<f32>,
    /// How far forward this side may stand, as it attacks.
    pub offside_line: f32,
    /// Whether it is hunting the ball high up in this spell without it.
    pub presses_high: bool,
    pub presser: Option<Who>,
}

impl Squad {
    pub fn new(club: Club, direction: f32, random: &mut Random) -> Self {
        Self {
            direction,
            goals: 0,
            playing: [true; 11],
            bench: (11..club.members.len()).collect(),
            change_times: [0.9, 0.79, 0.67].map(|share| share + random.between(-0.05, 0.05)).to_vec(),
            offside_line: 0.0,
            presses_high: false,
            presser: None,
            club,
        }
    }

    pub fn starters(&self, random: &mut Random) -> Vec<Player> {
        let places = self.club.formation.slots().into_iter().zip(self.club.line_up());
        places.map(|(slot, member)| Player::new(&self.club, member, slot, Vec2::ZERO, random)).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Playing,
    /// Walking off, to be replaced or because he is sent off.
    Leaving,
    Off,
}

pub struct Player {
    pub body: Body,
    pub order: Order,
    /// His place in the club's list.
    pub member: usize,
    pub slot: Slot,
    pub skills: Skills,
    pub status: Status,
    pub fatigue: f32,
    pub booked: bool,
    /// What he is seen doing, and until when.
    action: (Anim, f32),
    /// He cannot play the ball before this time.
    pub free_at: f32,
    /// He ignores orders before this time.
    pub down_until: f32,
    pub dive: Option<Dive>,
    /// Where he takes play to be: it trails the truth by `lag` seconds.
    pub focus: Vec2,
    pub lag: f32,
    /// From 0, standing as if defending, to 1, as if attacking.
    pub poise: f32,
    /// His slow drift from the textbook position.
    pub wander: Vec2,
    /// His step away from that position to offer a pass.
    pub offer: Vec2,
    /// A run that he will complete whatever happens, and until when.
    pub errand: Option<(Order, f32)>,
}

impl Player {
    pub fn new(club: &Club, member: usize, slot: Slot, pos: Vec2, random: &mut Random) -> Self {
        let skills = club.members[member].skills;
        Self {
            body: Body::standing(pos, Vec2::Y, top_speed(skills, 0.0)),
            order: Order::go(pos, 0.0),
            member,
            slot,
            skills,
            status: Status::Playing,
            fatigue: 0.0,
            booked: false,
            action: (Anim::Idle, 0.0),
            free_at: 0.0,
            down_until: 0.0,
            dive: None,
            focus: Vec2::ZERO,
            // The back line moves as one.
            lag: if slot.role.is_defender() { random.between(0.45, 0.6) } else { random.between(0.5, 1.3) },
            poise: 0.5,
            wander: random.scatter(),
            offer: Vec2::ZERO,
            errand: None,
        }
    }

    pub fn is_present(&self) -> bool {
        self.status != Status::Off
    }

    pub fn action(&self, now: f32) -> Option<Anim> {
        (now < self.action.1).then_some(self.action.0)
    }
}

fn top_speed(skills: Skills, fatigue: f32) -> f32 {
    mix(7.3, 9.5, skills.pace) * (1.0 - 0.09 * fatigue)
}

impl Game {
    pub(super) fn show(&mut self, who: Who, anim: Anim, secs: f32) {
        self.players[who].action = (anim, self.now + secs);
    }

    /// Takes a player out of the game for a moment.
    pub(super) fn hold_up(&mut self, who: Who, secs: f32) {
        let player = &mut self.players[who];
        player.down_until = self.now + secs;
        player.free_at = player.free_at.max(player.down_until);
    }

    pub(super) fn move_people(&mut self) {
        let (now, ball) = (self.now, self.ball_spot());
        for player in self.players.iter_mut().filter(|player| player.is_present()) {
            match player.dive {
                Some(dive) if now >= dive.lands => player.dive = None,
                Some(dive) if now >= dive.starts => {
                    player.body.lunge(dive.velocity(player.body.pos, now));
                    if dive.is_full_length {
                        player.action = (Anim::Jump, dive.lands);
                    }
                    continue;
                }
                _ => {}
            }
            if now < player.down_until {
                player.body.lunge(player.body.vel * 0.9);
            } else {
                player.body.step(&player.order, now, ball);
            }
        }
        for official in &mut self.officials {
            official.body.step(&official.order, now, ball);
        }
        if let Some(attendant) = &mut self.attendant {
            attendant.body.step(&attendant.order, now, ball);
        }
        self.keep_apart();
        self.move_reserves();
    }

    pub(super) fn note_neighbours(&mut self) {
        let places: [Vec2; 22] = std::array::from_fn(|who| self.players[who].body.ahead(0.1));
        self.neighbours.clear();
        for (a, place) in places.iter().enumerate() {
            for (b, other) in places.iter().enumerate().skip(a + 1) {
                if place.distance_squared(*other) < 4.2 * 4.2
                    && self.players[a].is_present()
                    && self.players[b].is_present()
                {
                    self.neighbours.push((a, b));
                }
            }
        }
    }

    fn keep_apart(&mut self) {
        let carrier = self.carrier();
        for &(first, second) in &self.neighbours {
            let Ok([a, b]) = self.players.get_disjoint_mut([first, second]) else { continue };
            let (offset, approach) = (b.body.pos - a.body.pos, a.body.vel - b.body.vel);
            let (distance, normal) = (offset.length(), toward(a.body.pos, b.body.pos));
            let closing = approach.dot(normal).max(0.0);
            if distance > SHOULDER_TO_SHOULDER + 0.5 + 0.3 * closing {
                continue;
            }
            let miss = offset.perp_dot(approach.normalize_or_zero());
            let sidestep = (closing * 3.0).min(5.0) * ramp(miss.abs(), 1.1, 0.6) * STEP;
            let swerve = normal.perp() * sidestep.copysign(miss);
            // A collision is soft: the closing speed is removed over a few steps.
            let will_hit =
                miss.abs() < SHOULDER_TO_SHOULDER && distance < SHOULDER_TO_SHOULDER + 0.1 + 0.17 * closing;
            let brace = if will_hit { (closing * 0.25).min(0.6) } else { 0.0 };
            let shove = shove_metres(distance);
            for (who, player, sign) in [(first, a, 1.0), (second, b, -1.0)] {
                let is_after_ball = player.order.by.is_some() || carrier == Some(who);
                if !is_after_ball && self.squads[side_of(who)].presser != Some(who) {
                    player.body.vel += swerve * sign;
                }
                player.body.vel -= normal * (brace * sign);
                player.body.pos -= normal * (shove * sign);
            }
        }
    }

    /// Tiredness builds with the square of speed, so a sprint costs far more than its distance.
    pub(super) fn tire(&mut self, secs: f32) {
        for player in &mut self.players {
            let effort = player.body.vel.length_squared() * mix(2.9e-5, 1.7e-5, player.skills.stamina);
            let rest = 4e-5 * player.fatigue * ramp(player.body.vel.length(), 2.0, 0.0);
            player.fatigue = (player.fatigue + (effort - rest) * secs).clamp(0.0, 1.0);
            player.body.top_speed = top_speed(player.skills, player.fatigue);
        }
    }
}

/// How far each of two people who are this far apart is pushed from the other in a step.
pub(super) fn shove_metres(distance: f32) -> f32 {
    ((SHOULDER_TO_SHOULDER - distance) / 2.0).clamp(0.0, 0.08)
}
