use glam::{Vec2, Vec3};

use crate::{Origin, Unit};

/// Takes a source's coordinates to metres from the centre spot, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    scale: Vec3,
    offset: Vec2,
}

impl Axes {
    pub const METRES: Self = Self { scale: Vec3::ONE, offset: Vec2::ZERO };

    pub fn new(unit: Unit, origin: Origin, pitch: Vec2) -> Self {
        let scale = match unit {
            Unit::Metres => Vec3::ONE,
            Unit::Centimetres => Vec3::splat(0.01),
            Unit::Millimetres => Vec3::splat(0.001),
            Unit::Feet => Vec3::splat(0.3048),
            Unit::Yards => Vec3::splat(0.9144),
            Unit::Fraction => pitch.extend(1.0),
            Unit::Percent => (pitch / 100.0).extend(1.0),
        };
        Self::scaled(scale, origin, pitch)
    }

    /// For coordinates in which the pitch measures `grid`. Heights are in metres unless the grid is much finer.
    pub fn of_grid(grid: Vec2, origin: Origin, pitch: Vec2) -> Self {
        let scale = pitch / grid;
        Self::scaled(scale.extend(if scale.x < 0.2 { scale.x } else { 1.0 }), origin, pitch)
    }

    fn scaled(scale: Vec3, origin: Origin, pitch: Vec2) -> Self {
        match origin {
            Origin::CentreDown => Self { scale: scale.with_y(-scale.y), offset: Vec2::ZERO },
            Origin::Centre => Self { scale, offset: Vec2::ZERO },
            Origin::BottomLeft => Self { scale, offset: -pitch / 2.0 },
            Origin::TopLeft => {
                Self { scale: scale.with_y(-scale.y), offset: Vec2::new(-pitch.x, pitch.y) / 2.0 }
            }
        }
    }

    #[inline]
    pub fn point(&self, source: Vec2) -> Vec2 {
        source * self.scale.truncate() + self.offset
    }

    pub fn ball(&self, source: Vec3) -> Vec3 {
        source * self.scale + self.offset.extend(0.0)
    }
}
