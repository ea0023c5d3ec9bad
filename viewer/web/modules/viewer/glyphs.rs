//! Characters that the built-in typeface lacks are drawn by the browser, with the device's own fonts.

use egui::epaint::text::{GlyphBitmap, GlyphRasterizer, RasterizedGlyph, has_emoji_presentation};
use egui::{ColorImage, FontFamily, vec2};

use crate::host::with_host;

pub fn from_the_browser() -> GlyphRasterizer {
    GlyphRasterizer::new("browser", |request| {
        let is_bold = matches!(request.family, FontFamily::Name(_));
        let glyph = with_host(|host| {
            host.draw_glyph(request.cluster, is_bold, request.font_size_px, request.subpixel_offset_px)
        })?;
        let (width, rgba) = (glyph.width().max(1), glyph.rgba());
        let bitmap = GlyphBitmap {
            image: ColorImage::from_rgba_unmultiplied([width, rgba.len() / 4 / width], &rgba),
            offset_px: vec2(glyph.left(), glyph.top()),
            is_color: has_emoji_presentation(request.cluster),
        };
        Some(RasterizedGlyph { bitmap, advance_px: glyph.advance() })
    })
}
