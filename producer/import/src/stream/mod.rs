//! Turns a recording into messages.

mod init;
mod schedule;

use std::collections::VecDeque;
use std::path::Path;

use glam::Vec3;
use touchline_model::{
    BALL_RADIUS, BallState, Event, EventKind, MatchInit, Message, Millis, PlayerState, State, Warnings,
};

use crate::derive::motion::{self, Motion, Surroundings, WINDOW_MS};
use crate::derive::{self, Spell};
use crate::error::{ImportError, Result};
use crate::files::{Disk, FileSystem, SourceFile, Supplied};
use crate::gather::gather;
use crate::input::Progress;
use crate::recording::{Cursor, Frame, Recording, Spool, Who, team_id};
use crate::{Format, Options, Reading, formats};
use schedule::Schedule;

const FRAMES_PER_REPORT: u64 = 512;

/// A delivery's messages: `match.init`, then frames and events in order of `t`.
pub struct Import {
    format: Format,
    recording: Recording,
    schedule: Schedule,
    init: Option<MatchInit>,
    events: VecDeque<Event>,
    spells: VecDeque<Spell>,
    motion: Motion,
    cursor: Cursor,
    /// The frames around the next one to go out, which is at `next`.
    window: VecDeque<Frame>,
    next: usize,
    last_ball: Vec3,
    frames_sent: u64,
    frame_count: u64,
    progress: Progress,
    has_failed: bool,
}

impl Import {
    /// Reads `paths` (files in any order, or folders) to the end, keeping the frames in a temporary file.
    /// `progress` is told the share of the work done, from 0 to 1, here and while iterating.
    pub fn open<P: AsRef<Path>>(
        paths: &[P],
        options: &Options,
        progress: impl Fn(f32) + Send + Sync + 'static,
    ) -> Result<Self> {
        Self::read(&Disk, paths, Recording::new(options, Spool::default()), progress)
    }

    /// Like [`open`](Self::open), for files that the caller supplies. Their paths may imply folders. The frames are
    /// kept in memory, about 60 MB for a match, and no disk, thread or clock is used.
    pub fn open_files(
        files: &[SourceFile],
        options: &Options,
        progress: impl Fn(f32) + Send + Sync + 'static,
    ) -> Result<Self> {
        let supplied = Supplied::new(files);
        Self::read(&supplied, &supplied.roots(), Recording::new(options, Spool::in_memory()), progress)
    }

