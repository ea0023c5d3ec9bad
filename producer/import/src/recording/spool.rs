//! Frames between being read and being streamed.
//!
//! A stream must name everyone before its first frame, and several formats are ordered by object and not by
//! time, so files are read to the end first. Positions go into buckets of a few seconds each, in a temporary
//! file where there is a disk; reading back sorts one bucket at a time.

use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Bound;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use touchline_model::{Millis, Side, Skeleton};

use super::{Axes, Frame, Placed, Posed, Who};
use crate::limits::{Limit, MAX_POSITIONS, MAX_POSITIONS_AT_ONCE, MAX_SPREAD_MS};

const BUCKET_MS: Millis = 16_384;
const MAX_PENDING_SAMPLES: usize = 1 << 18;
/// No period lasts so long that a frame can be this far from its middle.
const MAX_BUCKETS_FROM_MIDDLE: u64 = (2 * 3_600_000 / BUCKET_MS) as u64;
/// Metres from the centre spot beyond which a position is noise.
const MAX_DISTANCE: f32 = 1000.0;

/// Values of `Sample::subject` other than a [`Who`].
const ESTIMATED: u16 = 1 << 14;
/// His hips. The samples that follow are the bytes of his skeleton.
const POSED: u16 = 1 << 13;
const SKELETON_SAMPLES: usize = Skeleton::BYTES.div_ceil(size_of::<[f32; 3]>());
const BALL: u16 = u16::MAX;
const STATUS: u16 = u16::MAX - 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Sample {
    ms_into_bucket: u16,
    subject: u16,
    /// A position; or for `STATUS`, the live flag, the side in possession and the carrier, each −1 if unknown.
    values: [f32; 3],
}

/// A period, and a count of `BUCKET_MS`.
type Key = (u8, i64);

struct Bucket {
    span: (Millis, Millis),
    count: usize,
    /// Offsets into the file, with the number of samples at each.
    stored: Vec<(u64, usize)>,
    pending: Vec<Sample>,
}

#[derive(Default)]
pub struct Spool {
    buckets: BTreeMap<Key, Bucket>,
    pending_samples: usize,
    samples: usize,
    pub limit_passed: Option<Limit>,
    is_in_memory: bool,
    file: Option<File>,
    failure: Option<io::Error>,
}

/// A place in a [`Spool`], from which frames come in order of period and time.
#[derive(Default)]
pub struct Cursor {
    bucket: Option<Key>,
    frames: VecDeque<Frame>,
    /// Positions dropped for being nowhere near a pitch.
    pub wild_positions: u64,
    /// Positions given again, differently, for the same person and time. The later one is kept.
    pub conflicts: u64,
}

impl Spool {
    pub fn in_memory() -> Self {
        Self { is_in_memory: true, ..Self::default() }
    }

    pub fn push(&mut self, frame: &Frame) {
        let bucket = self.buckets.entry((frame.period, frame.t.div_euclid(BUCKET_MS))).or_insert_with(|| {
            Bucket { span: (frame.t, frame.t), count: 0, stored: Vec::new(), pending: Vec::new() }
        });
        let (ms_into_bucket, before) = (frame.t.rem_euclid(BUCKET_MS) as u16, bucket.pending.len());
        let mut add = |subject, values| bucket.pending.push(Sample { ms_into_bucket, subject, values });
        for placed in &frame.people {
            add(placed.who | if placed.estimated { ESTIMATED } else { 0 }, placed.pos.extend(0.0).to_array());
        }
        for posed in &frame.skeletons {
            let mut parts = [[0.0_f32; 3]; SKELETON_SAMPLES];
            bytemuck::bytes_of_mut(&mut parts)[..Skeleton::BYTES].copy_from_slice(&posed.skeleton.to_bytes());
            add(posed.who | POSED, posed.hips.extend(0.0).to_array());
            parts.into_iter().for_each(|part| add(POSED, part));
        }
        if let Some(ball) = frame.ball {
            add(BALL, ball.to_array());
        }
        let status = [frame.live.map(u16::from), frame.possession.map(|side| side as u16), frame.carrier];
        if frame.people.is_empty() && frame.skeletons.is_empty() || status != [None; 3] {
            add(STATUS, status.map(|value| value.map_or(-1.0, f32::from)));
        }
        let added = bucket.pending.len() - before;
        bucket.span = (bucket.span.0.min(frame.t), bucket.span.1.max(frame.t));
        bucket.count += added;
        self.pending_samples += added;
        self.samples += added - SKELETON_SAMPLES * frame.skeletons.len();
        if bucket.count > MAX_POSITIONS_AT_ONCE {
            self.limit_passed = Some(Limit::PositionsAtOnce);
        } else if self.samples > MAX_POSITIONS {
            self.limit_passed = Some(Limit::Positions);
        } else if self.buckets.len() as Millis > MAX_SPREAD_MS / BUCKET_MS {
            self.limit_passed = Some(Limit::Spread);
        }
        if self.pending_samples >= MAX_PENDING_SAMPLES
            && let Err(failure) = self.store()
        {
            self.buckets.clear();
            self.failure = Some(failure);
        }
    }

