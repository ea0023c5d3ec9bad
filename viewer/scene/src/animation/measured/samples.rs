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

#[derive(Clone, Copy)]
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

/// Samples from `first` milliseconds, for as long as his frames go on and until `until`. They lie on one run.
pub fn gather(timeline: &Timeline, ix: PersonIx, first: f64, until: f64, run: (f64, f64)) -> Vec<Sample> {
    let frames =
        timeline.frames_between((first - BRIDGED_MS).max(run.0), (until + BRIDGED_MS).min(run.1 - 1.0));
    let (mut places, mut skeletons) = (Vec::new(), Vec::new());
    for frame in frames {
        places.extend(frame.person(ix).map(|placed| (frame.t() as f64, placed.pos)));
        skeletons.extend(frame.skeleton(ix).map(|skeleton| (frame.t() as f64, skeleton)));
    }
    let Some(&(last, _)) = places.last().filter(|_| !skeletons.is_empty()) else { return Vec::new() };
    let mut sample = Sample { pos: Vec2::ZERO, points: Points::default(), known: 0 };
    let count = ((until.min(last) - first) / STEP_MS).ceil().max(1.0) as usize + 1;
    let times = (0..count).map(|index| first + index as f64 * STEP_MS);
    let mut samples: Vec<Sample> = times
        .map(|t| {
            let (from, to, share) = around(&places, t);
            sample.pos = from.1.lerp(to.1, share.clamp(-1.0, 2.0));
            let held = sample.points;
            read(&mut sample, &skeletons, t);
            sample.drop_impossible_bones();
            for landmark in
                Landmark::ALL.into_iter().filter(|&landmark| sample.known >> landmark as u32 & 1 == 0)
            {
                sample.points[landmark as usize] = held[landmark as usize];
            }
            sample.complete();
            sample
        })
        .collect();
    drop_glitches(&mut samples);
    smooth(&samples)
}

/// The two entries nearest to `t` on either side, or the two at the end that it is beyond, and its share of the way.
fn around<T: Copy>(entries: &[(f64, T)], t: f64) -> ((f64, T), (f64, T), f32) {
    let next = entries.partition_point(|entry| entry.0 <= t).max(1).min(entries.len() - 1);
    let (from, to) = (entries[next.saturating_sub(1)], entries[next]);
    (from, to, ((t - from.0) / (to.0 - from.0).max(1.0)) as f32)
}

fn read(sample: &mut Sample, skeletons: &[(f64, &Skeleton)], t: f64) {
    let (from, to, share) = around(skeletons, t);
    let nearer = if share < 0.5 { from } else { to };
    let is_near = (nearer.0 - t).abs() < STEP_MS;
    let is_bridged = to.0 - from.0 <= BRIDGED_MS && (is_near || (0.0..=1.0).contains(&share));
    sample.known = 0;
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
fn drop_glitches(samples: &mut [Sample]) {
    let mut mended = Vec::new();
    for (index, near) in samples.array_windows::<5>().enumerate() {
        for point in steady(near) {
            let places = near.each_ref().map(|sample| sample.points[point]);
            if places[2].distance(places[1]).max(places[2].distance(places[3])) > GLITCH_METRES {
                let median = Vec3::from([0, 1, 2].map(|axis| {
                    let mut values = places.map(|place| place[axis]);
                    values.sort_by(f32::total_cmp);
                    values[2]
                }));
                mended.extend((median.distance(places[2]) > GLITCH_METRES).then_some((
                    index + 2,
                    point,
                    median,
                )));
            }
        }
    }
    mended.into_iter().for_each(|(index, point, median)| samples[index].points[point] = median);
}

/// Savitzky and Golay's five-point parabola, which keeps the peaks of a sprinter's stride.
fn smooth(samples: &[Sample]) -> Vec<Sample> {
    let fit = |[a, b, c, d, e]: [Vec3; 5]| (c * 17.0 + (b + d) * 12.0 - (a + e) * 3.0) / 35.0;
    let mut smoothed = samples.to_vec();
    for (near, middle) in samples.array_windows::<5>().zip(smoothed.iter_mut().skip(2)) {
        middle.pos = fit(near.each_ref().map(|sample| sample.pos.extend(0.0))).truncate();
        for point in steady(near) {
            middle.points[point] = fit(near.each_ref().map(|sample| sample.points[point]));
        }
    }
    smoothed
}

/// From 0 to 1: how much of the moment up to a sample has had all these points.
pub fn presence(samples: &[Sample], index: usize, landmarks: &[Landmark]) -> f32 {
    let has = |back: &usize| samples[index.saturating_sub(*back)].has(landmarks);
    ease(0.1, 0.9, (0..FADE_SAMPLES).filter(has).count() as f32 / FADE_SAMPLES as f32)
}
