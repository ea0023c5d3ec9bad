//! A list in order of time that takes entries in any order.
//!
//! Inserting each late entry into its place would make a shuffled stream cost its length squared. So late
//! ones wait in a tree, and are merged in when the list is next read.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::{Event, Millis};

pub(super) trait Timed: Clone {
    fn t(&self) -> Millis;
}

impl Timed for Event {
    fn t(&self) -> Millis {
        self.t
    }
}

impl Timed for (Millis, u32) {
    fn t(&self) -> Millis {
        self.0
    }
}

#[derive(Clone)]
pub(super) struct ByTime<T> {
    settled: Vec<T>,
    /// By time, then by arrival.
    late: BTreeMap<(Millis, usize), T>,
    merged: OnceLock<Vec<T>>,
    span: Option<(Millis, Millis)>,
}

impl<T> Default for ByTime<T> {
    fn default() -> Self {
        Self { settled: Vec::new(), late: BTreeMap::new(), merged: OnceLock::new(), span: None }
    }
}

impl<T: Timed> ByTime<T> {
    /// It goes after any others with the same time.
    pub fn push(&mut self, entry: T) {
        if let Some(merged) = self.merged.take() {
            (self.settled, self.late) = (merged, BTreeMap::new());
        }
        let t = entry.t();
        let (first, last) = self.span.unwrap_or((t, t));
        self.span = Some((first.min(t), last.max(t)));
        if t >= last {
            self.settled.push(entry);
        } else {
            self.late.insert((t, self.late.len()), entry);
        }
    }

    #[inline]
    pub fn as_slice(&self) -> &[T] {
        if self.late.is_empty() { &self.settled } else { self.merged() }
    }

    /// An entry with this time. It does not merge.
    pub fn find(&self, t: Millis) -> Option<&T> {
        self.span.filter(|&(_, last)| t <= last)?;
        let settled = self.settled.binary_search_by_key(&t, T::t).ok().map(|index| &self.settled[index]);
        settled.or_else(|| self.late.range((t, 0)..=(t, usize::MAX)).next().map(|(_, entry)| entry))
    }

    pub fn span(&self) -> Option<(Millis, Millis)> {
        self.span
    }

    #[cold]
    fn merged(&self) -> &[T] {
        self.merged.get_or_init(|| {
            let mut all: Vec<T> = self.settled.iter().chain(self.late.values()).cloned().collect();
            // Stable, and linear on two sorted runs.
            all.sort_by_key(T::t);
            all
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_equals_a_stable_sort_whenever_it_is_read(pushes in prop::collection::vec((0..12_i64, prop::bool::weighted(0.2)), 0..40)) {
            let (mut list, mut plain) = (ByTime::<(Millis, u32)>::default(), Vec::<(Millis, u32)>::new());
            for ((t, is_read), number) in pushes.into_iter().zip(0..) {
                prop_assert_eq!(list.find(t).is_some(), plain.iter().any(|entry| entry.0 == t));
                list.push((t, number));
                plain.push((t, number));
                plain.sort_by_key(|entry| entry.0);
                prop_assert!(!is_read || list.as_slice() == plain);
            }
            prop_assert_eq!(list.as_slice(), plain);
        }
    }
}
