//! Reads one person's actions out of the Timeline's kicks, the other events, and his `anim` tags.

use glam::Vec2;
use touchline_model::{Anim, Event, EventKind, Id, Kick, Millis, PersonIx, Role, Side, Timeline};

use super::action::{self, Action, Cue, GETTING_UP_SECS, SLIDING_SPEED};
use super::arrival::{self, Arrival};
use super::reactions::Witness;
use super::track::{TICK_SECS, Track, TrackPoint};
use super::{company, signals};
use crate::Look;
use crate::cast::chance;

const LONG_PASS_METRES: f32 = 28.0;
const TRAPPING_REACH: f32 = 1.1;
const TACKLING_REACH: f32 = 2.6;
/// A keeper dives for a ball further to one side than he can reach standing, and no further than this.
const STANDING_REACH: f32 = 0.85;
const DIVING_REACH: f32 = 4.5;

pub fn cues(timeline: &Timeline, ix: PersonIx, look: &Look, track: &Track) -> Vec<Cue> {
    let reader = Reader { timeline, ix, id: &timeline.person(ix).player.id, look, track };
    let mut cues = Vec::new();

    let is_on_this_run = |t: Millis| (track.shown.0 - 1.0..track.shown.1).contains(&(t as f64));
    let kicks = timeline.kicks_between(track.origin, track.end);
    let (own, others): (Vec<_>, Vec<_>) =
        kicks.filter(|kick| is_on_this_run(kick.t)).partition(|kick| kick.player == ix);
    let (stated, unstated): (Vec<_>, Vec<_>) = own.into_iter().partition(|kick| kick.is_stated);
    cues.extend(stated.iter().map(|kick| reader.kick(kick)));
    let events = timeline.events_between(track.origin, track.end);
    for event in events {
        // Nothing before a cut is acted out after it, but for a goal's celebration.
        let applies = is_on_this_run(event.t) || matches!(event.kind, EventKind::Goal { .. });
        if let Some(cue) = applies.then(|| reader.event_cue(event)).flatten() {
            action::add(&mut cues, cue);
        }
    }
    let mut runs = track.points.chunk_by(|a, b| a.anim == b.anim).peekable();
    while let Some(run) = runs.next() {
        let until = runs.peek().map_or(run[run.len() - 1].secs + 0.5, |next| next[0].secs);
        if let Some(cue) = reader.tag_cue(run[0], until) {
            action::add(&mut cues, cue);
        }
    }
    for kick in unstated.iter().map(|kick| reader.kick(kick)) {
        // A tackle, a save or a throw accounts for the ball's motion already.
        let covers = |cue: &Cue| (cue.start..cue.end).contains(&kick.moment);
        if !cues.iter().any(|cue| covers(cue) && cue.action.meets_the_ball()) {
            cues.retain(|cue| !(covers(cue) && cue.action == Action::Jump));
            cues.push(kick);
        }
    }
    // A first touch gives way to anything else that he does with the ball.
    for trap in events.iter().filter_map(|event| reader.trap(event)) {
        if cues.iter().all(|cue| trap.end < cue.start - 0.3 || trap.start > cue.end + 0.3) {
            cues.push(trap);
        }
    }
    let witness = Witness { timeline, ix, look, track };
    let is_in_wall = |secs| company::is_in_wall(timeline, ix, track.time(secs).round());
    let seen = events.iter().filter(|event| is_on_this_run(event.t + 500) && is_on_this_run(event.t + 300));
    let reactions = seen.flat_map(|event| [witness.as_offender(event), witness.of_event(event)]);
    for reaction in reactions.chain(others.iter().map(|kick| witness.of_kick(kick, is_in_wall))).flatten() {
        // He does only what he has his body free for.
        if cues.iter().all(|cue| reaction.end < cue.start || reaction.start > cue.end) {
            cues.push(reaction);
        }
    }
    let celebrations: Vec<_> = cues.iter().filter(|cue| cue.action == Action::Celebrate).copied().collect();
    cues.extend(celebrations.iter().filter_map(|cue| reader.knee_slide(cue)));
    action::settle(cues)
}

struct Reader<'a> {
    timeline: &'a Timeline,
    ix: PersonIx,
    id: &'a Id,
    look: &'a Look,
    track: &'a Track,
}

