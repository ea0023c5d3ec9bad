//! One kind of moment, kept up as a match grows.
//!
//! No moment reaches across a dead ball. So those before a stoppage that is well in the past are kept, unless
//! frames or events have arrived among them, and only the play since then is looked at again.

use touchline_model::{Millis, Side, Timeline};

use super::{Finder, Moment, MomentKind, Thresholds, stated, states_kicks};
use crate::Settings;

/// More than a moment looks back or ahead.
const MARGIN_MS: Millis = 30_000;

#[derive(Default)]
pub struct MomentList {
    moments: Vec<Moment>,
    asked: Option<(MomentKind, Thresholds, Settings)>,
    /// The moments before this time stand for as long as the match before it is the same.
    settled: Option<(Millis, Past)>,
}

/// What, of the match up to some time and of the match as a whole, bears on the moments until then.
#[derive(PartialEq)]
struct Past {
    counts: [usize; 4],
    flags: [bool; 2],
    directions: Vec<f32>,
}

impl Past {
    fn of(timeline: &Timeline, until: Millis) -> Self {
        let (reach, periods) = ((until + MARGIN_MS) as f64, timeline.periods());
        let starts = periods.iter().map(|period| period.start).filter(|&start| start < until).chain([until]);
        Self {
            counts: [
                timeline.frame_at(reach).map_or(0, |frame| frame.index()),
                timeline.events_between(f64::MIN, reach).len(),
                timeline.goals().filter(|goal| goal.t as f64 <= reach).count(),
                timeline.people().len(),
            ],
            flags: [states_kicks(timeline), stated::has_action(timeline, "pressure")],
            directions: starts.map(|t| timeline.attack_direction(Side::Home, t as f64)).collect(),
        }
    }
}

impl MomentList {
    /// In order of time, as of the last [`update`](Self::update).
    pub fn moments(&self) -> &[Moment] {
        &self.moments
    }

    /// Use one list for one match.
    pub fn update(
        &mut self,
        timeline: &Timeline,
        kind: &MomentKind,
        thresholds: &Thresholds,
        settings: &Settings,
    ) {
        let (first, last) = timeline.span().unwrap_or_default();
        let asked = Some((kind.clone(), *thresholds, *settings));
        let kept =
            self.settled.take().filter(|(t, past)| self.asked == asked && *past == Past::of(timeline, *t));
        let since = kept.as_ref().map_or(first, |(t, _)| *t);
        let finder = Finder::between(timeline, (since - MARGIN_MS, last), thresholds, settings);
        self.moments.retain(|moment| kept.is_some() && moment.t < since);
        self.moments.extend(finder.find(kind).into_iter().filter(|moment| moment.t >= since));

        let newest = timeline.frame_span().map_or(first, |(_, newest)| newest);
        let mut stoppages = finder.stretches.iter().filter_map(|stretch| stretch.stopped_at);
        let stoppage = stoppages.rfind(|&t| t > since && t + 2 * MARGIN_MS < newest);
        self.settled = stoppage.map(|t| (t, Past::of(timeline, t))).or(kept);
        self.asked = asked;
    }
}
