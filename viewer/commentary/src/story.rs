//! What is said in a lull: the score, the story so far, and statistics. Each figure is the Timeline's own.

use touchline_analysis::Passage;
use touchline_model::{Counts, Event, EventKind, Goal, Millis, PersonIx, PlayerRecord, Restart, Side, Tally};

use crate::remark::{Moment, Remark};

/// A subject belongs to one minute in this many, so it cannot come up again sooner.
pub(crate) const MINUTES_APART: usize = 5;
/// By then, what became of a shot or a pass is known.
const SETTLED_MS: Millis = 6000;
const RECENT_MINUTES: u32 = 5;

type Subject = fn(&Story) -> Option<Remark>;

/// Each row is one minute's.
const SUBJECTS: [[Subject; 4]; MINUTES_APART] = [
    [|s| s.score(), |s| s.shots(), |s| s.booked(), |s| s.busiest_passer()],
    [|s| s.possession(), |s| s.last_goal(), |s| s.corners(), |s| s.substitute()],
    [|s| s.clock(), |s| s.on_target(), |s| s.short_handed(), |s| s.fouls()],
    [|s| s.score(), |s| s.accuracy(), |s| s.saves(), |s| s.drought()],
    [|s| s.busiest_shooter(), |s| s.first_goal(), |s| s.passes(), |s| s.offsides()],
];

struct Story<'a> {
    moment: Moment<'a>,
    /// `None` unless the stream goes back to the kick-off, and no shot is in the air.
    tally: Option<Tally>,
    /// No pass is under way, and none will make a count of them stale while it is said.
    is_still: bool,
    round: usize,
}

/// What could be said in the stream's `minute`th minute, best first.
pub(crate) fn remarks(moment: Moment, minute: usize) -> Vec<Remark> {
    let (timeline, t) = (moment.timeline, moment.t as f64);
    let just_had = |is_it: fn(&EventKind) -> bool| {
        timeline.events_between(t - SETTLED_MS as f64, t).iter().any(|event| is_it(&event.kind))
    };
    let is_whole =
        timeline.span().is_some_and(|(first, _)| timeline.clock_at(first as f64).total_seconds() < 10);
    let can_count = moment.knows_past && is_whole && !just_had(|kind| matches!(kind, EventKind::Shot { .. }));
    let story = Story {
        moment,
        tally: can_count.then(|| timeline.tally(f64::NEG_INFINITY, t)),
        is_still: !just_had(|kind| matches!(kind, EventKind::Pass { .. })),
        round: minute / MINUTES_APART,
    };
    let mut remarks: Vec<_> =
        SUBJECTS[minute % MINUTES_APART].iter().filter_map(|subject| subject(&story)).collect();
    remarks.extend((0..2).filter_map(|turn| story.a_players_passes(minute * 2 + turn)));
    remarks
}

/// The result and every goal, for a break in play.
pub(crate) fn summary(moment: Moment) -> Vec<Remark> {
    let goals = moment.timeline.goals_at(moment.t as f64);
    goals.map(|goal| goal_recalled(moment, goal)).collect()
}

/// Something true of any stoppage, for when nothing else is.
pub(crate) fn waiting(moment: Moment) -> Remark {
    let timeline = moment.timeline;
    let mut recent = timeline.events_between(moment.t as f64 - 90_000.0, moment.t as f64).iter().rev();
    let last = recent.find(|event| {
        matches!(event.kind, EventKind::OutOfBounds { .. } | EventKind::Goal { .. } | EventKind::Pass { .. })
    });
    let (topic, side) = match last.map(|event| (event, &event.kind)) {
        Some((event, EventKind::Goal { .. })) => {
            let goal = timeline.goal_of(event).filter(|goal| goal.stands_at(moment.t as f64));
            (
                if goal.is_some() { "before_kickoff" } else { "stoppage" },
                goal.map(|goal| goal.side.opponent()),
            )
        }
        Some((_, EventKind::OutOfBounds { touched_by, .. })) => {
            let topic = match timeline.restart_due(moment.t) {
                Some(Restart::Corner) => "before_corner",
                Some(Restart::Penalty) => "before_penalty",
                Some(Restart::FreeKick) => "before_free_kick",
                Some(Restart::GoalKick) => "before_goal_kick",
                Some(Restart::ThrowIn) => "before_throw_in",
                _ => "stoppage",
            };
            (topic, touched_by.as_ref().and_then(|id| timeline.side_of(id)).map(Side::opponent))
        }
        _ => ("stoppage", None),
    };
    Remark::on(topic).for_side(side)
}

