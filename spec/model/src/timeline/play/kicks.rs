//! Every time that a player sends the ball away. Sound and animation both play this list, so the kick that is
//! heard is the kick that is seen.
//!
//! A stream tells of a kick by an event, by an `anim` tag, by both or by neither, and its times can be half a
//! second out. So an event or a tag only claims a kick, which happens at the player's best contact near then.

use glam::{Vec2, Vec3};

use super::{Contact, contacts};
use crate::touches::{HEAD_HEIGHT, MAX_CONTROL_SPEED, MAX_STEP_MS, REACH};
use crate::{
    Anim, Event, EventKind, Frame, MAX_GAP_MS, Millis, PersonIx, Placement, Restart, Role, Timeline,
};

/// How far from its contact a claim may be.
const CLAIM_ERROR_MS: Millis = 600;
/// The player is named, so he may be further from the ball than one who is only guessed at.
const CLAIM_REACH: f32 = REACH + 0.6;
const CLAIM_HEIGHT: f32 = 3.2;
const GLANCE_REACH: f32 = 0.8;
/// One player's kicks that are closer than this are one. A header or a throw takes longer.
const SAME_KICK_MS: Millis = 450;
const SAME_HEADER_MS: Millis = 750;
/// Providers time a throw-in by its wind-up, and the ball leaves up to this long after.
const THROW_LAG_MS: Millis = 1300;
/// In m/s. A slower ball has only been picked up or swung back.
const MIN_THROW_SPEED: f32 = 4.0;
/// A ball this far from a thrower left his hands this long ago.
const THROWN: (f32, Millis) = (0.8, 100);
/// In a few seconds. A stream may send 100,000 events at one instant.
const MAX_CLAIMS: usize = 64;
/// Some producers tag only the frame of contact. A tag that lasts longer than this starts with the wind-up.
const BRIEF_TAG_MS: Millis = 250;
const WIND_UP_MS: Millis = 200;
/// No frame bears on a tag's claim, and no frame or claim on a kick, further from it than this.
pub(super) const TAG_CONTEXT_MS: Millis = MAX_GAP_MS + WIND_UP_MS;
pub(super) const CONTEXT_MS: Millis =
    SAME_HEADER_MS + 2 * CLAIM_ERROR_MS + THROW_LAG_MS + contacts::CONTEXT_MS + MAX_STEP_MS;

/// A player sends the ball away.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Kick {
    pub t: Millis,
    pub player: PersonIx,
    /// `Pass`, `Kick`, `Shoot`, `Header` or `Throw`; or `Catch` for a keeper's parry.
    pub style: Anim,
    /// Where the ball is met, if it is tracked within his reach.
    pub ball: Option<Vec3>,
    /// The ball's velocity afterwards, if a contact was found.
    pub velocity: Option<Vec3>,
    /// Where an event says that it was sent.
    pub target: Option<Vec2>,
    /// An event or a tag tells of it. Otherwise only the ball's motion does.
    pub is_stated: bool,
}

/// The stream's word that someone kicks at about this time.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    t: Millis,
    player: PersonIx,
    style: Anim,
    target: Option<Vec2>,
}

impl Timeline {
    /// The kicks with `after < t <= until`, in order.
    pub fn kicks_between(&self, after: f64, until: f64) -> impl Iterator<Item = Kick> {
        let (from, until) = ((after.floor() as Millis).saturating_add(1), until.floor() as Millis);
        let find = |from, until| self.find_kicks(from, until);
        self.play.kicks.around(self, from, until, find).filter(move |kick| (from..=until).contains(&kick.t))
    }

    /// The kick that `player` makes if he is said to make one at about `t`.
    pub fn kick_near(&self, player: PersonIx, t: Millis, style: Anim) -> Kick {
        self.released(self.claimed(Claim { t, player, style, target: None }))
    }

    fn find_kicks(&self, from: Millis, until: Millis) -> Vec<Kick> {
        let (first, last) = (from - SAME_HEADER_MS - CLAIM_ERROR_MS, until + SAME_HEADER_MS + CLAIM_ERROR_MS);
        let events = self.events_between((first - THROW_LAG_MS - 1) as f64, last as f64);
        let tags = self.play.tags.around(self, first, last, |from, until| self.find_tags(from, until));
        let strikes = self.contacts_between((from - SAME_HEADER_MS - 1) as f64, until as f64);
        // In order of trust: of two that are one kick, the first is kept.
        let all: Vec<Kick> = (events.iter().filter_map(|event| self.event_kick(event)).take(MAX_CLAIMS))
            .chain(tags.map(|claim| self.claimed(claim)))
            .chain(strikes.filter_map(|contact| self.unstated_kick(contact)))
            .collect();
        let is_new = |&(index, kick): &(usize, &Kick)| {
            (from..=until).contains(&kick.t)
                && !all[..index].iter().rev().any(|earlier| kick.repeats(earlier))
        };
        let mut kicks: Vec<Kick> = all.iter().enumerate().filter(is_new).map(|(_, kick)| *kick).collect();
        kicks.sort_by_key(|kick| kick.t);
        kicks
    }

