//! The crowd. Filtered noise alone sounds like surf, so most of it is voices: sawtooth waves through the
//! first two formants of a vowel, opening and closing in syllables.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use fastrand::Rng;
use glam::Vec2;

use super::filters::{Filter, reverberate, white};
use crate::clip::Clip;

/// A distant crowd has nothing above 4 kHz, so a low rate loses nothing and renders sooner.
const RATE: f32 = 16_000.0;
const LOOP_OVERLAP_SECS: f32 = 1.0;

type Vowel = [f32; 2];
const AH: Vowel = [730.0, 1150.0];
const EH: Vowel = [560.0, 1800.0];
const EE: Vowel = [330.0, 2250.0];
const OH: Vowel = [500.0, 880.0];
const OO: Vowel = [340.0, 780.0];

struct Voices {
    count: usize,
    pitch_hertz: Range<f32>,
    syllable_secs: Range<f32>,
    /// The share of syllables that are silent.
    rests: f32,
    vowels: &'static [Vowel],
    /// The share of its pitch that a syllable loses from start to end.
    fall: f32,
}

pub(super) fn bed() -> Clip {
    let mut mix = Mix::new(1, 7.3);
    mix.add_noise(&[(230.0, 0.8), (500.0, 1.0), (1100.0, 0.55), (2500.0, 0.16)]);
    mix.into_loop()
}

pub(super) fn chatter() -> Clip {
    let mut mix = Mix::new(2, 11.9);
    let vowels = &[AH, EH, EE, OH, OO];
    mix.add_voices(&Voices {
        count: 60,
        pitch_hertz: 110.0..260.0,
        syllable_secs: 0.2..0.34,
        rests: 0.45,
        vowels,
        fall: 0.1,
    });
    mix.add_claps(2.0, 0.5);
    mix.into_loop()
}

pub(super) fn shouts() -> Clip {
    let mut mix = Mix::new(3, 6.1);
    let vowels = &[AH, EH, OH];
    mix.add_voices(&Voices {
        count: 60,
        pitch_hertz: 190.0..380.0,
        syllable_secs: 0.3..1.0,
        rests: 0.3,
        vowels,
        fall: -0.08,
    });
    mix.add_noise(&[(1100.0, 0.8), (2500.0, 0.5)]);
    mix.into_loop()
}

pub(super) fn roar() -> Clip {
    let mut mix = Mix::new(4, 5.3);
    let vowels = &[AH, AH, EH];
    mix.add_voices(&Voices {
        count: 90,
        pitch_hertz: 200.0..440.0,
        syllable_secs: 1.0..2.6,
        rests: 0.1,
        vowels,
        fall: 0.07,
    });
    mix.add_noise(&[(200.0, 1.2), (700.0, 2.2), (1300.0, 1.8), (2800.0, 0.9)]);
    mix.add_claps(120.0, 1.2);
    mix.into_loop()
}

/// The falling "ooh" after a miss.
pub(super) fn groan() -> Clip {
    let mut mix = Mix::new(5, 1.6);
    mix.add_voices(&Voices {
        count: 80,
        pitch_hertz: 210.0..370.0,
        syllable_secs: 1.5..1.7,
        rests: 0.0,
        vowels: &[OO, OH],
        fall: 0.36,
    });
    mix.into_swell(0.15, 1.3)
}

pub(super) fn applause() -> Clip {
    let mut mix = Mix::new(6, 3.5);
    mix.add_claps(260.0, 1.0);
    mix.into_swell(0.5, 3.6)
}

struct Mix {
    frames: Vec<Vec2>,
    random: Rng,
}

impl Mix {
    fn new(seed: u64, secs: f32) -> Self {
        Self {
            frames: vec![Vec2::ZERO; ((secs + LOOP_OVERLAP_SECS) * RATE) as usize],
            random: Rng::with_seed(seed),
        }
    }

    fn pick(&mut self, range: &Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.random.f32()
    }

    /// A level for each ear: somewhere across the stand, and near or far.
    fn seat(&mut self) -> Vec2 {
        Vec2::from_angle(self.random.f32() * FRAC_PI_2) * self.pick(&(0.35..1.0))
    }

