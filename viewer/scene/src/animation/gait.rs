//! The locomotion states, and the rhythm of the feet.
//!
//! A stride's phase is the sum of its rate over all the time before, which a seek cannot afford to add up.
//! So the sum restarts at anchors fixed in stream time, and what was left over at an anchor, at most half a
//! stride, is spread evenly over the time to the next. The phase stays continuous and remembers only two anchors.

use glam::{FloatExt, Vec2};
use touchline_model::{PersonIx, Timeline};

use super::curve::{ease, lookup};
use super::track::{TICK_SECS, Track, at};

/// Ticks from one anchor to the next.
pub const ANCHOR_TICKS: usize = 50;
/// The tick of a track's first anchor. Those before it only feed the smoothing.
pub const FIRST_ANCHOR: usize = 8;

/// The speeds in m/s at which each gait gives way to the next, and at which that one gives way back.
const THRESHOLDS: [(f32, f32); 3] = [(0.5, 0.2), (2.5, 2.1), (5.0, 4.5)];
#[rustfmt::skip]
const STEPS_PER_SECOND: [(f32, f32); 9] = [
    (0.0, 1.35), (0.7, 1.55), (1.4, 1.95), (2.0, 2.4), (2.7, 2.7), (3.5, 2.85), (5.2, 3.25), (7.0, 3.85), (9.0, 4.5),
];

/// How someone is getting about, by measured speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gait {
    #[default]
    Idle,
    Walk,
    Run,
    Sprint,
}

impl Gait {
    fn next(self, speed: f32) -> Self {
        let is_above = |&(level, &(up, down)): &(usize, &(f32, f32))| {
            if level < self as usize { speed > down } else { speed >= up }
        };
        [Self::Idle, Self::Walk, Self::Run, Self::Sprint]
            [THRESHOLDS.iter().enumerate().filter(is_above).count()]
    }

    fn depends_on_the_past(speed: f32) -> bool {
        Self::Idle.next(speed) != Self::Sprint.next(speed)
    }
}

/// The gait at each tick.
pub fn gaits(timeline: &Timeline, ix: PersonIx, track: &Track) -> Vec<Gait> {
    let mut gait = Gait::Idle;
    if track.points[0].secs <= 0.0 && Gait::depends_on_the_past(track.velocities[0].length()) {
        let mut earlier = (1..240).map_while(|back| timeline.person_at(ix, track.time(-0.5 * back as f32)));
        let decisive = earlier.find(|person| !Gait::depends_on_the_past(person.vel.length()));
        gait = gait.next(decisive.map_or(0.0, |person| person.vel.length()));
    }
    let advance = |vel: &Vec2| {
        gait = gait.next(vel.length());
        gait
    };
    track.velocities.iter().map(advance).collect()
}

/// Strides taken, at each tick: the left foot is mid-stance at whole numbers, and the right at halves.
#[derive(Clone)]
pub struct Phase(Vec<f32>);

impl Phase {
    /// Valid only from the track's second anchor on.
    pub fn of(track: &Track, scale: f32, is_keeper: bool) -> Self {
        let count = track.ticks.len();
        let rate = |index: usize| {
            let vel = track.velocities[index];
            let (before, after) =
                (track.velocities[index.max(2) - 2], track.velocities[(index + 2).min(count - 1)]);
            let speed = vel.length();
            // Steps are shorter and quicker sideways, backwards and while changing pace.
            let own = Vec2::from_angle(-track.ticks[index].facing).rotate(vel);
            let awkward = if is_keeper { 0.9 * speed } else { 1.1 * own.y.abs() + 0.45 * (-own.x).max(0.0) };
            let hurry = awkward.min(1.8) * ease(4.0, 2.2, speed) + (0.3 * before.distance(after)).min(0.8);
            (lookup(&STEPS_PER_SECOND, speed.max(after.length()) / scale) + hurry) / 2.0
        };
        let mut phases = vec![0.0; FIRST_ANCHOR];
        let (mut since_anchor, mut whole, mut owed) = (0.0_f32, 0.0, 0.0);
        for index in FIRST_ANCHOR..count {
            let place = (index - FIRST_ANCHOR) % ANCHOR_TICKS;
            if place == 0 {
                whole += since_anchor.round();
                owed = since_anchor - since_anchor.round();
                since_anchor = 0.0;
            }
            phases.push(whole + since_anchor + owed * (1.0 - place as f32 / ANCHOR_TICKS as f32));
            since_anchor += rate(index) * TICK_SECS;
        }
        Self(phases)
    }

    pub fn at(&self, secs: f32) -> f32 {
        at(&self.0, secs)
    }

    /// When the phase reaches a value.
    pub fn secs_of(&self, phase: f32) -> f32 {
        let next = self.0.partition_point(|&earlier| earlier <= phase).clamp(1, self.0.len() - 1);
        let share = (phase - self.0[next - 1]) / (self.0[next] - self.0[next - 1]).max(1e-3);
        ((next - 1) as f32 + share) * TICK_SECS
    }

    /// Adjusts the steps around `contact` so that one foot is in mid-swing then, and says which: the
    /// `preferred` one unless that would take too abrupt a change of step. Further away, the phase changes only by whole strides.
    pub fn meet(&mut self, contact: f32, preferred: usize) -> usize {
        const APPROACH: f32 = 0.9;
        const STRIKE: f32 = 0.25;
        const RECOVERY: f32 = 1.0;
        let (start, end) = (self.at(contact - APPROACH), self.at(contact + RECOVERY));
        let usual = (end - start) / (APPROACH + RECOVERY);
        let (brisk, striking) = (usual.max(1.15), (usual * 0.8).max(1.1));
        let natural = start + brisk * (APPROACH - STRIKE) + striking * STRIKE;
        let mid_swing = |foot: usize| {
            let offset = if foot == 0 { 0.5 } else { 0.0 };
            (natural - offset).round() + offset
        };
        let foot = if (mid_swing(preferred) - natural).abs() < 0.36 { preferred } else { 1 - preferred };
        let (before, after) = (mid_swing(foot) - striking * STRIKE, mid_swing(foot) + striking * STRIKE);
        let gained = (after + brisk * (RECOVERY - STRIKE) - end).round();
        let keys = [(-APPROACH, start), (-STRIKE, before), (STRIKE, after), (RECOVERY, end + gained)];
        for (index, phase) in self.0.iter_mut().enumerate() {
            match index as f32 * TICK_SECS - contact {
                since if since >= RECOVERY => *phase += gained,
                since if since > -APPROACH => *phase = lookup(&keys, since),
                _ => {}
            }
        }
        foot
    }
}

/// The share of a stride for which each foot is down. `run` goes from 0, walking, to 1.
pub fn duty(speed: f32, run: f32) -> f32 {
    let walking = lookup(&[(0.0, 0.72), (0.7, 0.65), (1.4, 0.6), (2.0, 0.55)], speed);
    walking.lerp(
        lookup(&[(2.0, 0.4), (2.7, 0.35), (3.5, 0.31), (5.2, 0.26), (7.0, 0.22), (9.0, 0.2)], speed),
        run,
    )
}
