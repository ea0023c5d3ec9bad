//! Measures of a range, kept until the range, the settings or the match change.
//!
//! A live match changes with every frame, and a whole one takes many milliseconds to measure. So new data is
//! taken in only once there is a fair amount of it, or once it has stopped coming.

use std::sync::Arc;

use touchline_analysis::{Filter, FullReport, Grid, Passage, Play, Series, Settings};
use touchline_model::{Id, Millis, PersonIx, Timeline};

use crate::options::{Extent, Options};

/// The match must grow by this part of itself, and by [`STEP_MS`], to be measured again at once.
const GROWTH: f64 = 0.01;
const SETTLE_SECS: f64 = 1.5;
/// Ranges that follow the playhead move in steps of this size.
const STEP_MS: Millis = 2000;
const FIVE_MINUTES_MS: Millis = 300_000;

#[derive(Default)]
pub(crate) struct Aggregates {
    taken: Option<Stamp>,
    /// The newest revision seen, and the wall time at which it came.
    newest: (u64, f64),
    scope: Scope,
    passage: Memo<(Millis, Millis), Passage>,
    series: Memo<(Millis, Millis, Settings), Series>,
    play: Memo<Scope, Play>,
    report: Memo<Scope, FullReport>,
    heat: Memo<(Scope, Vec<PersonIx>), Grid>,
}

#[derive(Clone, PartialEq)]
struct Stamp {
    match_id: Id,
    revision: u64,
    people: usize,
    span: (Millis, Millis),
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Scope {
    from: Millis,
    to: Millis,
    filter: Filter,
    settings: Settings,
}

struct Memo<K, V>(Option<(K, Arc<V>)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        self.0.take_if(|(kept, _)| *kept != key);
        self.0.get_or_insert_with(|| (key, Arc::new(make()))).1.clone()
    }
}

impl Aggregates {
    /// Call this each frame, before asking for any measure.
    pub fn follow(&mut self, timeline: &Timeline, t: f64, options: &Options) {
        let now = Stamp {
            match_id: timeline.init().match_id.clone(),
            revision: timeline.revision(),
            people: timeline.people().len(),
            span: timeline.span().unwrap_or_default(),
        };
        let is_close_enough = |taken: &Stamp| {
            let (length, growth) = (taken.span.1 - taken.span.0, now.span.1 - taken.span.1);
            (&taken.match_id, taken.people, taken.span.0) == (&now.match_id, now.people, now.span.0)
                && taken.revision <= now.revision
                && (0..STEP_MS.max((length as f64 * GROWTH) as Millis)).contains(&growth)
        };
        if !self.taken.as_ref().is_some_and(is_close_enough) {
            *self = Self { newest: self.newest, ..Self::default() };
        }
        let (first, last) = self.taken.get_or_insert(now).span;
        let reached =
            if t >= last as f64 { last } else { (t as Millis).div_euclid(STEP_MS).saturating_mul(STEP_MS) };
        let (from, to) = match options.extent {
            Extent::Match => None,
            Extent::Period => timeline.period_at(t).map(|period| (period.start, period.end)),
            Extent::SoFar => Some((first, reached)),
            Extent::LastFiveMinutes => Some((reached.saturating_sub(FIVE_MINUTES_MS), reached)),
            Extent::Marked => {
                options.marked((first as f64, last as f64)).map(|(from, to)| (from as Millis, to as Millis))
            }
        }
        .unwrap_or((first, last));
        let (from, to) = (from.clamp(first, last), to.clamp(first, last));
        self.scope = Scope { from, to, filter: options.filter, settings: options.settings };
    }

    /// Takes in the last of the data once it has stopped coming. Gives the seconds to wait before calling again.
    pub fn settle(&mut self, timeline: &Timeline, wall_secs: f64) -> Option<f64> {
        if self.newest.0 != timeline.revision() {
            self.newest = (timeline.revision(), wall_secs);
        }
        self.taken.as_ref().filter(|taken| taken.revision != timeline.revision())?;
        let wait = self.newest.1 + SETTLE_SECS - wall_secs;
        if wait <= 0.0 {
            self.taken = None;
        }
        Some(wait.max(0.0))
    }

    /// The revision of the data that measures are of.
    pub fn revision(&self) -> u64 {
        self.taken.as_ref().map_or(0, |taken| taken.revision)
    }

    pub fn passage(&mut self, timeline: &Timeline) -> Arc<Passage> {
        let Scope { from, to, .. } = self.scope;
        self.passage.get((from, to), || Passage::new(timeline, from, to))
    }

    pub fn series(&mut self, timeline: &Timeline) -> Arc<Series> {
        let (passage, Scope { from, to, settings, .. }) = (self.passage(timeline), self.scope);
        self.series.get((from, to, settings), || Series::of(timeline, &passage, &settings))
    }

    pub fn play(&mut self, timeline: &Timeline) -> Arc<Play> {
        let scope = self.scope;
        self.play.get(scope, || Play::of(timeline, scope.from, scope.to, scope.filter))
    }

    pub fn report(&mut self, timeline: &Timeline) -> Arc<FullReport> {
        let (passage, scope) = (self.passage(timeline), self.scope);
        self.report.get(scope, || FullReport::of(timeline, &passage, scope.filter, &scope.settings))
    }

    pub fn heat(&mut self, timeline: &Timeline, players: &[PersonIx]) -> Arc<Grid> {
        let (passage, scope) = (self.passage(timeline), self.scope);
        self.heat.get((scope, players.to_vec()), || passage.heat(timeline, players, scope.filter))
    }
}

#[cfg(test)]
mod tests {
    use touchline_model::testing;

    use super::*;

    #[test]
    fn a_live_match_is_measured_again_after_it_has_grown_or_gone_quiet() {
        let mut timeline = testing::timeline((0..=100).map(|step| testing::jogging_frame(step * 100)));
        let mut aggregates = Aggregates::default();
        let mut measured_to = |timeline: &Timeline, wall_secs| {
            aggregates.settle(timeline, wall_secs);
            aggregates.follow(timeline, 0.0, &Options::default());
            aggregates.passage(timeline).to
        };
        assert_eq!(measured_to(&timeline, 0.0), 10_000);
        timeline.push(&testing::jogging_frame(10_100).into()).unwrap();
        assert_eq!(measured_to(&timeline, 0.1), 10_000);
        assert_eq!(measured_to(&timeline, 2.0), 10_100);
        timeline.push(&testing::jogging_frame(12_100).into()).unwrap();
        assert_eq!(measured_to(&timeline, 2.1), 12_100);
    }
}
