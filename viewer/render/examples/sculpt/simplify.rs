//! Takes triangles out of a closed surface, by quadric error (Garland and Heckbert 1997).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DMat3, DMat4, DVec3, DVec4, Vec3};

use crate::surface::Surface;

pub struct Simplifier {
    points: Vec<DVec3>,
    quadrics: Vec<DMat4>,
    triangles: Vec<Option<[usize; 3]>>,
    /// The triangles round each point, some of them gone.
    fans: Vec<Vec<usize>>,
    /// How often each point has moved, which outdates the edges queued before.
    moves: Vec<u32>,
    queue: BinaryHeap<Reverse<(u64, [u32; 2], u32)>>,
    count: usize,
}

fn plane_quadric(normal: DVec3, through: DVec3) -> DMat4 {
    let plane = normal.extend(-normal.dot(through));
    DMat4::from_cols(plane * plane.x, plane * plane.y, plane * plane.z, plane * plane.w)
}

impl Simplifier {
    /// `evenness` keeps triangles small on flat stretches too, which must still bend and take shade.
    pub fn new(surface: &Surface, importance: impl Fn(Vec3) -> f32, evenness: f64) -> Self {
        let points: Vec<DVec3> = surface.points.iter().map(|point| point.as_dvec3()).collect();
        let (mut quadrics, mut fans) = (vec![DMat4::ZERO; points.len()], vec![Vec::new(); points.len()]);
        for (number, triangle) in surface.triangles.iter().enumerate() {
            let [a, b, c] = triangle.map(|corner| points[corner]);
            let (normal, centre) = ((b - a).cross(c - a), (a + b + c) / 3.0);
            let pull: DMat4 = DVec3::AXES.into_iter().map(|axis| plane_quadric(axis, centre)).sum();
            let weight = normal.length() * f64::from(importance(centre.as_vec3()));
            let quadric = (plane_quadric(normal.normalize_or_zero(), centre) + pull * evenness) * weight;
            for &corner in triangle {
                quadrics[corner] += quadric;
                fans[corner].push(number);
            }
        }
        Self {
            moves: vec![0; points.len()],
            triangles: surface.triangles.iter().copied().map(Some).collect(),
            count: surface.triangles.len(),
            queue: BinaryHeap::new(),
            points,
            quadrics,
            fans,
        }
    }

    /// Each call goes on from the last, so ask for the finest first.
    pub fn down_to(&mut self, triangles: usize) -> Surface {
        // An edge that was refused may be free once its neighbours have gone.
        for _ in 0..4 {
            self.queue.clear();
            for [a, b, c] in self.triangles.iter().flatten().copied().collect::<Vec<_>>() {
                [(a, b), (b, c), (c, a)]
                    .into_iter()
                    .filter(|(a, b)| a < b)
                    .for_each(|(a, b)| self.offer(a, b));
            }
            while self.count > triangles
                && let Some(Reverse((_, edge, moves))) = self.queue.pop()
            {
                let [a, b] = edge.map(|end| end as usize);
                if self.moves[a] + self.moves[b] == moves {
                    self.collapse(a, b);
                }
            }
        }
        let points = self.points.iter().map(|point| point.as_vec3()).collect();
        Surface { points, triangles: self.triangles.iter().flatten().copied().collect() }
    }

    fn best_place(&self, a: usize, b: usize) -> (DVec3, f64) {
        let quadric = self.quadrics[a] + self.quadrics[b];
        let solved = -(DMat3::from_mat4(quadric).inverse() * quadric.w_axis.truncate());
        let place = if solved.is_finite() { solved } else { self.points[a] };
        let point = DVec4::from((place, 1.0));
        (place, point.dot(quadric * point).max(0.0))
    }

    fn offer(&mut self, a: usize, b: usize) {
        let cost = self.best_place(a, b).1.to_bits();
        self.queue.push(Reverse((cost, [a as u32, b as u32], self.moves[a] + self.moves[b])));
    }

    fn fan(&self, point: usize) -> impl Iterator<Item = [usize; 3]> {
        self.fans[point].iter().filter_map(|&number| self.triangles[number])
    }

    fn neighbours(&self, point: usize) -> Vec<usize> {
        let mut all: Vec<_> = self.fan(point).flatten().filter(|&other| other != point).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    fn collapse(&mut self, a: usize, b: usize) {
        let place = self.best_place(a, b).0;
        let (round_a, round_b) = (self.neighbours(a), self.neighbours(b));
        let shared = round_a.iter().filter(|point| round_b.contains(point)).count();
        let pinches = shared > self.fan(a).filter(|triangle| triangle.contains(&b)).count();
        let flips = |triangle: [usize; 3]| {
            let normal = |[p, q, r]: [DVec3; 3]| (q - p).cross(r - p).normalize_or_zero();
            let moved =
                triangle.map(|corner| if corner == a || corner == b { place } else { self.points[corner] });
            !(triangle.contains(&a) && triangle.contains(&b))
                && normal(triangle.map(|corner| self.points[corner])).dot(normal(moved)) < 0.0
        };
        if pinches || self.fan(a).chain(self.fan(b)).any(flips) {
            return;
        }
        for number in std::mem::take(&mut self.fans[b]) {
            match &mut self.triangles[number] {
                Some(triangle) if triangle.contains(&a) => {
                    (self.triangles[number], self.count) = (None, self.count - 1)
                }
                Some(triangle) => {
                    *triangle = triangle.map(|corner| if corner == b { a } else { corner });
                    self.fans[a].push(number);
                }
                None => {}
            }
        }
        self.fans[a].retain(|&number| self.triangles[number].is_some());
        (self.points[a], self.quadrics[a]) = (place, self.quadrics[a] + self.quadrics[b]);
        self.moves[a] += 1;
        self.moves[b] += 1;
        self.neighbours(a).into_iter().for_each(|other| self.offer(a, other));
    }
}
