//! One look through all the frames, keeping the little that the rest of the derivation needs.

use std::collections::BTreeMap;

use glam::Vec3;
use touchline_model::{Millis, Side};

use super::plausibility::Oddities;
use crate::error::{ImportError, Result};
use crate::limits::{Limit, MAX_FRAMES};
use crate::recording::{Cursor, Frame, Recording, Roster, Who};

/// A period, and a time on its clock.
pub type Moment = (u8, Millis);

#[derive(Clone, Copy, Debug)]
pub struct Presence {
    pub first: Moment,
    pub last: Moment,
}

/// A frame, as far as it concerns the ball.
#[derive(Clone, Copy, Debug)]
pub struct Glance {
    pub t: Millis,
    /// On the ground if the source has no height.
    pub ball: Option<Vec3>,
    pub is_dead: bool,
    pub possession: Option<Side>,
    /// Each side's nearest player, with his distance from the ball along the ground.
    pub nearest: [Option<(Who, f32)>; 2],
    /// The teams stand in opposite halves, as for a kick-off.
    pub is_lined_up: bool,
}

/// Where one player stood in one period.
#[derive(Clone, Copy, Default)]
pub struct Station {
    pub frames: u32,
    pub sum_x: f64,
    /// Frames in which he was his team's furthest towards −x, and towards +x.
    pub outermost: [u32; 2],
}

#[derive(Default)]
pub struct PeriodSurvey {
    pub glances: Vec<Glance>,
    pub stations: Vec<Station>,
    /// The sum over frames of how far towards +x home stands from away.
    home_lead: f64,
}

#[derive(Default)]
pub struct Survey {
    pub frame_count: u64,
    pub periods: BTreeMap<u8, PeriodSurvey>,
    pub presence: Vec<Option<Presence>>,
    pub oddities: Oddities,
}

impl Survey {
    pub fn of(recording: &mut Recording) -> Result<Self> {
        let mut survey = Self { presence: vec![None; recording.roster.people.len()], ..Self::default() };
        let (mut cursor, mut previous) = (Cursor::default(), None);
        while let Some(frame) =
            recording.frames.next(&mut cursor, &recording.axes).map_err(ImportError::Scratch)?
        {
            let now = (frame.period, frame.t);
            for placed in &frame.people {
                survey.presence[usize::from(placed.who)]
                    .get_or_insert(Presence { first: now, last: now })
                    .last = now;
            }
            survey.frame_count += 1;
            if survey.frame_count > MAX_FRAMES {
                return Err(ImportError::over("the tracking", Limit::Frames));
            }
            survey.periods.entry(frame.period).or_default().add(&frame, &recording.roster);
            survey.oddities.add(&frame, previous.as_ref(), recording);
            previous = Some(frame);
        }
        (survey.oddities.wild_positions, survey.oddities.conflicts) =
            (cursor.wild_positions, cursor.conflicts);
        Ok(survey)
    }
}

impl PeriodSurvey {
    /// 1 if home attacks +x. Providers' own flags are sometimes wrong, and where the teams stand is not.
    pub fn home_direction(&self) -> f32 {
        if self.home_lead <= 0.0 { 1.0 } else { -1.0 }
    }

    fn add(&mut self, frame: &Frame, roster: &Roster) {
        self.stations.resize(roster.people.len(), Station::default());
        let mut nearest = [None::<(Who, f32)>; 2];
        let mut teams = [Spread::default(); 2];
        for placed in &frame.people {
            let Some(side) = roster[placed.who].side.map(Side::index) else { continue };
            let station = &mut self.stations[usize::from(placed.who)];
            station.frames += 1;
            station.sum_x += f64::from(placed.pos.x);
            teams[side].add(placed.who, placed.pos.x);
            if let Some(distance) = frame.ball.map(|ball| ball.truncate().distance(placed.pos))
                && nearest[side].is_none_or(|(_, best)| distance < best)
            {
                nearest[side] = Some((placed.who, distance));
            }
        }
        for (end, outermost) in teams.iter().flat_map(|team| team.outermost.into_iter().enumerate()) {
            if let Some((who, _)) = outermost {
                self.stations[usize::from(who)].outermost[end] += 1;
            }
        }
        let [home, away] = teams;
        if home.count > 0 && away.count > 0 {
            self.home_lead += f64::from(home.sum_x / home.count as f32 - away.sum_x / away.count as f32);
        }
        let trespassers = (home.beyond[0] + away.beyond[1]).min(home.beyond[1] + away.beyond[0]);
        self.glances.push(Glance {
            t: frame.t,
            ball: frame.ball.map(|ball| ball.with_z(ball.z.max(0.0))),
            is_dead: frame.live == Some(false),
            possession: frame.possession,
            nearest,
            is_lined_up: home.count.min(away.count) >= 5 && trespassers <= 1,
        });
    }
}

/// One team along the length of the pitch. Pairs are for −x and +x.
#[derive(Clone, Copy, Default)]
struct Spread {
    count: u32,
    sum_x: f32,
    outermost: [Option<(Who, f32)>; 2],
    /// Players clearly on that side of the halfway line.
    beyond: [u32; 2],
}

impl Spread {
    #[inline]
    fn add(&mut self, who: Who, x: f32) {
        self.count += 1;
        self.sum_x += x;
        for (end, reach) in [-x, x].into_iter().enumerate() {
            self.beyond[end] += u32::from(reach > 1.5);
            if self.outermost[end].is_none_or(|(_, best)| reach > best) {
                self.outermost[end] = Some((who, reach));
            }
        }
    }
}
