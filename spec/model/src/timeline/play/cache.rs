//! Results kept by the second of stream time that they fall in.
//!
//! Twenty-five people's animation, the sound and the graphics all ask about the same few seconds, every frame.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Millis, Timeline};

const SECOND: Millis = 1000;
/// Over three hours. It bounds the memory of a stream that is spread over a day.
const MAX_SECONDS: usize = 12_000;

pub(super) struct BySecond<T>(Mutex<BTreeMap<Millis, Arc<[T]>>>);

impl<T> Default for BySecond<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Clone for BySecond<T> {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

impl<T> BySecond<T> {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<Millis, Arc<[T]>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Forgets all within `context` of `t`.
    pub fn discard(&mut self, t: Millis, context: Millis) {
        self.discard_between(t - context, t + context);
    }

    pub fn discard_between(&mut self, from: Millis, until: Millis) {
        let seconds = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if !seconds.is_empty() {
            seconds
                .extract_if(from.div_euclid(SECOND)..=until.div_euclid(SECOND), |_, _| true)
                .for_each(drop);
        }
    }

    /// All that is in the seconds that hold `from` to `until`, in order. `find` is given the first and last
    /// millisecond of each second that is not yet known.
    pub fn around(
        &self,
        timeline: &Timeline,
        from: Millis,
        until: Millis,
        find: impl Fn(Millis, Millis) -> Vec<T>,
    ) -> impl Iterator<Item = T>
    where
        T: Copy,
    {
        // A kick can be timed a little outside the stream.
        let (first, last) = timeline.span().map_or((0, -1), |(first, last)| (first - SECOND, last + SECOND));
        (from.max(first).div_euclid(SECOND)..=until.min(last).div_euclid(SECOND)).flat_map(move |second| {
            let known = self.lock().get(&second).cloned();
            let found =
                known.unwrap_or_else(|| self.keep(second, find(second * SECOND, (second + 1) * SECOND - 1)));
            (0..found.len()).map(move |index| found[index])
        })
    }

    fn keep(&self, second: Millis, found: Vec<T>) -> Arc<[T]> {
        let mut seconds = self.lock();
        if seconds.len() >= MAX_SECONDS {
            seconds.clear();
        }
        Arc::clone(seconds.entry(second).or_insert(found.into()))
    }
}
