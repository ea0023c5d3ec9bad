//! Spoken commentary, from `audio_uri`. A small file can decode to gigabytes, so decoding stops at limits.

use std::io::Cursor;
use std::sync::Arc;

use glam::Vec2;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error as FormatError;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use touchline_model::printable;

use crate::clip::Clip;
use crate::vorbis::codebook_bytes;

/// Of one spoken line's file.
pub const MAX_SPEECH_BYTES: usize = 4 << 20;
const MAX_SECS: usize = 60;
const MIN_RATE: u32 = 8000;
const MAX_RATE: u32 = 96_000;
const MAX_CODEBOOK_MIB: u64 = 16;

/// Gets the bytes at a URI, up to a size. It may block. Whoever supplies it decides which URIs are allowed.
pub type Fetch = Arc<dyn Fn(&str, usize) -> Result<Vec<u8>, String> + Send + Sync>;

#[derive(Debug, thiserror::Error)]
enum Unusable {
    #[error("it is not WAV, MP3 or Ogg Vorbis sound ({0})")]
    Format(#[from] FormatError),
    #[error("it is longer than the limit of {MAX_SECS} s")]
    Length,
    #[error("its sample rate is outside the limits of {MIN_RATE} to {MAX_RATE} Hz")]
    Rate,
    #[error("it has more channels than the limit of 2")]
    Channels,
    #[error("its codebooks are larger than the limit of {MAX_CODEBOOK_MIB} MiB")]
    Codebooks,
}

pub(crate) struct Voice {
    fetch: Fetch,
    lines: Lines,
}

impl Voice {
    pub fn new(fetch: Fetch) -> Self {
        Self { fetch, lines: Lines::default() }
    }

    pub fn line(&mut self, uri: &str) -> Option<Arc<Clip>> {
        self.lines.decode(uri, (self.fetch)(uri, MAX_SPEECH_BYTES))
    }
}

#[derive(Default)]
pub(crate) struct Lines {
    has_warned: bool,
}

impl Lines {
    /// A line that cannot be had is left unspoken, with one warning for the match.
    pub fn decode(&mut self, uri: &str, file: Result<Vec<u8>, String>) -> Option<Arc<Clip>> {
        let line = file.and_then(|bytes| {
            // The decoders are not ours, and a damaged file must not end an export.
            let decoded = std::panic::catch_unwind(|| decode(bytes))
                .unwrap_or(Err(FormatError::DecodeError("it is damaged").into()));
            decoded.map_err(|error| format!("cannot use {uri:.120}: {error}"))
        });
        if let Err(reason) = &line
            && !std::mem::replace(&mut self.has_warned, true)
        {
            tracing::warn!("spoken commentary is left out: {}", printable(reason));
        }
        line.ok().map(Arc::new)
    }
}

fn decode(bytes: Vec<u8>) -> Result<Clip, Unusable> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut file = symphonia::default::get_probe().probe(
        &Default::default(),
        source,
        Default::default(),
        Default::default(),
    )?;
    let track = file.default_track(TrackType::Audio).map(|track| (track.id, &track.codec_params));
    let Some((track, Some(CodecParameters::Audio(format)))) = track else {
        return Err(FormatError::Unsupported("no sound track").into());
    };
    let rate =
        format.sample_rate.filter(|rate| (MIN_RATE..=MAX_RATE).contains(rate)).ok_or(Unusable::Rate)?;
    if format.channels.as_ref().is_some_and(|channels| channels.count() > 2) {
        return Err(Unusable::Channels);
    }
    if codebook_bytes(format.extra_data.as_deref().unwrap_or_default()) > MAX_CODEBOOK_MIB << 20 {
        return Err(Unusable::Codebooks);
    }
    let mut decoder = symphonia::default::get_codecs().make_audio_decoder(format, &Default::default())?;

    let (mut frames, mut planes) = (Vec::new(), Vec::<Vec<f32>>::new());
    while let Some(packet) = file.next_packet()? {
        if packet.track_id != track {
            continue;
        }
        decoder.decode(&packet)?.copy_to_vecs_planar(&mut planes);
        let Some((left, right)) = planes.first().zip(planes.last()) else { continue };
        if frames.len() + left.len() > MAX_SECS * rate as usize {
            return Err(Unusable::Length);
        }
        let in_range = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
        frames
            .extend(left.iter().zip(right).map(|(&left, &right)| Vec2::new(in_range(left), in_range(right))));
    }
    Ok(Clip { frames, rate: rate.into() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::wav;

    #[test]
    fn a_line_past_a_limit_is_refused_by_the_limits_name() {
        let decoded = |rate, channels, samples| decode(wav(rate, channels, std::iter::repeat_n(0, samples)));
        assert_eq!(decoded(8000, 1, 60 * 8000).unwrap().secs(), 60.0);
        assert!(matches!(decoded(8000, 1, 60 * 8000 + 1), Err(Unusable::Length)));
        assert!(matches!(decoded(1, 1, 10), Err(Unusable::Rate)));
        assert!(matches!(decoded(192_000, 1, 10), Err(Unusable::Rate)));
        assert!(matches!(decoded(8000, 6, 60), Err(Unusable::Channels)));
    }

    #[test]
    fn a_huge_codebook_is_found_at_any_bit() {
        let codebook: u128 = 0x56_43_42 | 32 << 24 | 1 << (40 + 17);
        for shift in 0..8 {
            assert!(codebook_bytes(&(codebook << shift).to_le_bytes()) > MAX_CODEBOOK_MIB << 20);
        }
        assert_eq!(codebook_bytes(b"no codebook here"), 0);
    }

    #[test]
    fn a_damaged_line_is_unspoken_or_within_full_scale() {
        let (whole, mut random) = (wav(8000, 2, (0..400).map(|n| n * 80)), fastrand::Rng::with_seed(1));
        for _ in 0..2000 {
            let mut bytes = whole.clone();
            (0..3).for_each(|_| bytes[random.usize(..48)] = random.u8(..) & random.u8(..));
            let line = Voice::new(Arc::new(move |_, _| Ok(bytes.clone()))).line("line.wav");
            assert!(line.iter().flat_map(|line| &line.frames).all(|frame| frame.abs().max_element() <= 1.0));
        }
    }
}
