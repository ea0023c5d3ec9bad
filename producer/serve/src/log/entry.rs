//! A message as it goes out: serialised once, for every viewer.

use bytes::Bytes;
use touchline_model::Millis;
use touchline_wire::compact::Encoded;

#[derive(Clone)]
pub(crate) struct Entry {
    pub json: Bytes,
    pub frame: Option<Frame>,
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub t: Millis,
    pub compact: Option<Bytes>,
    pub is_keyframe: bool,
}

impl Frame {
    pub fn new(t: Millis, encoded: Option<Encoded>) -> Self {
        let is_keyframe = encoded.as_ref().is_some_and(|encoded| encoded.is_keyframe);
        Self { t, compact: encoded.map(|encoded| encoded.bytes.into()), is_keyframe }
    }
}

impl Entry {
    /// The entries of a chunk that this server wrote.
    pub fn from_lines(text: &Bytes) -> Vec<Self> {
        let lines = text.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
        lines
            .map(|line| Self {
                json: text.slice_ref(line),
                frame: frame_t(line).map(|t| Frame::new(t, None)),
            })
            .collect()
    }
}

/// The `t` of a state frame as Touchline writes it, without parsing the rest.
fn frame_t(json: &[u8]) -> Option<Millis> {
    let digits = json.strip_prefix(br#"{"type":"state","t":"#)?.split(|&byte| byte == b',').next()?;
    std::str::from_utf8(digits).ok()?.parse().ok()
}
