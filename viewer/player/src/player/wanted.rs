//! Which part of an archive to fetch first. A time on the match clock has to be searched for.

use touchline_model::{Clock, Millis, TimeSpec, Timeline};

/// Frames this near to a guess are what was fetched for it.
const NEAR_MS: f64 = 10_000.0;

#[derive(Default)]
pub struct Wanted {
    /// The reading that is sought, and where it is thought to be.
    search: Option<(Clock, Millis)>,
}

impl Wanted {
    pub fn time_of(&mut self, seek: TimeSpec, timeline: Option<&Timeline>) -> Option<Millis> {
        let clock = match seek {
            TimeSpec::Stream(t) => return Some(t),
            TimeSpec::Clock(clock) | TimeSpec::FromClock(clock, _) => clock,
            // Any frame will do to begin with, since a goal is found only in a match that has one.
            _ => {
                return timeline
                    .and_then(|timeline| seek.resolve(timeline).ok().or(Some(timeline.span()?.0)));
            }
        };
        let timeline = timeline?;
        let earlier = self.search.filter(|&(sought, _)| sought == clock).map(|(_, guess)| guess);
        let guess = match earlier {
            Some(guess) => {
                let mut near = timeline.frames_between(guess as f64 - NEAR_MS, guess as f64 + NEAR_MS);
                near.next().map_or(guess, |frame| counted_from(frame.t(), clock, timeline))
            }
            None => first_guess(clock, timeline)?,
        };
        self.search = Some((clock, guess));
        Some(guess)
    }
}

fn first_guess(clock: Clock, timeline: &Timeline) -> Option<Millis> {
    if let Some((_, newest)) = timeline.frame_span() {
        return Some(counted_from(newest, clock, timeline));
    }
    // Only the summary has come. Added time belongs to the period that ends at its minute.
    let latest = clock.seconds.saturating_sub(u32::from(clock.added.is_some()));
    let starts = timeline.periods().into_iter().map(|period| period.start);
    let start = starts.rev().find(|&start| timeline.clock_at(start as f64).seconds <= latest);
    Some(
        start
            .map_or(Millis::from(clock.total_seconds()) * 1000, |start| counted_from(start, clock, timeline)),
    )
}

/// Where `clock` would be if the clock ran without a break from `known`.
fn counted_from(known: Millis, clock: Clock, timeline: &Timeline) -> Millis {
    let reading = timeline.clock_at(known as f64).total_seconds();
    known + (Millis::from(clock.total_seconds()) - Millis::from(reading)) * 1000
}

#[cfg(test)]
mod tests {
    use touchline_model::{Event, EventKind, State, testing};

    use super::*;

    const SECOND_HALF_MS: Millis = 3_700_000;

    fn summary() -> Timeline {
        let start = |t, period| Event::new(t, EventKind::PeriodStart { period }).into();
        let end = |t, period| Event::new(t, EventKind::PeriodEnd { period }).into();
        let events = [start(0, 1), end(2_850_000, 1), start(SECOND_HALF_MS, 2), end(6_600_000, 2)];
        Timeline::from_messages([testing::init().into()].into_iter().chain(events)).unwrap()
    }

    #[test]
    fn the_summary_alone_places_a_time_in_either_half() {
        for (text, t) in
            [("80:00", SECOND_HALF_MS + 2_100_000), ("45+1:00", 2_760_000), ("45:00", SECOND_HALF_MS)]
        {
            assert_eq!(Wanted::default().time_of(text.parse().unwrap(), Some(&summary())), Some(t), "{text}");
        }
    }

    #[test]
    fn a_producers_own_clock_corrects_the_guess() {
        let (mut wanted, mut timeline, seek) = (Wanted::default(), summary(), "80:00".parse().unwrap());
        let guess = wanted.time_of(seek, Some(&timeline)).unwrap();
        let frame = State {
            period: Some(2),
            clock_display: Some("78:30".to_owned()),
            ..testing::jogging_frame(guess)
        };
        timeline.push(&frame.into()).unwrap();
        assert_eq!(wanted.time_of(seek, Some(&timeline)), Some(guess + 90_000));
        assert_eq!(wanted.time_of(seek, Some(&timeline)), Some(guess + 90_000));
    }
}
