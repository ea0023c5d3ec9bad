//! A message as it goes out: serialised once, for every viewer.

use bytes::Bytes;
use touchline_model::Millis;
use touchline_wire::compact::{Encoded, Version};

#[derive(Clone)]
pub(crate) struct Entry {
    pub json: Bytes,
    pub frame: Option<Frame>,
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub t: Millis,
    compact: [Option<Bytes>; Version::ALL.len()],
    /// In every version alike.
    pub is_keyframe: bool,
}

impl Frame {
    pub fn new(t: Millis, mut encode: impl FnMut(Version) -> Option<Encoded>) -> Self {
        let encoded = std::array::from_fn(|index| encode(Version::ALL[index]));
        let is_keyframe = encoded.iter().flatten().any(|encoded: &Encoded| encoded.is_keyframe);
        Self { t, compact: encoded.map(|encoded| Some(encoded?.bytes.into())), is_keyframe }
    }

    pub fn compact(&self, version: Version) -> Option<&[u8]> {
        self.compact[version as usize].as_deref()
    }
}

impl Entry {
    /// The entries of a chunk that this server wrote.
    pub fn from_lines(text: &Bytes) -> Vec<Self> {
        let lines = text.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
        lines
            .map(|line| Self {
                json: text.slice_ref(line),
                frame: frame_t(line).map(|t| Frame::new(t, |_| None)),
            })
            .collect()
    }
}

/// The `t` of a state frame as Touchline writes it, without parsing the rest.
fn frame_t(json: &[u8]) -> Option<Millis> {
    let digits = json.strip_prefix(br#"{"type":"state","t":"#)?.split(|&byte| byte == b',').next()?;
    std::str::from_utf8(digits).ok()?.parse().ok()
}
