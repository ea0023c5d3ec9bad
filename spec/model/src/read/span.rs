//! Holds a match to the limit of 24 hours, without letting one wrongly stamped message end a live stream.

use crate::{Limit, MAX_SPAN_MS, Millis};

/// This many in a row are no strays: the stream has truly left its day.
const MAX_STRAYS_IN_A_ROW: u32 = 100;
/// A time further than this from the one before may be a stray, so it does not count until another follows it.
const NEAR_MS: u64 = 60_000;

#[derive(Default)]
pub(super) struct Span {
    bounds: Option<(Millis, Millis)>,
    previous: Option<Millis>,
    strays_in_a_row: u32,
}

impl Span {
    pub fn extend(&mut self, t: Millis) -> Result<(), Limit> {
        self.previous = Some(t);
        let (first, last) = self.bounds.get_or_insert((t, t));
        (*first, *last) = (t.min(*first), t.max(*last));
        if last.abs_diff(*first) <= MAX_SPAN_MS as u64 { Ok(()) } else { Err(Limit::Span) }
    }

    /// Like [`extend`](Self::extend), but gives false for a stray, which is to be skipped. Until two times have
    /// agreed nothing shows which is the stray, so all are let through.
    pub fn admit(&mut self, t: Millis) -> Result<bool, Limit> {
        let step = self.previous.map_or(u64::MAX, |previous| previous.abs_diff(t));
        if step > MAX_SPAN_MS as u64 && self.bounds.is_some() {
            self.strays_in_a_row += 1;
            return if self.strays_in_a_row < MAX_STRAYS_IN_A_ROW { Ok(false) } else { Err(Limit::Span) };
        }
        (self.previous, self.strays_in_a_row) = (Some(t), 0);
        if step <= NEAR_MS { self.extend(t).map(|()| true) } else { Ok(true) }
    }
}
