//! A model's colour textures in one image, so that it takes one draw call however many materials it has.

use image::{Rgba, RgbaImage, imageops};

use super::AvatarError;
use super::file::File;
use super::material::{Material, Source};
use crate::{PictureDecoder, PictureError};

const MAX_TEXTURES: usize = 15;
const MAX_TEXTURE_SIDE: u32 = 4096;
const SIDE: u32 = 1024;

pub struct Atlas {
    pub image: RgbaImage,
    /// In order of their tiles, after which comes a white one.
    sources: Vec<Source>,
    columns: u32,
}

impl Atlas {
    pub fn of(file: &File<'_>, materials: &[Material], decoder: PictureDecoder) -> Result<Self, AvatarError> {
        let mut sources: Vec<_> = materials.iter().filter_map(|material| material.texture).collect();
        sources.sort_unstable();
        sources.dedup();
        if sources.len() > MAX_TEXTURES {
            return Err(AvatarError::OverLimit(MAX_TEXTURES, "colour textures"));
        }
        let (columns, side) = match sources.len() {
            0 => (1, 4),
            1..4 => (2, SIDE),
            _ => (4, SIDE),
        };
        let mut image = RgbaImage::from_pixel(side, side, Rgba([255; 4]));
        let tile = side / columns;
        for (place, &Source { image: index, cutoff }) in (0..).zip(&sources) {
            let mut texture =
                imageops::resize(&decode(file, index, decoder)?, tile, tile, imageops::FilterType::Triangle);
            texture.pixels_mut().for_each(|pixel| pixel[3] = if pixel[3] < cutoff { 0 } else { 255 });
            imageops::replace(
                &mut image,
                &texture,
                (place % columns * tile).into(),
                (place / columns * tile).into(),
            );
        }
        Ok(Self { image, sources, columns })
    }

    /// A material's tile, as its corner and size.
    pub fn tile(&self, material: &Material) -> [f32; 4] {
        let place = self.sources.iter().position(|&known| Some(known) == material.texture);
        let place = place.unwrap_or(self.sources.len()) as u32;
        // Inset, so that filtering does not reach the next tile.
        let (size, inset) = (1.0 / self.columns as f32, 2.0 / SIDE as f32);
        let corner = [place % self.columns, place / self.columns].map(|cell| cell as f32 * size + inset);
        [corner[0], corner[1], size - 2.0 * inset, size - 2.0 * inset]
    }
}

/// Only an image inside the file is read: one that it points to could be anywhere.
fn decode(file: &File<'_>, index: usize, decoder: PictureDecoder) -> Result<RgbaImage, AvatarError> {
    let damaged = || AvatarError::Damaged("textures, which must be PNG or JPEG images inside the file,");
    let view = file.root.images.get(index).and_then(|image| image.buffer_view).ok_or_else(damaged)?;
    decoder(file.bytes(view)?, MAX_TEXTURE_SIDE).map_err(|error| match error {
        PictureError::TooLarge(side) => AvatarError::OverLimit(side as usize, "pixels along a texture"),
        PictureError::Damaged(_) => damaged(),
    })
}
