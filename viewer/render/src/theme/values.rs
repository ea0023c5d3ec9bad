//! Theme values that are checked as they are read.

use glam::Vec3;
use serde::Deserialize;

/// A number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f32")]
pub struct Within<const MIN: i16, const MAX: i16>(pub f32);

impl<const MIN: i16, const MAX: i16> TryFrom<f32> for Within<MIN, MAX> {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        let is_within = (f32::from(MIN)..=f32::from(MAX)).contains(&value);
        is_within
            .then_some(Self(value))
            .ok_or_else(|| format!("expected a number from {MIN} to {MAX}, not {value},"))
    }
}

/// An sRGB colour, written `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Color(pub [u8; 3]);

impl Color {
    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    pub fn linear(self) -> Vec3 {
        let decode = |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        Vec3::from(self.0.map(|byte| decode(f32::from(byte) / 255.0)))
    }

    /// `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let channel =
            |i: usize| f32::from(self.0[i]) + (f32::from(other.0[i]) - f32::from(self.0[i])) * share;
        Self(std::array::from_fn(|i| channel(i).round() as u8))
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self(self.0.map(|byte| (f32::from(byte) * factor) as u8))
    }

    pub fn with_alpha(self, alpha: u8) -> [u8; 4] {
        [self.0[0], self.0[1], self.0[2], alpha]
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let rgb = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        rgb.map(Self::hex).ok_or_else(|| format!("expected a colour such as \"#5a7d46\", not {text:?},"))
    }
}
