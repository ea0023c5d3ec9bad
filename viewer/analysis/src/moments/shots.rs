//! Shots and goals, each with the move that led to it.

use touchline_model::{Event, EventKind, Millis, PersonIx, Side};

use super::flow::Hold;
use super::{Ending, Finder, LEAD_MS, Moment, MomentKind, Zone, states_kicks};
use crate::value::{expected_goals, model_xg};

const LONGEST_BUILD_UP_MS: Millis = 15_000;
const CELEBRATION_MS: Millis = 4000;
/// Without events, a shot is a ball struck this fast, from this near, to pass this close to a post.
const LEAST_SPEED: f32 = 12.0;
const FARTHEST_METRES: f32 = 32.0;
const WIDEST_MISS_METRES: f32 = 4.0;

impl Finder<'_> {
    pub(super) fn shots(&self) -> &[Moment] {
        self.shots.get_or_init(|| {
            let stated: Vec<_> = self.events().iter().filter_map(|event| self.stated_shot(event)).collect();
            let has_shots =
                || self.timeline.events().iter().any(|it| matches!(it.kind, EventKind::Shot { .. }));
            if states_kicks(self.timeline) || has_shots() {
                return stated;
            }
            let holds = self.stretches.iter().flat_map(|stretch| {
                stretch.holds.iter().enumerate().map(|(index, hold)| (hold, stretch.holds.get(index + 1)))
            });
            holds.filter_map(|(hold, next)| self.seen_shot(hold, next)).collect()
        })
    }

    fn stated_shot(&self, event: &Event) -> Option<Moment> {
        let EventKind::Shot { player, target, .. } = &event.kind else { return None };
        let (timeline, side) = (self.timeline, self.timeline.side_of(player)?);
        let mut moment = self.attempt(event.t, side, timeline.find(player)?);
        moment.end = Some(target.truncate() * self.direction(side, event.t));
        moment.ending = Some(match timeline.goal_from(event) {
            Some(goal) if goal.disallowed_at.is_none() => Ending::Goal,
            _ if timeline.is_on_target(event) => Ending::OnTarget,
            _ if timeline.is_blocked(event) => Ending::Blocked,
            _ => Ending::OffTarget,
        });
        Some(valued(moment, expected_goals(timeline, event)))
    }

    fn seen_shot(&self, hold: &Hold, next: Option<&Hold>) -> Option<Moment> {
        let (pitch, side, t) = (self.timeline.pitch(), hold.side, hold.until);
        let (goal, from) = (pitch.goal_centre(1.0), self.ball_at(t, side)?);
        let is_received = next.is_some_and(|next| next.side == side && next.from - t < 3000);
        if is_received || from.distance(goal) > FARTHEST_METRES || !Zone::Centre.contains(from, pitch) {
            return None;
        }
        let (early, late) = (self.frame_at(t + 100)?, self.frame_at(t + 300)?);
        let vel = (self.ball_at(late.t(), side)? - self.ball_at(early.t(), side)?) / early.seconds_to(late);
        let end = from + vel * (goal.x - from.x) / vel.x;
        let miss = end.y.abs() - pitch.goal?.half_width;
        (vel.x > 0.0 && vel.length() > LEAST_SPEED && miss < WIDEST_MISS_METRES).then(|| {
            let moment = Moment { end: Some(end), ..self.attempt(t, side, hold.who) };
            valued(moment, model_xg(from, false, pitch))
        })
    }

    fn attempt(&self, t: Millis, side: Side, shooter: PersonIx) -> Moment {
        let mut moment = self.bare(&MomentKind::Shot, t, side, vec![shooter]);
        moment.from = self.build_up_from(t, side);
        let goal = self.timeline.pitch().goal_centre(1.0);
        moment.detail.extend(moment.place.map(|place| format!(", {:.0} m", place.distance(goal))));
        moment
    }

    fn build_up_from(&self, t: Millis, side: Side) -> Millis {
        let own = self.control_at(t).filter(|(_, control)| control.side == side);
        own.map_or(t, |(_, control)| control.from - 1000).clamp(t - LONGEST_BUILD_UP_MS, t - LEAD_MS)
    }

    pub(super) fn goals(&self) -> Vec<Moment> {
        let goal = |event: &Event| {
            let EventKind::Goal { assist, .. } = &event.kind else { return None };
            let goal = self.timeline.goal_of(event).filter(|goal| goal.disallowed_at.is_none())?;
            let shot = self.shots().iter().rfind(|shot| {
                shot.ending == Some(Ending::Goal)
                    && shot.side == goal.side
                    && (0..=6000).contains(&(goal.t - shot.t))
            });
            let assist = assist.as_ref().and_then(|id| self.timeline.find(id));
            let players = goal.scorer.into_iter().chain(assist).collect();
            let mut moment = self.bare(&MomentKind::Goal, goal.t, goal.side, players);
            moment.from = self.build_up_from(goal.t - 1000, goal.side);
            if let Some(shot) = shot {
                moment = Moment { kind: moment.kind, t: goal.t, players: moment.players, ..shot.clone() };
            }
            moment.detail += if goal.own_goal { ", own goal" } else { "" };
            moment.detail.extend(assist.map(|ix| format!(", from {}", self.name(ix))));
            Some(Moment { ending: Some(Ending::Goal), to: goal.t + CELEBRATION_MS, ..moment })
        };
        self.events().iter().filter_map(goal).collect()
    }
}

fn valued(mut moment: Moment, xg: Option<f32>) -> Moment {
    moment.detail.extend(xg.map(|xg| format!(", xG {xg:.2}")));
    Moment { xg, ..moment }
}