    fn store(&mut self) -> io::Result<()> {
        self.pending_samples = 0;
        if self.is_in_memory {
            self.buckets.values_mut().for_each(|bucket| bucket.pending.shrink_to_fit());
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let mut offset = file.seek(SeekFrom::End(0))?;
        for bucket in self.buckets.values_mut().filter(|bucket| !bucket.pending.is_empty()) {
            let samples = std::mem::take(&mut bucket.pending);
            file.write_all(bytemuck::cast_slice(&samples))?;
            bucket.stored.push((offset, samples.len()));
            offset += size_of_val(&samples[..]) as u64;
        }
        Ok(())
    }

    /// Whether everything pushed was kept.
    pub fn check(&mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// The first and last time of each period, leaving out strays.
    pub fn spans(&self) -> BTreeMap<u8, (Millis, Millis)> {
        let (strays, mut spans) = (self.strays(), BTreeMap::new());
        for (key, bucket) in self.buckets.iter().filter(|(key, _)| strays.binary_search(key).is_err()) {
            spans.entry(key.0).or_insert(bucket.span).1 = bucket.span.1;
        }
        spans
    }

    /// Drops what is hours away from the rest of its period, and returns how many samples that was.
    pub fn drop_strays(&mut self) -> usize {
        self.strays().iter().filter_map(|key| self.buckets.remove(key)).map(|bucket| bucket.count).sum()
    }

    fn strays(&self) -> Vec<Key> {
        let counts: Vec<_> = self.buckets.iter().map(|(&key, bucket)| (key, bucket.count)).collect();
        let strays = counts.chunk_by(|a, b| a.0.0 == b.0.0).flat_map(|period| {
            let mut to_middle = period.iter().map(|(_, count)| count).sum::<usize>() / 2;
            let middle = period
                .iter()
                .find(|(_, count)| to_middle.checked_sub(*count).map(|rest| to_middle = rest).is_none());
            let middle = middle.map_or(0, |(key, _)| key.1);
            period
                .iter()
                .map(|(key, _)| *key)
                .filter(move |key| key.1.abs_diff(middle) > MAX_BUCKETS_FROM_MIDDLE)
        });
        strays.collect()
    }

    /// The next frame, in centred metres.
    pub fn next(&mut self, cursor: &mut Cursor, axes: &Axes) -> io::Result<Option<Frame>> {
        if cursor.frames.is_empty() {
            let after = cursor.bucket.map_or(Bound::Unbounded, Bound::Excluded);
            let Some((&key, bucket)) = self.buckets.range((after, Bound::Unbounded)).next() else {
                return Ok(None);
            };
            let mut samples = Vec::with_capacity(bucket.count);
            for &(offset, count) in &bucket.stored {
                let (file, start) = (self.file.as_mut().expect("stored samples have a file"), samples.len());
                samples.resize(start + count, Sample::zeroed());
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(bytemuck::cast_slice_mut(&mut samples[start..]))?;
            }
            samples.extend_from_slice(&bucket.pending);
            samples.sort_by_key(|sample| sample.ms_into_bucket);
            cursor.bucket = Some(key);
            for instant in samples.chunk_by(|a, b| a.ms_into_bucket == b.ms_into_bucket) {
                let frame = Frame::new(key.0, key.1 * BUCKET_MS + Millis::from(instant[0].ms_into_bucket));
                cursor.assemble(frame, instant, axes);
            }
        }
        Ok(cursor.frames.pop_front())
    }
}

impl Cursor {
    fn assemble(&mut self, mut frame: Frame, samples: &[Sample], axes: &Axes) {
        let mut samples = samples.iter();
        while let Some(&Sample { subject, values, .. }) = samples.next() {
            if subject == STATUS {
                let [live, side, carrier] = values.map(|value| (value >= 0.0).then_some(value as Who));
                frame.live = live.map(|live| live == 1).or(frame.live);
                frame.possession = side.map(|side| Side::BOTH[usize::from(side)]).or(frame.possession);
                frame.carrier = carrier.or(frame.carrier);
                continue;
            }
            let pos = axes.ball(Vec3::from(values));
            let skeleton = (subject != BALL && subject & POSED != 0).then(|| {
                let parts =
                    [(); SKELETON_SAMPLES].map(|()| samples.next().map_or([0.0; 3], |part| part.values));
                Skeleton::from_bytes(bytemuck::from_bytes(&bytemuck::bytes_of(&parts)[..Skeleton::BYTES]))
            });
            if !(pos.x.abs() < MAX_DISTANCE && pos.y.abs() < MAX_DISTANCE) || pos.z.abs() > MAX_DISTANCE {
                self.wild_positions += 1;
            } else if subject == BALL {
                frame.ball = Some(pos);
            } else if let Some(skeleton) = skeleton {
                frame.skeletons.push(Posed { who: subject & !POSED, hips: pos.truncate(), skeleton });
            } else {
                let (who, estimated) = (subject & !ESTIMATED, subject & ESTIMATED != 0);
                frame.people.push(Placed { who, pos: pos.truncate(), estimated });
            }
        }
        for &Posed { who, hips, .. } in frame.skeletons.iter().rev() {
            if frame.people.iter().all(|placed| placed.who != who) {
                frame.people.push(Placed { who, pos: hips, estimated: false });
            }
        }
        frame.people.sort_by_key(|placed| placed.who);
        frame.people.dedup_by(|later, earlier| {
            let is_repeat = later.who == earlier.who;
            if is_repeat {
                self.conflicts += u64::from(later.pos.distance(earlier.pos) > 1.0);
                *earlier = *later;
            }
            is_repeat
        });
        self.frames.push_back(frame);
    }
}
