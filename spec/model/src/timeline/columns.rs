//! Frame storage: a row per frame, a column of 12-byte cells per person, and one of skeletons where he has any.
//!
//! Rows stay in order of arrival and only a small index is kept in order of time, so a late frame moves
//! little. Columns are paged: a substitute costs nothing on the bench, and growing never copies.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use super::by_time::ByTime;
use super::{PersonIx, Placement, wrap_angle};
use crate::{Anim, MatchInit, Millis, PlayerState, Side, Skeleton, State};

const PAGE_ROWS: usize = 128;
const FACING_STEPS_PER_RADIAN: f32 = i16::MAX as f32 / PI;
const FATIGUE_STEPS: f32 = 250.0;

#[derive(Clone, Default)]
pub(super) struct Columns {
    /// Each frame's time and row, in order of time.
    pub order: ByTime<(Millis, u32)>,
    pub rows: Vec<Row>,
    pub tracks: Vec<Track>,
    pub clock_displays: Vec<Box<str>>,
    /// From events, in order, for streams whose frames name no period.
    pub period_starts: Vec<Millis>,
    /// About how much memory all this takes.
    pub bytes: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub ball: Vec3,
    pub ball_tracked: bool,
    pub carrier: Option<PersonIx>,
    pub period: Option<u8>,
    pub live: Option<bool>,
    pub possession: Option<Side>,
    pub clock_display: Option<u32>,
}

#[derive(Clone, Default)]
pub(super) struct Track {
    cells: Paged<Cell>,
    pub skeletons: Paged<Option<Skeleton>>,
    /// The first and last time at which this person was seen.
    pub seen: Option<(Millis, Millis)>,
}

#[derive(Clone, Default)]
pub(super) struct Paged<T>(Vec<Option<Box<[T; PAGE_ROWS]>>>);

#[derive(Clone, Copy, Default)]
struct Cell {
    pos: Vec2,
    facing: i16,
    /// The `Anim` in the low four bits, under the flags.
    tags: u8,
    fatigue: u8,
}

impl Cell {
    const ANIM: u8 = 0x0f;
    const PRESENT: u8 = 0x10;
    const HAS_BALL: u8 = 0x20;
    const ESTIMATED: u8 = 0x40;
    const HAS_FATIGUE: u8 = 0x80;

    fn pack(player: &PlayerState, metres_per_unit: f32) -> Self {
        let flag = |set: bool, bit: u8| if set { bit } else { 0 };
        Self {
            pos: player.pos * metres_per_unit,
            facing: (wrap_angle(player.facing) * FACING_STEPS_PER_RADIAN) as i16,
            tags: player.anim as u8
                | flag(player.pos.is_finite(), Self::PRESENT)
                | flag(player.has_ball == Some(true), Self::HAS_BALL)
                | flag(player.estimated, Self::ESTIMATED)
                | flag(player.fatigue.is_some(), Self::HAS_FATIGUE),
            fatigue: (player.fatigue.unwrap_or(0.0).clamp(0.0, 1.0) * FATIGUE_STEPS + 0.5) as u8,
        }
    }

    #[inline]
    fn unpack(self) -> Option<Placement> {
        let has = |bit: u8| self.tags & bit != 0;
        has(Self::PRESENT).then(|| Placement {
            pos: self.pos,
            facing: f32::from(self.facing) / FACING_STEPS_PER_RADIAN,
            anim: Anim::ALL[usize::from(self.tags & Self::ANIM)],
            has_ball: has(Self::HAS_BALL),
            estimated: has(Self::ESTIMATED),
            fatigue: has(Self::HAS_FATIGUE).then(|| f32::from(self.fatigue) / FATIGUE_STEPS),
        })
    }
}

impl<T: Copy + Default> Paged<T> {
    #[inline]
    pub fn get(&self, row: usize) -> Option<&T> {
        Some(&self.0.get(row / PAGE_ROWS)?.as_ref()?[row % PAGE_ROWS])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives how many bytes it grew by.
    fn set(&mut self, row: usize, value: T) -> usize {
        let mut grown = 0;
        if self.0.len() <= row / PAGE_ROWS {
            grown += (row / PAGE_ROWS + 1 - self.0.len()) * size_of::<usize>();
            self.0.resize(row / PAGE_ROWS + 1, None);
        }
        let page = self.0[row / PAGE_ROWS].get_or_insert_with(|| {
            grown += size_of::<[T; PAGE_ROWS]>();
            Box::new([T::default(); PAGE_ROWS])
        });
        page[row % PAGE_ROWS] = value;
        grown
    }

    fn clear(&mut self, row: usize) {
        if let Some(Some(page)) = self.0.get_mut(row / PAGE_ROWS) {
            page[row % PAGE_ROWS] = T::default();
        }
    }
}

impl Track {
    #[inline]
    pub fn get(&self, row: usize) -> Option<Placement> {
        self.cells.get(row)?.unpack()
    }

    /// Gives how many bytes it grew by.
    fn set(&mut self, row: usize, t: Millis, cell: Cell) -> usize {
        self.seen = Some(self.seen.map_or((t, t), |(first, last)| (first.min(t), last.max(t))));
        self.cells.set(row, cell)
    }

    fn clear(&mut self, row: usize) {
        self.cells.clear(row);
        self.skeletons.clear(row);
    }
}

impl Columns {
    /// Stores a frame, over any with the same time, and gives its row.
    pub fn write_frame(&mut self, state: &State, init: &MatchInit, people: &[PersonIx]) -> usize {
        let metres_per_unit = init.field.units.metres_per_unit();
        let row = self.blank_row(state.t);
        let ball_is_finite = state.ball.pos.is_finite();
        self.rows[row] = Row {
            ball: if ball_is_finite { state.ball.pos * metres_per_unit } else { Vec3::ZERO },
            ball_tracked: state.ball.tracked && ball_is_finite,
            carrier: None,
            period: state.period,
            live: state.live,
            possession: state.possession.as_ref().and_then(|team| init.side_of_team(team)),
            clock_display: state.clock_display.as_deref().map(|text| self.intern_clock(text)),
        };
        for (ix, player) in people.iter().zip(state.players.iter().chain(&state.officials)) {
            if self.tracks.len() <= ix.index() {
                self.tracks.resize_with(ix.index() + 1, Track::default);
            }
            let track = &mut self.tracks[ix.index()];
            self.bytes += track.set(row, state.t, Cell::pack(player, metres_per_unit));
            if let Some(skeleton) = player.skeleton() {
                self.bytes += track.skeletons.set(row, Some(skeleton));
            }
        }
        row
    }

    fn blank_row(&mut self, t: Millis) -> usize {
        if let Some(&(_, row)) = self.order.find(t) {
            self.tracks.iter_mut().for_each(|track| track.clear(row as usize));
            return row as usize;
        }
        self.bytes += size_of::<Row>() + size_of::<(Millis, u32)>();
        self.order.push((t, self.rows.len() as u32));
        self.rows.push(Row::default());
        self.rows.len() - 1
    }

    fn intern_clock(&mut self, text: &str) -> u32 {
        if self.clock_displays.last().is_none_or(|last| **last != *text) {
            self.bytes += size_of::<Box<str>>() + text.len().next_multiple_of(32);
            self.clock_displays.push(text.into());
        }
        self.clock_displays.len() as u32 - 1
    }
}
