//! Keeps one person's plan up to date as the playhead moves and the stream grows.
//!
//! At the edge of a live stream every frame makes every plan stale, and planning afresh each time is most of the
//! cost of posing. But a plan goes by ticks, and a frame that only carries on from the last changes it little.
//! So while playing, such frames are taken up once a tick, by each person in his turn.

use touchline_model::{Anim, Frame, PersonIx, PersonSample, Timeline};

use super::correction::Correction;
use super::foothold::Footholds;
use super::measured::{Captured, Measured};
use super::plan::{Plan, Posed, UNSEEN_SECS};
use super::track::TICK_MS;
use crate::Look;
use crate::contents::Contents;

/// A longer step than this is a seek.
const LONGEST_FRAME_MS: f64 = 250.0;
/// While paused, each frame drawn counts as this long, so that a still picture ends up exact.
const PAUSED_FRAME_MS: f64 = 16.0;
/// Someone who is drawn wholly from his own joints shows nothing of his plan, so his turn comes less often.
const HIDDEN_TURN_MS: f64 = 2.0 * TICK_MS;
/// Nearer to the ball than this, any frame may show that he has played it.
const ON_THE_BALL_METRES: f32 = 2.5;

/// The playhead's move since the last picture.
#[derive(Clone, Copy)]
pub struct Advance {
    pub from: f64,
    pub to: f64,
}

impl Advance {
    pub fn is_seek(self) -> bool {
        !(0.0..LONGEST_FRAME_MS).contains(&(self.to - self.from))
    }

    pub fn is_paused(self) -> bool {
        self.to == self.from
    }

    /// How long whatever is being eased has had.
    pub fn elapsed_ms(self) -> f64 {
        if self.is_paused() { PAUSED_FRAME_MS } else { self.to - self.from }
    }

    /// Whether it plays on without reaching a multiple of `period_ms` past `offset_ms`.
    pub fn stays_within(self, period_ms: f64, offset_ms: f64) -> bool {
        let turn = |t: f64| ((t - offset_ms) / period_ms).floor();
        !self.is_seek() && !self.is_paused() && turn(self.from) == turn(self.to)
    }
}

/// What has arrived that a plan was made without, from the least pressing.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum News {
    Nothing,
    /// Later frames, in which he carries on as he was.
    Frames,
    /// An event or a new tag, or the ball has come near.
    Deed,
    /// A cut, or a change to the frames that were read.
    Upheaval,
}

#[derive(Clone)]
pub struct Performer {
    plan: Plan,
    seed: u32,
    news: News,
    /// The stream when it was last looked at, and the time of the last frame that the plan could read in it.
    revision: u64,
    contents: Contents,
    newest: f64,
    measured: Option<Measured>,
    correction: Option<Correction>,
    footholds: Footholds,
}

impl Performer {
    pub fn new(timeline: &Timeline, person: &PersonSample, look: &Look, t: f64) -> Self {
        let plan = Plan::make(timeline, person, look, t);
        Self {
            seed: look.seed,
            news: News::Nothing,
            revision: timeline.revision(),
            contents: Contents::of(timeline, plan.reads()),
            newest: newest_read(timeline, &plan),
            plan,
            measured: None,
            correction: None,
            footholds: Footholds::default(),
        }
    }

    /// His made-up pose, and his body as it was measured, if it was.
    pub fn pose(
        &mut self,
        timeline: &Timeline,
        person: &PersonSample,
        look: &Look,
        advance: Advance,
    ) -> (Posed, Option<Captured>) {
        let t = advance.to;
        self.read_news(timeline, person.ix);
        if self.seed != look.seed || self.news == News::Upheaval || !self.plan.covers(t) {
            self.measured = None;
            self.replan(timeline, person, look, advance);
        }
        if self.measured.is_none() && timeline.has_skeletons(person.ix) {
            self.measured = Some(Measured::new(person.ix, self.plan.valid(), self.plan.run(), look.scale()));
        }
        let captured = self.measured.as_mut().and_then(|measured| measured.at(timeline, advance));
        let is_hidden = captured.as_ref().is_some_and(Captured::is_whole);
        if !self.can_wait(advance, is_hidden) {
            self.replan(timeline, person, look, advance);
        }
        if advance.is_seek() || is_hidden {
            (self.correction, self.footholds) = Default::default();
        }
        self.correction = self.correction.and_then(|correction| correction.faded(advance.elapsed_ms()));
        let posed = Correction::apply(self.correction, self.plan.pose(look, t));
        (posed, captured.and_then(|captured| captured.trusted(1.0 - self.plan.unseen_at(t))))
    }

