use serde::Deserialize;

/// The parameters that were fitted to real matches. `examples/calibrate.rs` varies them without a rebuild.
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
    /// What merely keeping the ball is worth against a set defence, in goals. More recycles it more.
    pub patience: f32,
    /// How much a player with time prefers to keep the ball for his first couple of seconds.
    pub poise: f32,
    /// The chance that a quick pass cannot be controlled by the opponent who cuts it out.
    pub ricochet: f32,
    /// How good a clearance looks: the chance of keeping the ball that he credits it with.
    pub safety_first: f32,
    /// The typical speed of a run in behind, in m/s.
    pub run_speed: f32,
    /// How much of a shot's worth from a place counts towards passing or running there.
    pub box_appeal: f32,
    /// The worth of a header at goal, against a kick from the same place.
    pub heading: f32,
    /// The chance that a hurried defender near his own goal line or a touchline just puts the ball out.
    pub panic: f32,
    /// The chance that a marker who is also under a cross gets to it first.
    pub aerial_defence: f32,
    /// Scales the wait before restarts.
    pub dawdle: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            caution: 0.0055,
            carrying: 1.01,
            shooting: 1.05,
            crossing: 1.05,
            lofting: 1.14,
            whim: 0.1,
            pass_error: 0.068,
            shot_error: 0.15,
            offside_error: 0.8,
            tackle_rate: 1.1,
            foul_chance: 0.15,
            card_chance: 0.15,
            keeper_reaction: 0.235,
            work_rate: 0.92,
            run_rate: 0.22,
            press_speed: 5.1,
            patience: 0.0058,
            poise: 0.32,
            ricochet: 0.27,
            safety_first: 0.6,
            run_speed: 8.2,
            box_appeal: 0.65,
            heading: 0.5,
            panic: 0.42,
            aerial_defence: 0.6,
            dawdle: 1.09,
        }
    }
}
