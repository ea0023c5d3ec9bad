//! Spoken commentary, from `audio_uri`.

use std::io::Cursor;
use std::sync::Arc;

use glam::Vec2;
use kira::sound::static_sound::StaticSoundData;

use crate::clip::Clip;

const MAX_FILE_BYTES: usize = 4 << 20;
const MAX_SECS: usize = 60;

/// Gets the bytes at a URI, up to a size. It may block. Whoever supplies it decides which URIs are allowed.
pub type Fetch = Arc<dyn Fn(&str, usize) -> Result<Vec<u8>, String> + Send + Sync>;

pub(crate) struct Voice {
    fetch: Fetch,
    has_warned: bool,
}

impl Voice {
    pub fn new(fetch: Fetch) -> Self {
        Self { fetch, has_warned: false }
    }

    /// A line that cannot be had is left unspoken, with one warning for the match.
    pub fn line(&mut self, uri: &str) -> Option<Arc<Clip>> {
        let line = (self.fetch)(uri, MAX_FILE_BYTES).and_then(decode);
        if let Err(reason) = &line
            && !std::mem::replace(&mut self.has_warned, true)
        {
            tracing::warn!("spoken commentary is left out: {}", touchline_model::printable(reason));
        }
        line.ok().map(Arc::new)
    }
}

fn decode(bytes: Vec<u8>) -> Result<Clip, String> {
    let sound = StaticSoundData::from_cursor(Cursor::new(bytes))
        .map_err(|error| format!("it is not WAV, MP3 or Ogg Vorbis sound ({error})"))?;
    let frames = sound.frames.iter().take(MAX_SECS * sound.sample_rate as usize);
    let frames = frames
        .map(|frame| Vec2::new(frame.left, frame.right))
        .map(|frame| if frame.is_finite() { frame } else { Vec2::ZERO });
    Ok(Clip { frames: frames.collect(), rate: f64::from(sound.sample_rate.max(1)) })
}
