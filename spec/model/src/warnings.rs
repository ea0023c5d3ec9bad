//! Faults that cost part of the data while work goes on.

use std::fmt;

use crate::printable;

/// Kinds can quote the input, so their number needs a bound.
const MAX_KINDS: usize = 100;
const OVERFLOW_KIND: &str = "other problems";

/// One kind of fault: how often it happened, and the first case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    pub kind: String,
    pub count: u64,
    pub first_line: Option<u64>,
    /// What was wrong in the first case. May be empty.
    pub detail: String,
    /// Worth telling, but nothing was lost and no rule was broken.
    pub advisory: bool,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", printable(&self.kind))?;
        match (self.count, self.first_line) {
            (1, None) => {}
            (1, Some(line)) => write!(f, " (1 time, at line {line})")?,
            (count, None) => write!(f, " ({count} times)")?,
            (count, Some(line)) => write!(f, " ({count} times, first at line {line})")?,
        }
        if self.detail.is_empty() { Ok(()) } else { write!(f, ": {}", printable(&self.detail)) }
    }
}

/// Collects warnings, one entry per kind, in order of first appearance.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Warnings(Vec<Warning>);

impl Warnings {
    /// Counts a fault. `detail` is called only for the first of its kind.
    pub fn add(&mut self, kind: &str, line: Option<u64>, detail: impl FnOnce() -> String) {
        self.count(kind, 1, line, false, detail);
    }

    /// Like [`add`](Self::add), for something that is legal but probably not meant.
    pub fn advise(&mut self, kind: &str, line: Option<u64>, detail: impl FnOnce() -> String) {
        self.count(kind, 1, line, true, detail);
    }

    /// Adds another collector's counts to this one's.
    pub fn merge(&mut self, other: Warnings) {
        for Warning { kind, count, first_line, detail, advisory } in other.0 {
            self.count(&kind, count, first_line, advisory, || detail);
        }
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Warning> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn count(
        &mut self,
        kind: &str,
        count: u64,
        first_line: Option<u64>,
        advisory: bool,
        detail: impl FnOnce() -> String,
    ) {
        if let Some(known) = self.0.iter_mut().find(|warning| warning.kind == kind) {
            known.count += count;
            known.advisory &= advisory;
        } else if self.0.len() >= MAX_KINDS && kind != OVERFLOW_KIND {
            self.count(OVERFLOW_KIND, count, first_line, advisory, detail);
        } else {
            self.0.push(Warning { kind: kind.to_owned(), count, first_line, detail: detail(), advisory });
        }
    }
}