    fn event_kick(&self, event: &Event) -> Option<Kick> {
        let (style, target) = match &event.kind {
            EventKind::Pass { target, .. } => (Anim::Pass, Some(*target)),
            EventKind::Shot { target, .. } => (Anim::Shoot, Some(target.truncate())),
            EventKind::PenaltyAttempt { target, .. } => (Anim::Shoot, target.map(Vec3::truncate)),
            _ => return None,
        };
        let player = self.find(event.kind.actor()?)?;
        let kick = self.claimed(Claim { t: event.t, player, style, target });
        let is_throw_in = || {
            self.place_of(player, event.t).is_some_and(|pos| self.pitch().is_by_touchline(pos))
                && self.restart_due(event.t - 1) == Some(&Restart::ThrowIn)
        };
        Some(self.released(match event.kind {
            EventKind::PenaltyAttempt { .. } => kick,
            EventKind::Pass { .. } if is_throw_in() => Kick { style: Anim::Throw, ..kick },
            _ => self.styled(kick),
        }))
    }

    /// Moves a throw that was timed by its wind-up to when the ball leaves him.
    fn released(&self, kick: Kick) -> Kick {
        let is_thrown = |velocity: Vec3| velocity.length() > MIN_THROW_SPEED;
        if kick.style != Anim::Throw || kick.velocity.is_some_and(is_thrown) {
            return kick;
        }
        let latest = kick.t + THROW_LAG_MS;
        let metres_to = |ball: Vec3, t| Some(self.place_of(kick.player, t)?.distance(ball.truncate()));
        let is_release = |contact: &Contact| {
            is_thrown(contact.after)
                && metres_to(contact.ball, contact.t).is_some_and(|metres| metres < CLAIM_REACH)
        };
        if let Some(contact) = self.contacts_between(kick.t as f64, latest as f64).find(is_release) {
            return Kick { t: contact.t, ball: Some(contact.ball), velocity: Some(contact.after), ..kick };
        }
        // At a live edge he may still have it, and then the throw is yet to come.
        let mut t = kick.t;
        for frame in self.frames_between(kick.t as f64, latest as f64).filter(|frame| frame.ball_tracked()) {
            if metres_to(frame.ball(), frame.t()).is_none_or(|metres| metres > THROWN.0) {
                return Kick { t: (frame.t() - THROWN.1).max(kick.t), ..kick };
            }
            t = (frame.t() + THROWN.1).min(latest);
        }
        Kick { t, ..kick }
    }

    fn unstated_kick(&self, contact: Contact) -> Option<Kick> {
        let player = contact.player.filter(|_| contact.is_strike() && self.pitch().is_football())?;
        let is_parry = self.person(player).role == Role::Keeper
            && contact.before.length() > 2.0 * MAX_CONTROL_SPEED
            && contact.ball.z > HEAD_HEIGHT / 3.0;
        let kick = Kick {
            t: contact.t,
            player,
            style: Anim::Kick,
            ball: Some(contact.ball),
            velocity: Some(contact.after),
            target: None,
            is_stated: false,
        };
        Some(if is_parry { Kick { style: Anim::Catch, ..kick } } else { self.styled(kick) })
    }

    /// Neither an event nor the ball's motion says how it was played, so his tag and the ball's height do.
    fn styled(&self, kick: Kick) -> Kick {
        let frame = self.frame_at(kick.t as f64).filter(|frame| kick.t - frame.t() <= MAX_STEP_MS);
        let is_throwing =
            frame.and_then(|frame| frame.person(kick.player)).is_some_and(|him| him.anim == Anim::Throw);
        let may_handle = || {
            self.person(kick.player).role == Role::Keeper
                || !kick.is_stated && frame.is_some_and(|frame| frame.live() == Some(false))
        };
        let style = match kick.ball.is_some_and(|ball| ball.z > HEAD_HEIGHT) {
            _ if is_throwing => Anim::Throw,
            true if may_handle() => Anim::Throw,
            true => Anim::Header,
            false => kick.style,
        };
        Kick { style, ..kick }
    }

