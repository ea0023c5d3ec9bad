//! Who has the ball, from its motion.
//!
//! Being near the ball is not enough, as passes fly by players all the time. A touch is a sudden change of
//! the ball's velocity within someone's reach; control is the ball staying at his feet. One player's touches
//! and control, unbroken by anyone else's, make a spell. Thresholds were tuned on six minutes of Tracab data.

use glam::{Vec2, Vec3};
use touchline_model::{Anim, Millis, Side};

use super::MAX_STEP_MS;
use super::survey::Glance;
use crate::recording::Who;

/// Velocities are measured over this long, before and after a frame.
const WINDOW_MS: Millis = 200;
/// Metres from a player's centre. Wider than a leg, as the ball and the players are tracked separately.
const REACH: f32 = 2.0;
const CONTROL_REACH: f32 = 1.0;
const RESTART_REACH: f32 = 3.5;
const MAX_TOUCH_HEIGHT: f32 = 2.9;
pub const HEAD_HEIGHT: f32 = 1.5;
const MAX_CONTROL_SPEED: f32 = 7.5;
/// The least change of velocity that is a touch: this many m/s, and a share of the speed, which drag takes.
const MIN_KICK: f32 = 2.5;
const MIN_KICK_SHARE: f32 = 0.2;
/// Metres by which the side that the provider says is in possession is favoured.
const POSSESSION_BIAS: f32 = 0.5;
const MIN_CONTROL_MS: Millis = 300;
/// A ball that is gone for longer than this has been out of play.
const MAX_LOST_MS: Millis = 2000;
const LIVE_FLAG_LAG_MS: Millis = 300;
const MAX_TOUCH_INTERVAL_MS: Millis = 3000;

#[derive(Clone, Copy, Debug)]
pub struct Spell {
    pub period: u8,
    pub who: Who,
    pub side: Side,
    pub from: Millis,
    pub until: Millis,
    /// Indices of the glances at `from` and `until`.
    pub(super) first: usize,
    pub(super) last: usize,
    /// The spell puts the ball back into play.
    pub(super) is_restart: bool,
    has_touch: bool,
    /// How he sent the ball away at `until`, if he did.
    pub strike: Option<Anim>,
}

/// The ball's velocity just after glance `index`.
pub fn velocity_after(glances: &[Glance], index: usize) -> Option<Vec3> {
    velocity(glances[index], glances[index + 1..].iter())
}

fn velocity<'a>(from: Glance, others: impl Iterator<Item = &'a Glance>) -> Option<Vec3> {
    let mut reached = from;
    for other in others {
        if other.ball.is_none()
            || (other.t - reached.t).abs() > MAX_STEP_MS
            || (reached.t - from.t).abs() >= WINDOW_MS
        {
            break;
        }
        reached = *other;
    }
    (reached.t != from.t).then_some((reached.ball? - from.ball?) * 1000.0 / (reached.t - from.t) as f32)
}

pub fn spells(period: u8, glances: &[Glance]) -> Vec<Spell> {
    let motion = |index: usize| -> Option<(Vec2, Vec2)> {
        let before = velocity(glances[index], glances[..index].iter().rev())?;
        Some((before.truncate(), velocity_after(glances, index)?.truncate()))
    };
    let kicks: Vec<f32> = (0..glances.len())
        .map(|index| {
            motion(index)
                .map_or(0.0, |(before, after)| before.distance(after) - MIN_KICK_SHARE * before.length())
        })
        .collect();
    let is_kick = |index: usize| {
        let is_close = |other: &usize| (glances[*other].t - glances[index].t).abs() <= WINDOW_MS;
        let mut around =
            (0..index).rev().take_while(is_close).chain((index + 1..glances.len()).take_while(is_close));
        kicks[index] > MIN_KICK && around.all(|other| kicks[other] <= kicks[index])
    };

    let mut spells: Vec<Spell> = Vec::new();
    let (mut last_in_play, mut was_dead) = (None::<Millis>, false);
    for (index, glance) in glances.iter().enumerate() {
        was_dead |= glance.is_dead;
        let Some(ball) = glance.ball.filter(|_| !glance.is_dead) else { continue };
        let is_restart =
            std::mem::take(&mut was_dead) || last_in_play.is_none_or(|t| glance.t - t > MAX_LOST_MS);
        last_in_play = Some(glance.t);
        // The live flag comes a moment after the ball has left whoever restarts play.
        let just_before = glances[..index]
            .iter()
            .rev()
            .take_while(|earlier| is_restart && glance.t - earlier.t <= LIVE_FLAG_LAG_MS);
        let taker = just_before.last().and_then(likeliest).filter(|&(.., distance)| distance < REACH);
        let Some((who, side, distance)) = taker.or_else(|| likeliest(glance)) else { continue };
        let has_touch = if is_restart {
            distance < RESTART_REACH
        } else {
            distance < REACH && ball.z < MAX_TOUCH_HEIGHT && is_kick(index)
        };
        let is_held =
            || velocity_after(glances, index).is_some_and(|after| after.length() < MAX_CONTROL_SPEED);
        if !(has_touch || (distance < CONTROL_REACH && ball.z < MAX_TOUCH_HEIGHT && is_held())) {
            continue;
        }
        let (from, until) = (glance.t, glance.t);
        let contact = Spell {
            period,
            who,
            side,
            from,
            until,
            first: index,
            last: index,
            is_restart,
            has_touch,
            strike: None,
        };
        if spells.last().is_some_and(|last| last.who != who && last.is_fleeting()) {
            spells.pop();
        }
        match spells.last_mut() {
            Some(last) if last.who == who && !is_restart && from - last.until <= MAX_TOUCH_INTERVAL_MS => {
                (last.until, last.last) = (until, index);
                last.has_touch |= has_touch;
            }
            _ => spells.push(contact),
        }
    }
    spells.retain(|spell| !spell.is_fleeting());
    for spell in &mut spells {
        let is_struck =
            velocity_after(glances, spell.last).is_some_and(|after| after.length() > MAX_CONTROL_SPEED);
        let is_high = glances[spell.last].ball.is_some_and(|ball| ball.z > HEAD_HEIGHT);
        spell.strike =
            (is_struck && spell.has_touch).then_some(if is_high { Anim::Header } else { Anim::Kick });
    }
    spells
}

impl Spell {
    /// The ball only rolled past him.
    fn is_fleeting(&self) -> bool {
        !self.has_touch && self.until - self.from < MIN_CONTROL_MS
    }
}

fn likeliest(glance: &Glance) -> Option<(Who, Side, f32)> {
    let candidates = Side::BOTH
        .into_iter()
        .filter_map(|side| glance.nearest[side.index()].map(|(who, distance)| (who, side, distance)));
    let handicapped = |&(_, side, distance): &(Who, Side, f32)| {
        distance - if glance.possession == Some(side) { POSSESSION_BIAS } else { 0.0 }
    };
    candidates.min_by(|a, b| handicapped(a).total_cmp(&handicapped(b)))
}
