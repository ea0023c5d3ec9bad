//! Painting in design units, in which a 16:9 picture is 1280 x 720 whatever its pixels.

use std::sync::Arc;

use egui::epaint::RectShape;
use egui::text::TextFormat;
use egui::{
    Align2, Color32, CornerRadius, Galley, Mesh, Painter, Pos2, Rect, Shape, Stroke, TextureId, Vec2, pos2,
    vec2,
};
use touchline_commentary::Language;

use crate::fonts::Weight;
use crate::logos::ChannelColors;
use crate::palette::{INK, PAPER, legible_on};
use crate::{glyphs, text};

const DESIGN_SHORT_SIDE: f32 = 720.0;

/// How a piece of text is set.
#[derive(Clone, Copy)]
pub struct TextStyle {
    size: f32,
    weight: Weight,
    color: Color32,
    tracking: f32,
    max_width: f32,
    max_rows: usize,
}

impl TextStyle {
    pub const fn new(size: f32, weight: Weight, color: Color32) -> Self {
        Self { size, weight, color, tracking: 0.0, max_width: f32::INFINITY, max_rows: 1 }
    }

    /// Small spaced capitals, for a heading.
    pub const fn label(size: f32, color: Color32) -> Self {
        Self { tracking: size * 0.09, ..Self::new(size, Weight::Strong, color) }
    }

    pub const fn colored(self, color: Color32) -> Self {
        Self { color, ..self }
    }

    pub const fn tracked(self, tracking: f32) -> Self {
        Self { tracking, ..self }
    }

    /// Longer text ends in an ellipsis.
    pub const fn within(self, max_width: f32) -> Self {
        Self { max_width, ..self }
    }

    pub const fn rows(self, max_rows: usize) -> Self {
        Self { max_rows, ..self }
    }
}

#[derive(Clone)]
pub struct Canvas {
    painter: Painter,
    language: Language,
    origin: Pos2,
    points_per_unit: f32,
    pub size: Vec2,
    colors: Option<ChannelColors>,
}

impl Canvas {
    pub fn new(painter: &Painter, picture: Rect) -> Self {
        let ratio = (picture.size().min_elem() / DESIGN_SHORT_SIDE).max(0.01);
        // In strict proportion, a small picture's text would be too small to read.
        let is_small = ratio < 1.0 && picture.aspect_ratio() > 1.3;
        Self::scaled(painter, picture, if is_small { ratio.powf(0.7).min(ratio * 1.25) } else { ratio })
    }

    pub fn scaled(painter: &Painter, area: Rect, points_per_unit: f32) -> Self {
        let size = area.size() / points_per_unit;
        let (painter, language) = (painter.with_clip_rect(area), Language::default());
        Self { painter, language, origin: area.min, points_per_unit, size, colors: None }
    }

    pub(crate) fn in_colors(self, colors: Option<ChannelColors>) -> Self {
        Self { colors, ..self }
    }

    /// Whichever of [`INK`] and [`PAPER`] reads on `background`, in the channel's colours.
    pub fn legible_on(&self, background: Color32) -> Color32 {
        let wants_dark = legible_on(self.shown(background)) == INK;
        let is_ink_dark = self.shown(INK).intensity() < self.shown(PAPER).intensity();
        if wants_dark == is_ink_dark { INK } else { PAPER }
    }

    pub fn in_language(self, language: &Language) -> Self {
        Self { language: language.clone(), ..self }
    }

    /// A word of the graphics, by its key in the language's file.
    pub fn word(&self, key: &str) -> &str {
        self.language.word(key)
    }

    pub fn phrase(&self, key: &str, blank: &str, value: impl ToString) -> String {
        self.language.phrase(key, &[(blank, &value.to_string())])
    }

    pub fn painter(&self) -> &Painter {
        &self.painter
    }

    pub fn points_per_unit(&self) -> f32 {
        self.points_per_unit
    }

    /// A canvas of `size` units in the middle of `room`, shrunk if it would not fit.
    pub fn centred(&self, room: Rect, size: Vec2) -> Self {
        let points_per_unit = self.points_per_unit * (room.size() / size).min_elem().clamp(0.05, 1.0);
        let origin = self.point(room.center()) - size * points_per_unit / 2.0;
        Self { origin, points_per_unit, size, ..self.clone() }
    }

    pub fn faded(&self, opacity: f32) -> Self {
        let mut canvas = self.clone();
        canvas.painter.multiply_opacity(opacity);
        canvas
    }

    pub fn shifted(&self, by: Vec2) -> Self {
        Self { origin: self.origin + by * self.points_per_unit, ..self.clone() }
    }

    pub fn clipped(&self, rect: Rect) -> Self {
        Self { painter: self.painter.with_clip_rect(self.rect(rect)), ..self.clone() }
    }

    pub fn fill(&self, rect: Rect, radius: f32, color: Color32) {
        self.fill_ends(rect, [radius; 2], color);
    }

    /// With one radius for the left corners and one for the right.
    pub fn fill_ends(&self, rect: Rect, radii: [f32; 2], color: Color32) {
        let [left, right] = radii.map(|radius| (radius * self.points_per_unit).round() as u8);
        let corners = CornerRadius { nw: left, sw: left, ne: right, se: right };
        self.painter.rect_filled(self.rect(rect), corners, self.shown(color));
    }