fn goal_recalled(moment: Moment, goal: Goal) -> Remark {
    let minute = moment.timeline.clock_at(goal.t as f64).total_seconds() / 60;
    let remark = Remark::on(if goal.own_goal { "own_goal_recalled" } else { "goal_recalled" });
    Remark { count: (minute > 1).then_some(minute), ..remark.by(goal.scorer).for_side(goal.side) }
}

impl Story<'_> {
    fn t(&self) -> f64 {
        self.moment.t as f64
    }

    fn events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.moment.timeline.events_in_play(f64::NEG_INFINITY, self.t()).iter()
    }

    fn score(&self) -> Option<Remark> {
        let is_late = (78..90).contains(&self.moment.minutes());
        let topic = match (self.moment.score()?, self.moment.leader()) {
            (_, Some(_)) => ["ahead", "late_ahead"][usize::from(is_late)],
            _ if is_late => "late_level",
            ([0, 0], _) => "goalless",
            _ => "level",
        };
        Some(Remark::on(topic).for_side(self.moment.leader()))
    }

    fn clock(&self) -> Option<Remark> {
        let is_added = self.moment.timeline.clock_at(self.t()).added.is_some();
        Some(Remark::on(if is_added { "added_time" } else { "clock" }))
    }

    /// The side with more of something, if it has at least two.
    fn compared(&self, topic: &'static str, pick: fn(Counts) -> u32) -> Option<Remark> {
        let counts = self.tally.as_ref()?.teams.map(pick);
        let side = Side::BOTH[usize::from(counts[1] > counts[0])];
        let (more, fewer) = (counts[side.index()], counts[side.opponent().index()]);
        (more > fewer && more > 1).then(|| Remark::on(topic).for_side(side).counting(more).against(fewer))
    }

    fn shots(&self) -> Option<Remark> {
        self.compared("shots", |counts| counts.shots)
    }

    fn on_target(&self) -> Option<Remark> {
        self.compared("on_target", |counts| counts.shots_on_target)
    }

    fn corners(&self) -> Option<Remark> {
        self.compared("corners", |counts| counts.corners)
    }

    fn fouls(&self) -> Option<Remark> {
        self.compared("fouls", |counts| counts.fouls)
    }

    fn offsides(&self) -> Option<Remark> {
        self.compared("offsides", |counts| counts.offsides)
    }

    fn passes(&self) -> Option<Remark> {
        self.compared("passes", |counts| counts.passes).filter(|_| self.is_still)
    }

    fn accuracy(&self) -> Option<Remark> {
        let (tally, side) = (self.tally.as_ref()?, Side::BOTH[self.round % 2]);
        let Counts { passes, passes_completed, .. } = tally.teams[side.index()];
        let remark = Remark::on("accuracy").for_side(side).counting(passes_completed).against(passes);
        (self.is_still && tally.knows_pass_outcomes && passes >= 20).then_some(remark)
    }

    fn possession(&self) -> Option<Remark> {
        let Moment { timeline, t, knows_past, .. } = self.moment;
        let from = t - Millis::from(RECENT_MINUTES) * 60_000;
        let began =
            timeline.period_at(self.t()).map(|period| period.start).max(timeline.frame_span().map(|s| s.0));
        began.filter(|&began| knows_past && began <= from)?;
        let home = Passage::new(timeline, from, t).possession_share(Side::Home)?;
        let (side, share) = if home >= 0.5 { (Side::Home, home) } else { (Side::Away, 1.0 - home) };
        let remark = Remark::on("possession").for_side(side).counting((share * 100.0).round() as u32);
        (share >= 0.55).then(|| remark.against(RECENT_MINUTES))
    }

    /// The one player with the most of something.
    fn busiest(&self, topic: &'static str, least: u32, pick: fn(&Counts) -> u32) -> Option<Remark> {
        let counts = self.tally.as_ref()?.players.iter().map(pick);
        let (index, most) = counts.clone().enumerate().max_by_key(|&(_, count)| count)?;
        let is_alone = counts.filter(|&count| count == most).count() == 1;
        (is_alone && most >= least).then(|| Remark::on(topic).by(PersonIx(index as u8)).counting(most))
    }

    fn busiest_passer(&self) -> Option<Remark> {
        self.busiest("most_passes", 6, |counts| counts.passes).filter(|_| self.is_still)
    }

    fn busiest_shooter(&self) -> Option<Remark> {
        self.busiest("most_shots", 2, |counts| counts.shots)
    }

    fn a_players_passes(&self, turn: usize) -> Option<Remark> {
        let tally = self.tally.as_ref().filter(|tally| self.is_still && tally.knows_pass_outcomes)?;
        // A stride that visits both teams, and in time everyone.
        let mut players = (0..tally.players.len()).map(|step| (turn * 7 + step * 13) % tally.players.len());
        let is_playing =
            |index: usize| self.moment.timeline.record_at(PersonIx(index as u8), self.t()).on_pitch;
        let index = players.find(|&index| tally.players[index].passes >= 5 && is_playing(index))?;
        let Counts { passes, passes_completed, .. } = tally.players[index];
        let topic = if passes == passes_completed { "all_passes" } else { "player_passes" };
        Some(Remark::on(topic).by(PersonIx(index as u8)).counting(passes_completed).against(passes))
    }

    fn saves(&self) -> Option<Remark> {
        self.tally.as_ref()?;
        let is_save = |event: &&Event| matches!(event.kind, EventKind::Save { .. });
        let keeper = self.events().rfind(is_save)?.kind.actor()?;
        let saves = self.events().filter(is_save).filter(|save| save.kind.actor() == Some(keeper)).count();
        (saves > 1).then(|| Remark::on("saves").by(self.moment.timeline.find(keeper)).counting(saves as u32))
    }

    fn drought(&self) -> Option<Remark> {
        self.tally.as_ref()?;
        let timeline = self.moment.timeline;
        let shot = self
            .events()
            .rfind(|event| matches!(event.kind, EventKind::Shot { .. } | EventKind::Goal { .. }))?;
        let minutes = ((self.moment.t - shot.t) / 60_000) as u32;
        let is_same_period = timeline.period_at(shot.t as f64) == timeline.period_at(self.t());
        (minutes >= 6 && is_same_period).then(|| Remark::on("drought").counting(minutes))
    }

    fn recalled(&self, goal: Option<Goal>) -> Option<Remark> {
        goal.filter(|goal| self.moment.t - goal.t > 120_000).map(|goal| goal_recalled(self.moment, goal))
    }

    fn last_goal(&self) -> Option<Remark> {
        self.recalled(self.moment.timeline.goals_at(self.t()).last()).filter(|_| self.round.is_multiple_of(2))
    }

    fn first_goal(&self) -> Option<Remark> {
        let mut goals = self.moment.timeline.goals_at(self.t());
        self.recalled(goals.next()).filter(|_| goals.next().is_some() && self.round % 3 == 1)
    }

    /// One of those of whom `is_it` holds, taking them in turn.
    fn someone(&self, topic: &'static str, is_it: impl Fn(&PlayerRecord) -> bool) -> Option<Remark> {
        let mut records = Side::BOTH.map(|side| self.moment.timeline.lineup_at(side, self.t())).concat();
        records.retain(is_it);
        // With one or two of them, most rounds pass in silence.
        Some(Remark::on(topic).by(records.get(self.round % records.len().max(3))?.ix))
    }

    fn booked(&self) -> Option<Remark> {
        self.someone("booked", |record| record.on_pitch && record.yellow_cards == 1)
    }

    fn substitute(&self) -> Option<Remark> {
        self.someone("substitute", |record| {
            record.on_pitch && record.came_on.is_some_and(|t| self.moment.t - t > 90_000)
        })
    }

    fn short_handed(&self) -> Option<Remark> {
        self.someone("short_handed", |record| record.sent_off)
    }
}