    /// Separate noise for each ear, through bands whose levels drift.
    fn add_noise(&mut self, bands: &[(f32, f32)]) {
        for (&(hertz, level), ear) in bands.iter().flat_map(|band| [(band, Vec2::X), (band, Vec2::Y)]) {
            let mut filter = Filter::new(hertz, 1.2, RATE);
            let (drift_hertz, phase) = (self.pick(&(0.1..0.5)), self.random.f32());
            for (block, frames) in self.frames.chunks_mut(64).enumerate() {
                let drift = 1.0 + 0.2 * (TAU * (drift_hertz * block as f32 * 64.0 / RATE + phase)).sin();
                frames
                    .iter_mut()
                    .for_each(|frame| *frame += ear * filter.band(white(&mut self.random)) * level * drift);
            }
        }
    }

    fn add_voices(&mut self, voices: &Voices) {
        for _ in 0..voices.count {
            let (seat, own_pitch, throat) =
                (self.seat(), self.pick(&voices.pitch_hertz), self.pick(&(0.9..1.15)));
            let mut start = (self.random.f32() * 0.15 * RATE) as usize;
            while start < self.frames.len() {
                let length = (self.pick(&voices.syllable_secs) * RATE) as usize;
                if self.random.f32() >= voices.rests {
                    let vowel =
                        voices.vowels[self.random.usize(..voices.vowels.len())].map(|hertz| hertz * throat);
                    let pitch = own_pitch * self.pick(&(0.9..1.12));
                    self.add_syllable(
                        start..start + length,
                        vowel,
                        [pitch, pitch * (1.0 - voices.fall)],
                        seat,
                    );
                }
                start += length;
            }
        }
    }

    fn add_syllable(&mut self, span: Range<usize>, vowel: Vowel, [from, to]: [f32; 2], seat: Vec2) {
        let [mut first, mut second] = vowel.map(|hertz| Filter::new(hertz, 5.0, RATE));
        let (mut phase, mut waver) = (0.0, 0.0);
        for (index, frame) in self.frames.iter_mut().skip(span.start).take(span.len()).enumerate() {
            let (progress, breath) = (index as f32 / span.len() as f32, white(&mut self.random));
            // A perfectly steady pitch sounds like an organ.
            waver = waver * 0.998 + breath * 0.002;
            phase += (from + (to - from) * progress) * (1.0 + waver) / RATE;
            phase -= f32::from(phase >= 1.0);
            let source = 2.0 * phase - 1.0 + 0.35 * breath;
            let opening = (6.0 * progress * (1.0 - progress)).min(1.0);
            *frame += seat * (first.band(source) + 0.7 * second.band(source)) * opening;
        }
    }

    fn add_claps(&mut self, per_second: f32, level: f32) {
        for _ in 0..(per_second * self.frames.len() as f32 / RATE) as usize {
            let (seat, start) = (self.seat(), self.random.usize(..self.frames.len()));
            let mut filter = Filter::new(self.pick(&(900.0..2400.0)), 2.0, RATE);
            let mut envelope = 5.0 * level;
            for frame in self.frames.iter_mut().skip(start).take((0.03 * RATE) as usize) {
                envelope *= 0.988;
                *frame += seat * filter.band(white(&mut self.random)) * envelope;
            }
        }
    }

    fn into_stadium(mut self) -> Vec<Vec2> {
        reverberate(&mut self.frames, RATE);
        let mut air = [(); 2].map(|()| Filter::new(4000.0, 0.7, RATE));
        self.frames.iter().map(|frame| Vec2::new(air[0].low(frame.x), air[1].low(frame.y))).collect()
    }

    /// Fades the tail into the head at constant power, so that the loop has no seam.
    fn into_loop(self) -> Clip {
        let mut frames = self.into_stadium();
        let tail = frames.split_off(frames.len() - (LOOP_OVERLAP_SECS * RATE) as usize);
        for (index, (frame, old)) in frames.iter_mut().zip(&tail).enumerate() {
            let (rising, falling) = (FRAC_PI_2 * index as f32 / tail.len() as f32).sin_cos();
            *frame = *frame * rising + *old * falling;
        }
        Clip { frames, rate: RATE.into() }.with_rms(1.0)
    }

    fn into_swell(self, rise_secs: f32, fall_secs: f32) -> Clip {
        let mut frames = self.into_stadium();
        frames.truncate(((rise_secs + fall_secs) * RATE) as usize);
        for (index, frame) in frames.iter_mut().enumerate() {
            let secs = index as f32 / RATE;
            *frame *= (secs / rise_secs).min(1.0 - (secs - rise_secs) / fall_secs);
        }
        Clip { frames, rate: RATE.into() }.with_rms(1.0)
    }
}
