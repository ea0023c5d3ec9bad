//! A table's contents, by person and in order of time. Each stage of the reading works on these.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;
use touchline_model::{Millis, Side};

use crate::Preview;

/// Enough to judge a match by, and few enough to try every grid on.
const MAX_SNAPSHOTS: usize = 200;

/// A period and a time in it, as one number that sorts. Stamps of different periods are ages apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stamp(i64);

impl Stamp {
    const PERIOD_MS: i64 = 1 << 52;

    pub fn new(period: u8, t: Millis) -> Self {
        Self(i64::from(period) * Self::PERIOD_MS + t)
    }

    pub fn period(self) -> u8 {
        ((self.0 + Self::PERIOD_MS / 2) / Self::PERIOD_MS) as u8
    }

    pub fn t(self) -> Millis {
        self.0 - i64::from(self.period()) * Self::PERIOD_MS
    }

    pub fn since(self, earlier: Self) -> Millis {
        self.0 - earlier.0
    }
}

#[derive(Clone, Copy)]
pub struct Point {
    pub stamp: Stamp,
    pub pos: Vec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    #[default]
    Player,
    Keeper,
    Official,
}

/// What a table says of a person. Texts are empty where it says nothing.
#[derive(Clone, Default)]
pub struct Label {
    pub team: String,
    pub id: String,
    pub name: String,
    pub shirt: Option<u16>,
    pub position: String,
    pub class: Class,
    /// The id is no more than his side and shirt, like `7` or `home_7`.
    pub is_shirt_only: bool,
    /// His bit in [`Status::estimated`], once he has needed one.
    pub estimate_bit: u64,
}

pub struct Track {
    pub label: Label,
    pub side: Option<Side>,
    /// Empty for a substitute who has columns but never plays.
    pub points: Vec<Point>,
}

/// What a row says of the ball. Teams are places in [`Tracks::words`].
#[derive(Clone, Copy, Default)]
pub struct Status {
    pub ball: Option<Vec3>,
    /// The team of the row that gave the ball, if other rows gave it elsewhere.
    pub ball_team: Option<u16>,
    pub is_ball_disputed: bool,
    pub live: Option<bool>,
    pub owner: Option<u16>,
    /// Whose positions are guesses. Kept here, since a flag on each point would add half to a table's memory.
    pub estimated: u64,
}

#[derive(Default)]
pub struct Tracks {
    pub people: Vec<Track>,
    /// In order of time.
    pub statuses: Vec<(Stamp, Status)>,
    pub words: Vec<String>,
}

/// Everyone at one time.
pub struct Snapshot {
    pub stamp: Stamp,
    pub starts_period: bool,
    pub ball: Option<Vec2>,
    /// Places in [`Tracks::people`], less officials.
    pub players: Vec<(usize, Vec2)>,
}

impl Track {
    pub fn is_player(&self) -> bool {
        self.label.class != Class::Official
    }

    pub fn span(&self) -> Option<(Stamp, Stamp)> {
        Some((self.points.first()?.stamp, self.points.last()?.stamp))
    }

    pub fn at(&self, stamp: Stamp) -> Option<Vec2> {
        self.span().filter(|&(first, last)| (first..=last).contains(&stamp))?;
        self.points.binary_search_by_key(&stamp, |point| point.stamp).ok().map(|index| self.points[index].pos)
    }

    /// Takes in points that may come before, after or among his own.
    pub fn absorb(&mut self, points: Vec<Point>) {
        let is_later =
            self.points.last().zip(points.first()).is_none_or(|(own, next)| own.stamp <= next.stamp);
        self.points.extend(points);
        if !is_later {
            self.points.sort_by_key(|point| point.stamp);
        }
    }
}

impl Status {
    /// Fills what is unknown from another row of the same time.
    pub fn merge(&mut self, other: Self) {
        (self.live, self.owner) = (self.live.or(other.live), self.owner.or(other.owner));
        self.estimated |= other.estimated;
        match self.ball.zip(other.ball) {
            Some((own, theirs)) => self.is_ball_disputed |= own.truncate() != theirs.truncate(),
            None if self.ball.is_none() => (self.ball, self.ball_team) = (other.ball, other.ball_team),
            None => {}
        }
    }
}

