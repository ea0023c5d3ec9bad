//! A value at evenly spaced points of the pitch, edges included.

use glam::{UVec2, Vec2};

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub pitch: Vec2,
    /// Points along x and y: two or more each.
    pub points: UVec2,
    /// Row by row, from (−x, −y).
    pub values: Vec<f32>,
}

impl Grid {
    pub fn from_fn(pitch: Vec2, points: UVec2, mut value: impl FnMut(Vec2) -> f32) -> Self {
        let mut grid = Self { pitch, points: points.max(UVec2::splat(2)), values: Vec::new() };
        grid.values = grid.places().map(&mut value).collect();
        grid
    }

    /// Where each of `values` lies.
    pub fn places(&self) -> impl Iterator<Item = Vec2> + use<> {
        let (points, spacing, corner) = (self.points, self.spacing(), -self.pitch / 2.0);
        (0..points.y)
            .flat_map(move |y| (0..points.x).map(move |x| corner + UVec2::new(x, y).as_vec2() * spacing))
    }

    fn spacing(&self) -> Vec2 {
        self.pitch / (self.points - 1).as_vec2()
    }

    /// Adds to the nearest point. A place off the pitch is dropped.
    pub(crate) fn add(&mut self, place: Vec2, amount: f32) {
        if place.abs().cmple(self.pitch / 2.0).all() {
            let point = ((place + self.pitch / 2.0) / self.spacing() + 0.5).as_uvec2().min(self.points - 1);
            self.values[(point.y * self.points.x + point.x) as usize] += amount;
        }
    }

    /// A Gaussian blur, `sigma` grid steps wide.
    pub(crate) fn blur(&mut self, sigma: f32) {
        let reach = (3.0 * sigma) as i32;
        let weights: Vec<f32> =
            (-reach..=reach).map(|step| (-0.5 * (step as f32 / sigma).powi(2)).exp()).collect();
        let total: f32 = weights.iter().sum();
        let points = self.points.as_ivec2();
        for (stride, count) in [(1, points.x), (points.x, points.y)] {
            let blurred = |index: i32| {
                let along = index / stride % count;
                let taps =
                    (-reach..=reach).zip(&weights).filter(|(step, _)| (0..count).contains(&(along + step)));
                taps.map(|(step, weight)| weight * self.values[(index + step * stride) as usize]).sum::<f32>()
                    / total
            };
            self.values = (0..points.x * points.y).map(blurred).collect();
        }
    }
}
