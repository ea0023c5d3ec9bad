//! How long a match is, when not all of it has come.

use touchline_model::{MAX_GAP_MS, Millis, TimeSpec, Timeline};
use touchline_scene::{Supply, TimeCommand};

use super::Reception;

/// How finely the loaded stretches are found.
const LOADED_CELLS: usize = 240;

/// Times are stream milliseconds.
pub struct Extent {
    pub first: f64,
    /// While loading, an estimate from the share that has been read.
    pub last: f64,
    /// An archive is fetched from wherever the viewer is, so what has come may have holes.
    pub loaded: Vec<(f64, f64)>,
    newest: f64,
}

impl Extent {
    pub fn of(timeline: &Timeline, reception: &Reception) -> Self {
        let (first, newest) = timeline.span().map_or((0.0, 0.0), |(first, last)| (first as f64, last as f64));
        if reception.supply != Supply::Loading {
            // An excerpt may keep the start of its period, long before its first frame.
            let first_frame = timeline.frame_span().filter(|_| reception.supply == Supply::Complete);
            let first = first_frame.map_or(first, |(frame, _)| frame as f64);
            return Self { first, last: newest, loaded: vec![(first, newest)], newest };
        }
        let loaded = loaded_stretches(timeline, first, newest);
        let loaded_ms: f64 = loaded.iter().map(|(from, to)| to - from).sum();
        let progress = reception.progress.filter(|&share| share > 0.0);
        let last = progress.map_or(newest, |share| newest.max(first + loaded_ms / f64::from(share)));
        Self { first, last, loaded, newest }
    }

    /// The time at a share of the match, from 0 to 1.
    pub fn at(&self, share: f64) -> f64 {
        self.first + (self.last - self.first) * share.clamp(0.0, 1.0)
    }

    /// Goes to `t`, or waits for it if it is still to come.
    pub fn go_to(&self, t: f64) -> TimeCommand {
        if t > self.newest {
            TimeCommand::Seek { to: TimeSpec::Stream(t as Millis) }
        } else {
            TimeCommand::Scrub { t }
        }
    }
}

fn loaded_stretches(timeline: &Timeline, first: f64, last: f64) -> Vec<(f64, f64)> {
    let cell_ms = (last - first) / LOADED_CELLS as f64;
    let mut stretches: Vec<(f64, f64)> = Vec::new();
    for cell in 0..LOADED_CELLS {
        let [from, to] = [cell, cell + 1].map(|edge| first + cell_ms * edge as f64);
        if timeline.frame_at(to).is_some_and(|frame| (frame.t() + MAX_GAP_MS) as f64 >= from) {
            match stretches.last_mut() {
                Some((_, end)) if *end == from => *end = to,
                _ => stretches.push((from, to)),
            }
        }
    }
    stretches
}

#[cfg(test)]
mod tests {
    use touchline_model::{Event, EventKind, testing};

    use super::*;

    #[test]
    fn an_excerpt_begins_at_its_first_frame_once_no_earlier_one_can_come() {
        let start = Event::new(0, EventKind::PeriodStart { period: 1 }).into();
        let frames = [600_000, 600_100].map(|t| testing::jogging_frame(t).into());
        let timeline =
            Timeline::from_messages([testing::init().into(), start].into_iter().chain(frames)).unwrap();
        let mut reception = Reception::default();
        let mut first = |supply| {
            reception.supply = supply;
            Extent::of(&timeline, &reception).first
        };
        assert_eq!([first(Supply::Complete), first(Supply::Loading)], [600_000.0, 0.0]);
    }
}
