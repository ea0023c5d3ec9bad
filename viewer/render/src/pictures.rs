//! Pictures that a stream links to: faces, logos, and avatars' textures.

use std::io::Cursor;

use glam::UVec2;
use image::imageops::{FilterType, resize};
use image::{ImageError, ImageReader, Limits, RgbaImage};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    #[error("it is over the limit of {0} pixels along a side")]
    TooLarge(u32),
    #[error("it is not a PNG or JPEG picture ({0})")]
    Damaged(String),
}

/// Takes a file, and the most pixels along a side. It is passed in, so that a browser need not load the
/// decoders until a match has pictures.
pub type PictureDecoder = fn(&[u8], u32) -> Result<RgbaImage, PictureError>;

pub fn decode_picture(file: &[u8], max_side: u32) -> Result<RgbaImage, PictureError> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(max_side), Some(max_side));
    let decoded = ImageReader::new(Cursor::new(file))
        .with_guessed_format()
        .map_err(ImageError::from)
        .and_then(|mut reader| {
            reader.limits(limits);
            reader.decode()
        });
    decoded.map(|picture| picture.into_rgba8()).map_err(|error| match error {
        ImageError::Limits(_) => PictureError::TooLarge(max_side),
        error => PictureError::Damaged(error.to_string()),
    })
}

/// As large as fits in `room`, in its own proportions.
pub fn fit_picture(picture: &RgbaImage, room: UVec2) -> RgbaImage {
    let size = UVec2::from(picture.dimensions()).as_vec2();
    let size = (size * (room.as_vec2() / size).min_element()).round().as_uvec2().min(room).max(UVec2::ONE);
    resize(picture, size.x, size.y, FilterType::Triangle)
}