impl Reader<'_> {
    fn event_cue(&self, event: &Event) -> Option<Cue> {
        if self.look.role == Role::Official {
            return signals::signal(self.timeline, self.track, event);
        }
        let secs = self.track.secs(event.t as f64);
        let me = self.id;
        match &event.kind {
            EventKind::Shot { player, .. } | EventKind::PenaltyAttempt { player, .. } => {
                let is_against = self
                    .timeline
                    .find(player)
                    .is_none_or(|ix| self.timeline.person(ix).side != self.look.side);
                let arrival = || self.arrival(secs, secs + 1.8, DIVING_REACH);
                let arrival = (self.look.role == Role::Keeper && is_against).then(arrival)??;
                Some(self.save(arrival))
            }
            EventKind::Save { keeper } if keeper == me => Some(self.catch(secs - 0.5, secs + 0.5)),
            EventKind::Tackle { player, .. } if player == me => Some(self.tackle(secs)),
            EventKind::Foul { victim: Some(victim), .. } if victim == me => {
                Some(self.plain(Action::Fall, secs))
            }
            EventKind::Goal { player, own_goal: false, .. } if player == me => {
                Some(self.plain(Action::Celebrate, secs))
            }
            EventKind::Goal { team, .. } => {
                let has_scored = self.timeline.init().side_of_team(team)? == self.look.side?;
                let reaction = 0.25 + 0.7 * chance(self.look.seed, event.t as u32);
                Some(self.plain(if has_scored { Action::Cheer } else { Action::Despair }, secs + reaction))
            }
            _ => None,
        }
    }

    /// The cue for a tag that is first seen in `first` and lasts until `until`.
    fn tag_cue(&self, first: TrackPoint, until: f32) -> Option<Cue> {
        let secs = first.secs;
        // Some producers tag only the frame of contact, and others the whole action.
        let middle = secs + if until - secs < 0.25 { 0.0 } else { 0.2 };
        let lasting = |action, extra_secs: f32| {
            let cue = self.plain(action, secs);
            Cue { end: cue.end.max(until + extra_secs), ..cue }
        };
        Some(match first.anim {
            Anim::Idle | Anim::Walk | Anim::Run | Anim::Sprint | Anim::Dribble => return None,
            // These are among the Timeline's kicks.
            Anim::Pass | Anim::Kick | Anim::Shoot | Anim::Header => return None,
            Anim::Throw => {
                let release = self.track.time(middle.max(until - 0.3)).round() as Millis;
                let cue = self.kick(&self.timeline.kick_near(self.ix, release, Anim::Throw));
                Cue { start: cue.start.min(secs), ..cue }
            }
            Anim::Tackle => self.tackle(middle),
            Anim::Fall => lasting(Action::Fall, GETTING_UP_SECS * 0.5),
            // Some producers tag both teams as celebrating.
            Anim::Celebrate => match self.last_goal(secs).zip(self.look.side) {
                Some(((scorers, _), his)) if scorers != his => return None,
                Some(((_, Some(scorer)), _)) if scorer != self.ix => {
                    Cue { end: until.max(secs + 1.0), ..self.plain(Action::Cheer, secs) }
                }
                _ => lasting(Action::Celebrate, 0.0),
            },
            Anim::Catch => self.catch(secs - 0.2, secs + 0.6),
            Anim::Jump if self.look.role == Role::Keeper => self.keepers_leap(secs),
            Anim::Jump => self.plain(Action::Jump, secs + 0.3),
        })
    }

    fn last_goal(&self, secs: f32) -> Option<(Side, Option<PersonIx>)> {
        let t = self.track.time(secs);
        company::scorers_between(self.timeline, t - 30_000.0, t + 500.0)
    }

    /// A scorer who pulls up from a run does it on his knees, if he is that kind.
    fn knee_slide(&self, celebration: &Cue) -> Option<Cue> {
        let speed = |secs| self.track.vel(secs).length();
        let pulls_up =
            |&secs: &f32| speed(secs - TICK_SECS) > 4.0 && speed(secs) <= 4.0 && speed(secs + 1.6) < 1.0;
        let ticks = self
            .track
            .ticks
            .iter()
            .map(|tick| tick.secs)
            .filter(|&secs| secs > 0.5 && secs + 1.6 < self.track.last().secs);
        let moment =
            ticks.filter(|secs| (celebration.start..celebration.end).contains(secs)).find(pulls_up)?;
        (chance(self.look.seed, 32) < 0.7).then(|| self.plain(Action::KneeSlide, moment))
    }

    fn plain(&self, action: Action, secs: f32) -> Cue {
        Cue::new(action, secs, self.track.heading(secs), usize::from(!self.look.left_footed))
    }

    fn arrival(&self, from: f32, until: f32, reach: f32) -> Option<Arrival> {
        arrival::arrival(self.timeline, self.ix, self.track, [from, until], reach)
    }

    fn kick(&self, kick: &Kick) -> Cue {
        let moment = self.track.secs(kick.t as f64);
        let to_target = kick.target.map(|target| target - self.track.pos(moment));
        let action = match kick.style {
            Anim::Pass if to_target.is_none_or(|way| way.length() <= LONG_PASS_METRES) => Action::Pass,
            Anim::Shoot => Action::Shoot,
            Anim::Header => Action::Header,
            Anim::Throw => Action::Throw,
            Anim::Catch => return self.catch(moment - 0.1, moment + 0.1),
            _ => Action::Kick,
        };
        let cue = self.plain(action, moment);
        let toward = kick.velocity.and_then(arrival::direction).or_else(|| to_target?.try_normalize());
        let ball = kick.ball.and_then(|_| arrival::ball(self.timeline, self.track, moment));
        let is_lofted =
            kick.velocity.is_some_and(|vel| vel.z > 0.5 * vel.truncate().length() && vel.length() < 19.0);
        Cue { ball, is_lofted, toward: toward.unwrap_or(cue.toward), ..cue }
    }

    fn trap(&self, event: &Event) -> Option<Cue> {
        let EventKind::Pass { to: Some(to), .. } = &event.kind else { return None };
        let secs = self.track.secs(event.t as f64);
        let arrival = (to == self.id).then(|| self.arrival(secs + 0.3, secs + 3.5, TRAPPING_REACH))??;
        let is_seen = (self.track.points[0].secs..self.track.last().secs - 0.25).contains(&arrival.secs);
        let is_sent = arrival.vel.distance(self.track.vel(arrival.secs).extend(0.0)) > 3.0;
        let action = match arrival.ball.z {
            ..0.7 => Action::Trap,
            1.0..1.65 if self.look.role != Role::Keeper => Action::ChestControl,
            _ => return None,
        };
        let cue = self.plain(action, arrival.secs);
        let side =
            usize::from(cue.toward.perp_dot(arrival.ball.truncate() - self.track.pos(arrival.secs)) < 0.0);
        (is_seen && is_sent).then_some(Cue { ball: Some(arrival.ball), side, ..cue })
    }

    fn tackle(&self, secs: f32) -> Cue {
        let cue = self.plain(Action::Tackle, secs);
        let near = self.arrival(secs, secs, TACKLING_REACH);
        let ball = near.map(|near| near.ball).filter(|ball| ball.z < 0.8);
        let to_ball = ball.and_then(|ball| (ball.truncate() - self.track.pos(secs - 0.3)).try_normalize());
        let slides = self.track.vel(secs - 0.2).length() > SLIDING_SPEED;
        let toward = if slides { self.track.heading(secs - 0.2) } else { to_ball.unwrap_or(cue.toward) };
        Cue { ball, toward, slides, ..cue }
    }

    fn catch(&self, from: f32, until: f32) -> Cue {
        let reach = if self.look.role == Role::Keeper { DIVING_REACH } else { STANDING_REACH };
        let arrival = self.arrival(from, until, reach);
        arrival.map_or_else(|| self.plain(Action::Catch, (from + until) / 2.0), |arrival| self.save(arrival))
    }

    /// A keeper's `jump` tag: a save if the ball comes near, a dive if he moves sideways, and otherwise a jump.
    fn keepers_leap(&self, secs: f32) -> Cue {
        if let Some(arrival) = self.arrival(secs, secs + 0.7, DIVING_REACH) {
            return self.save(arrival);
        }
        let toward = Vec2::from_angle(self.track.tick(secs).facing);
        match toward.perp_dot(self.track.pos(secs + 0.6) - self.track.pos(secs)) {
            left if left.abs() > STANDING_REACH => {
                Cue::new(Action::Dive, secs + 0.4, toward, usize::from(left < 0.0))
            }
            _ => self.plain(Action::Jump, secs + 0.3),
        }
    }

    fn save(&self, arrival: Arrival) -> Cue {
        let cue = self.plain(Action::Catch, arrival.secs);
        let toward = arrival::direction(arrival.vel).map_or(cue.toward, |direction| -direction);
        // Measured from where he set off, since the stream may already have carried him to the ball.
        let to_the_left = toward.perp_dot(arrival.ball.truncate() - self.track.pos(arrival.secs - 0.45));
        let dives = self.look.role == Role::Keeper
            && to_the_left.abs() > STANDING_REACH * arrival.ball.z.clamp(1.0, 1.5)
            && arrival.vel.length() > 7.0;
        let action = if dives { Action::Dive } else { Action::Catch };
        let holds = self.track.tick(arrival.secs + 0.3).carries;
        Cue {
            ball: Some(arrival.ball),
            holds,
            ..Cue::new(action, arrival.secs, toward, usize::from(to_the_left < 0.0))
        }
    }
}
