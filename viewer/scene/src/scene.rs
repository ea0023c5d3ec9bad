//! Everything that one picture shows. The renderer draws this and knows nothing of streams.
//!
//! World space is the stream's own: metres, +x along the pitch, +y across it, +z up. Only
//! [`Camera::view_from_world`] leaves it.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};

use crate::{Camera, Cast, Direction, Figure};

#[derive(Clone, Debug)]
pub struct Scene {
    /// The stream time shown, in milliseconds. During a goal replay it is behind the playhead.
    pub t: f64,
    pub ground: Ground,
    pub cast: Arc<Cast>,
    pub camera: Camera,
    /// The camera one shutter time earlier, for motion blur. The same as `camera` after a cut.
    pub previous_camera: Camera,
    pub figures: Vec<Figure>,
    /// `None` while the ball is lost, or before the first frame.
    pub ball: Option<Ball>,
    pub mood: Mood,
    pub direction: Direction,
    /// How much of the picture is the flat tactical board: 0 in 3D, 1 on the board, between while easing.
    pub board_opacity: f32,
    /// Translucent triangles on the grass, beneath the players, in drawing order.
    pub ground_marks: Vec<MarkVertex>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// Length and width, to the outer edges of the lines.
    pub size: Vec2,
    pub surface: Surface,
    /// Football has its markings, goals and flags. Another sport gets a plain field.
    pub is_football: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Grass,
    Synthetic,
    Court,
    Clay,
    Ice,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    /// The centre, never below the ball's radius.
    pub pos: Vec3,
    pub vel: Vec3,
    pub rotation: Quat,
}

/// How the crowd and the nets react to the play.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mood {
    /// From 0 in a lull to 1 as a chance unfolds.
    pub excitement: f32,
    /// From 0 to 1 for the home and the away supporters: 1 just after their own side scores.
    pub celebration: [f32; 2],
    pub net_hit: Option<NetHit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NetHit {
    pub pos: Vec3,
    pub age_secs: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MarkVertex {
    pub pos: Vec2,
    /// sRGB, premultiplied by alpha, as egui keeps colours.
    pub color: [u8; 4],
}
