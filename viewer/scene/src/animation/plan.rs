//! A second of one person's movement, worked out ahead, so that posing any instant of it is cheap.

use glam::{Vec2, Vec3};
use touchline_model::{PersonSample, Role, Timeline, wrap_angle};

use super::action::{Action, Cue};
use super::curve::ease;
use super::gait::{self, ANCHOR_TICKS, FIRST_ANCHOR, Gait, Phase};
use super::measured::{Captured, Measured};
use super::path::{Body, Path};
use super::pose::{Pose, Root};
use super::steps::{Foot, Steps};
use super::track::{TICK_MS, TICK_SECS, Track, TrackPoint};
use super::{company, cues, locomotion, moves};
use crate::Look;

/// Each span between anchors is planned in pieces this long, since a live stream needs a new plan every frame.
const PLAN_TICKS: usize = 10;
/// The first plan of a span is used from this tick, far enough past its second anchor for the steps and kicks under way.
const FIRST_TICK: usize = FIRST_ANCHOR + ANCHOR_TICKS + 32;
/// How far past its last instant a plan reads: to the next footprint, and whatever moves that.
const TICKS_AHEAD: usize = 48;
/// The others are read from this long before its first instant to this long after: all that its steps depend on.
const COMPANY_TICKS: (usize, usize) = (32, 36);

#[derive(Clone)]
pub struct Plan {
    origin: f64,
    reads: (f64, f64),
    valid: (f64, f64),
    last_cut: f64,
    last_seen: TrackPoint,
    scale: f32,
    gaits: Vec<Gait>,
    cues: Vec<Cue>,
    phase: Phase,
    path: Path,
    steps: Steps,
    measured: Option<Measured>,
}

/// What a pose is made from.
pub struct Moment<'a> {
    pub t: f64,
    pub secs: f32,
    pub look: &'a Look,
    pub root: Root,
    pub body: Body,
    pub phase: f32,
    pub feet: [Foot; 2],
}

impl Moment<'_> {
    /// The ball in the body's frame, if it is near.
    pub fn ball(&self) -> Vec3 {
        self.root.local(self.body.pos.extend(0.0) + self.body.posture.to_ball)
    }
}

/// Someone at one instant.
#[derive(Clone, Copy)]
pub struct Posed {
    pub root: Root,
    pub pose: Pose,
    pub vel: Vec2,
    pub planted: [bool; 2],
    pub gait: Gait,
    pub action: Option<Action>,
    /// How much the ball is drawn in his left and his right hand, not where the stream has it.
    pub grip: Vec2,
}

impl Plan {
    pub fn make(timeline: &Timeline, person: &PersonSample, look: &Look, t: f64) -> Self {
        // Anchors differ from person to person, so that people neither run in step nor all replan in one frame.
        let offset = f64::from(look.seed % ANCHOR_TICKS as u32) * TICK_MS;
        let piece = ((t - offset) / (PLAN_TICKS as f64 * TICK_MS)).floor();
        let from = piece * PLAN_TICKS as f64 * TICK_MS + offset;
        let first_tick =
            FIRST_TICK + piece.rem_euclid((ANCHOR_TICKS / PLAN_TICKS) as f64) as usize * PLAN_TICKS;
        let (origin, tick_count) =
            (from - first_tick as f64 * TICK_MS, first_tick + PLAN_TICKS + TICKS_AHEAD);
        let track = Track::gather(timeline, person, t, origin, tick_count);
        let valid = (from.max(track.shown.0), (from + PLAN_TICKS as f64 * TICK_MS).min(track.shown.1));
        let scale = look.scale();

        let gaits = gait::gaits(timeline, person.ix, &track);
        let start = first_tick.min((track.last().secs / TICK_SECS) as usize).saturating_sub(COMPANY_TICKS.0);
        let mut company = vec![Default::default(); start];
        company.extend(company::gather(timeline, person.ix, &track, start..first_tick + COMPANY_TICKS.1));
        let mut cues = cues::cues(timeline, person.ix, look, &track);
        let mut phase = Phase::of(&track, scale, look.role == Role::Keeper);
        for cue in cues.iter_mut().filter(|cue| cue.swings_a_foot()) {
            cue.side = phase.meet(cue.moment, cue.side);
        }

        let last_seen = track.last();
        let stepping =
            ((track.secs(valid.0) - 0.25).min(last_seen.secs), track.secs(valid.1).min(last_seen.secs));
        let path = Path::of(&track, &gaits, &cues, look, timeline.field_size(), &company, stepping.0);
        let reads = Track::reads(origin, tick_count);
        let steps = Steps::plan(&path, &phase, &cues, look, stepping);
        Self {
            origin,
            reads,
            valid,
            last_cut: track.shown.0,
            last_seen,
            scale,
            gaits,
            cues,
            phase,
            path,
            steps,
            measured: Measured::plan(timeline, person.ix, valid, track.shown, scale),
        }
    }

    pub fn covers(&self, t: f64) -> bool {
        (self.valid.0..self.valid.1).contains(&t)
    }

    pub fn is_unbroken_since(&self, t: f64) -> bool {
        self.last_cut <= t
    }

    /// The stream times whose frames and events the plan was made from.
    pub fn reads(&self) -> (f64, f64) {
        self.reads
    }

    /// His body as it was measured, if it was.
    pub fn captured(&self, t: f64) -> Option<Captured> {
        self.measured.as_ref()?.at(t, 1.0 - self.unseen(((t - self.origin) / 1000.0) as f32))
    }

    /// From 0 to 1, as the time since his last frame grows.
    fn unseen(&self, clock: f32) -> f32 {
        ease(0.15, 0.6, clock - self.last_seen.secs)
    }

    pub fn pose(&self, look: &Look, t: f64) -> Posed {
        let clock = ((t - self.origin) / 1000.0) as f32;
        let secs = clock.min(self.last_seen.secs);
        let body = self.path.body(secs);
        let root = Root { pos: body.pos, yaw: body.yaw, scale: self.scale };
        let feet = [0, 1].map(|side| self.steps.foot(side, secs, &body));
        let mut now = Moment { t, secs, look, root, body, phase: self.phase.at(secs), feet };
        let mut pose = locomotion::pose(&now);
        let mut gait = self.gaits[((secs / TICK_SECS + 0.002) as usize).min(self.gaits.len() - 1)];

        // With no frames to go on he stops where he was last seen, rather than hang in mid-stride.
        let unseen = self.unseen(clock);
        if unseen > 0.0 {
            pose = pose.stepped_to(Pose::STANDING, unseen);
            now.root.pos = root.pos.lerp(self.last_seen.pos, unseen);
            now.root.yaw += wrap_angle(self.last_seen.facing - root.yaw) * unseen;
            now.body.vel *= 1.0 - unseen;
            gait = Gait::Idle;
        }

        let grip =
            self.cues.iter().map(|cue| moves::play(cue, clock, &now, &mut pose)).fold(Vec2::ZERO, Vec2::max);
        let action = self
            .cues
            .iter()
            .rfind(|cue| (cue.start..cue.end).contains(&(clock + 2e-4)))
            .map(|cue| cue.action);
        let planted = feet.map(|foot| foot.swing.is_none() && unseen == 0.0);
        Posed { root: now.root, planted, pose, vel: now.body.vel, gait, action, grip }
    }
}
