//! A second of one person's movement, worked out ahead, so that posing any instant of it is cheap.

use glam::{Vec2, Vec3};
use touchline_model::{PersonSample, Role, Timeline, wrap_angle};

use super::action::{Action, Cue};
use super::curve::ease;
use super::gait::{self, ANCHOR_TICKS, FIRST_ANCHOR, Gait, Phase};
use super::path::{Body, Path};
use super::pose::{Pose, Root};
use super::steps::{Foot, Steps};
use super::track::{TICK_MS, TICK_SECS, Track, TrackPoint};
use super::{company, cues, locomotion, moves, signals};
use crate::Look;

/// Each span between anchors is planned in pieces this long, since a live stream needs a new plan every frame.
const PLAN_TICKS: usize = 10;
/// The first plan of a span is used from this tick, far enough past its second anchor for the steps and kicks under way.
const FIRST_TICK: usize = FIRST_ANCHOR + ANCHOR_TICKS + 32;
/// How far past its last instant a plan reads: to the next footprint, and whatever moves that.
const TICKS_AHEAD: usize = 48;
/// The others are read from this long before its first instant to this long after: all that its steps depend on.
const COMPANY_TICKS: (usize, usize) = (32, 36);
/// For this long past his last frame he holds his pose, and then he comes to stand.
pub const UNSEEN_SECS: f32 = 0.15;
const FADE_IN_MS: f32 = 500.0;

#[derive(Clone)]
pub struct Plan {
    origin: f64,
    reads: (f64, f64),
    valid: (f64, f64),
    run: (f64, f64),
    /// His run starts beside the pitch, in the middle of the stream.
    is_newcomer: bool,
    last_seen: TrackPoint,
    scale: f32,
    gaits: Vec<Gait>,
    cues: Vec<Cue>,
    phase: Phase,
    path: Path,
    steps: Steps,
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
    pub opacity: f32,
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
            run: track.shown,
            is_newcomer: signals::looks_on(track.points[0].pos, timeline.field_size())
                && timeline.frame_span().is_some_and(|(first, _)| (first as f64) < track.shown.0),
            last_seen,
            scale,
            gaits,
            cues,
            phase,
            path,
            steps,
        }
    }

    pub fn covers(&self, t: f64) -> bool {
        (self.valid.0..self.valid.1).contains(&t)
    }

    /// The stream times that it [`covers`](Self::covers).
    pub fn valid(&self) -> (f64, f64) {
        self.valid
    }

    /// The stream times between which he goes on with no cut.
    pub fn run(&self) -> (f64, f64) {
        self.run
    }

    /// The stream times whose frames and events the plan was made from.
    pub fn reads(&self) -> (f64, f64) {
        self.reads
    }

    pub fn secs_past_last_frame(&self, t: f64) -> f32 {
        ((t - self.origin) / 1000.0) as f32 - self.last_seen.secs
    }

    /// From 0 to 1, as the time since his last frame grows.
    pub fn unseen_at(&self, t: f64) -> f32 {
        ease(UNSEEN_SECS, 0.6, self.secs_past_last_frame(t))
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
        let unseen = self.unseen_at(t);
        if unseen > 0.0 {
            pose = pose.stepped_to(Pose::STANDING, unseen);
            now.root.pos = root.pos.lerp(self.last_seen.pos, unseen);
            now.root.yaw += wrap_angle(self.last_seen.facing - root.yaw) * unseen;
            now.body.vel *= 1.0 - unseen;
            gait = Gait::Idle;
        }

        // A dead ball that he holds may be tracked inside his head.
        let held = Vec2::splat(0.5) * ease(0.6, 1.0, body.posture.hold) * (1.0 - body.posture.company.live);
        let grip = self.cues.iter().map(|cue| moves::play(cue, clock, &now, &mut pose)).fold(held, Vec2::max);
        let action = self
            .cues
            .iter()
            .rfind(|cue| (cue.start..cue.end).contains(&(clock + 2e-4)))
            .map(|cue| cue.action);
        let planted = feet.map(|foot| foot.swing.is_none() && unseen == 0.0);
        let opacity = if self.is_newcomer { ease(0.0, FADE_IN_MS, (t - self.run.0) as f32) } else { 1.0 };
        Posed { root: now.root, planted, pose, vel: now.body.vel, gait, action, grip, opacity }
    }
}
