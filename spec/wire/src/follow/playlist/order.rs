//! Which chunk of an archive to fetch next.
//!
//! A playlist gives durations but no times, and leaves out gaps such as half-time. So the chunk that holds a time
//! is searched for, one fetch at a time, from the times of those fetched so far.

use std::collections::{BTreeMap, BTreeSet};

use touchline_model::Millis;
use url::Url;

use crate::follow::port::Need;
use crate::playlist::Chunk;

/// Play runs forwards, so a chunk behind the wanted time counts as this many times further away.
const BEHIND_WEIGHT: Millis = 4;

/// Where play starts while no time is wanted.
#[derive(Clone, Copy)]
pub(in crate::follow) enum Start {
    Beginning,
    End,
}

pub(in crate::follow) struct Order {
    urls: Vec<Url>,
    /// How much play comes before each chunk, and then before the end.
    offsets: Vec<Millis>,
    waiting: BTreeSet<usize>,
    in_flight: BTreeSet<usize>,
    /// When the chunks fetched so far begin.
    starts: BTreeMap<Millis, usize>,
    start: Start,
    /// The chunks from this index on are needed only from this time, whose chunk is still to be found.
    unneeded: Option<(usize, Millis)>,
    /// Of the chunks that were listed at first: how many have been fetched, and how many there are.
    progress: (usize, usize),
}

enum Place {
    Found(usize),
    /// This chunk must be fetched to know more.
    Guessed(usize),
}

impl Order {
    pub fn new(chunks: Vec<Chunk>, start: Start) -> Self {
        let mut order = Self {
            urls: Vec::new(),
            offsets: vec![0],
            waiting: BTreeSet::new(),
            in_flight: BTreeSet::new(),
            starts: BTreeMap::new(),
            start,
            unneeded: None,
            progress: (0, chunks.len()),
        };
        order.extend(chunks, None);
        order
    }

    /// Takes a longer listing of the same archive. Of its new chunks, only those after `from_t` are needed.
    pub fn extend(&mut self, chunks: Vec<Chunk>, from_t: Option<Millis>) {
        let known = self.urls.len();
        for (index, chunk) in chunks.into_iter().enumerate().skip(known) {
            self.offsets.push(self.offsets[index] + ((chunk.secs * 1000.0).round() as Millis).max(1));
            self.urls.push(chunk.url);
            self.waiting.insert(index);
        }
        if self.urls.len() > known {
            self.unneeded = self.unneeded.or(from_t.map(|t| (known, t)));
        }
    }

    pub fn is_done(&self) -> bool {
        self.waiting.is_empty() && self.in_flight.is_empty()
    }

    /// `None` if nothing should be asked for just now. `first_t` is a hint at when the match begins.
    pub fn take_next(&mut self, need: Need, first_t: Option<Millis>) -> Option<(usize, Url)> {
        let index = self.choose(need, first_t.unwrap_or(0))?;
        self.waiting.take(&index)?;
        self.in_flight.insert(index);
        Some((index, self.urls[index].clone()))
    }

    /// `start` is the time of the chunk's first frame. Gives the progress, if this adds to it.
    pub fn note_fetched(&mut self, index: usize, start: Option<Millis>) -> Option<(usize, usize)> {
        self.in_flight.remove(&index);
        self.starts.extend(start.map(|t| (t, index)));
        (index < self.progress.1).then(|| {
            self.progress.0 += 1;
            self.progress
        })
    }

    fn choose(&mut self, need: Need, first_t: Millis) -> Option<usize> {
        let last = self.urls.len().checked_sub(1)?;
        if let Some((from, t)) = self.unneeded {
            match self.locate(t, first_t) {
                Place::Guessed(index) => return Some(index),
                Place::Found(found) => self.waiting.retain(|index| !(from..found).contains(index)),
            }
            self.unneeded = None;
        }
        let centre = match (need.t.map(|t| self.locate(t, first_t)), self.start) {
            (Some(Place::Guessed(index)), _) => return Some(index),
            (Some(Place::Found(index)), _) => index,
            // The first comes alone, so that play starts there.
            (None, _) if self.progress.0 == 0 && !self.in_flight.is_empty() => return None,
            (None, Start::Beginning) => 0,
            (None, Start::End) => last,
        };
        let distance = |index: usize| (self.offsets[index] - self.offsets[centre]).abs();
        let reach = need.reach.unwrap_or(Millis::MAX).max(0);
        let ahead = self.waiting.range(centre..).next().filter(|&&index| distance(index) <= reach);
        let behind = self.waiting.range(..centre).next_back().filter(|&&index| distance(index + 1) < reach);
        let cost = |&index: &usize| distance(index) * if index < centre { BEHIND_WEIGHT } else { 1 };
        ahead.into_iter().chain(behind).copied().min_by_key(cost)
    }

