//! A person's skeletons on an even grid of time, with gaps bridged, glitches dropped and noise smoothed.
//!
//! Every filter reads only a fixed number of neighbours, and at most two ahead. So each plan finds the same
//! values, and the edge of a live stream changes few of them.

use glam::{Vec2, Vec3};
use touchline_model::{Landmark, PersonIx, Skeleton, Timeline};

use super::super::curve::ease;

pub const STEP_MS: f64 = 40.0;
pub const STEP_SECS: f32 = 0.04;
/// A longer gap is a drop-out.
pub const BRIDGED_MS: f64 = 260.0;
/// A part of the body takes this many samples to change between measured and made-up motion.
const FADE_SAMPLES: usize = 8;
/// A point this far from the median of its neighbours has jumped there and back.
const GLITCH_METRES: f32 = 0.3;

pub type Points = [Vec3; Landmark::COUNT];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sample {
    /// Where the stream has him. The points are measured from here.
    pub pos: Vec2,
    /// One that is missing stays where it last was.
    pub points: Points,
    /// A bit for each point that is measured.
    known: u32,
}

impl Sample {
    pub fn has(&self, landmarks: &[Landmark]) -> bool {
        landmarks.iter().all(|&landmark| self.known >> landmark as u32 & 1 == 1)
    }

    pub fn at(&self, landmark: Landmark) -> Vec3 {
        self.points[landmark as usize]
    }

    fn set(&mut self, landmark: Landmark, point: Vec3) {
        self.points[landmark as usize] = point;
        self.known |= 1 << landmark as u32;
    }

    /// The next sample, which is at `t`.
    fn followed_by(&self, places: &[(f64, Vec2)], skeletons: &[(f64, &Skeleton)], t: f64) -> Self {
        let mut next = Self { known: 0, ..*self };
        if let Some((from, to, share)) = around(places, t) {
            next.pos = from.1.lerp(to.1, share.clamp(-1.0, 2.0));
        }
        read(&mut next, skeletons, t);
        next.drop_impossible_bones();
        for point in (0..Landmark::COUNT).filter(|point| next.known >> point & 1 == 0) {
            next.points[point] = self.points[point];
        }
        next.complete();
        next
    }

    /// Drops each point that its bone could not reach, with all that hang from it.
    fn drop_impossible_bones(&mut self) {
        use Landmark::*;
        let mut dropped = 0_u32;
        for landmark in Landmark::ALL {
            let Some(parent) = landmark.parent() else { continue };
            let lengths = match landmark {
                LeftKnee | RightKnee | LeftAnkle | RightAnkle => 0.15..0.68,
                LeftElbow | RightElbow | LeftWrist | RightWrist => 0.08..0.5,
                Neck => 0.2..0.95,
                _ => 0.02..0.45,
            };
            let is_wrong = self.has(&[landmark, parent])
                && !lengths.contains(&self.at(landmark).distance(self.at(parent)));
            dropped |= (u32::from(is_wrong) | dropped >> parent as u32 & 1) << landmark as u32;
        }
        self.known &= !dropped;
    }

    /// Fills in what a provider with fewer points leaves out.
    fn complete(&mut self) {
        use Landmark::*;
        if !self.has(&[Neck]) && self.has(&[LeftShoulder, RightShoulder]) {
            self.set(Neck, self.at(LeftShoulder).midpoint(self.at(RightShoulder)));
        }
        let across = self.at(LeftHip) - self.at(RightHip);
        for (shoulder, sign) in [(LeftShoulder, 1.0), (RightShoulder, -1.0)] {
            if !self.has(&[shoulder]) && self.has(&[Neck]) {
                self.points[shoulder as usize] = self.at(Neck) + across * sign;
            }
        }
        for [_, knee, ankle, heel, toe] in Landmark::LEGS {
            if !self.has(&[knee, ankle]) {
                continue;
            }
            let shin = (self.at(knee) - self.at(ankle)).normalize_or(Vec3::Z);
            let up = (shin + Vec3::Z * 2.0 * ease(0.7, 0.95, shin.z)).normalize_or(Vec3::Z);
            let forward = across.cross(up).normalize_or(Vec3::X);
            if !self.has(&[toe]) {
                self.set(toe, self.at(ankle) + forward * 0.17 - up * 0.09);
            }
            if !self.has(&[heel]) {
                let along = (self.at(toe) - self.at(ankle)).reject_from_normalized(up).normalize_or(forward);
                self.set(heel, self.at(ankle) - along * 0.05 - up * 0.075);
            }
        }
    }
}

/// The samples of one unbroken run. They grow with the stream, and come out as if it had all been read at once.
#[derive(Clone, Default)]
pub struct Samples {
    /// As read, and how many of those no later frame can change.
    raw: Vec<Sample>,
    settled: usize,
    mended: Vec<Sample>,
    pub smooth: Vec<Sample>,
}