    /// The last touch to a pose, once nothing else will move him.
    pub fn keep_footing(&mut self, posed: &mut Posed, advance: Advance) {
        let is_shifting = self.correction.is_some() && !advance.is_paused();
        self.footholds.keep(posed, is_shifting, advance.elapsed_ms());
    }

    fn can_wait(&self, advance: Advance, is_hidden: bool) -> bool {
        let outrun_secs = self.plan.secs_past_last_frame(advance.to);
        match self.news {
            News::Nothing => true,
            // On a tick, with others, so that what the Timeline works out about the play serves them all.
            News::Frames | News::Deed if is_hidden => {
                advance.stays_within(HIDDEN_TURN_MS, f64::from(self.seed % 2) * TICK_MS)
                    && outrun_secs <= UNSEEN_SECS
            }
            News::Frames => advance.stays_within(TICK_MS, f64::from(self.seed % 100)) && outrun_secs <= 0.0,
            News::Deed | News::Upheaval => false,
        }
    }

    fn replan(&mut self, timeline: &Timeline, person: &PersonSample, look: &Look, advance: Advance) {
        let old = std::mem::replace(self, Self::new(timeline, person, look, advance.to));
        self.measured = old.measured;
        let was_shown = !advance.is_seek() && old.seed == look.seed && old.plan.covers(advance.from);
        if !was_shown || self.plan.run().0 > advance.from {
            return;
        }
        (self.correction, self.footholds) = (old.correction, old.footholds);
        if old.news != News::Nothing {
            let shown = Correction::apply(old.correction, old.plan.pose(look, advance.from));
            self.correction = Correction::between(&shown, &self.plan.pose(look, advance.from));
            self.footholds.take_hold(&shown);
        }
    }

    fn read_news(&mut self, timeline: &Timeline, ix: PersonIx) {
        if std::mem::replace(&mut self.revision, timeline.revision()) == timeline.revision() {
            return;
        }
        let now = Contents::of(timeline, self.plan.reads());
        let before = std::mem::replace(&mut self.contents, now);
        if now == before {
            return;
        }
        let mut note = |news: News| self.news = if news > self.news { news } else { self.news };
        let mut frames = before.frames;
        for frame in timeline.frames_between(self.newest.next_up(), self.plan.reads().1) {
            note(news_in(frame, ix));
            (frames, self.newest) = (frames + 1, frame.t() as f64);
        }
        if frames != now.frames || before.rewrites != now.rewrites {
            note(News::Upheaval);
        } else if before.events != now.events {
            note(News::Deed);
        }
        if let Some(measured) = self.measured.as_mut().filter(|_| frames > before.frames) {
            measured.note_later_frames();
        }
    }
}

fn newest_read(timeline: &Timeline, plan: &Plan) -> f64 {
    let (from, until) = plan.reads();
    timeline.frame_at(until).map_or(from, |frame| frame.t() as f64).max(from - 1.0)
}

fn news_in(frame: Frame<'_>, ix: PersonIx) -> News {
    let Some(now) = frame.person(ix) else { return News::Frames };
    let last = frame.previous().filter(|last| last.person_continues_to(frame, ix));
    let Some(was) = last.and_then(|last| last.person(ix)) else { return News::Upheaval };
    let is_gait = matches!(now.anim, Anim::Idle | Anim::Walk | Anim::Run | Anim::Sprint);
    let is_new_deed = now.anim != was.anim && !is_gait;
    let is_on_the_ball = frame.ball().truncate().distance(now.pos) < ON_THE_BALL_METRES;
    if is_new_deed || is_on_the_ball { News::Deed } else { News::Frames }
}
