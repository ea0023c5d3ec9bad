//! The sound of stretches of a match, rendered to WAV.

use std::io::{self, Seek, Write};

use hound::{SampleFormat, WavSpec, WavWriter};
use touchline_commentary::Commentator;
use touchline_model::Timeline;

use crate::Fetch;
use crate::cues::{CrowdLevel, Cue, cues_between};
use crate::mixer::{Mixer, Order};
use crate::narrator;
use crate::speech::{Lines, Voice};

const RATE: u32 = 48_000;
/// One-shots start on the block that holds them, so within 5 ms of their time.
const BLOCK_FRAMES: u64 = 240;

/// A 48 kHz stereo WAV. [`add`](Self::add) each stretch in order, then [`finish`](Self::finish).
pub struct Soundtrack<W: Write + Seek> {
    wav: WavWriter<W>,
    mixer: Mixer,
    voice: Option<Voice>,
    commentator: Commentator,
    lines: Lines,
}

impl<W: Write + Seek> Soundtrack<W> {
    pub fn new(sink: W, fetch: Option<Fetch>) -> io::Result<Self> {
        let spec =
            WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
        Ok(Self {
            wav: WavWriter::new(sink, spec).map_err(io::Error::other)?,
            mixer: Mixer::new(1.0),
            voice: fetch.map(Voice::new),
            commentator: Commentator::default(),
            lines: Lines::default(),
        })
    }

    /// He is heard if he has a voice.
    pub fn with_commentator(self, commentator: Commentator) -> Self {
        Self { commentator, ..self }
    }

    /// Appends `secs` of the match from stream time `from`.
    pub fn add(&mut self, timeline: &Timeline, from: f64, secs: f64) -> io::Result<()> {
        self.add_while(timeline, from, secs, &|| true)
    }

    /// Like [`add`](Self::add), but a voice is slow, so it fails once `go_on` is false.
    pub fn add_while(
        &mut self,
        timeline: &Timeline,
        from: f64,
        secs: f64,
        go_on: &dyn Fn() -> bool,
    ) -> io::Result<()> {
        self.add_at_rate(timeline, from, secs, 1.0, go_on)
    }

    /// Appends `secs` of the crowd alone, as it is at `t`.
    pub fn add_still(&mut self, timeline: &Timeline, t: f64, secs: f64) -> io::Result<()> {
        self.add_at_rate(timeline, t, secs, 0.0, &|| true)
    }

    fn add_at_rate(
        &mut self,
        timeline: &Timeline,
        from: f64,
        secs: f64,
        rate: f64,
        go_on: &dyn Fn() -> bool,
    ) -> io::Result<()> {
        let frames = (secs * f64::from(RATE)).round() as u64;
        let time_of = |frame: u64| from + frame as f64 * 1000.0 * rate / f64::from(RATE);
        self.mixer.take(Order::StopOneShots);
        let (voice, until) = (self.commentator.voice(), time_of(frames));
        let lines = voice.map(|_| self.commentator.lines_between(timeline, from.next_down(), until));
        // A line that the cut would break is left out, unless it is the call of a chance.
        let mut lines = lines
            .into_iter()
            .flatten()
            .filter(|line| line.interrupts || line.end as f64 <= until + 500.0)
            .peekable();
        for start in (0..frames).step_by(BLOCK_FRAMES as usize) {
            let end = frames.min(start + BLOCK_FRAMES);
            self.mixer.take(Order::Level(CrowdLevel::at(timeline, time_of(start))));
            for (_, cue) in cues_between(timeline, time_of(start).next_down(), time_of(end).next_down()) {
                let order = match (cue, &mut self.voice) {
                    (Cue::Speech { uri }, Some(voice)) => voice.line(&uri).map(Order::Speak),
                    (cue, _) => Some(Order::Play(cue)),
                };
                order.into_iter().for_each(|order| self.mixer.take(order));
            }
            while let Some((line, voice)) = lines.next_if(|line| (line.t as f64) < time_of(end)).zip(voice) {
                if !go_on() {
                    return Err(io::ErrorKind::Interrupted.into());
                }
                if let Some(clip) = narrator::levelled(&mut self.lines, voice.say(&line.text)) {
                    self.mixer.take(narrator::order(&line, clip));
                }
            }
            let mut block = self.wav.get_i16_writer(2 * (end - start) as u32);
            self.mixer.render((end - start) as usize, 1.0 / f64::from(RATE), |frame| {
                frame.to_array().into_iter().for_each(|sample| block.write_sample((sample * 32767.0) as i16));
            });
            block.flush().map_err(io::Error::other)?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        self.wav.finalize().map_err(io::Error::other)
    }
}
