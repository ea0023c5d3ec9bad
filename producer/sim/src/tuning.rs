use serde::Deserialize;

/// The dials that were set against real matches. `examples/calibrate.rs` turns them without a rebuild.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tuning {
    /// What losing the ball costs beyond the opponents' threat, in goals. More makes passing safer.
    pub caution: f32,
    /// The worth of running with the ball against passing it. More means fewer passes.
    pub carrying: f32,
    /// The worth of a shot against keeping the ball.
    pub shooting: f32,
    /// The worth of a cross.
    pub crossing: f32,
    /// The worth of any other pass through the air.
    pub lofting: f32,
    /// How far, as a share, a player misjudges each option.
    pub whim: f32,
    /// An average player's error in the direction of a simple pass, in radians.
    pub pass_error: f32,
    /// The same for a shot.
    pub shot_error: f32,
    /// How far a passer misjudges the offside line, in metres.
    pub offside_error: f32,
    /// Tackles tried in a second spent within reach of the ball.
    pub tackle_rate: f32,
    /// The chance that a tackle from the side is a foul.
    pub foul_chance: f32,
    /// The chance that an ordinary foul is booked.
    pub card_chance: f32,
    /// Seconds before a keeper moves for a shot.
    pub keeper_reaction: f32,
    /// Scales the speed at which players take up position.
    pub work_rate: f32,
    /// Runs in behind that a forward starts in a second when one is on.
    pub run_rate: f32,
    /// The top speed at which a player closes down the ball, in m/s.
    pub press_speed: f32,
    /// Scales the wait before restarts.
    pub dawdle: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            caution: 0.004,
            carrying: 1.0,
            shooting: 1.0,
            crossing: 1.0,
            lofting: 0.9,
            whim: 0.1,
            pass_error: 0.04,
            shot_error: 0.1,
            offside_error: 0.8,
            tackle_rate: 1.0,
            foul_chance: 0.16,
            card_chance: 0.12,
            keeper_reaction: 0.2,
            work_rate: 1.0,
            run_rate: 0.15,
            press_speed: 6.0,
            dawdle: 1.0,
        }
    }
}