impl Tracks {
    /// Every time at which anything is known, in order.
    pub fn stamps(&self) -> Vec<Stamp> {
        let points = self.people.iter().flat_map(|track| &track.points).map(|point| point.stamp);
        let mut stamps = FxHashSet::default();
        self.statuses
            .iter()
            .map(|&(stamp, _)| stamp)
            .chain(points)
            .for_each(|stamp| _ = stamps.insert(stamp));
        let mut stamps: Vec<_> = stamps.into_iter().collect();
        stamps.sort_unstable();
        stamps
    }

    pub fn sort_statuses(&mut self) {
        self.statuses.sort_by_key(|&(stamp, _)| stamp);
        self.statuses.dedup_by(|(stamp, later), (kept_stamp, kept)| {
            if stamp == kept_stamp {
                kept.merge(*later);
            }
            stamp == kept_stamp
        });
    }

    pub fn status(&self, stamp: Stamp) -> Status {
        let found = self.statuses.binary_search_by_key(&stamp, |&(own, _)| own);
        found.map(|index| self.statuses[index].1).unwrap_or_default()
    }

    pub fn snapshot(&self, stamp: Stamp) -> Snapshot {
        let players = self.people.iter().enumerate().filter(|(_, track)| track.is_player());
        let players = players.filter_map(|(index, track)| Some((index, track.at(stamp)?))).collect();
        Snapshot { stamp, starts_period: false, ball: self.status(stamp).ball.map(Vec3::truncate), players }
    }

    /// The start of each period and an even sample of the rest, less those with nobody in them.
    pub fn snapshots(&self, stamps: &[Stamp]) -> Vec<Snapshot> {
        let stride = stamps.len().div_ceil(MAX_SNAPSHOTS).max(1);
        let periods = stamps.chunk_by(|a, b| a.period() == b.period());
        let sampled = periods.flat_map(|period| period.iter().step_by(stride).enumerate());
        let snapshots =
            sampled.map(|(index, &stamp)| Snapshot { starts_period: index == 0, ..self.snapshot(stamp) });
        snapshots.filter(|snapshot| !snapshot.players.is_empty()).collect()
    }

    /// The first of the fullest snapshots, with its positions passed through `place`.
    pub fn preview(
        &self,
        snapshots: &[Snapshot],
        pitch: Vec2,
        place: impl Fn(Vec2) -> Vec2,
    ) -> Option<Preview> {
        let snapshot = snapshots.iter().rev().max_by_key(|snapshot| snapshot.players.len())?;
        let people =
            self.people.iter().filter_map(|track| Some((track.side, place(track.at(snapshot.stamp)?))));
        Some(Preview { pitch, people: people.collect(), ball: snapshot.ball.map(place) })
    }

    pub fn transform(&mut self, place: impl Fn(Vec3) -> Vec3) {
        for point in self.people.iter_mut().flat_map(|track| &mut track.points) {
            point.pos = place(point.pos.extend(0.0)).truncate();
        }
        self.statuses.iter_mut().for_each(|(_, status)| status.ball = status.ball.map(&place));
    }
}

/// The value that this share of `values` is below.
pub fn quantile<T: Copy + Into<f64>>(mut values: Vec<T>, share: f64) -> Option<T> {
    let index = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(index, |a, b| (*a).into().total_cmp(&(*b).into())).1)
}

/// The corners of the box that holds all but this share of `positions` on each side.
pub fn bounds(positions: &[Vec2], outside: f64) -> Option<(Vec2, Vec2)> {
    let edge = |axis: usize, share| quantile(positions.iter().map(|pos| pos[axis]).collect(), share);
    Some((
        Vec2::new(edge(0, outside)?, edge(1, outside)?),
        Vec2::new(edge(0, 1.0 - outside)?, edge(1, 1.0 - outside)?),
    ))
}

pub fn mean(positions: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    let (sum, count) = positions.fold((Vec2::ZERO, 0), |(sum, count), pos| (sum + pos, count + 1));
    (count > 0).then(|| sum / count as f32)
}
