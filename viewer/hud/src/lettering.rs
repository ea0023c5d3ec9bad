//! Text as a picture, for boards in scripts that the renderer's own typeface lacks.

use egui::{Color32, ColorImage, Painter, Rect};

use crate::fonts::Weight;
use crate::glyphs::can_set;
use crate::text::one_line;

const SIZE_PIXELS: f32 = 96.0;
const MAX_WIDTH_PIXELS: f32 = 4096.0;

/// In white, and cut to its ink. `None` if no font has its letters.
pub fn lettering(painter: &Painter, text: &str) -> Option<ColorImage> {
    if !can_set(painter, text) {
        return None;
    }
    let scale = painter.pixels_per_point();
    let font = Weight::Heavy.font(SIZE_PIXELS / scale);
    let galley = one_line(painter, text, font, Color32::WHITE, MAX_WIDTH_PIXELS / scale);
    let glyphs = galley.rows.first()?.glyphs.iter().filter(|glyph| !glyph.uv_rect.is_nothing());
    let placed: Vec<_> = glyphs
        .map(|glyph| {
            (Rect::from_min_size(glyph.pos + glyph.uv_rect.offset, glyph.uv_rect.size) * scale, glyph.uv_rect)
        })
        .collect();
    let ink = placed.iter().map(|(place, _)| *place).reduce(Rect::union)?;
    let size = [ink.width(), ink.height()].map(|side| side.ceil() as usize + 1);
    let (mut image, atlas) =
        (ColorImage::filled(size, Color32::TRANSPARENT), painter.fonts(|fonts| fonts.image()));
    for (place, texels) in placed {
        let corner = (place.min - ink.min).round();
        let [columns, rows] = [0, 1].map(|axis| usize::from(texels.min[axis])..usize::from(texels.max[axis]));
        for (y, row) in (corner.y as usize..size[1]).zip(rows) {
            for (x, column) in (corner.x as usize..size[0]).zip(columns.clone()) {
                image[(x, y)] = Color32::from_white_alpha(atlas[(column, row)].a().max(image[(x, y)].a()));
            }
        }
    }
    Some(image)
}