    /// The chunk that holds `t`, or the last before it.
    fn locate(&self, t: Millis, first_t: Millis) -> Place {
        let known = |(&start, &index): (&Millis, &usize)| (start, index);
        let before = self.starts.range(..=t).next_back().map(known);
        let after = self.starts.range(t..).find(|&(&start, _)| start > t).map(known);
        let offset_from =
            |(start, index): (Millis, usize)| self.offsets[index].saturating_add(t.saturating_sub(start));
        let (low, end) =
            (before.map_or(0, |(_, index)| index + 1), after.map_or(self.urls.len(), |(_, index)| index));
        if low >= end || before.is_some_and(|before| offset_from(before) < self.offsets[low]) {
            return Place::Found(low.saturating_sub(1));
        }
        // Gaps make the estimate from before too late and the one from after too early: trust the nearer.
        let nearer = before.into_iter().chain(after).min_by_key(|(start, _)| start.abs_diff(t));
        let offset = offset_from(nearer.unwrap_or((first_t, 0)));
        let index = match self.offsets.partition_point(|&start| start <= offset).saturating_sub(1) {
            // The time lies in a gap, or near one.
            index if !(low..end).contains(&index) && before.and(after).is_some() => low.midpoint(end - 1),
            index => index.clamp(low, end - 1),
        };
        // One that has been fetched and gave no time is as near as the search can get.
        let is_unread = self.waiting.contains(&index) || self.in_flight.contains(&index);
        if is_unread { Place::Guessed(index) } else { Place::Found(index) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EPOCH: Millis = 1_700_000_000_000;

    fn chunks(count: usize) -> Vec<Chunk> {
        vec![Chunk { url: "http://127.0.0.1/".parse().unwrap(), secs: 1.0 }; count]
    }

    /// Half-time comes after 2,700 chunks.
    fn start_of(index: usize) -> Millis {
        EPOCH + index as Millis * 1000 + if index < 2700 { 0 } else { 900_000 }
    }

    fn fetch_all(order: &mut Order, need: Need) -> Vec<usize> {
        let fetch = || {
            let (index, _) = order.take_next(need, None)?;
            order.note_fetched(index, Some(start_of(index)));
            Some(index)
        };
        std::iter::from_fn(fetch).collect()
    }

    #[test]
    fn any_time_is_found_across_half_time_in_a_few_fetches() {
        for secs in (-50..6400).step_by(7) {
            let t = EPOCH + secs * 1000 + 500;
            let mut order = Order::new(chunks(5400), Start::Beginning);
            let fetched = fetch_all(&mut order, Need { t: Some(t), reach: Some(0) });
            let right = (0..5400).rfind(|&index| start_of(index) <= t).unwrap_or(0);
            let most = if (2700..3600).contains(&secs) { 16 } else { 4 };
            assert!(fetched.contains(&right) && fetched.len() <= most, "{secs} s: {fetched:?}");
        }
    }

    #[test]
    fn with_nothing_wanted_every_chunk_comes_once_from_where_play_starts() {
        let fetched = [Start::Beginning, Start::End]
            .map(|start| fetch_all(&mut Order::new(chunks(4), start), Need::default()));
        assert_eq!(fetched, [[0, 1, 2, 3], [3, 2, 1, 0]]);
    }

    #[test]
    fn of_a_longer_listing_only_what_follows_a_hole_is_fetched() {
        let mut order = Order::new(chunks(10), Start::End);
        fetch_all(&mut order, Need::default());
        order.extend(chunks(100), Some(start_of(96) + 400));
        assert_eq!(fetch_all(&mut order, Need::default()), [96, 99, 98, 97]);
        assert!(order.is_done());
    }
}
