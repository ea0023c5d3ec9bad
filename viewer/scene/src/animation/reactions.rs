//! What someone does about an event that is not his own deed: appeals, dismay, a challenge, a greeting.

use glam::Vec2;
use touchline_model::{Anim, Event, EventKind, Kick, PersonIx, Role, Side, Timeline};

use super::action::{Action, Cue, SLIDING_SPEED};
use super::track::Track;
use crate::Look;
use crate::cast::chance;

/// How near to an incident someone must be to have an opinion of it.
const WITNESS_METRES: f32 = 14.0;
/// A rival this near to a header goes up for it too.
const CHALLENGE_METRES: f32 = 1.7;
/// A rival this near to a hard kick, and not behind it, tries to get in its way.
const BLOCK_METRES: f32 = 4.0;
/// By then a shot has gone in, or it has not.
const OUTCOME_SECS: f32 = 1.3;

pub struct Witness<'a> {
    pub timeline: &'a Timeline,
    pub ix: PersonIx,
    pub look: &'a Look,
    pub track: &'a Track,
}

impl Witness<'_> {
    pub fn of_event(&self, event: &Event) -> Option<Cue> {
        let (timeline, side) = (self.timeline, self.look.side.filter(|_| self.look.role != Role::Official)?);
        let (t, secs) = (event.t as f64, self.track.secs(event.t as f64));
        let roll = |salt: u32| chance(self.look.seed ^ event.t as u32, salt);
        let cue = |action, delay: f32| {
            Cue::new(
                action,
                secs + delay + 0.5 * roll(1),
                self.track.heading(secs),
                usize::from(roll(2) < 0.7),
            )
        };
        let is_me = |id: &str| timeline.find(id) == Some(self.ix);
        let is_near = || {
            timeline
                .ball_at(t)
                .is_some_and(|ball| ball.pos.truncate().distance(self.track.pos(secs)) < WITNESS_METRES)
        };
        let is_moved = |share: f32| roll(3) < share && is_near();
        match &event.kind {
            EventKind::Shot { player, .. } if timeline.side_of(player) == Some(side) => {
                let from_goal = self
                    .track
                    .pos(secs)
                    .distance(timeline.pitch().goal_centre(timeline.attack_direction(side, t)));
                let went_in = super::company::scorers_between(timeline, t, t + 3000.0).is_some();
                let cares = from_goal < 26.0 && (is_me(player) || is_moved(0.3));
                (cares && !went_in).then(|| cue(Action::Dismay, OUTCOME_SECS))
            }
            EventKind::Tackle { victim, player, .. } if is_me(victim) => {
                let tackler = timeline.person_at(timeline.find(player)?, t - 200.0);
                let slides = tackler.is_some_and(|tackler| tackler.vel.length() > SLIDING_SPEED);
                let side = usize::from(roll(2) < 0.5);
                Some(Cue { slides, ..Cue::new(Action::Stumble, secs, self.toward(player, t)?, side) })
            }
            EventKind::Foul { player, .. } if is_me(player) => Some(cue(Action::Protest, 1.0)),
            EventKind::Foul { victim: Some(victim), .. } if is_me(victim) => None,
            EventKind::Foul { player, .. } if timeline.side_of(player)? == side => {
                is_moved(0.2).then(|| cue(Action::Protest, 0.9))
            }
            EventKind::Foul { .. } => is_moved(0.4).then(|| cue(Action::Appeal, 0.2)),
            EventKind::Offside { player, .. } if is_me(player) => Some(cue(Action::Protest, 0.8)),
            EventKind::Offside { player, .. } if timeline.side_of(player)? != side => {
                is_moved(0.6).then(|| cue(Action::Appeal, 0.0))
            }
            EventKind::OutOfBounds { .. } => is_moved(0.25).then(|| cue(Action::Appeal, 0.1)),
            EventKind::Substitution { player_in, player_out, .. }
                if is_me(player_in) || is_me(player_out) =>
            {
                let [him, her] =
                    [player_in, player_out].map(|id| timeline.person_at(timeline.find(id)?, t + 300.0));
                let way = Some(her?.pos - him?.pos).filter(|way| way.length() < 2.0)?.try_normalize()?;
                Some(Cue::new(Action::Greet, secs + 0.5, if is_me(player_in) { way } else { -way }, 1))
            }
            _ => None,
        }
    }

    /// The challenge that was the foul.
    pub fn as_offender(&self, event: &Event) -> Option<Cue> {
        let EventKind::Foul { player, victim: Some(victim), .. } = &event.kind else { return None };
        let toward =
            self.toward(victim, event.t as f64).filter(|_| self.timeline.find(player) == Some(self.ix))?;
        Some(Cue::new(
            Action::Tackle,
            self.track.secs(event.t as f64),
            toward,
            usize::from(!self.look.left_footed),
        ))
    }

    /// He goes up with a rival who heads it or with the wall that he is in, or tries to block it.
    pub fn of_kick(&self, kick: &Kick, is_in_wall: impl Fn(f32) -> bool) -> Option<Cue> {
        let (secs, kickers): (_, Side) =
            (self.track.secs(kick.t as f64), self.timeline.person(kick.player).side?);
        let ball = kick
            .ball
            .filter(|_| self.look.side == Some(kickers.opponent()) && self.look.role == Role::Outfield)?;
        let (to_ball, late) =
            (ball.truncate() - self.track.pos(secs), 0.12 * chance(self.look.seed, kick.t as u32));
        let cue = |delay: f32| {
            Cue::new(
                Action::Challenge,
                secs + delay + late,
                to_ball.normalize_or(Vec2::X),
                usize::from(self.look.left_footed),
            )
        };
        if kick.style == Anim::Header && ball.z > 1.8 && to_ball.length() < CHALLENGE_METRES {
            return Some(cue(0.0));
        }
        let is_struck = matches!(kick.style, Anim::Shoot | Anim::Kick | Anim::Pass);
        if let Some(flight) = kick.velocity.filter(|flight| is_struck && flight.length() > 16.0)
            && (1.0..BLOCK_METRES).contains(&to_ball.length())
            && flight.truncate().angle_to(-to_ball).abs() < 1.2
        {
            let side = usize::from(to_ball.perp_dot(flight.truncate()) < 0.0);
            return Some(Cue::new(Action::Block, secs + 0.04 + late, to_ball.normalize(), side));
        }
        ((8.0..11.5).contains(&to_ball.length()) && is_in_wall(secs - 0.6))
            .then(|| Cue { holds: true, ..cue(0.35) })
    }

    /// The way to someone who is within a lunge of him.
    fn toward(&self, id: &str, t: f64) -> Option<Vec2> {
        let other = self.timeline.person_at(self.timeline.find(id)?, t)?.pos;
        Some(other - self.track.pos(self.track.secs(t))).filter(|way| way.length() < 3.0)?.try_normalize()
    }
}
