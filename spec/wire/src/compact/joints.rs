//! Skeletons. In version 1 they follow the rest of a frame, so a decoder that knows nothing of them stops before them.
//!
//! Each point is taken from its parent, since a limb moves as one, and carried on at three quarters of its last
//! velocity. The misses are small and fall off geometrically, which suits a Rice code.

use touchline_model::glam::IVec3;
use touchline_model::{Landmark, Skeleton};

use super::bits::{BitReader, BitWriter, rice_bits};

const ORDER_BITS: u32 = 3;
/// In centimetres. No skeleton has a longer bone, or a larger miss.
const MAX_MISS: i64 = 10_000;

/// Each point less its parent, or zero where it is missing.
type Bones = [IVec3; Landmark::COUNT];

#[derive(Clone, Copy, Default)]
struct Past {
    /// A bit for each point that he had, the first lowest.
    known: u32,
    last: Bones,
    before: Bones,
}

impl Past {
    fn guess(&self, point: usize) -> IVec3 {
        self.last[point] + (self.last[point] - self.before[point]) * 3 / 4
    }

    fn then(&mut self, known: u32, bones: Bones) {
        *self = Self { known, last: bones, before: if known == self.known { self.last } else { bones } };
    }
}

/// Everyone's last two skeletons since the keyframe.
#[derive(Default)]
pub(super) struct Joints(Vec<Past>);

impl Joints {
    /// Writes nothing, and gives false, for a frame with no skeletons.
    pub fn write(&mut self, out: &mut BitWriter, skeletons: &[Option<Skeleton>]) -> bool {
        if skeletons.iter().all(Option::is_none) {
            self.0.clear();
            return false;
        }
        out.flag(true);
        self.0.resize(skeletons.len(), Past::default());
        for (past, skeleton) in self.0.iter_mut().zip(skeletons) {
            let points = Landmark::ALL.map(|landmark| skeleton.as_ref()?.centimetres(landmark));
            let known = points.iter().rev().fold(0, |known, point| known << 1 | u32::from(point.is_some()));
            if out.flag(known != past.known) && out.flag(known != 0) {
                out.bits(known.into(), Landmark::COUNT as u32);
            }
            let bones: Bones = std::array::from_fn(|point| {
                points[point].map_or(IVec3::ZERO, |place| place - parent(&points, point))
            });
            if known != 0 {
                let misses = each(known).flat_map(|point| (bones[point] - past.guess(point)).to_array());
                let misses: Vec<i64> = misses.map(i64::from).collect();
                let cost = |&order: &u32| misses.iter().map(|&miss| rice_bits(miss, order)).sum::<u32>();
                let order = (0..1 << ORDER_BITS).min_by_key(cost).unwrap_or_default();
                out.bits(order.into(), ORDER_BITS);
                misses.iter().for_each(|&miss| out.rice(miss, order));
            }
            past.then(known, bones);
        }
        true
    }

    /// Empty if the frame has none.
    pub fn read(&mut self, bits: &mut BitReader, people: usize) -> Option<Vec<Option<Skeleton>>> {
        self.0.resize(if bits.flag() == Some(true) { people } else { 0 }, Past::default());
        let mut skeletons = Vec::with_capacity(self.0.len());
        for past in &mut self.0 {
            let known = match bits.flag()? {
                false => past.known,
                true if bits.flag()? => bits.bits(Landmark::COUNT as u32)? as u32,
                true => 0,
            };
            let order = if known == 0 { 0 } else { bits.bits(ORDER_BITS)? as u32 };
            let (mut points, mut bones) = ([None; Landmark::COUNT], Bones::default());
            for point in each(known) {
                let mut miss = || Some(bits.rice(order).filter(|miss| miss.abs() <= MAX_MISS)? as i32);
                let bone = past.guess(point) + IVec3::new(miss()?, miss()?, miss()?);
                bones[point] = (i64::from(bone.abs().max_element()) <= MAX_MISS).then_some(bone)?;
                points[point] = Some(parent(&points, point) + bone);
            }
            past.then(known, bones);
            skeletons.push(Skeleton::from_centimetres(|landmark| points[landmark as usize]));
        }
        Some(skeletons)
    }
}

fn each(known: u32) -> impl Iterator<Item = usize> {
    (0..Landmark::COUNT).filter(move |point| known >> point & 1 == 1)
}

fn parent(points: &[Option<IVec3>; Landmark::COUNT], point: usize) -> IVec3 {
    Landmark::ALL[point].parent().and_then(|parent| points[parent as usize]).unwrap_or_default()
}
