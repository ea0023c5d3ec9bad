//! Moments of running: presses, runs in behind and sprints.

use std::ops::Range;

use touchline_model::{Millis, PersonIx, Role, Side};

use super::flow::{Control, Stretch};
use super::{Ending, Finder, Moment, MomentKind, TAIL_MS, Threshold, Zone, without_repeats};
use crate::{Filter, Passage, Possession, Snapshot, Workload};

/// Pressure that lets up for less than this is one press.
const SAME_PRESS_MS: Millis = 3000;
/// A runner who has begun to slow may still get beyond the line in this long.
const RUN_ON_MS: Millis = 1000;
/// A sprint is measured exactly wherever a rough speed comes this near to it, in m/s.
const SPRINT_MARGIN: f32 = 1.0;

impl Finder<'_> {
    pub(super) fn presses(&self) -> Vec<Moment> {
        let mut found = self.events_named("pressure", &MomentKind::Press);
        if !super::stated::has_action(self.timeline, "pressure") {
            self.controls().for_each(|(stretch, control)| self.add_presses(stretch, control, &mut found));
        }
        let (pitch, window) = (self.timeline.pitch(), self.thresholds.millis(Threshold::PressWindow));
        for press in &mut found {
            let mut controls = self.stretch_at(press.t).into_iter().flat_map(|stretch| &stretch.possessions);
            let won =
                controls.find(|won| won.side == press.side && (0..=window).contains(&(won.from - press.t)));
            press.ending = Some(if won.is_some() { Ending::Won } else { Ending::Escaped });
            press.to = press.to.max(won.map_or(press.t + window, |won| won.from + TAIL_MS));
            press
                .detail
                .extend(press.place.map(|place| format!(", {}", Zone::third_of(place, pitch).words())));
        }
        found
    }

    fn add_presses(&self, stretch: &Stretch, control: &Control, found: &mut Vec<Moment>) {
        let (side, mut last) = (control.side.opponent(), None);
        let opponents = self.team(side);
        for index in stretch.between(control.from, control.to - 1) {
            let (frame, t) = (stretch.frames[index], stretch.frames[index].t());
            let Some(hold) = stretch.hold_at(t).filter(|hold| hold.side == control.side) else { continue };
            let Some(carrier) = frame.person(hold.who) else { continue };
            let is_closing = |&ix: &PersonIx| {
                let range = self.thresholds[Threshold::PressRange];
                frame.person(ix).is_some_and(|him| him.pos.distance(carrier.pos) <= range)
                    && stretch.motion(index, ix).is_some_and(|(pos, vel)| {
                        let closing = vel.dot((carrier.pos - pos).normalize_or_zero());
                        (self.thresholds[Threshold::PressSpeed]..self.settings.max_speed).contains(&closing)
                    })
            };
            let pressers: Vec<_> = opponents.iter().copied().filter(is_closing).collect();
            if (pressers.len() as f32) < self.thresholds[Threshold::PressPlayers] {
                continue;
            }
            match found.last_mut().filter(|_| last.is_some_and(|last| t - last < SAME_PRESS_MS)) {
                Some(press) => {
                    press.players = without_repeats(press.players.iter().copied().chain(pressers));
                    press.to = t + TAIL_MS;
                }
                None => {
                    let detail = format!("{} on {}", pressers.len(), self.name(hold.who));
                    let place = Some(carrier.pos * stretch.direction(side));
                    found.push(Moment { detail, place, ..self.bare(&MomentKind::Press, t, side, pressers) });
                }
            }
            last = Some(t);
        }
    }

    pub(super) fn runs_in_behind(&self) -> Vec<Moment> {
        let mut found = Vec::new();
        let speeds = self.thresholds[Threshold::RunSpeed]..self.settings.max_speed;
        for (stretch, control) in self.controls() {
            let direction = stretch.direction(control.side);
            for ix in self.team(control.side) {
                let is_running = |index: usize| {
                    stretch.motion(index, ix).is_some_and(|(_, vel)| speeds.contains(&(vel.x * direction)))
                        && stretch.hold_at(stretch.frames[index].t()).is_none_or(|hold| hold.who != ix)
                };
                let mut busy_until = Millis::MIN;
                for (from, to) in runs(stretch, stretch.between(control.from, control.to), is_running) {
                    if from > busy_until
                        && to - from >= self.thresholds.millis(Threshold::RunTime)
                        && let Some(run) = self.run_in_behind(stretch, control.side, ix, from, to)
                    {
                        found.push(run);
                        busy_until = to + RUN_ON_MS;
                    }
                }
            }
        }
        found
    }

    fn run_in_behind(
        &self,
        stretch: &Stretch,
        side: Side,
        ix: PersonIx,
        from: Millis,
        to: Millis,
    ) -> Option<Moment> {
        let (frame, direction) = (self.frame_at(from)?, stretch.direction(side));
        let mut start = Snapshot::of_frame(self.timeline, frame, stretch.direction(Side::Home));
        let line = start.offside_x(side.opponent())? * direction;
        (start.ball, start.possession) = (frame.ball_tracked().then(|| frame.ball().truncate()), Some(side));
        let end = self.frame_at((to + RUN_ON_MS).min(stretch.to))?.person(ix)?.pos * direction;
        let place = frame.person(ix)?.pos * direction;
        // One who is past the line with the ball further on is only catching up.
        let is_one = place.x < line + 0.2 && end.x > line && self.timeline.person(ix).role != Role::Keeper;
        (is_one && !start.offside_players().contains(&ix)).then(|| {
            let mut moment = self.moment(&MomentKind::RunInBehind, from, side, vec![ix]);
            let is_found =
                stretch.holds.iter().any(|hold| hold.who == ix && (from..to + 2500).contains(&hold.from));
            moment.detail +=
                &format!(", {:.0} m{}", place.distance(end), if is_found { ", found" } else { "" });
            Moment { end: Some(end), to: moment.to.max(to + TAIL_MS), ..moment }
        })
    }

    /// The sprints that [`Workload`] counts with the ball live. It is asked only where one is likely.
    pub(super) fn sprints(&self) -> Vec<Moment> {
        let (mut found, filter) = (Vec::new(), Filter { live_only: true, possession: Possession::Any });
        let (least, margin) = (self.settings.zone_speeds[3] - SPRINT_MARGIN, 1000);
        for side in Side::BOTH {
            for (stretch, ix) in
                self.team(side).into_iter().flat_map(|ix| self.stretches.iter().map(move |s| (s, ix)))
            {
                let is_fast = |index| stretch.motion(index, ix).is_some_and(|(_, vel)| vel.length() >= least);
                let mut windows = runs(stretch, 0..stretch.frames.len(), is_fast);
                windows.dedup_by(|next, kept| {
                    (next.0 - kept.1 <= 2 * margin).then(|| kept.1 = next.1).is_some()
                });
                for (from, to) in windows {
                    let passage = Passage::new(self.timeline, from - margin, to + margin);
                    let workload = Workload::of(self.timeline, &passage, ix, filter, &self.settings);
                    for sprint in
                        workload.sprints.iter().filter(|it| (stretch.from..stretch.to).contains(&it.start))
                    {
                        let mut moment = self.moment(&MomentKind::Sprint, sprint.start, side, vec![ix]);
                        let end = self.frame_at(sprint.end).and_then(|frame| frame.person(ix));
                        moment.end = end.map(|him| him.pos * stretch.direction(side));
                        (moment.from, moment.to) = (sprint.start - TAIL_MS, sprint.end + TAIL_MS);
                        let speed = 1000.0 * sprint.metres / (sprint.end - sprint.start) as f32;
                        moment.detail += &format!(", {:.0} m at {speed:.1} m/s", sprint.metres);
                        found.push(moment);
                    }
                }
            }
        }
        found
    }

    fn team(&self, side: Side) -> Vec<PersonIx> {
        let people = self.timeline.people().iter();
        let plays = |ix| self.timeline.seen_span(ix).is_some();
        people
            .filter(|person| person.side == Some(side) && plays(person.ix))
            .map(|person| person.ix)
            .collect()
    }
}

/// The first and last time of each run of frames in which `holds`.
fn runs(stretch: &Stretch, frames: Range<usize>, holds: impl Fn(usize) -> bool) -> Vec<(Millis, Millis)> {
    let (mut found, mut is_running) = (Vec::<(Millis, Millis)>::new(), false);
    for index in frames {
        let (t, was_running) = (stretch.frames[index].t(), is_running);
        is_running = holds(index);
        match found.last_mut() {
            Some(run) if is_running && was_running => run.1 = t,
            _ if is_running => found.push((t, t)),
            _ => {}
        }
    }
    found
}
