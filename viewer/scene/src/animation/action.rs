//! The one-shots that play over a gait, and the rules for when two want the same moment.

use glam::{Vec2, Vec3};

/// Two cues for one kind of move that are this close are the same move, such as an event and its `anim` tag.
const SAME_MOVE_SECS: f32 = 0.75;
const SAME_KICK_SECS: f32 = 0.45;
pub const GETTING_UP_SECS: f32 = 1.0;
/// In m/s. A tackler who is faster than this goes to ground.
pub const SLIDING_SPEED: f32 = 3.2;

/// A one-shot, set off by an event or by an `anim` tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    Pass,
    Kick,
    Shoot,
    /// Taking a pass under control.
    Trap,
    Header,
    Tackle,
    Fall,
    Celebrate,
    /// A team-mate has scored.
    Cheer,
    /// The other side has scored.
    Despair,
    Throw,
    Catch,
    Dive,
    Jump,
    /// The referee shows the way that play restarts.
    Point,
    YellowCard,
    RedCard,
    /// An assistant raises his flag.
    Flag,
    /// Taking a dropping ball on the chest.
    ChestControl,
    /// Going up against a rival's header, or with a wall.
    Challenge,
    /// Being tackled.
    Stumble,
    /// A chance has been missed.
    Dismay,
    /// An arm up, for a decision.
    Appeal,
    /// Arms out, against one.
    Protest,
    KneeSlide,
    /// A substitute and the man he replaces.
    Greet,
    /// Getting in the way of a shot or a long ball.
    Block,
}

impl Action {
    /// Seconds before and after its moment.
    fn timing(self) -> (f32, f32) {
        match self {
            Self::Pass | Self::Trap => (0.2, 0.2),
            Self::Kick | Self::Shoot => (0.3, 0.3),
            Self::Header | Self::Jump | Self::Challenge => (0.45, 0.45),
            Self::ChestControl => (0.35, 0.4),
            Self::Block => (0.25, 0.4),
            Self::Stumble => (0.1, 0.7),
            Self::Dismay | Self::Protest => (0.0, 2.2),
            Self::Appeal => (0.0, 1.3),
            Self::KneeSlide => (0.2, 2.0 + GETTING_UP_SECS),
            Self::Greet => (0.5, 0.6),
            Self::Tackle => (0.3, 0.5),
            Self::Fall => (0.0, 1.0 + GETTING_UP_SECS),
            Self::Celebrate => (0.0, 3.0),
            Self::Cheer | Self::Despair => (0.0, 3.5),
            Self::Point | Self::YellowCard | Self::RedCard | Self::Flag => (0.0, 2.6),
            Self::Throw => (1.3, 0.5),
            Self::Catch => (0.35, 0.6),
            Self::Dive => (0.4, 0.7 + GETTING_UP_SECS),
        }
    }

    pub(super) fn is_kick(self) -> bool {
        matches!(self, Self::Pass | Self::Kick | Self::Shoot)
    }

    fn sends_the_ball(self) -> bool {
        self.is_kick() || matches!(self, Self::Header | Self::Throw)
    }

    pub(super) fn meets_the_ball(self) -> bool {
        self.sends_the_ball() || matches!(self, Self::Tackle | Self::Catch | Self::Dive)
    }

    fn is_same_move(self, other: Self) -> bool {
        let is_leap =
            |action| matches!(action, Self::Catch | Self::Dive | Self::Jump | Self::Header | Self::Challenge);
        self == other || self.sends_the_ball() && other.sends_the_ball() || is_leap(self) && is_leap(other)
    }

    /// While a cue plays, those of a lower rank cannot.
    fn rank(self) -> u8 {
        match self {
            Self::Celebrate | Self::KneeSlide => 3,
            Self::Fall | Self::Dive => 2,
            Self::Cheer | Self::Despair | Self::Dismay | Self::Appeal | Self::Protest => 0,
            Self::Stumble | Self::Block => 0,
            _ => 1,
        }
    }
}

/// An action, placed in time and aimed. Times are seconds since the plan's origin.
#[derive(Clone, Copy, Debug)]
pub struct Cue {
    pub action: Action,
    pub start: f32,
    /// When the ball is met, or else when the action is set off.
    pub moment: f32,
    pub end: f32,
    /// Where the ball is met, if it is within reach.
    pub ball: Option<Vec3>,
    /// Which way he turns for it.
    pub toward: Vec2,
    /// The leading side: 0 for the left, 1 for the right.
    pub side: usize,
    /// A tackle made at speed goes to ground, and is hurdled.
    pub slides: bool,
    /// A keeper holds on to the ball, or someone in a wall keeps his arms down.
    pub holds: bool,
    /// The ball leaves slowly and steeply.
    pub is_lofted: bool,
}

impl Cue {
    pub fn new(action: Action, moment: f32, toward: Vec2, side: usize) -> Self {
        let (before, after) = action.timing();
        Self {
            action,
            start: moment - before,
            moment,
            end: moment + after,
            ball: None,
            toward,
            side,
            slides: false,
            holds: false,
            is_lofted: false,
        }
    }

    /// Whether a foot swings at the ball while the other stands.
    pub fn swings_a_foot(&self) -> bool {
        self.action.is_kick() || self.action == Action::Trap || self.action == Action::Tackle && !self.slides
    }
}

/// Adds a cue, unless it repeats one already there, which it may then prolong.
pub fn add(cues: &mut Vec<Cue>, cue: Cue) {
    let is_lasting = matches!(cue.action, Action::Celebrate | Action::Cheer | Action::Fall);
    let repeats = |earlier: &&mut Cue| {
        let window =
            if cue.action.is_kick() && earlier.action.is_kick() { SAME_KICK_SECS } else { SAME_MOVE_SECS };
        let overlaps = is_lasting && cue.start < earlier.end && earlier.start < cue.end;
        earlier.action.is_same_move(cue.action) && (overlaps || (earlier.moment - cue.moment).abs() < window)
    };
    match cues.iter_mut().find(repeats) {
        Some(earlier) if is_lasting || cue.action == Action::Throw && earlier.action == Action::Throw => {
            (earlier.start, earlier.end) = (earlier.start.min(cue.start), earlier.end.max(cue.end));
        }
        Some(_) => {}
        None => cues.push(cue),
    }
}

/// Drops the cues that fall inside one of a higher rank, and puts the rest in the order they are layered.
pub fn settle(cues: Vec<Cue>) -> Vec<Cue> {
    let is_shut_out = |cue: &Cue| {
        cues.iter().any(|other| {
            let outranks = other.action.rank() >= 2 && other.action.rank() > cue.action.rank();
            // A reaction to a goal is kept, since it is layered under a dive or a fall.
            let is_beneath = cue.action.rank() == 0 && other.action != Action::Celebrate;
            outranks && !is_beneath && cue.moment > other.start + 0.05 && cue.moment < other.end - 0.3
        })
    };
    let mut kept: Vec<Cue> = cues.iter().filter(|cue| !is_shut_out(cue)).copied().collect();
    kept.sort_by(|a, b| a.action.rank().cmp(&b.action.rank()).then(a.moment.total_cmp(&b.moment)));
    kept
}
