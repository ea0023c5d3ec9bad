//! About a minute of commentary, worked out step by step from its start.
//!
//! A commentator remembers what he is saying and what is waiting, but a seek cannot replay the whole match. So
//! the match is cut where he has nothing to remember: on each minute of stream time, or later if there has just
//! been news. No line runs over a cut, and no step reads beyond its own time.

use touchline_model::{EventKind, Millis, PersonIx, Side, Timeline};

use crate::news::{NEW_SCORE, News, Urgency, may_be_news, new_score, news_of};
use crate::play::Play;
use crate::remark::{Moment, Remark};
use crate::{Line, story};

pub(crate) const MINUTE_MS: Millis = 60_000;
const STEP_MS: Millis = 100;
/// An event's lines are over this long after it, or they are not said.
const NEWS_MS: Millis = 14_000;
const PASSING_NEWS_MS: Millis = 3000;
const MAX_WAITING: usize = 12;
/// About Piper's pace, and a breath.
const MS_PER_LETTER: Millis = 62;
const BREATH_MS: Millis = 500;
/// The silence before another remark: in midfield, and in a stoppage. It shrinks to nothing as a chance nears.
const PLAY_PAUSE_MS: f32 = 3200.0;
const LULL_PAUSE_MS: Millis = 6000;
const LONG_PAUSE_MS: Millis = 9500;
const STORY_IN_PLAY_MS: Millis = 35_000;
/// After this much of a break in play he has said it all.
const SUMMARY_MS: Millis = 90_000;

/// Where the passage of this minute starts, as far as the events up to `known` say.
pub(crate) fn start_of(timeline: &Timeline, minute: Millis, known: Millis) -> Millis {
    let (earliest, latest) = (minute * MINUTE_MS, (minute + 1) * MINUTE_MS - STEP_MS);
    let mut start = earliest;
    for event in timeline.events_between((earliest - NEWS_MS) as f64, known.min(latest) as f64) {
        if event.t <= start && may_be_news(event) {
            start = start.max(event.t + NEWS_MS);
        }
    }
    start.min(latest)
}

#[derive(Clone, Debug)]
pub(crate) struct Passage {
    pub minute: Millis,
    pub start: Millis,
    /// The last step taken.
    pub t: Millis,
    pub lines: Vec<Line>,
    said: Vec<Remark>,
    urgency: Urgency,
    waiting: Vec<News>,
    play: Play,
    last_story: Millis,
    /// Which way the home side attacks, since the last change of ends.
    home_direction: Option<f32>,
}

impl Passage {
    pub fn new(minute: Millis, start: Millis) -> Self {
        Self {
            minute,
            start,
            t: start,
            lines: Vec::new(),
            said: Vec::new(),
            urgency: Urgency::Passing,
            waiting: Vec::new(),
            play: Play::default(),
            last_story: start - STORY_IN_PLAY_MS / 2,
            home_direction: None,
        }
    }

    /// Takes every step up to the moment, or to the passage's end.
    pub fn advance(&mut self, until: Moment) {
        loop {
            // Steps fall on a grid, and on each event's own time.
            let (timeline, grid) = (until.timeline, (self.t.div_euclid(STEP_MS) + 1) * STEP_MS);
            let coming =
                timeline.events_between(self.t as f64, grid as f64).iter().find(|event| may_be_news(event));
            let t = coming.map_or(grid, |event| event.t);
            let end = start_of(timeline, self.minute + 1, t);
            if t > until.t || t > end {
                return;
            }
            self.step(Moment { t, ..until }, end);
            self.t = t;
        }
    }

    fn step(&mut self, moment: Moment, end: Millis) {
        let (timeline, t) = (moment.timeline, moment.t);
        if timeline.span().is_none_or(|(first, last)| t < first || t > last) {
            return;
        }
        let events =
            timeline.events_between(self.t as f64, t as f64).iter().filter(|event| may_be_news(event));
        for event in events.take(MAX_WAITING) {
            self.home_direction.take_if(|_| matches!(event.kind, EventKind::PeriodStart { .. }));
            self.take_news(news_of(moment, event));
        }
        let frame = timeline.frame_at(t as f64).filter(|frame| t - frame.t() < 3000);
        let live_frame = frame.filter(|&frame| timeline.is_live(frame));
        if live_frame.is_some() && timeline.contacts_between(self.t as f64, t as f64).any(|c| c.is_woodwork) {
            let remark = Remark::on("woodwork").excited(1.0);
            self.take_news(vec![News { remark, urgency: Urgency::Chance, t, turn: self.minute as usize }]);
        }
        let carrier = self.play.follow(moment, live_frame);

        let patience = |news: &News| if news.urgency == Urgency::Passing { PASSING_NEWS_MS } else { NEWS_MS };
        self.waiting.retain(|news| t - news.t < patience(news));
        let silence = t - self.lines.last().map_or(self.start - 3000, |line| line.end);
        while let Some(&news) = self.waiting.first() {
            let interrupts = news.urgency >= Urgency::Chance && news.urgency >= self.urgency;
            if t < news.t || silence < 0 && !interrupts {
                return;
            }
            self.waiting.remove(0);
            let remark = match news.remark.side.filter(|_| news.remark.topic == NEW_SCORE) {
                Some(side) => new_score(moment, side),
                None => Some(news.remark),
            };
            if remark.is_some_and(|remark| self.say(moment, remark, news.turn, news.urgency, end)) {
                return;
            }
        }
        // Nothing that is said of open play, or of the score, suits a shoot-out.
        if silence >= 0 && timeline.shootout_at(t as f64).is_none_or(|shootout| shootout.winner.is_some()) {
            self.fill(moment, live_frame.is_some(), carrier, silence, end);
        }
    }