    fn claimed(&self, Claim { t, player, style, target }: Claim) -> Kick {
        let metres_to = |ball: Vec3, t: Millis| {
            let metres = self.place_of(player, t)?.distance(ball.truncate());
            (metres < CLAIM_REACH && ball.z < CLAIM_HEIGHT).then_some(metres)
        };
        let near = self.contacts_between((t - CLAIM_ERROR_MS - 1) as f64, (t + CLAIM_ERROR_MS) as f64);
        let scored = near.filter(|contact| !contact.is_woodwork).filter_map(|contact| {
            // A ball that is only stopped has not been kicked, however sharply.
            let sharpness = contact.before.distance(contact.after).min(1.5 * contact.after.length());
            let punctuality = 1.0 - 0.6 * (contact.t - t).abs() as f32 / CLAIM_ERROR_MS as f32;
            let nearness = (1.4 - 0.45 * metres_to(contact.ball, contact.t)?).min(1.0);
            (sharpness > 2.5).then_some((sharpness * punctuality * nearness, contact))
        });
        let stated = Kick { t, player, style, ball: None, velocity: None, target, is_stated: true };
        match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, Contact { t, ball, after, .. })) => {
                Kick { t, ball: Some(ball), velocity: Some(after), ..stated }
            }
            None => {
                let ball = self.between_frames(t, |frame| frame.ball_tracked().then(|| frame.ball()));
                // A glancing touch hardly turns the ball, so it is timed by when the ball passed him.
                let passing = || {
                    let near = self.frames_between((t - CLAIM_ERROR_MS) as f64, (t + CLAIM_ERROR_MS) as f64);
                    let passes = near.filter(|frame| frame.ball_tracked()).filter_map(|frame| {
                        Some((
                            metres_to(frame.ball(), frame.t()).filter(|&metres| metres < GLANCE_REACH)?,
                            frame,
                        ))
                    });
                    passes.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, frame)| (frame.t(), frame.ball()))
                };
                let met = ball.filter(|&ball| metres_to(ball, t).is_some()).map(|ball| (t, ball));
                match met.or_else(passing).filter(|_| ball.is_some()) {
                    Some((t, ball)) => {
                        Kick { t, ball: Some(ball.with_z(ball.z.max(self.pitch().ball_radius))), ..stated }
                    }
                    None => stated,
                }
            }
        }
    }

    fn place_of(&self, player: PersonIx, t: Millis) -> Option<Vec2> {
        self.between_frames(t, |frame| Some(frame.person(player)?.pos.extend(0.0))).map(Vec3::truncate)
    }

    /// A position on the straight line between the frames around `t`. It reads no others, unlike a sample.
    fn between_frames(&self, t: Millis, read: impl Fn(Frame<'_>) -> Option<Vec3>) -> Option<Vec3> {
        let frame = self.frame_at(t as f64).filter(|frame| t - frame.t() <= MAX_GAP_MS)?;
        let (from, next) = (read(frame)?, frame.next().filter(|&next| frame.continues_to(next)));
        let to =
            next.and_then(|next| Some((read(next)?, (t - frame.t()) as f32 / (next.t() - frame.t()) as f32)));
        Some(to.map_or(from, |(to, share)| from.lerp(to, share)))
    }

    /// A claim for each tag of a kick or a header that starts. A throw's tag lasts for as long as he holds the ball.
    fn find_tags(&self, from: Millis, until: Millis) -> Vec<Claim> {
        let mut claims = Vec::new();
        for frame in self.frames_between((from - WIND_UP_MS) as f64, until as f64) {
            for (player, Placement { anim: style, .. }) in frame.people() {
                if !matches!(style, Anim::Pass | Anim::Kick | Anim::Shoot | Anim::Header) {
                    continue;
                }
                let shows = |other: &Frame<'_>| other.person(player).is_some_and(|him| him.anim == style);
                if frame.previous().is_some_and(|previous| shows(&previous) && previous.continues_to(frame)) {
                    continue;
                }
                let mut soon = self.frames_between(frame.t() as f64, (frame.t() + BRIEF_TAG_MS - 1) as f64);
                let t = frame.t() + if soon.all(|later| shows(&later)) { WIND_UP_MS } else { 0 };
                claims.extend((from..=until).contains(&t).then_some(Claim {
                    t,
                    player,
                    style,
                    target: None,
                }));
            }
        }
        claims.sort_by_key(|claim| claim.t);
        claims
    }
}

impl Kick {
    fn repeats(&self, other: &Self) -> bool {
        let is_by_foot = |kick: &Self| matches!(kick.style, Anim::Pass | Anim::Kick | Anim::Shoot);
        let window = if is_by_foot(self) && is_by_foot(other) { SAME_KICK_MS } else { SAME_HEADER_MS };
        // The ball's motion may have been put down to the wrong one of two players.
        let is_same_contact = !self.is_stated && self.t == other.t;
        is_same_contact || self.player == other.player && (self.t - other.t).abs() < window
    }
}
