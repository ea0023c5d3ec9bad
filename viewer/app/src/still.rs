//! A picture as the bytes of a file.

use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageResult, RgbaImage};

const JPEG_QUALITY: u8 = 92;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StillFormat {
    Png,
    Jpeg,
}

impl StillFormat {
    /// By the name's ending.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "png" => Some(Self::Png),
            "jpg" | "jpeg" => Some(Self::Jpeg),
            _ => None,
        }
    }

    pub fn encode(self, picture: RgbaImage) -> ImageResult<Vec<u8>> {
        let opaque = DynamicImage::from(picture).into_rgb8();
        let mut bytes = Vec::new();
        match self {
            Self::Png => opaque.write_with_encoder(PngEncoder::new(&mut bytes))?,
            Self::Jpeg => {
                opaque.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?
            }
        }
        Ok(bytes)
    }
}