    fn take_news(&mut self, news: Vec<News>) {
        match news.first().map(|news| (news.urgency, news.remark.topic)) {
            Some((Urgency::Goal, _)) => self.waiting.clear(),
            Some((Urgency::Chance, _) | (_, "shootout_won")) => {
                self.waiting.retain(|news| news.urgency > Urgency::Passing)
            }
            _ => {}
        }
        let place = if news.first().is_some_and(|news| news.urgency >= Urgency::Chance) {
            0
        } else {
            self.waiting.len()
        };
        self.waiting.splice(place..place, news);
        self.waiting.truncate(MAX_WAITING);
    }

    /// Speaks when there is no news, if the silence has been long enough.
    fn fill(
        &mut self,
        moment: Moment,
        is_live: bool,
        carrier: Option<PersonIx>,
        silence: Millis,
        end: Millis,
    ) {
        let (timeline, t, minute) = (moment.timeline, moment.t, self.minute.unsigned_abs() as usize);
        let play = carrier.and_then(|carrier| {
            let home = &mut self.home_direction;
            self.play.remark(moment, carrier, |side| {
                let home = *home.get_or_insert_with(|| timeline.attack_direction(Side::Home, t as f64));
                home * side.sign()
            })
        });
        let is_calm = play.is_some_and(|play| play.excitement == 0.0);
        let is_story_due = is_calm && silence >= 1500 && t - self.last_story >= STORY_IN_PLAY_MS;
        // Looking for a story counts the whole match, so a long silence does it once a second.
        if is_story_due || silence >= LULL_PAUSE_MS && silence % 1000 < STEP_MS {
            self.last_story = t;
            let whistle = break_since(timeline, t);
            if whistle.is_some_and(|whistle| t - whistle > SUMMARY_MS) {
                return;
            }
            let mut remarks = if whistle.is_some() { story::summary(moment) } else { Vec::new() };
            remarks.extend(story::remarks(moment, minute));
            remarks.retain(|new| {
                !self.said.iter().any(|old| (old.topic, old.player) == (new.topic, new.player))
            });
            if whistle.is_some() {
                remarks.retain(|remark| {
                    !["clock", "added_time", "late_ahead", "late_level"].contains(&remark.topic)
                });
            }
            if silence >= LONG_PAUSE_MS {
                let side = timeline.frame_at(t as f64).and_then(|frame| timeline.possession(frame));
                remarks.push(match whistle {
                    Some(_) => Remark::on("break"),
                    None if is_live => Remark::on("in_play").for_side(side),
                    None => story::waiting(moment),
                });
            }
            let turn = minute + minute / story::MINUTES_APART;
            if remarks.into_iter().any(|remark| self.say(moment, remark, turn, Urgency::Passing, end)) {
                return;
            }
        }
        if let Some(remark) =
            play.filter(|play| silence as f32 >= PLAY_PAUSE_MS * (1.0 - 1.6 * play.excitement))
            && self.say(moment, remark, minute * 5, Urgency::Passing, end)
        {
            self.play.note_said(remark, t);
        }
    }

    /// False if the language has no line for it, or none that is over by `end`.
    fn say(&mut self, moment: Moment, remark: Remark, turn: usize, urgency: Urgency, end: Millis) -> bool {
        let mut wordings = remark.wordings(moment);
        let seed = moment.timeline.init().match_id.bytes().map(usize::from).sum::<usize>();
        let uses =
            self.said.iter().filter(|said| urgency == Urgency::Passing && said.topic == remark.topic).count();
        let first = (seed + turn + uses).checked_rem(wordings.len()).unwrap_or(0);
        wordings.rotate_left(first);
        let is_fresh = |text: &String| self.lines.iter().all(|line| line.text != *text);
        let fresh = wordings.iter().position(is_fresh).unwrap_or(0);
        let Some(text) = wordings.into_iter().nth(fresh) else { return false };
        let line_end = moment.t + saying_ms(&text);
        let interrupts = urgency >= Urgency::Chance;
        if line_end > end && !interrupts {
            return false;
        }
        if let Some(last) = self.lines.last_mut() {
            last.end = last.end.min(moment.t);
        }
        self.lines.push(Line {
            t: moment.t,
            end: line_end.min(end),
            text,
            excitement: remark.excitement,
            interrupts,
        });
        self.said.push(remark);
        self.urgency = urgency;
        true
    }
}

/// The whistle that ended the last period, until play or a shoot-out begins again.
fn break_since(timeline: &Timeline, t: Millis) -> Option<Millis> {
    timeline.events_between(f64::NEG_INFINITY, t as f64).iter().rev().find_map(|event| match event.kind {
        EventKind::PeriodEnd { .. } | EventKind::ShootoutEnd { .. } => Some(Some(event.t)),
        EventKind::PeriodStart { .. } | EventKind::ShootoutStart | EventKind::Pass { .. } => Some(None),
        _ => None,
    })?
}

pub(crate) fn saying_ms(text: &str) -> Millis {
    // A figure takes longer to say than to write.
    let letters: Millis = text.chars().map(|c| if c.is_ascii_digit() { 5 } else { 1 }).sum();
    letters * MS_PER_LETTER + BREATH_MS
}
