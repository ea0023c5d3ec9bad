//! The goals, and which of them were taken back.
//!
//! A stream has no event for a disallowed goal: a later `score_change` just leaves it out. So each side's score
//! is followed as a stack of what makes it up, and a stated score that is short of it takes off the newest.

use super::{PersonIx, Timeline};
use crate::{Event, EventKind, Millis, Side};

/// A goal and the `score_change` that counts it may come in either order, up to this far apart.
const PAIRING_MS: Millis = 60_000;
/// The longest video review.
const REVIEW_MS: Millis = 300_000;

/// A goal in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Goal {
    pub t: Millis,
    /// The side credited.
    pub side: Side,
    pub scorer: Option<PersonIx>,
    pub own_goal: bool,
    /// The time of the `score_change` that took it back.
    pub disallowed_at: Option<Millis>,
}

impl Goal {
    /// Whether it has been scored by `t`, and not yet disallowed.
    pub fn stands_at(&self, t: f64) -> bool {
        self.t as f64 <= t && !self.is_disallowed_by(t)
    }

    pub fn is_disallowed_by(&self, t: f64) -> bool {
        self.disallowed_at.is_some_and(|disallowed| disallowed as f64 <= t)
    }
}

impl Timeline {
    /// Every goal that stands, in order, without those of a shoot-out.
    pub fn goals(&self) -> impl Iterator<Item = Goal> + '_ {
        self.goals_at(f64::INFINITY)
    }

    /// The goals that stand at `t`, though they may be disallowed later.
    pub fn goals_at(&self, t: f64) -> impl Iterator<Item = Goal> + '_ {
        self.all_goals().iter().copied().filter(move |goal| goal.stands_at(t))
    }

    /// Every goal in order, disallowed or not, without those of a shoot-out.
    pub fn all_goals(&self) -> &[Goal] {
        self.goals.get_or_init(|| self.judge_goals())
    }

    /// The goal that an `event.goal` of this Timeline tells of. `None` in a shoot-out.
    pub fn goal_of(&self, event: &Event) -> Option<Goal> {
        let (wanted, goals) = (self.read_goal(event)?, self.all_goals());
        let at_that_time = goals[goals.partition_point(|goal| goal.t < event.t)..].iter();
        let mut alike = at_that_time.take_while(|goal| goal.t == event.t).copied();
        alike.find(|goal| Goal { disallowed_at: None, ..*goal } == wanted)
    }

    /// The latest goal that an `event.score_change` of this Timeline takes back.
    pub fn goal_disallowed_by(&self, event: &Event) -> Option<Goal> {
        let goals = matches!(event.kind, EventKind::ScoreChange { .. }).then(|| self.all_goals())?;
        goals.iter().rfind(|goal| goal.disallowed_at == Some(event.t)).copied()
    }

    fn read_goal(&self, event: &Event) -> Option<Goal> {
        let EventKind::Goal { player, team, own_goal, .. } = &event.kind else { return None };
        let by_scorer = || self.side_of(player).map(|side| if *own_goal { side.opponent() } else { side });
        let side = self.init.side_of_team(team).or_else(by_scorer)?;
        Some(Goal { t: event.t, side, scorer: self.find(player), own_goal: *own_goal, disallowed_at: None })
    }

    fn judge_goals(&self) -> Vec<Goal> {
        let (mut goals, mut scores) = (Vec::new(), [Score::default(), Score::default()]);
        for event in
            self.milestones.as_slice().iter().take_while(|event| event.kind != EventKind::ShootoutStart)
        {
            if let Some(goal) = self.read_goal(event) {
                scores[goal.side.index()].uncounted.push(goals.len());
                goals.push(goal);
            } else if let EventKind::ScoreChange { home, away } = event.kind {
                let stated = [home, away].map(u64::from);
                recredit(&mut scores, stated, event.t, &goals);
                scores
                    .iter_mut()
                    .zip(stated)
                    .for_each(|(score, stated)| score.state(stated, event.t, &mut goals));
            }
        }
        for score in &mut scores {
            score.pair_with_earlier_points(score.uncounted.len(), &goals);
            score.reinstate(&mut goals);
        }
        goals
    }
}

/// Some producers name the scorer's own team for an own goal. The score then rises for the other one.
fn recredit(scores: &mut [Score; 2], stated: [u64; 2], t: Millis, goals: &[Goal]) {
    for (from, to) in [(0, 1), (1, 0)] {
        let is_swapped = stated[from] == scores[from].total
            && stated[to] > scores[to].total + scores[to].uncounted.len() as u64;
        if let Some(goal) =
            scores[from].uncounted.pop_if(|goal| is_swapped && t - goals[*goal].t <= PAIRING_MS)
        {
            scores[to].uncounted.push(goal);
        }
    }
}

/// One side's score. Goals are places in the list of them.
#[derive(Default)]
struct Score {
    /// As last stated, and what makes that up, oldest first.
    total: u64,
    parts: Vec<Part>,
    /// The goals since it was last stated.
    uncounted: Vec<usize>,
}

enum Part {
    Goal(usize),
    /// A rise that no goal explains, and the goal that was last disallowed before it.
    Points {
        count: u64,
        t: Millis,
        after_disallowing: Option<usize>,
    },
    /// It adds nothing to the score.
    Disallowed(usize),
}

impl Score {
    fn state(&mut self, stated: u64, t: Millis, goals: &mut [Goal]) {
        let excess = (self.total + self.uncounted.len() as u64).saturating_sub(stated);
        self.pair_with_earlier_points(excess as usize, goals);
        self.total += self.uncounted.len() as u64;
        self.parts.extend(self.uncounted.drain(..).map(Part::Goal));
        if stated > self.total {
            let after_disallowing = match self.parts.last() {
                Some(&Part::Disallowed(goal)) => Some(goal),
                _ => None,
            };
            self.parts.push(Part::Points { count: stated - self.total, t, after_disallowing });
            self.total = stated;
        }
        let mut disallowed = None;
        while self.total > stated
            && let Some(part) = self.parts.pop()
        {
            match part {
                Part::Goal(goal) => {
                    (goals[goal].disallowed_at, disallowed) = (Some(t), Some(goal));
                    self.total -= 1;
                }
                Part::Points { count, t, after_disallowing } => {
                    let taken = count.min(self.total - stated);
                    self.parts.extend((taken < count).then_some(Part::Points {
                        count: count - taken,
                        t,
                        after_disallowing,
                    }));
                    self.total -= taken;
                }
                Part::Disallowed(_) => {}
            }
        }
        self.parts.extend(disallowed.map(Part::Disallowed));
    }

    /// Lets up to `most` of the uncounted goals explain a rise that came just before them.
    fn pair_with_earlier_points(&mut self, most: usize, goals: &[Goal]) {
        let Some(&mut Part::Points { ref mut count, t, .. }) = self.parts.last_mut() else { return };
        let soon_after =
            self.uncounted.iter().take(most).take_while(|&&goal| goals[goal].t - t <= PAIRING_MS);
        let paired = (soon_after.count() as u64).min(*count);
        *count -= paired;
        self.parts.extend(self.uncounted.drain(..paired as usize).map(Part::Goal));
    }

    /// A score that rose again with no new goal gave the disallowed one back.
    fn reinstate(&self, goals: &mut [Goal]) {
        for part in &self.parts {
            if let Part::Points { count: 1.., after_disallowing: Some(goal), t } = *part
                && goals[goal].disallowed_at.is_some_and(|disallowed| t - disallowed <= REVIEW_MS)
            {
                goals[goal].disallowed_at = None;
            }
        }
    }
}
