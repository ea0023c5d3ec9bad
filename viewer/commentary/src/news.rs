//! What an event calls for. It is judged by that event and earlier ones alone, and never by the fields of a
//! pass or a shot that tell how it will end.

use touchline_model::{Event, EventKind, Millis, PenaltyOutcome, Restart, Severity, Side, Timeline};

use crate::remark::{Moment, Remark};

/// A save or a ball out of play this soon after a shot is its outcome.
const OUTCOME_MS: Millis = 3500;
/// A penalty's event is at the kick, and the ball takes this long to arrive.
const PENALTY_FLIGHT_MS: Millis = 700;
const LONG_RANGE_METRES: f32 = 23.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urgency {
    /// Said only if its turn comes soon.
    Passing,
    Waits,
    /// Breaks into anything but a goal.
    Chance,
    Goal,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct News {
    pub remark: Remark,
    pub urgency: Urgency,
    /// It is not said before this.
    pub t: Millis,
    /// How many events of its kind came before, so that each gets the next wording.
    pub turn: usize,
}

/// Passes and tackles are told as part of the play.
pub(crate) fn may_be_news(event: &Event) -> bool {
    !matches!(event.kind, EventKind::Pass { .. } | EventKind::Tackle { .. } | EventKind::Commentary { .. })
}

pub(crate) fn news_of(moment: Moment, event: &Event) -> Vec<News> {
    let timeline = moment.timeline;
    let earlier = timeline.events_between(f64::NEG_INFINITY, event.t as f64);
    let earlier = &earlier[..earlier.iter().rposition(|other| other == event).unwrap_or(earlier.len())];
    let is_alike = |other: &&Event| match (&other.kind, &event.kind) {
        (EventKind::OutOfBounds { restart: a, .. }, EventKind::OutOfBounds { restart: b, .. }) => a == b,
        (a, b) => a.type_name() == b.type_name(),
    };
    let turn = earlier.iter().filter(is_alike).count();
    let delay = if matches!(event.kind, EventKind::PenaltyAttempt { .. }) { PENALTY_FLIGHT_MS } else { 0 };
    let remarks = remarks_on(moment, event, earlier).into_iter();
    remarks.map(|(urgency, remark)| News { remark, urgency, t: event.t + delay, turn }).collect()
}

fn remarks_on(moment: Moment, event: &Event, earlier: &[Event]) -> Vec<(Urgency, Remark)> {
    use Urgency::{Chance, Goal, Passing, Waits};
    let (timeline, t) = (moment.timeline, event.t as f64);
    let about = |topic| Remark::on(topic).by(event.kind.actor().and_then(|id| timeline.find(id)));
    let within = |ms: Millis| earlier.iter().rev().take_while(move |other| event.t - other.t <= ms);
    let just_had = |is_it: fn(&EventKind) -> bool| within(OUTCOME_MS).any(|other| is_it(&other.kind));
    let shot = within(OUTCOME_MS).find(|other| matches!(other.kind, EventKind::Shot { .. }));
    let shooter = shot.and_then(|shot| timeline.find(shot.kind.actor()?));
    let is_shootout = timeline.shootout_at(t).is_some();
    let one = |urgency, remark| vec![(urgency, remark)];
    match &event.kind {
        EventKind::Goal { assist, .. } => {
            let Some(goal) = timeline.goal_of(event) else { return Vec::new() };
            let call = about(if goal.own_goal { "own_goal" } else { "goal" }).for_side(goal.side);
            let mut remarks =
                vec![(Goal, call.excited(1.0)), (Waits, Remark::on(NEW_SCORE).for_side(goal.side))];
            let goals =
                goal.scorer.filter(|_| !goal.own_goal).map_or(0, |ix| timeline.record_at(ix, t).goals);
            let assist = assist.as_ref().and_then(|id| timeline.find(id));
            match goals {
                2 => remarks.push((Waits, about("second_goal").excited(0.5))),
                3 => remarks.push((Waits, about("hat_trick").excited(0.8))),
                _ => remarks.extend(assist.map(|_| (Waits, about("assist").with(assist).excited(0.3)))),
            }
            remarks
        }
        EventKind::ScoreChange { .. } => Vec::from_iter(
            timeline
                .goal_disallowed_by(event)
                .map(|goal| (Goal, Remark::on("disallowed").for_side(goal.side))),
        ),
        EventKind::Shot { .. } if !is_shootout => {
            let ball = timeline.ball_at(t).map(|ball| ball.pos.truncate());
            let is_long =
                ball.is_some_and(|b| b.distance(timeline.pitch().goal_centre(b.x)) > LONG_RANGE_METRES);
            one(Chance, about(if is_long { "long_shot" } else { "shot" }).excited(0.9))
        }
        EventKind::Save { .. } if shot.is_some() && !is_shootout => one(Waits, about("save").excited(0.8)),
        EventKind::OutOfBounds { restart, touched_by } if !is_shootout => {
            let side = touched_by.as_ref().and_then(|id| timeline.side_of(id)).map(Side::opponent);
            let award = |topic| Remark::on(topic).for_side(side);
            match restart {
                Restart::GoalKick
                    if shot.is_some() && !just_had(|kind| matches!(kind, EventKind::Save { .. })) =>
                {
                    one(Waits, Remark::on(miss(timeline, t)).by(shooter).excited(0.5))
                }
                Restart::GoalKick => one(Passing, award("goal_kick")),
                Restart::Corner => one(Waits, award("corner").excited(0.3)),
                Restart::ThrowIn => one(Passing, award("throw_in")),
                Restart::Penalty => one(Chance, award("penalty").excited(0.9)),
                Restart::FreeKick
                    if !just_had(|k| matches!(k, EventKind::Foul { .. } | EventKind::Offside { .. })) =>
                {
                    one(Passing, award("free_kick"))
                }
                _ => Vec::new(),
            }
        }
        EventKind::Foul { player, victim, severity } => {
            let record = timeline.find(player).map(|ix| timeline.record_at(ix, t));
            let foul = (Waits, about("foul").with(victim.as_ref().and_then(|id| timeline.find(id))));
            let card = match severity {
                Severity::Red => Some(about("red_card").excited(0.7)),
                Severity::Yellow if record.is_some_and(|r| r.sent_off) => {
                    Some(about("second_yellow").excited(0.7))
                }
                Severity::Yellow => Some(about("yellow_card")),
                _ => None,
            };
            // A card with no victim may be for dissent or wasting time.
            let foul = (card.is_none() || victim.is_some()).then_some(foul);
            foul.into_iter().chain(card.map(|card| (Waits, card))).collect()
        }
        EventKind::Offside { .. } => one(Waits, about("offside")),
        EventKind::Substitution { player_out, team, .. } => one(
            Waits,
            about("substitution")
                .with(timeline.find(player_out))
                .for_side(timeline.init().side_of_team(team)),
        ),
        EventKind::PenaltyAttempt { outcome, keeper, team, .. } => {
            let kick = |topic| {
                let keeper = keeper.as_ref().and_then(|id| timeline.find(id));
                about(topic).with(keeper).for_side(timeline.init().side_of_team(team)).excited(0.9)
            };
            let call = match outcome {
                PenaltyOutcome::Scored if is_shootout => kick("penalty_scored"),
                PenaltyOutcome::Saved => kick("penalty_saved"),
                PenaltyOutcome::Missed => kick("penalty_missed"),
                _ => return Vec::new(),
            };
            vec![(Chance, call), (Passing, Remark::on("shootout_score"))]
        }
        EventKind::ShootoutStart => one(Waits, Remark::on("shootout")),
        EventKind::ShootoutEnd { winner, .. } => {
            one(Waits, Remark::on("shootout_won").for_side(timeline.init().side_of_team(winner)).excited(1.0))
        }
        // Producers repeat these.
        _ if within(5000).any(|other| other.kind == event.kind) => Vec::new(),
        EventKind::PeriodStart { period } => {
            one(Waits, Remark::on(if *period == 1 { "welcome" } else { "new_period" }))
        }
        EventKind::Kickoff { team }
            if !within(10_000).any(|o| matches!(o.kind, EventKind::PeriodStart { .. })) =>
        {
            one(Passing, Remark::on("kickoff").for_side(timeline.init().side_of_team(team)))
        }
        EventKind::PeriodEnd { period } => {
            let topic = match (period, moment.leader()) {
                (1, Some(_)) => "half_time_ahead",
                (1, None) => "half_time_level",
                (2 | 4, Some(_)) => "full_time_ahead",
                (2 | 4, None) => "full_time_level",
                _ => "period_end",
            };
            one(Chance, Remark::on(topic).for_side(moment.leader()).excited(0.3))
        }
        _ => Vec::new(),
    }
}

/// Stands for the line after a goal, which is chosen when its turn comes: the score may be stated late.
pub(crate) const NEW_SCORE: &str = "new_score";

pub(crate) fn new_score(moment: Moment, side: Side) -> Option<Remark> {
    let score = moment.score()?;
    let (ours, theirs) = (score[side.index()], score[side.opponent().index()]);
    let told = moment.timeline.goals_at(moment.t as f64).filter(|goal| goal.side == side).count();
    let topic = match i64::from(ours) - i64::from(theirs) {
        _ if told > ours as usize => return None,
        ..0 => "pulled_back",
        0 => "equaliser",
        1 if theirs == 0 => "opener",
        1 => "lead",
        _ => "further_ahead",
    };
    Some(Remark::on(topic).for_side(side).excited(0.6))
}

/// How a shot missed, by where the ball is as it goes out.
fn miss(timeline: &Timeline, t: f64) -> &'static str {
    let ball = timeline
        .ball_at(t)
        .filter(|ball| ball.tracked && timeline.pitch().beyond_lines(ball.pos.truncate()).x > -2.0);
    match timeline.pitch().goal.zip(ball).map(|(goal, ball)| goal.outside(ball.pos)) {
        Some(outside) if outside.x < 0.0 && outside.y > 0.0 => "over",
        Some(outside) if (0.0..1.5).contains(&outside.x) && outside.y < 0.5 => "just_wide",
        _ => "missed",
    }
}
