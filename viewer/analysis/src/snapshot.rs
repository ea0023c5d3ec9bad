//! The two teams at one instant: what every instantaneous measure starts from.

use glam::Vec2;
use touchline_model::{Frame, Landmark, MAX_GAP_MS, PersonIx, Role, Side, Timeline};

use crate::{Settings, motion};

/// Tracking gives body centres, so an attacker this far past the line is still called level.
const OFFSIDE_TOLERANCE_METRES: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub ix: PersonIx,
    pub side: Side,
    pub pos: Vec2,
    /// Smoothed, and zero where it cannot be measured.
    pub vel: Vec2,
    pub is_keeper: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// Length and width.
    pub pitch: Vec2,
    /// Both teams' players. Officials, strangers and those who have faded out are left out.
    pub players: Vec<Body>,
    /// `None` while it is not tracked.
    pub ball: Option<Vec2>,
    pub possession: Option<Side>,
    pub carrier: Option<PersonIx>,
    /// 1 if home attacks +x, and −1 if it attacks −x.
    pub home_direction: f32,
}

impl Snapshot {
    /// `None` before the first frame and inside a gap.
    pub fn at(timeline: &Timeline, t: f64, settings: &Settings) -> Option<Self> {
        let frame = timeline.frame_at(t).filter(|frame| t - frame.t() as f64 <= MAX_GAP_MS as f64)?;
        let sample = timeline.sample(t)?;
        let places = sample.people.iter().filter(|seen| seen.opacity >= 1.0).map(|seen| (seen.ix, seen.pos));
        let mut snapshot = Self::standing(timeline, places, timeline.attack_direction(Side::Home, t));
        for body in &mut snapshot.players {
            body.vel = motion::velocity(timeline, body.ix, t, settings).unwrap_or_default();
        }
        snapshot.ball = sample.ball.tracked.then(|| sample.ball.pos.truncate());
        snapshot.possession = timeline.possession(frame);
        snapshot.carrier = timeline.carrier(frame);
        Some(snapshot)
    }

    /// The players and the ball in the frame at `t`, without velocities or possession.
    pub fn of_places(timeline: &Timeline, t: f64) -> Option<Self> {
        let frame = timeline.frame_shown_at(t)?;
        let ball = frame.ball_tracked().then(|| frame.ball().truncate());
        Some(Self { ball, ..Self::of_frame(timeline, frame, timeline.attack_direction(Side::Home, t)) })
    }

    /// Positions alone, which is much cheaper.
    pub(crate) fn of_frame(timeline: &Timeline, frame: Frame<'_>, home_direction: f32) -> Self {
        Self::standing(timeline, frame.people().map(|(ix, placed)| (ix, placed.pos)), home_direction)
    }

    fn standing(
        timeline: &Timeline,
        places: impl Iterator<Item = (PersonIx, Vec2)>,
        home_direction: f32,
    ) -> Self {
        let body = |(ix, pos)| {
            let person = timeline.person(ix);
            Some(Body {
                ix,
                side: person.side?,
                pos,
                vel: Vec2::ZERO,
                is_keeper: person.role == Role::Keeper,
            })
        };
        let mut snapshot = Self {
            pitch: timeline.field_size(),
            players: places.filter_map(body).collect(),
            ball: None,
            possession: None,
            carrier: None,
            home_direction,
        };
        if timeline.pitch().is_football() {
            Side::BOTH.into_iter().for_each(|side| snapshot.find_unnamed_keeper(side));
        }
        snapshot
    }

    /// A full team has a keeper even if its roster names none, and he stands deepest.
    fn find_unnamed_keeper(&mut self, side: Side) {
        if self.outfield(side).count() >= 11 && self.team(side).all(|body| !body.is_keeper) {
            let direction = self.direction(side);
            let team = self.players.iter_mut().filter(|body| body.side == side);
            if let Some(deepest) = team.min_by(|a, b| (a.pos.x * direction).total_cmp(&(b.pos.x * direction)))
            {
                deepest.is_keeper = true;
            }
        }
    }

    /// Moves each player who has a skeleton to his point that is nearest to the `defenders`' goal line. Arms do
    /// not count, as in the offside law.
    pub fn reach_for_goal(&mut self, timeline: &Timeline, t: f64, defenders: Side) {
        let goalward = -self.direction(defenders);
        let is_arm = |mark: &Landmark| Landmark::ARMS.iter().any(|arm| arm[1..].contains(mark));
        for body in &mut self.players {
            let Some(skeleton) = timeline.frame_at(t).and_then(|frame| frame.skeleton(body.ix)) else {
                continue;
            };
            let points = Landmark::ALL
                .into_iter()
                .filter(|mark| !is_arm(mark))
                .filter_map(|mark| skeleton.point(mark));
            body.pos.x += goalward * points.map(|point| point.x * goalward).reduce(f32::max).unwrap_or(0.0);
        }
    }

    /// 1 if `side` attacks +x, and −1 if it attacks −x.
    pub fn direction(&self, side: Side) -> f32 {
        self.home_direction * side.sign()
    }

    pub fn team(&self, side: Side) -> impl Iterator<Item = &Body> + Clone {
        self.players.iter().filter(move |body| body.side == side)
    }

    pub fn outfield(&self, side: Side) -> impl Iterator<Item = &Body> + Clone {
        self.team(side).filter(|body| !body.is_keeper)
    }

    /// The x of the line that `defenders` hold: whichever of their second-last player, the ball and halfway
    /// is nearest their goal line. `None` with fewer than two of them.
    pub fn offside_x(&self, defenders: Side) -> Option<f32> {
        let goalward = -self.direction(defenders);
        let mut depths: Vec<f32> = self.team(defenders).map(|body| body.pos.x * goalward).collect();
        depths.sort_by(|a, b| b.total_cmp(a));
        let ball = self.ball.map_or(0.0, |ball| ball.x * goalward);
        // Adding zero turns −0 into 0.
        Some(depths.get(1)?.max(ball).clamp(0.0, self.pitch.x.abs() / 2.0) * goalward + 0.0)
    }

    /// The team-mates of the side in possession who stand in an offside position.
    pub fn offside_players(&self) -> Vec<PersonIx> {
        let Some((side, line)) =
            self.possession.and_then(|side| Some((side, self.offside_x(side.opponent())?)))
        else {
            return Vec::new();
        };
        let is_beyond = |body: &&Body| (body.pos.x - line) * self.direction(side) > OFFSIDE_TOLERANCE_METRES;
        self.team(side).filter(is_beyond).map(|body| body.ix).filter(|&ix| Some(ix) != self.carrier).collect()
    }
}
