use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An sRGB colour, written as CSS hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

impl Color {
    pub const WHITE: Self = Self([255; 3]);
    pub const BLACK: Self = Self([0; 3]);
    pub const GREY: Self = Self([150; 3]);

    /// `Color::hex(0x1E3A8A)`.
    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// Reads `#abc` or `#aabbcc`. The `#` may be missing, and an alpha part is ignored.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_prefix('#').unwrap_or(text).chars().map(|c| c.to_digit(16).map(|d| d as u8));
        match digits.collect::<Option<Vec<u8>>>()?[..] {
            [r, g, b] | [r, g, b, _] => Some(Self([r * 17, g * 17, b * 17])),
            [r, r2, g, g2, b, b2] | [r, r2, g, g2, b, b2, _, _] => {
                Some(Self([r * 16 + r2, g * 16 + g2, b * 16 + b2]))
            }
            _ => None,
        }
    }

    /// The W3C's ratio of the two colours' light, from 1 to 21.
    pub fn contrast_with(self, other: Self) -> f32 {
        let light = |color: Self| color.to_linear().dot(glam::Vec3::new(0.2126, 0.7152, 0.0722)) + 0.05;
        light(self).max(light(other)) / light(self).min(light(other))
    }

    /// Linear-light red, green and blue, from 0 to 1.
    pub fn to_linear(self) -> glam::Vec3 {
        glam::Vec3::from(self.0.map(|byte| {
            let encoded = f32::from(byte) / 255.0;
            if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
        }))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(f, "#{r:02X}{g:02X}{b:02X}")
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| {
            serde::de::Error::custom(format!("{text:?} is not a hex colour such as \"#1E3A8A\""))
        })
    }
}