impl Samples {
    /// Reads from `first` milliseconds, for as long as his frames go on and until `until`. Gives the place of the
    /// first smooth sample that is new or has changed.
    pub fn read(
        &mut self,
        timeline: &Timeline,
        ix: PersonIx,
        (first, until): (f64, f64),
        run: (f64, f64),
    ) -> usize {
        let time = |index: usize| first + index as f64 * STEP_MS;
        let frames = timeline.frames_between(
            (time(self.settled) - BRIDGED_MS).max(run.0),
            (until + BRIDGED_MS).min(run.1 - 1.0),
        );
        let (mut places, mut skeletons) = (Vec::with_capacity(32), Vec::with_capacity(32));
        for frame in frames {
            places.extend(frame.person(ix).map(|placed| (frame.t() as f64, placed.pos)));
            skeletons.extend(frame.skeleton(ix).map(|skeleton| (frame.t() as f64, skeleton)));
        }
        let Some(&(last, _)) = places.last() else { return self.smooth.len() };
        let count = ((until.min(last) - first) / STEP_MS).ceil().max(1.0) as usize + 1;
        let fresh = self.settled;
        self.raw.truncate(fresh);
        for index in fresh..count {
            let before = self.raw.last().copied().unwrap_or_default();
            self.raw.push(before.followed_by(&places, &skeletons, time(index)));
        }
        // A sample reads the skeletons on either side of it, or else the next two.
        let known = skeletons.iter().nth_back(1).map_or(f64::MIN, |entry| entry.0).max(last - BRIDGED_MS);
        self.settled += (fresh..count).take_while(|&index| time(index) < known).count();

        let mended = refilter(&self.raw, fresh, &mut self.mended, without_glitches);
        refilter(&self.mended, mended, &mut self.smooth, smoothed)
    }
}

/// Brings `output` up to date with an `input` that has changed from `changed` on, and says from where it has
/// changed in turn. The two samples at each end pass as they are.
fn refilter(
    input: &[Sample],
    changed: usize,
    output: &mut Vec<Sample>,
    filter: impl Fn(&[Sample; 5]) -> Sample,
) -> usize {
    let mut first_change = output.len();
    for index in changed.saturating_sub(2)..input.len() {
        let near = index.checked_sub(2).and_then(|start| input[start..].first_chunk());
        let sample = near.map_or(input[index], &filter);
        match output.get_mut(index) {
            Some(old) if *old == sample => {}
            Some(old) => (*old, first_change) = (sample, first_change.min(index)),
            None => output.push(sample),
        }
    }
    first_change
}

type Between<T> = ((f64, T), (f64, T), f32);

/// The two entries nearest to `t` on either side, or the two at the end that it is beyond, and its share of the way.
/// Those too far off to be bridged do not count.
fn around<T: Copy>(entries: &[(f64, T)], t: f64) -> Option<Between<T>> {
    let entries = &entries[entries.partition_point(|entry| entry.0 < t - BRIDGED_MS)
        ..entries.partition_point(|entry| entry.0 <= t + BRIDGED_MS)];
    let next = entries.partition_point(|entry| entry.0 <= t).max(1).min(entries.len().checked_sub(1)?);
    let (from, to) = (entries[next.saturating_sub(1)], entries[next]);
    Some((from, to, ((t - from.0) / (to.0 - from.0).max(1.0)) as f32))
}

fn read(sample: &mut Sample, skeletons: &[(f64, &Skeleton)], t: f64) {
    let Some((from, to, share)) = around(skeletons, t) else { return };
    let nearer = if share < 0.5 { from } else { to };
    let is_near = (nearer.0 - t).abs() < STEP_MS;
    let is_bridged = to.0 - from.0 <= BRIDGED_MS && (is_near || (0.0..=1.0).contains(&share));
    for landmark in Landmark::ALL {
        match (from.1.point(landmark), to.1.point(landmark)) {
            (Some(from), Some(to)) if is_bridged => {
                sample.set(landmark, from.lerp(to, share.clamp(-1.0, 2.0)))
            }
            _ => nearer
                .1
                .point(landmark)
                .filter(|_| is_near)
                .into_iter()
                .for_each(|at| sample.set(landmark, at)),
        }
    }
}

/// The points that are measured in a sample and in the two on each side of it.
fn steady(near: &[Sample; 5]) -> impl Iterator<Item = usize> + use<> {
    let known = near.iter().fold(u32::MAX, |known, sample| known & sample.known);
    (0..Landmark::COUNT).filter(move |point| known >> point & 1 == 1)
}

/// Hampel's filter. A limb that is only moving fast is its own median.
fn without_glitches(near: &[Sample; 5]) -> Sample {
    let mut middle = near[2];
    for point in steady(near) {
        let jump = |other: usize| middle.points[point].distance_squared(near[other].points[point]);
        if jump(1).max(jump(3)) > GLITCH_METRES * GLITCH_METRES {
            let median = Vec3::from([0, 1, 2].map(|axis| {
                let mut values = near.each_ref().map(|sample| sample.points[point][axis]);
                values.sort_by(f32::total_cmp);
                values[2]
            }));
            if median.distance(middle.points[point]) > GLITCH_METRES {
                middle.points[point] = median;
            }
        }
    }
    middle
}

/// Savitzky and Golay's five-point parabola, which keeps the peaks of a sprinter's stride.
fn smoothed(near: &[Sample; 5]) -> Sample {
    let [a, b, c, d, e] = near;
    let fit =
        |a: Vec3, b: Vec3, c: Vec3, d: Vec3, e: Vec3| (c * 17.0 + (b + d) * 12.0 - (a + e) * 3.0) / 35.0;
    let place = |sample: &Sample| sample.pos.extend(0.0);
    let mut middle = Sample { pos: fit(place(a), place(b), place(c), place(d), place(e)).truncate(), ..*c };
    for at in steady(near) {
        middle.points[at] = fit(a.points[at], b.points[at], c.points[at], d.points[at], e.points[at]);
    }
    middle
}

/// From 0 to 1: how much of the moment up to a sample has had all these points.
pub fn presence(samples: &[Sample], index: usize, landmarks: &[Landmark]) -> f32 {
    let has = |back: &usize| samples[index.saturating_sub(*back)].has(landmarks);
    ease(0.1, 0.9, (0..FADE_SAMPLES).filter(has).count() as f32 / FADE_SAMPLES as f32)
}
