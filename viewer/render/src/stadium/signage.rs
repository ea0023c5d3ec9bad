//! What a channel puts on the boards in place of the theme's brands, and what each board then shows.

use std::collections::HashMap;
use std::sync::Arc;

use image::RgbaImage;
use touchline_model::{Branding, Sign};

use crate::Theme;
use crate::lettering::Typeface;
use crate::theme::{Brand, Color};

const WHITE: Color = Color::hex(0xffffff);
const DARK: Color = Color::hex(0x101418);

/// All that the boards show but the theme's own brands. Pictures have premultiplied alpha.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Signage {
    pub branding: Option<Branding>,
    /// By URI. A board shows its text until its picture is here.
    pub pictures: HashMap<String, Arc<RgbaImage>>,
    /// Each of [`texts_to_letter`](Self::texts_to_letter) in white, by its text.
    pub lettering: HashMap<String, Arc<RgbaImage>>,
}

pub(super) struct Board<'a> {
    pub brand: Brand,
    pub picture: Option<&'a RgbaImage>,
}

impl Signage {
    /// The texts on the boards that the renderer's own typeface cannot set.
    pub fn texts_to_letter(&self, theme: &Theme) -> Vec<String> {
        let texts = self.boards(&theme.boards.brands).into_iter().map(|board| board.brand.text);
        texts.chain([self.channel().to_owned()]).filter(|text| !Typeface::Condensed.covers(text)).collect()
    }

    /// The name on the backs of the boards.
    pub(super) fn channel(&self) -> &str {
        self.branding.as_ref().map_or("TOUCHLINE", |branding| &branding.name)
    }

    /// At least one. A channel with no sponsors shows its own name.
    pub(super) fn boards(&self, of_theme: &[Brand]) -> Vec<Board<'_>> {
        let Some(branding) = &self.branding else {
            return of_theme.iter().map(|brand| Board { brand: brand.clone(), picture: None }).collect();
        };
        let mut own = Sign::default();
        (own.text, own.paper) = (branding.name.clone(), branding.background);
        let own = branding.boards.is_empty().then_some(&own);
        branding.boards.iter().chain(own).map(|sign| self.board(sign)).collect()
    }

    fn board(&self, sign: &Sign) -> Board<'_> {
        let picture =
            sign.image_uri.as_ref().and_then(|uri| self.pictures.get(uri)).map(|picture| &**picture);
        let [ink, paper] = [sign.ink, sign.paper].map(|color| color.map(|color| Color(color.0)));
        let paper = paper.or(picture.map(paper_behind)).or(ink.map(opposite)).unwrap_or(DARK);
        let (text, ink) = (sign.text.clone(), ink.unwrap_or(opposite(paper)));
        Board { brand: Brand { text, ink, paper, typeface: Typeface::Condensed }, picture }
    }
}

/// A logo's own background carried on, or for a cut-out one, whichever of dark and white it shows on.
fn paper_behind(picture: &RgbaImage) -> Color {
    if let Some(&image::Rgba([r, g, b, 255])) = picture.pixels().next() {
        return Color([r, g, b]);
    }
    let total = |channel: usize| picture.pixels().map(|pixel| u64::from(pixel[channel])).sum::<u64>();
    let alpha = total(3).max(1);
    opposite(Color([0, 1, 2].map(|channel| (total(channel) * 255 / alpha).min(255) as u8)))
}

fn opposite(color: Color) -> Color {
    let on_white = touchline_model::Color(color.0).contrast_with(touchline_model::Color::WHITE);
    if on_white < 3.0 { DARK } else { WHITE }
}
