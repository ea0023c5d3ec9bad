//! Crests and a channel's logos, and its colours in place of ours.

use std::collections::HashMap;

use egui::{Align2, Color32, Pos2, Rect, TextureHandle, Vec2};
use touchline_model::{Branding, Side};

use crate::canvas::Canvas;
use crate::palette::{ACCENT, INK, MUTED, PAPER, SLATE, color, legible_on};
use crate::{Moment, marks};

/// Pictures by URI. Each is at several sizes, largest first, since the graphics' textures have no mipmaps.
pub type Logos = HashMap<String, Vec<TextureHandle>>;

/// Fits a picture into `room` in its own proportions, and gives its place. `None` if it has not come.
pub(crate) fn paint(
    canvas: &Canvas,
    logos: &Logos,
    uri: Option<&str>,
    room: Rect,
    align: Align2,
) -> Option<Rect> {
    let sizes = logos.get(uri?)?;
    let whole = sizes.first()?.resolution_vec2();
    let place = align.align_size_within_rect(whole * (room.size() / whole).min_elem(), room);
    let pixels = place.width() * canvas.points_per_unit() * canvas.painter().pixels_per_point();
    let texture = sizes.iter().rfind(|texture| texture.resolution_vec2().x >= pixels).or(sizes.first())?;
    canvas.image(place, texture.id());
    Some(place)
}

/// A team's crest, or for want of one its shirt. True if it was the crest.
pub(crate) fn paint_badge(canvas: &Canvas, moment: &Moment, side: Side, centre: Pos2, size: f32) -> bool {
    let (uri, room) = (moment.timeline.init().team(side).crest_uri(), Vec2::splat(size * 1.35));
    let crest =
        paint(canvas, &moment.hud.logos, uri, Rect::from_center_size(centre, room), Align2::CENTER_CENTER);
    if crest.is_none() {
        marks::kit_chip(canvas, centre, size, moment.scene.cast.team_kit(side));
    }
    crest.is_some()
}

/// The graphics are written in our own colours, and the [`Canvas`] swaps each for the channel's as it paints.
#[derive(Clone, Copy)]
pub(crate) struct ChannelColors([Color32; 5]);

impl ChannelColors {
    const OURS: [Color32; 5] = [INK, SLATE, PAPER, MUTED, ACCENT];

    /// `None` if it names none.
    pub fn of(branding: &Branding) -> Option<Self> {
        let given = [branding.background, branding.text, branding.accent].map(|given| given.map(color));
        let ink = given[0].unwrap_or(INK);
        let paper = given[1].unwrap_or(legible_on(ink));
        let between = |share| ink.lerp_to_gamma(paper, share);
        let colors = [ink, between(0.1), paper, between(0.66), given[2].unwrap_or(paper)];
        given.iter().any(Option::is_some).then_some(Self(colors))
    }

    /// Any other colour stays. One of ours that has been made see-through is still one of ours.
    pub fn swapped(&self, painted: Color32) -> Color32 {
        let faded = |color: Color32| color.gamma_multiply_u8(painted.a());
        let is_ours = |ours| (0..3).all(|channel| faded(ours)[channel].abs_diff(painted[channel]) <= 1);
        Self::OURS.into_iter().position(is_ours).map_or(painted, |index| faded(self.0[index]))
    }
}
