//! A time as a person gives it.

use std::fmt;
use std::str::FromStr;

use crate::text::excerpt;
use crate::{Clock, Millis, Timeline};

/// Past this, a time in seconds no longer holds its milliseconds.
const MAX_EXACT_MS: f64 = 1e15;

/// A time as a person gives it. Parse one from text, then [`resolve`](Self::resolve) it against a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeSpec {
    /// `754.2s` or `754200ms`.
    Stream(Millis),
    /// `67:30` or `45+2:10`.
    Clock(Clock),
    /// `goal:2`, counting from 1.
    Goal(usize),
    /// `goal:2-10s`: this many milliseconds after a goal.
    FromGoal(usize, Millis),
    /// `67:30+5s`: this many milliseconds of stream time after a reading of the clock.
    FromClock(Clock, Millis),
}

/// Why a [`TimeSpec`] cannot be read, or names no moment of the match.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    #[error(
        "{0:?} is not a time; write 754.2s or 754200ms for stream time, 67:30 or 45+2:10 for the match clock, \
         or goal:2; any may end with an offset, as in goal:2-10s"
    )]
    Syntax(String),
    #[error("{wanted} is outside the match; give a time from {range}")]
    Outside { wanted: TimeSpec, range: String },
    #[error("there is no goal {wanted}: the match has {goals}")]
    NoSuchGoal { wanted: usize, goals: usize },
    #[error("the match has no frames, so there is nothing to show at any time")]
    NoFrames,
}

impl TimeSpec {
    /// The stream time that this names in `timeline`.
    pub fn resolve(self, timeline: &Timeline) -> Result<Millis, TimeError> {
        let (first, last) = timeline.frame_span().and(timeline.span()).ok_or(TimeError::NoFrames)?;
        let within = |t: Millis| (first..=last).contains(&t).then_some(t);
        let found = match self {
            Self::Stream(t) => within(t),
            Self::FromGoal(goal, by) => within(Self::Goal(goal).resolve(timeline)?.saturating_add(by)),
            Self::FromClock(clock, by) => within(Self::Clock(clock).resolve(timeline)?.saturating_add(by)),
            Self::Clock(clock) => timeline.time_of_clock(clock),
            Self::Goal(wanted) => {
                let goal = wanted.checked_sub(1).and_then(|index| timeline.goals().nth(index));
                Some(goal.ok_or_else(|| TimeError::NoSuchGoal { wanted, goals: timeline.goals().count() })?.t)
            }
        };
        found.ok_or_else(|| {
            let [from, to] = [first, last].map(|t| timeline.clock_at(t as f64));
            let range = format!(
                "{} to {}, which is {from} to {to} on the clock",
                Self::Stream(first),
                Self::Stream(last)
            );
            TimeError::Outside { wanted: self, range }
        })
    }

    fn parse_plain(text: &str) -> Option<Self> {
        if let Some(number) = text.strip_prefix("goal:") {
            number.parse().ok().filter(|&number| number > 0).map(Self::Goal)
        } else if text.ends_with('s') {
            parse_millis(text).map(Self::Stream)
        } else {
            let is_plain = text.chars().all(|c| c.is_ascii_digit() || ":+".contains(c));
            Clock::parse(text)
                .filter(|clock| is_plain && clock.added.is_some() == text.contains('+'))
                .map(Self::Clock)
        }
    }

    fn parse_with_offset(text: &str) -> Option<Self> {
        let (base, offset) = text.split_at(text.rfind(['+', '-'])?);
        let by = parse_millis(offset)?;
        match Self::parse_plain(base)? {
            Self::Stream(t) => Some(Self::Stream(t + by)).filter(|_| ((t + by).abs() as f64) < MAX_EXACT_MS),
            Self::Goal(goal) => Some(Self::FromGoal(goal, by)),
            Self::Clock(clock) => Some(Self::FromClock(clock, by)),
            Self::FromGoal(..) | Self::FromClock(..) => None,
        }
    }
}

fn parse_millis(text: &str) -> Option<Millis> {
    let (number, scale) =
        text.strip_suffix("ms").zip(Some(1.0)).or(text.strip_suffix('s').zip(Some(1000.0)))?;
    let millis = number.parse::<f64>().ok()? * scale;
    (millis.abs() < MAX_EXACT_MS).then(|| millis.round() as Millis)
}

impl FromStr for TimeSpec {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let text = text.trim();
        let parsed = Self::parse_plain(text).or_else(|| Self::parse_with_offset(text));
        parsed.ok_or_else(|| TimeError::Syntax(excerpt(text)))
    }
}

impl fmt::Display for TimeSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stream(t) => write!(f, "{}s", *t as f64 / 1000.0),
            Self::Clock(clock) => clock.fmt(f),
            Self::Goal(number) => write!(f, "goal:{number}"),
            Self::FromGoal(number, by) => write!(f, "goal:{number}{:+}s", *by as f64 / 1000.0),
            Self::FromClock(clock, by) => write!(f, "{clock}{:+}s", *by as f64 / 1000.0),
        }
    }
}

impl serde::Serialize for TimeSpec {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for TimeSpec {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
