//! Easing, tables, blurring and splines.

use std::f64::consts::TAU;
use std::ops::{Add, Mul};

use crate::cast::chance;

/// Anything that can be blended.
pub trait Linear: Copy + Add<Output = Self> + Mul<f32, Output = Self> {
    fn mix(self, other: Self, share: f32) -> Self {
        self * (1.0 - share) + other * share
    }
}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Linear for T {}

/// Makes a struct [`Linear`], field by field.
macro_rules! linear {
    ($name:ident { $($field:ident),* } $({ $($pair:ident),* })?) => {
        impl std::ops::Add for $name {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self {
                    $($field: self.$field + other.$field,)*
                    $($($pair: [self.$pair[0] + other.$pair[0], self.$pair[1] + other.$pair[1]],)*)?
                }
            }
        }

        impl std::ops::Mul<f32> for $name {
            type Output = Self;
            #[inline]
            fn mul(self, by: f32) -> Self {
                Self { $($field: self.$field * by,)* $($($pair: [self.$pair[0] * by, self.$pair[1] * by],)*)? }
            }
        }
    };
}
pub(super) use linear;

/// 0 at `from`, 1 at `to`, and flat beyond both. `to` may be the lower.
#[inline]
pub fn ease(from: f32, to: f32, x: f32) -> f32 {
    let share = ((x - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Rises between the first two times, and falls between the last two.
#[inline]
pub fn envelope([start, full, fading, end]: [f32; 4], x: f32) -> f32 {
    ease(start, full, x) * ease(end, fading, x)
}

/// Straight lines between rows in rising order, flat beyond the ends.
pub fn lookup(rows: &[(f32, f32)], x: f32) -> f32 {
    between(rows, x, |from, to, x| (x - from) / (to - from))
}

/// Eases from each key to the next, coming to rest at each.
pub fn keyed<T: Linear>(keys: &[(f32, T)], x: f32) -> T {
    between(keys, x, ease)
}

fn between<T: Linear>(keys: &[(f32, T)], x: f32, share: impl Fn(f32, f32, f32) -> f32) -> T {
    match keys.iter().position(|key| key.0 > x) {
        Some(0) => keys[0].1,
        Some(next) => keys[next - 1].1.mix(keys[next].1, share(keys[next - 1].0, keys[next].0, x)),
        None => keys[keys.len() - 1].1,
    }
}

/// The cubic from `from` to `to` with these slopes, as `u` goes from 0 to 1.
pub fn hermite<T: Linear>(from: T, from_slope: T, to: T, to_slope: T, u: f32) -> T {
    let rest = 1.0 - u;
    from.mix(to, ease(0.0, 1.0, u)) + from_slope * (u * rest * rest) + to_slope * (-u * u * rest)
}

/// The lower of two values, with the corner rounded over `width`. Never above either.
pub fn soft_min(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (width - (a - b).abs()).max(0.0);
    a.min(b) - overlap * overlap / (4.0 * width)
}

/// A sine of stream time, so that its phase is the same in every plan.
pub fn wave(t_ms: f64, period_secs: f32, offset_cycles: f32) -> f32 {
    (((t_ms / 1000.0 / f64::from(period_secs) + f64::from(offset_cycles)).fract() * TAU) as f32).sin()
}

/// Drifts between −1 and 1, to a new value about every `secs`, in a way of its own for each `seed` and `salt`.
pub fn wander(t_ms: f64, secs: f32, seed: u32, salt: u32) -> f32 {
    let place = t_ms / (1000.0 * f64::from(secs)) + f64::from(chance(seed, salt));
    let value = |step: f64| 2.0 * chance(seed.wrapping_add(salt << 16), step as i64 as u32) - 1.0;
    let (step, share) = (place.floor(), ease(0.0, 1.0, (place - place.floor()) as f32));
    value(step) + (value(step + 1.0) - value(step)) * share
}

/// Passes of the 1-2-1 filter. Each spreads a value one place further.
pub fn blur<T: Linear>(values: &mut [T], passes: usize) {
    for _ in 0..passes {
        let Some(&(mut before)) = values.first() else { return };
        for index in 1..values.len() - 1 {
            let here = values[index];
            values[index] = (before + values[index + 1]) * 0.25 + here * 0.5;
            before = here;
        }
    }
}

/// The four neighbours of a place on a uniform cubic B-spline, which is smooth in its acceleration too.
pub struct Spline {
    first: usize,
    u: f32,
}

impl Spline {
    pub fn at(place: f32, count: usize) -> Self {
        let place = place.clamp(1.0, count as f32 - 2.001);
        Self { first: place as usize - 1, u: place.fract() }
    }

    #[inline]
    pub fn value<T: Linear>(&self, values: &[T]) -> T {
        let (u, v) = (self.u, 1.0 - self.u);
        let inner = |u: f32| 2.0 / 3.0 + u * u * (u / 2.0 - 1.0);
        self.weigh(values, [v * v * v / 6.0, inner(u), inner(v), u * u * u / 6.0])
    }

    /// The derivative, per place.
    #[inline]
    pub fn slope<T: Linear>(&self, values: &[T]) -> T {
        let (u, v) = (self.u, 1.0 - self.u);
        self.weigh(values, [-v * v / 2.0, u * (1.5 * u - 2.0), v * (2.0 - 1.5 * v), u * u / 2.0])
    }

    #[inline]
    fn weigh<T: Linear>(&self, values: &[T], weights: [f32; 4]) -> T {
        let near = &values[self.first..self.first + 4];
        near[0] * weights[0] + near[1] * weights[1] + near[2] * weights[2] + near[3] * weights[3]
    }
}
