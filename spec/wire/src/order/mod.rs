//! Messages and their times: putting them in order, and telling a stray time from a true jump.
//!
//! | to | use |
//! |---|---|
//! | sort a stream of any size, given somewhere to keep it | [`SpoolSorter`] |
//! | play a stream in order with little memory, given that it can be read twice | [`TwoPassSorter`] |
//! | keep one wrongly stamped message from stalling a live stream | [`StrayFilter`] |

mod sorter;
mod spool;
mod strays;
#[cfg(test)]
mod tests;
mod two_pass;

pub use sorter::Place;
use sorter::Sorter;
pub use spool::{SortedMessages, SpoolSorter};
pub use strays::StrayFilter;
pub use two_pass::TwoPassSorter;