    /// A drop shadow, so that a plate shows against a bright crowd.
    pub fn shadow(&self, rect: Rect) {
        let shape =
            RectShape::filled(self.rect(rect.translate(vec2(0.0, 3.0))), 4, Color32::from_black_alpha(70));
        self.painter.add(shape.with_blur_width(14.0 * self.points_per_unit));
    }

    pub fn gradient(&self, rect: Rect, left: Color32, right: Color32) {
        let (rect, left, right) = (self.rect(rect), self.shown(left), self.shown(right));
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(rect, left);
        mesh.vertices.iter_mut().filter(|v| v.pos.x > rect.center().x).for_each(|v| v.color = right);
        self.painter.add(mesh);
    }

    pub fn image(&self, rect: Rect, texture: TextureId) {
        self.painter.image(
            texture,
            self.rect(rect),
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }

    /// Convex, and clockwise on screen.
    pub fn polygon(&self, corners: &[Pos2], color: Color32) {
        let points = corners.iter().map(|&corner| self.point(corner)).collect();
        self.painter.add(Shape::convex_polygon(points, self.shown(color), Stroke::NONE));
    }

    pub fn line(&self, ends: [Pos2; 2], width: f32, color: Color32) {
        self.painter.line_segment(ends.map(|end| self.point(end)), self.stroke(width, color));
    }

    pub fn path(&self, points: impl Iterator<Item = Pos2>, width: f32, color: Color32) {
        self.painter.line(points.map(|point| self.point(point)).collect(), self.stroke(width, color));
    }

    pub fn disc(&self, centre: Pos2, radius: f32, color: Color32) {
        self.painter.circle_filled(self.point(centre), radius * self.points_per_unit, self.shown(color));
    }

    pub fn ring(&self, centre: Pos2, radius: f32, width: f32, color: Color32) {
        self.painter.circle_stroke(
            self.point(centre),
            radius * self.points_per_unit,
            self.stroke(width, color),
        );
    }

    pub fn measure(&self, text: &str, style: TextStyle) -> Vec2 {
        self.layout(text, style).size() / self.points_per_unit
    }

    /// Returns where the text went.
    pub fn text(&self, at: Pos2, anchor: Align2, text: &str, style: TextStyle) -> Rect {
        let galley = self.layout(text, style);
        let rect = anchor.anchor_size(at, galley.size() / self.points_per_unit);
        self.painter.galley(self.point(rect.min), galley, style.color);
        rect
    }

    /// Centres text with every digit in a cell of one width, so that a running clock does not jiggle.
    pub fn figures(&self, centre: Pos2, text: &str, style: TextStyle) {
        let mut x = centre.x - self.figures_width(text, style) / 2.0;
        for c in text.chars() {
            let cell = Self::cell_width(c, style);
            self.text(
                pos2(x + cell / 2.0, centre.y),
                Align2::CENTER_CENTER,
                c.encode_utf8(&mut [0; 4]),
                style,
            );
            x += cell;
        }
    }

    pub fn figures_width(&self, text: &str, style: TextStyle) -> f32 {
        text.chars().map(|c| Self::cell_width(c, style)).sum()
    }

    pub fn can_set(&self, text: &str) -> bool {
        glyphs::can_set(&self.painter, text)
    }

    fn cell_width(c: char, style: TextStyle) -> f32 {
        style.size * if c == ':' { 0.32 } else { 0.65 }
    }

    fn layout(&self, text: &str, style: TextStyle) -> Arc<Galley> {
        // Half-pixel steps keep a resize from filling the glyph atlas.
        let steps_per_point = self.painter.pixels_per_point() * 2.0;
        let size = (style.size * self.points_per_unit * steps_per_point).round().max(2.0) / steps_per_point;
        let format = TextFormat {
            extra_letter_spacing: style.tracking * self.points_per_unit,
            ..TextFormat::simple(style.weight.font(size), self.shown(style.color))
        };
        text::layout(&self.painter, text, format, style.max_width * self.points_per_unit, style.max_rows)
    }

    fn stroke(&self, width: f32, color: Color32) -> Stroke {
        Stroke::new(width * self.points_per_unit, self.shown(color))
    }

    fn shown(&self, color: Color32) -> Color32 {
        self.colors.map_or(color, |colors| colors.swapped(color))
    }

    fn point(&self, at: Pos2) -> Pos2 {
        self.origin + at.to_vec2() * self.points_per_unit
    }

    fn rect(&self, rect: Rect) -> Rect {
        Rect::from_min_max(self.point(rect.min), self.point(rect.max))
    }
}

pub fn area(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect::from_min_size(pos2(x, y), vec2(width, height))
}

/// From 0 to 1 as `elapsed_ms` goes from 0 to `duration_ms`: quick, then settling.
pub fn ease(elapsed_ms: f64, duration_ms: f64) -> f32 {
    egui::emath::easing::cubic_out((elapsed_ms / duration_ms).clamp(0.0, 1.0) as f32)
}

/// How far onto the screen a graphic is that lasts from `start` to `end`.
pub fn presence(t: f64, start: f64, end: f64) -> f32 {
    ease(t - start, 380.0).min(ease(end - t, 300.0))
}
