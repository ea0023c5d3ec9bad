//! Fouls and restarts, from where and by whom a dead ball is put back into play.
//!
//! Why the referee stopped play is not in the positions. A free kick after a challenge is taken to be for a foul, so an
//! offside or a dropped ball with an opponent close by is mistaken for one.

use glam::Vec3;
use touchline_model::touches::HEAD_HEIGHT;
use touchline_model::{EventKind, Millis, Restart, Severity, Side};

use super::plays::Play;
use super::touches::Spell;
use crate::recording::{Recording, Who};

/// A shorter stoppage is a flicker of the flag, and a longer one is a break.
const STOPPAGE_MS: std::ops::RangeInclusive<Millis> = 2000..=300_000;
/// The flag follows the whistle, and the whistle the offence, by up to this long.
const MAX_DELAY_MS: Millis = 3000;
/// Metres from the ball, for both players in a challenge.
const MAX_CHALLENGE: f32 = 3.0;
/// Metres by which tracking may miss a corner flag, a spot or the goal area.
const SLACK: f32 = 2.5;
/// Metres inside a touchline at which tracking may put a ball that is out.
const ON_LINE: f32 = 0.7;

/// Adds each stoppage's cause, and corrects the restart of a ball already seen to go out.
pub fn find(play: &Play<'_>, recording: &mut Recording) {
    let mut index = 0;
    for run in play.glances.chunk_by(|a, b| a.is_dead == b.is_dead) {
        let (stop, resume) = (index, index + run.len());
        index = resume;
        let Some(resumed) = play.glances.get(resume).filter(|_| run[0].is_dead && stop > 0) else { continue };
        let taken = play.spells[play.spells.partition_point(|spell| spell.first < resume)..].first();
        let taken = taken.filter(|spell| {
            spell.from - resumed.t < MAX_DELAY_MS && STOPPAGE_MS.contains(&(resumed.t - run[0].t))
        });
        if let Some((taken, ball)) = taken.and_then(|spell| Some((spell, play.glances[spell.first].ball?))) {
            explain(play, stop, taken, ball, recording);
        }
    }
}

fn explain(play: &Play<'_>, stop: usize, taken: &Spell, ball: Vec3, recording: &mut Recording) {
    let stopped = play.glances[stop].t;
    let restart = restart_at(play, stop, ball, taken.side);
    let mut is_explained = false;
    let during = stopped - MAX_DELAY_MS..=taken.from;
    for event in
        recording.events.iter_mut().filter(|event| event.period == play.period && during.contains(&event.t))
    {
        match &mut event.kind {
            EventKind::OutOfBounds { restart: own, .. } if event.is_derived => {
                if matches!(restart, Restart::ThrowIn | Restart::Corner | Restart::GoalKick) {
                    *own = restart.clone();
                }
                is_explained = true;
            }
            EventKind::Goal { .. } | EventKind::Kickoff { .. } | EventKind::Foul { .. } => {
                is_explained = true
            }
            _ => {}
        }
    }
    if is_explained {
        return;
    }
    let is_for_offence = matches!(restart, Restart::FreeKick | Restart::Penalty);
    let foul = challenge(play, stop, taken.side).filter(|_| is_for_offence);
    if let Some((t, [victim, offender])) = foul
        && let Some(player) = recording.roster.cite(offender)
    {
        let victim = recording.roster.cite(victim);
        play.derive(t, EventKind::Foul { player, victim, severity: Severity::Soft }, recording);
    }
    if foul.is_none() || restart == Restart::Penalty {
        let last = play.spells.iter().rfind(|spell| spell.first < stop).filter(|_| !is_for_offence);
        let touched_by = last.and_then(|spell| recording.roster.cite(spell.who));
        play.derive(stopped, EventKind::OutOfBounds { touched_by, restart }, recording);
    }
}

/// `ball` is where `taker` puts it back into play, after the stoppage that began at glance `stop`.
fn restart_at(play: &Play<'_>, stop: usize, ball: Vec3, taker: Side) -> Restart {
    let place = ball.truncate();
    let (pitch, attacked) = (&play.pitch, play.direction(taker));
    let Some(measures) = pitch.football else { return Restart::FreeKick };
    let from_own_goal = (place - pitch.goal_centre(-attacked)).abs();
    let is_on_line = |ball: Vec3| pitch.beyond_lines(ball.truncate()).y > -ON_LINE;
    // A free kick may be beside the line too, but it is taken from the ground after a stoppage inside.
    let is_thrown = pitch.is_by_touchline(place) && (is_on_line(ball) || ball.z > HEAD_HEIGHT);
    let went_out = play.glances[stop].ball.is_some_and(is_on_line);
    if pitch.beyond_lines(place).min_element() > -SLACK && place.x * attacked > 0.0 {
        Restart::Corner
    } else if is_thrown || (went_out && pitch.is_by_touchline(place)) {
        Restart::ThrowIn
    } else if from_own_goal.cmplt(measures.goal_area + SLACK).all() {
        Restart::GoalKick
    } else if place.distance(pitch.before_goal(attacked, measures.penalty_spot_depth)) < SLACK {
        Restart::Penalty
    } else {
        Restart::FreeKick
    }
}

/// The closest that two opponents came to the ball together just before glance `stop`: when, and who, with the one
/// from `wronged` first.
fn challenge(play: &Play<'_>, stop: usize, wronged: Side) -> Option<(Millis, [Who; 2])> {
    let before = play.glances[..=stop]
        .iter()
        .rev()
        .take_while(|glance| play.glances[stop].t - glance.t <= MAX_DELAY_MS);
    let pairs = before.filter_map(|glance| {
        let [(victim, own), (offender, theirs)] =
            [glance.nearest[wronged.index()]?, glance.nearest[wronged.opponent().index()]?];
        Some((own.max(theirs), glance.t, [victim, offender]))
    });
    pairs
        .filter(|&(metres, ..)| metres < MAX_CHALLENGE)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, t, pair)| (t, pair))
}
