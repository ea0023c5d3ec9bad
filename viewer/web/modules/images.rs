//! The PNG and JPEG decoders, which only a match with faces or avatars has to wait for.
#![cfg(target_family = "wasm")]

use touchline_render::{PictureError, decode_picture};
use wasm_bindgen::prelude::*;

/// The picture's RGBA, and then its width as a little-endian `u32`. Nothing if it is too large.
#[wasm_bindgen]
pub fn decode(file: &[u8], max_side: u32) -> Result<Vec<u8>, JsError> {
    match decode_picture(file, max_side) {
        Ok(picture) => Ok([picture.as_raw(), &picture.width().to_le_bytes()[..]].concat()),
        Err(PictureError::Damaged(reason)) => Err(JsError::new(&reason)),
        Err(_) => Ok(Vec::new()),
    }
}
