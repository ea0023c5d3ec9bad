//! Passes, and those that break a line, switch play or cross.

use glam::Vec2;
use touchline_model::{Event, EventKind, Millis, PersonIx, Side};

use super::flow::Hold;
use super::{Ending, Finder, Moment, MomentKind, TAIL_MS, Threshold, Zone, states_kicks};

const LONGEST_FLIGHT_MS: Millis = 6000;
/// Between two players, a shorter move of the ball is a scramble.
const SHORTEST_METRES: f32 = 3.0;
/// For a ball that nobody reaches, in m/s.
const USUAL_SPEED: f32 = 14.0;

/// A pass. Places are turned so that its team attacks +x.
pub(super) struct Delivery {
    pub t: Millis,
    pub side: Side,
    arrival: Millis,
    passer: PersonIx,
    receiver: Option<PersonIx>,
    is_completed: Option<bool>,
    pub from: Option<Vec2>,
    to: Vec2,
}

impl Finder<'_> {
    pub(super) fn deliveries(&self) -> &[Delivery] {
        self.passes.get_or_init(|| match states_kicks(self.timeline) {
            true => self.events().iter().filter_map(|event| self.stated_pass(event)).collect(),
            false => {
                let pairs = self.stretches.iter().flat_map(|stretch| stretch.holds.windows(2));
                pairs.filter_map(|pair| self.seen_pass(pair[0], pair[1])).collect()
            }
        })
    }

    /// An event's target is often where the next event was, so the tracking says where the ball was met.
    fn stated_pass(&self, event: &Event) -> Option<Delivery> {
        let EventKind::Pass { from: id, target, .. } = &event.kind else { return None };
        let (t, passer, side) = (event.t, self.timeline.find(id)?, self.timeline.side_of(id)?);
        let is_completed = self.timeline.is_completed(event);
        let receiver = self.timeline.receiver_of(event).filter(|_| is_completed == Some(true));
        let direction = self.direction(side, t);
        let from = self.frame_at(t).and_then(|frame| frame.person(passer)).map(|him| him.pos * direction);
        let holds = self.stretch_at(t).map_or(&[][..], |stretch| &stretch.holds);
        let later = holds[holds.partition_point(|hold| hold.from <= t)..].iter();
        let met = later
            .take_while(|hold| hold.from - t <= LONGEST_FLIGHT_MS)
            .find(|hold| receiver.map_or(hold.who != passer, |receiver| hold.who == receiver))
            .and_then(|hold| Some((hold.from, self.ball_at(hold.from, side)?)));
        let (arrival, to) = met.unwrap_or_else(|| {
            let metres = from.map_or(0.0, |from| from.distance(*target * direction));
            (t + ((1000.0 * metres / USUAL_SPEED) as Millis).min(LONGEST_FLIGHT_MS), *target * direction)
        });
        Some(Delivery { t, side, arrival, passer, receiver, is_completed, from, to })
    }

    fn seen_pass(&self, sent: Hold, met: Hold) -> Option<Delivery> {
        let (from, to) = (self.ball_at(sent.until, sent.side)?, self.ball_at(met.from, sent.side)?);
        let is_shot = || self.shots().iter().any(|shot| shot.t == sent.until);
        let is_pass = sent.who != met.who && from.distance(to) >= SHORTEST_METRES && !is_shot();
        is_pass.then_some(Delivery {
            t: sent.until,
            side: sent.side,
            arrival: met.from,
            passer: sent.who,
            receiver: (met.side == sent.side).then_some(met.who),
            is_completed: Some(met.side == sent.side),
            from: Some(from),
            to,
        })
    }

    pub(super) fn passes_of(&self, kind: &MomentKind) -> Vec<Moment> {
        self.deliveries().iter().filter_map(|pass| self.pass_moment(kind, pass)).collect()
    }

    fn pass_moment(&self, kind: &MomentKind, pass: &Delivery) -> Option<Moment> {
        let (pitch, to) = (self.timeline.pitch(), pass.to);
        let is_restart = || {
            self.stretch_at(pass.t).is_none_or(|stretch| {
                stretch.stopped_at.is_some()
                    && stretch.holds.first().is_some_and(|hold| pass.t <= hold.until + 600)
            })
        };
        let figure = match (kind, pass.from) {
            (MomentKind::Pass, None) => String::new(),
            (MomentKind::LineBreak, Some(from)) => {
                let gains =
                    pass.is_completed == Some(true) && to.x - from.x >= self.thresholds[Threshold::BreakGain];
                let beaten = gains.then(|| self.opponents_beaten(pass, from))??;
                let is_break = beaten as f32 >= self.thresholds[Threshold::BreakPlayers];
                is_break.then(|| format!(", {:.0} m on, past {beaten}", to.x - from.x))?
            }
            (_, Some(from)) => {
                let is_it = match kind {
                    MomentKind::Switch => {
                        (to.y - from.y).abs() > pitch.size.y * self.thresholds[Threshold::SwitchShare]
                            && !Zone::Box.contains(to, pitch)
                    }
                    MomentKind::Cross => {
                        Zone::FinalThird.contains(from, pitch)
                            && !Zone::Centre.contains(from, pitch)
                            && Zone::Box.contains(to, pitch)
                            && !is_restart()
                    }
                    _ => true,
                };
                is_it.then(|| format!(", {:.0} m", from.distance(to)))?
            }
            _ => return None,
        };
        let players = [Some(pass.passer), pass.receiver].into_iter().flatten().collect();
        let mut moment = match kind {
            MomentKind::Pass => self.bare(kind, pass.t, pass.side, players),
            _ => self.moment(kind, pass.t, pass.side, players),
        };
        if *kind != MomentKind::LineBreak {
            moment.ending = pass.is_completed.map(|is| if is { Ending::Completed } else { Ending::Failed });
        }
        (moment.place, moment.end, moment.to) = (pass.from, Some(to), moment.to.max(pass.arrival + TAIL_MS));
        moment.detail.extend(pass.receiver.map(|ix| format!(" to {}", self.name(ix))));
        moment.detail += &figure;
        Some(moment)
    }

    /// Those who were goal-side of the ball as it was played, and are not as it arrives.
    fn opponents_beaten(&self, pass: &Delivery, from: Vec2) -> Option<usize> {
        let (before, after) = (self.frame_at(pass.t)?, self.frame_at(pass.arrival)?);
        let direction = self.direction(pass.side, pass.t);
        let beaten = before.people().filter(|&(ix, was)| {
            self.timeline.person(ix).side == Some(pass.side.opponent())
                && was.pos.x * direction > from.x
                && after.person(ix).is_some_and(|now| now.pos.x * direction < pass.to.x)
        });
        Some(beaten.count())
    }
}
