//! Text as coverage images, for boards and shirts.

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};
use image::GrayImage;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Typeface {
    /// Bold and narrow. Covers Latin, Greek and Cyrillic.
    #[default]
    Condensed,
    /// The same, slanted.
    Slanted,
}

impl Typeface {
    fn font(self) -> FontRef<'static> {
        let bytes = match self {
            Self::Condensed => dejavu::sans_condensed::bold(),
            Self::Slanted => dejavu::sans_condensed::bold_oblique(),
        };
        FontRef::try_from_slice(bytes).expect("the bundled font is valid")
    }

    /// Whether there is a glyph for every character, and none is of a script that runs from right to left or is
    /// joined up, which [`line`](Self::line) would get wrong.
    pub fn covers(self, text: &str) -> bool {
        let font = self.font();
        let is_shaped = |character| matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fefc}');
        text.chars().all(|character| font.glyph_id(character).0 != 0 && !is_shaped(character))
    }

    /// One line, centred in an image of the given size, with capitals `cap_height` pixels tall.
    /// Text that would not fit is narrowed. Characters without a glyph are left out.
    pub fn line(self, text: &str, width: u32, height: u32, cap_height: f32) -> GrayImage {
        /// DejaVu's capitals, as a share of its line height.
        const CAP_SHARE: f32 = 0.626;
        let font = self.font();
        let mut scale = ab_glyph::PxScale::from(cap_height / CAP_SHARE);
        let ids = || text.chars().map(|character| font.glyph_id(character)).filter(|id| id.0 != 0);
        let natural_width: f32 = ids().map(|id| font.as_scaled(scale).h_advance(id)).sum();
        let fitted_width = natural_width.min(width as f32 * 0.94);
        scale.x *= fitted_width / natural_width.max(f32::EPSILON);

        let mut image = GrayImage::new(width, height);
        let mut position = point((width as f32 - fitted_width) / 2.0, (height as f32 + cap_height) / 2.0);
        for id in ids() {
            if let Some(outline) = font.outline_glyph(Glyph { id, scale, position }) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    let (x, y) =
                        (x.wrapping_add_signed(corner.x as i32), y.wrapping_add_signed(corner.y as i32));
                    if let Some(pixel) = image.get_pixel_mut_checked(x, y) {
                        pixel[0] = pixel[0].saturating_add((coverage * 255.0) as u8);
                    }
                });
            }
            position.x += font.as_scaled(scale).h_advance(id);
        }
        image
    }
}
