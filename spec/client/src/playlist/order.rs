//! Which chunk of an archive to fetch next.

use std::collections::{BTreeMap, BTreeSet};

use touchline_model::Millis;

/// Play runs forwards, so a chunk behind the wanted time counts as this many times further away.
const BEHIND_WEIGHT: usize = 4;

pub(super) struct Order {
    waiting: BTreeSet<usize>,
    /// When the chunks fetched so far begin. A playlist's durations leave out gaps such as half-time.
    starts: BTreeMap<Millis, usize>,
    chunk_ms: Millis,
    /// Where to fetch around while nothing is wanted.
    home: usize,
}

impl Order {
    pub fn new(count: usize, chunk_secs: f32, home: usize) -> Self {
        let chunk_ms = ((chunk_secs * 1000.0) as Millis).max(1);
        Self { waiting: (0..count).collect(), starts: BTreeMap::new(), chunk_ms, home }
    }

    pub fn note_start(&mut self, index: usize, t: Millis) {
        self.starts.insert(t, index);
    }

    pub fn take_next(&mut self, wanted: Option<Millis>) -> Option<usize> {
        let centre = wanted.and_then(|t| self.estimate(t)).unwrap_or(self.home);
        let ahead = self.waiting.range(centre..).next().map(|&index| (index - centre, index));
        let behind =
            self.waiting.range(..centre).next_back().map(|&index| ((centre - index) * BEHIND_WEIGHT, index));
        let (_, index) = ahead.into_iter().chain(behind).min()?;
        self.waiting.take(&index)
    }

    fn estimate(&self, t: Millis) -> Option<usize> {
        let from = |(&start, &index): (&Millis, &usize)| {
            (index as i64).saturating_add(t.saturating_sub(start).div_euclid(self.chunk_ms)).max(0) as usize
        };
        let before = self.starts.range(..=t).next_back();
        let after = self.starts.range(t..).next();
        // Gaps make the estimate from before too late and the one from after too early: trust the nearer.
        let nearer = before.into_iter().chain(after).min_by_key(|(start, _)| start.abs_diff(t))?;
        Some(from(nearer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wanted_time_is_found_across_half_time_in_a_few_fetches() {
        let start_of = |index: usize| index as Millis * 1000 + if index < 2700 { 0 } else { 900_000 };
        let mut order = Order::new(5400, 1.0, 0);
        let fetched: Vec<_> = (0..4)
            .map(|_| {
                let index = order.take_next(Some(start_of(4000) + 500)).unwrap();
                order.note_start(index, start_of(index));
                index
            })
            .collect();
        assert_eq!(fetched[2..], [4000, 4001]);
    }

    #[test]
    fn with_nothing_wanted_every_chunk_comes_once_starting_at_home() {
        let taken = |home| {
            let mut order = Order::new(4, 1.0, home);
            std::iter::from_fn(|| order.take_next(None)).collect::<Vec<_>>()
        };
        assert_eq!((taken(0), taken(4)), (vec![0, 1, 2, 3], vec![3, 2, 1, 0]));
    }
}
