//! Shapes as distance fields: negative inside, in metres, and only roughly true away from the surface.

use glam::{FloatExt, Vec2, Vec3, vec3};

pub type Point = [f32; 3];

/// 0 at `from`, 1 at `to`, and flat beyond both.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    let share = ((x - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Both shapes, with the crease between them filled over `width`.
pub fn blend(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (1.0 - (a - b).abs() / (1.5 * width)).max(0.0);
    a.min(b) - overlap * overlap * overlap * width / 4.0
}

/// `a` without `b`.
pub fn carve(a: f32, b: f32, width: f32) -> f32 {
    -blend(-a, b, width)
}

pub fn egg(p: Vec3, centre: Point, radii: Point) -> f32 {
    let radii = Vec3::from(radii);
    let scaled = (p - Vec3::from(centre)) / radii;
    let (reach, slope) = (scaled.length(), (scaled / radii).length());
    if slope > 0.0 { reach * (reach - 1.0) / slope } else { -radii.min_element() }
}

/// A tapered rod with round ends.
pub fn rod(p: Vec3, (start, start_radius): (Point, f32), (end, end_radius): (Point, f32)) -> f32 {
    let (offset, along) = (p - Vec3::from(start), Vec3::from(end) - Vec3::from(start));
    let share = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
    offset.distance(along * share) - start_radius.lerp(end_radius, share)
}

pub fn block(p: Vec3, centre: Point, half_size: Point, rounding: f32) -> f32 {
    let beyond = (p - Vec3::from(centre)).abs() - Vec3::from(half_size) + rounding;
    beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0) - rounding
}

/// 1 at `centre`, and about a third at `size` away.
pub fn mound(p: Vec3, centre: Point, size: Point) -> f32 {
    let far = ((p - Vec3::from(centre)) / Vec3::from(size)).length_squared();
    if far < 12.0 { (-far).exp() } else { 0.0 }
}

/// How far a list of mounds, each a height, a centre and a size, raises the surface.
pub fn relief(p: Vec3, mounds: &[(f32, Point, Point)]) -> f32 {
    mounds.iter().map(|&(height, centre, size)| height * mound(p, centre, size)).sum()
}

/// The same point on the left, without a crease down the middle.
pub fn folded(p: Vec3, softness: f32) -> Vec3 {
    p.with_y(p.y.hypot(softness))
}

/// A level cross-section: its height, its centre's x and y, and its radii to the front, back and side.
pub type Ring = [f32; 6];

/// An endless upright column through `rings`, which go upward. `squareness` is 0 for ellipses.
pub fn column(p: Vec3, rings: &[Ring], squareness: f32) -> f32 {
    let last = rings.len() - 1;
    let index = rings.partition_point(|ring| ring[0] <= p.z).clamp(1, last) - 1;
    let [a, b, c, d] = [index.max(1) - 1, index, index + 1, (index + 2).min(last)].map(|index| rings[index]);
    let span = c[0] - b[0];
    let u = ((p.z - b[0]) / span).clamp(0.0, 1.0);
    let [x, y, front, back, side] = [1, 2, 3, 4, 5].map(|k| {
        let (start, end) = ((c[k] - a[k]) / (c[0] - a[0]) * span, (d[k] - b[k]) / (d[0] - b[0]) * span);
        b[k].lerp(c[k], u * u * (3.0 - 2.0 * u)) + (start * (1.0 - u) - end * u) * u * (1.0 - u)
    });
    let offset = p.truncate() - Vec2::new(x, y);
    let way = offset.normalize_or(Vec2::X);
    let scaled = way / Vec2::new(if way.x > 0.0 { front } else { back }, side);
    let corner = scaled.normalize().element_product().powi(2);
    offset.length() - (1.0 + squareness * corner) / scaled.length()
}

pub fn normal(field: impl Fn(Vec3) -> f32, p: Vec3, step: f32) -> Vec3 {
    let corners = [vec3(1.0, -1.0, -1.0), vec3(-1.0, -1.0, 1.0), vec3(-1.0, 1.0, -1.0), Vec3::ONE];
    corners.into_iter().map(|way| way * field(p + way * step)).sum::<Vec3>().normalize_or(Vec3::Z)
}
