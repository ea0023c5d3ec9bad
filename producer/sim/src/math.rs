//! Curves and random numbers. The platform's own `sin` and `exp` differ in their last bits from one machine and build
//! profile to the next, and one bit changes a match, so all of those come from `libm`.

use glam::Vec2;

/// 0 at `from` and 1 at `to`, flat beyond both. `from` may be the larger.
#[inline]
pub fn ramp(x: f32, from: f32, to: f32) -> f32 {
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}

#[inline]
pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// The line through `points`, which are in order of x, flat beyond its ends.
#[inline]
pub fn curve(points: &[(f32, f32)], x: f32) -> f32 {
    let next = points[1..points.len() - 1].iter().take_while(|point| point.0 < x).count() + 1;
    let (from, to) = (points[next - 1], points[next]);
    mix(from.1, to.1, ramp(x, from.0, to.0))
}

pub fn turned(vector: Vec2, radians: f32) -> Vec2 {
    Vec2::new(libm::cosf(radians), libm::sinf(radians)).rotate(vector)
}

/// The unit vector from one point to another.
#[inline]
pub fn toward(from: Vec2, to: Vec2) -> Vec2 {
    (to - from).normalize_or(Vec2::X)
}

/// How far along the segment, from 0 to 1, is nearest to `point`.
#[inline]
pub fn nearest_share(from: Vec2, to: Vec2, point: Vec2) -> f32 {
    let along = to - from;
    ((point - from).dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0)
}

#[inline]
pub fn distance_to_segment(from: Vec2, to: Vec2, point: Vec2) -> f32 {
    from.lerp(to, nearest_share(from, to, point)).distance(point)
}

/// The item of least cost; the first of equals.
pub fn least<T: Copy>(items: impl IntoIterator<Item = T>, mut cost: impl FnMut(T) -> f32) -> Option<T> {
    items.into_iter().map(|item| (item, cost(item))).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(item, _)| item)
}

#[derive(Clone, Debug)]
pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// From 0 up to 1. Made from whole bits, so that it does not depend on how `fastrand` makes floats.
    pub fn unit(&mut self) -> f32 {
        (self.0.u32(..) >> 8) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        mix(low, high, self.unit())
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    pub fn sign(&mut self) -> f32 {
        if self.chance(0.5) { 1.0 } else { -1.0 }
    }

    /// Bell-shaped, with a standard deviation of 1 and nothing beyond 3.
    pub fn normal(&mut self) -> f32 {
        (self.unit() + self.unit() + self.unit() - 1.5) * 2.0
    }

    pub fn scatter(&mut self) -> Vec2 {
        Vec2::new(self.normal(), self.normal())
    }

    pub fn index(&mut self, count: usize) -> usize {
        self.0.u32(..count as u32) as usize
    }
}
