//! Signs that a file was misread or is not what it seems: wrong units, origin, rate or teams.

use glam::Vec2;

use super::MAX_STEP_MS;
use crate::recording::{Frame, Recording};

/// Metres a second. The fastest footballers reach about 10.5.
const MAX_SPEED: f32 = 13.0;
/// Players take throw-ins and corners from outside the lines, but not from further than this.
const RUN_OFF: f32 = 6.0;

#[derive(Default)]
pub struct Oddities {
    pub wild_positions: u64,
    pub conflicts: u64,
    frames_with_players: u64,
    frames_with_ball: u64,
    sunken_balls: u64,
    crowded_frames: u64,
    most_of_side: [u32; 2],
    positions: u64,
    positions_outside: u64,
    bounds: Option<(Vec2, Vec2)>,
    steps: u64,
    fast_steps: u64,
    distance: f64,
    seconds: f64,
}

impl Oddities {
    pub fn add(&mut self, frame: &Frame, previous: Option<&Frame>, recording: &Recording) {
        let previous = previous
            .filter(|previous| previous.period == frame.period && frame.t - previous.t <= 2 * MAX_STEP_MS);
        let (limit, mut counts) = (recording.pitch / 2.0 + RUN_OFF, [0; 2]);
        for placed in &frame.people {
            let Some(side) = recording.roster[placed.who].side else { continue };
            counts[side.index()] += 1;
            self.positions += 1;
            self.positions_outside += u64::from(placed.pos.abs().cmpgt(limit).any());
            let (low, high) = self.bounds.get_or_insert((placed.pos, placed.pos));
            (*low, *high) = (low.min(placed.pos), high.max(placed.pos));
            if let Some(previous) = previous
                && let Some(before) = previous.position(placed.who)
            {
                let (distance, seconds) =
                    (before.distance(placed.pos), (frame.t - previous.t) as f32 / 1000.0);
                self.steps += 1;
                self.fast_steps += u64::from(distance > MAX_SPEED * seconds);
                self.distance += f64::from(distance);
                self.seconds += f64::from(seconds);
            }
        }
        self.frames_with_players += u64::from(counts != [0; 2]);
        self.frames_with_ball += u64::from(frame.ball.is_some());
        self.sunken_balls += u64::from(frame.ball.is_some_and(|ball| ball.z < -1.0));
        self.crowded_frames += u64::from(counts.iter().any(|&count| count > 12));
        self.most_of_side = [0, 1].map(|side| self.most_of_side[side].max(counts[side]));
    }

    /// Whether nearly everyone is in every frame, which is not so for tracking made from television.
    pub fn sees_whole_teams(&self) -> bool {
        self.positions >= 19 * self.frames_with_players
    }

    pub fn report(&self, recording: &mut Recording) {
        let (pitch, is_match, warnings) = (recording.pitch, !recording.is_one_team, &mut recording.warnings);
        let mut warn = |is_odd: bool, kind: &str, detail: String| {
            if is_odd {
                warnings.add(kind, None, || detail);
            }
        };
        let percent = |part: u64, all: u64| 100 * part / all.max(1);
        let is_football_pitch = (85.0..=125.0).contains(&pitch.x) && (45.0..=90.0).contains(&pitch.y);
        warn(
            is_match && !is_football_pitch && recording.options.pitch.is_none(),
            "implausible pitch size",
            format!("the files say {} x {} m; correct it with --pitch", pitch.x, pitch.y),
        );
        let outside = percent(self.positions_outside, self.positions);
        warn(
            outside >= 10,
            "players are off the pitch",
            format!(
                "{outside}% of positions are well outside {} x {} m; check the units, origin and pitch size",
                pitch.x, pitch.y
            ),
        );
        let extent = self.bounds.map_or(Vec2::ZERO, |(low, high)| high - low);
        warn(
            self.most_of_side.iter().sum::<u32>() >= 6 && extent.max_element() < pitch.x / 12.0,
            "players are huddled together",
            format!("all of them stay within {:.1} x {:.1} m; check the units", extent.x, extent.y),
        );
        let (fast, mean_speed) =
            (percent(self.fast_steps, self.steps), self.distance / self.seconds.max(1e-9));
        warn(
            fast >= 5 || (is_match && self.seconds > 2000.0 && !(0.5..=4.0).contains(&mean_speed)),
            "implausible speeds",
            format!(
                "players average {mean_speed:.1} m/s and {fast}% of their steps are over {MAX_SPEED} m/s; check the frame rate and units"
            ),
        );
        let [home, away] = self.most_of_side;
        warn(
            is_match
                && (percent(self.crowded_frames, self.frames_with_players) >= 5
                    || home.min(away) == 0
                    || (is_football_pitch && home.max(away) < 5)),
            "implausible head count",
            format!(
                "frames hold up to {home} home and {away} away players; check how teams and players are labelled"
            ),
        );
        warn(
            is_match && self.frames_with_ball == 0,
            "there is no ball",
            "it is not tracked in any frame".into(),
        );
        warn(
            self.wild_positions > 0,
            "dropped positions over a kilometre from the pitch",
            format!("{} of them; check the units", self.wild_positions),
        );
        warn(
            self.conflicts > 0,
            "a player is in two places at one time",
            format!(
                "in {} cases, of which the later was kept; check for repeated shirt numbers, times or periods",
                self.conflicts
            ),
        );
        if self.sunken_balls > 0 {
            warnings.advise("the ball is recorded below the ground", None, || {
                format!("in {} of the frames", self.sunken_balls)
            });
        }
    }
}
