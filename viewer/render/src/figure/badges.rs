//! Each side's crest and sponsor, in one texture: a row for each, with the crest at its left.

use std::sync::Arc;

use image::{Rgba, RgbaImage, imageops};
use touchline_model::{Side, printable};
use touchline_scene::Cast;

use crate::lettering::Typeface;

// Mirrored by cloth.wgsl.
const CELL: u32 = 128;
const SPONSOR_CELLS: u32 = 3;
const MAX_SPONSOR_CHARACTERS: usize = 24;

#[derive(Default, PartialEq)]
pub struct Badges([(Option<Arc<RgbaImage>>, String); 2]);

impl Badges {
    pub fn of(cast: &Cast, crests: &[(String, Arc<RgbaImage>)]) -> Self {
        Self([Side::Home, Side::Away].map(|side| cast.design(side)).map(|design| {
            let crest = crests.iter().find(|(uri, _)| Some(uri) == design.crest_uri.as_ref());
            let sponsor = design.sponsor.as_deref().unwrap_or_default().trim();
            (crest.map(|(_, image)| image.clone()), sponsor.chars().take(MAX_SPONSOR_CHARACTERS).collect())
        }))
    }

    /// Premultiplied, and white where the sponsor is printed. A top left corner that is opaque means a crest.
    pub fn image(&self) -> RgbaImage {
        let mut image = RgbaImage::new(CELL * (1 + SPONSOR_CELLS), 2 * CELL);
        for (top, (crest, sponsor)) in [0, CELL].into_iter().zip(&self.0) {
            if let Some(crest) = crest {
                let fitted = crate::fit_picture(crest, glam::UVec2::splat(CELL - 12));
                let corner = [(CELL - fitted.width()) / 2, top + (CELL - fitted.height()) / 2].map(i64::from);
                imageops::replace(&mut image, &fitted, corner[0], corner[1]);
                image[(0, top)] = Rgba([0, 0, 0, 255]);
            }
            if Typeface::Condensed.covers(sponsor) {
                let words = Typeface::Condensed.line(sponsor, CELL * SPONSOR_CELLS, CELL, 64.0);
                words
                    .enumerate_pixels()
                    .for_each(|(x, y, cover)| image[(CELL + x, top + y)] = Rgba([cover[0]; 4]));
            } else {
                tracing::warn!("the shirts' typeface cannot print the sponsor {}", printable(sponsor));
            }
        }
        image
    }
}
