//! The choices on which analysts differ, with the usual values as defaults.

use serde::Serialize;
use touchline_model::Pitch;

/// The speed zones, slowest first.
pub const ZONE_NAMES: [&str; 5] = ["walk", "jog", "run", "high_speed", "sprint"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Settings {
    /// Velocity is the displacement over this window, from 0 to 10 s. At 25 Hz, 0.28 s equals a first-order
    /// Savitzky-Golay filter over seven differences.
    pub smoothing_secs: f32,
    /// A faster step, in m/s, is a tracking error and counts as a gap.
    pub max_speed: f32,
    /// The speeds, in m/s, at which jogging, running, high-speed running and sprinting begin.
    pub zone_speeds: [f32; 4],
    /// How long sprinting speed must be held to count as a sprint.
    pub sprint_secs: f32,
    /// Line height is the mean depth of this many of the deepest outfield players.
    pub line_players: usize,
    /// How much sooner defenders control the ball than attackers: 1 in Shaw's code, 1.72 in Spearman's paper.
    pub defender_advantage: f32,
    /// Whether attackers who stand offside have a share of pitch control.
    pub count_offside: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            smoothing_secs: 0.28,
            max_speed: 12.0,
            zone_speeds: [2.0, 4.0, 5.5, 7.0],
            sprint_secs: 1.0,
            line_players: 1,
            defender_advantage: 1.0,
            count_offside: false,
        }
    }
}

impl Settings {
    /// These settings for a match on `pitch`. Outside football nobody is offside.
    pub fn on(self, pitch: &Pitch) -> Self {
        Self { count_offside: self.count_offside || !pitch.is_football(), ..self }
    }

    /// A place in [`ZONE_NAMES`].
    pub fn zone_of(&self, speed: f32) -> usize {
        self.zone_speeds.iter().filter(|&&from| speed >= from).count()
    }
}