    fn read<P: AsRef<Path>>(
        system: &dyn FileSystem,
        paths: &[P],
        mut recording: Recording,
        progress: impl Fn(f32) + Send + Sync + 'static,
    ) -> Result<Self> {
        let mut delivery = gather(system, paths, &recording.options, &mut recording.warnings)?;
        let progress = delivery.report_progress(progress);
        formats::read(&delivery, &mut recording)?;
        let derived = derive::complete(&mut recording)?;
        let schedule = Schedule::new(&mut recording, &derived);
        let (events, cues) = schedule.events(&mut recording);
        let strikes = derived.spells.iter().filter_map(|spell| {
            Some((schedule.stream_time(spell.period, spell.until), spell.who, spell.strike?))
        });
        let cues = motion::with_strikes(cues, strikes);
        Ok(Self {
            format: delivery.format,
            init: Some(init::match_init(delivery.format, &recording, &derived)),
            motion: Motion::new(recording.roster.people.len(), cues),
            recording,
            schedule,
            events,
            spells: derived.spells.into(),
            cursor: Cursor::default(),
            window: VecDeque::new(),
            next: 0,
            last_ball: Vec3::Z * BALL_RADIUS,
            frames_sent: 0,
            frame_count: derived.frame_count,
            progress,
            has_failed: false,
        })
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// How a table was read. Providers' formats have none, as they leave nothing to infer.
    pub fn reading(&self) -> Option<&Reading> {
        self.recording.reading.as_ref()
    }

    pub fn frame_count(&self) -> u64 {
        self.frame_count
    }

    /// All that was skipped, assumed or found odd. It is complete as soon as the import is open.
    pub fn warnings(&self) -> &Warnings {
        &self.recording.warnings
    }

    /// Reads far enough ahead to measure velocities, and returns the time of the next frame.
    fn fill_window(&mut self) -> Result<Option<Millis>> {
        loop {
            let now = self.window.get(self.next).map(|frame| frame.t);
            if let Some(now) =
                now.filter(|now| self.window.back().is_some_and(|last| last.t >= now + WINDOW_MS))
            {
                while self.next > 1 && self.window[1].t <= now - WINDOW_MS {
                    self.window.pop_front();
                    self.next -= 1;
                }
                return Ok(Some(now));
            }
            let next = self.recording.frames.next(&mut self.cursor, &self.recording.axes);
            let Some(mut frame) = next.map_err(ImportError::Scratch)? else { return Ok(now) };
            self.schedule.place(&mut frame);
            self.window.push_back(frame);
        }
    }

    fn carrier(&mut self) -> Option<Who> {
        let (frame, schedule) = (&self.window[self.next], &self.schedule);
        while self
            .spells
            .pop_front_if(|spell| schedule.stream_time(spell.period, spell.until) < frame.t)
            .is_some()
        {}
        let spell =
            self.spells.front().filter(|spell| schedule.stream_time(spell.period, spell.from) <= frame.t);
        let carrier = frame.carrier.or(spell.map(|spell| spell.who).filter(|_| frame.live != Some(false)));
        carrier.filter(|&who| frame.position(who).is_some() && self.recording.roster[who].side.is_some())
    }

    fn state(&mut self) -> State {
        let carrier = self.carrier();
        let (now, roster) = (&self.window[self.next], &self.recording.roster);
        if let Some(ball) = now.ball {
            self.last_ball = if ball.z.is_nan() { ball.with_z(BALL_RADIUS) } else { ball };
        }
        let (before, after) = Surroundings::neighbours(&self.window, self.next);
        let around = Surroundings { before, now, after, ball: self.last_ball.truncate(), carrier };
        let mut state = State {
            t: now.t,
            ball: BallState {
                carrier: carrier.map(|who| roster[who].id.clone()),
                tracked: now.ball.is_some(),
                ..BallState::at(self.last_ball)
            },
            players: Vec::with_capacity(now.people.len()),
            period: Some(now.period),
            clock_display: Some(self.schedule.clock(now.period, now.t).to_string()),
            live: now.live,
            possession: now.possession.map(team_id),
            ..State::default()
        };
        if self.format.is_reconstructed() {
            state.ball.extra.insert("x_estimated".into(), true.into());
        }
        self.motion.advance(now.t);
        for placed in &now.people {
            let ((facing, anim), person) = (self.motion.pose(placed, &around), &roster[placed.who]);
            let group = if person.side.is_some() { &mut state.players } else { &mut state.officials };
            let added = group.push_mut(PlayerState::new(person.id.clone(), placed.pos, facing, anim));
            (added.has_ball, added.estimated) =
                ((carrier == Some(placed.who)).then_some(true), placed.estimated);
            now.skeleton(placed.who).into_iter().for_each(|skeleton| added.set_skeleton(skeleton));
        }
        self.next += 1;
        self.frames_sent += 1;
        if self.frames_sent.is_multiple_of(FRAMES_PER_REPORT) || self.frames_sent == self.frame_count {
            self.progress.emitted(self.frames_sent as f32 / self.frame_count as f32);
        }
        state
    }
}

impl Iterator for Import {
    type Item = Result<Message>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(init) = self.init.take() {
            return Some(Ok(init.into()));
        }
        let frame_t = match self.fill_window() {
            Ok(frame_t) => frame_t,
            Err(error) => return (!std::mem::replace(&mut self.has_failed, true)).then_some(Err(error)),
        };
        let is_due = |event: &mut Event| {
            let follows_frame = matches!(event.kind, EventKind::PeriodEnd { .. } | EventKind::MatchEnd);
            frame_t.is_none_or(|t| event.t < t || (event.t == t && !follows_frame))
        };
        match self.events.pop_front_if(is_due) {
            Some(event) => Some(Ok(event.into())),
            None => frame_t.map(|_| Ok(self.state().into())),
        }
    }
}
