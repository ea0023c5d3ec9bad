//! What a player sees.

use glam::Vec3;
use touchline_model::PersonIx;

use crate::{Ball, Bone, Camera, Figure};

/// How wide a player sees well enough to pick out a team-mate, in radians.
pub const FIELD_OF_VIEW: f32 = 1.75;
/// That, across a 16:9 picture.
const FOV_Y: f32 = 1.18;

/// The way his head points. It is measured where the stream has his joints, and otherwise turns to the ball.
pub fn line_of_sight(figure: &Figure) -> Vec3 {
    figure.joint(Bone::Head).rotation * Vec3::X
}

/// The camera in his head. He is taken out of `figures`, since it is inside him.
pub(crate) fn take_eyes(
    figures: &mut Vec<Figure>,
    who: Option<PersonIx>,
    ball: Option<Ball>,
) -> Option<Camera> {
    let distance = |index: &usize| {
        ball.map_or(0, |ball| (figures[*index].pos.distance(ball.pos.truncate()) * 100.0) as u32)
    };
    let index = (0..figures.len())
        .filter(|&index| who.is_none_or(|ix| ix == figures[index].ix))
        .min_by_key(distance)?;
    let figure = figures.remove(index);
    let (way, position) = (line_of_sight(&figure), figure.crown() - Vec3::Z * 0.11);
    // Eyes steady what the neck does not.
    let way = way.truncate().normalize_or(glam::Vec2::X).extend(0.5 * way.z - 0.08);
    Some(Camera { position, target: position + way * 25.0, fov_y: FOV_Y })
}
