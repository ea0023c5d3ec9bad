//! The sounds of the pitch. Each peaks near 1.

use std::f32::consts::TAU;

use fastrand::Rng;

use super::filters::{Filter, white};
use crate::clip::Clip;

const RATE: f32 = 48_000.0;

/// The thud of the ball's air falling from 160 to 60 Hz, under the slap of the boot.
pub(super) fn kick() -> Clip {
    let (mut random, mut slap, mut phase) = (Rng::with_seed(7), Filter::new(1700.0, 0.9, RATE), 0.0);
    Clip::mono(RATE, 0.16, |secs| {
        phase += (160.0 - 100.0 * (secs / 0.07).min(1.0)) / RATE;
        0.8 * (TAU * phase).sin() * (-secs / 0.03).exp()
            + 1.6 * slap.band(white(&mut random)) * (-secs / 0.008).exp()
    })
}

/// A struck aluminium tube: inharmonic partials, the higher dying sooner.
pub(super) fn woodwork() -> Clip {
    const PARTIALS: [(f32, f32, f32); 4] =
        [(420.0, 0.45, 0.14), (1150.0, 0.3, 0.1), (2250.0, 0.18, 0.07), (3710.0, 0.07, 0.04)];
    Clip::mono(RATE, 0.7, |secs| {
        PARTIALS
            .iter()
            .map(|&(hertz, level, decay)| level * (TAU * hertz * secs).sin() * (-secs / decay).exp())
            .sum()
    })
}

/// A pea whistle, blown for each of these lengths. It slides in, trills between two pitches, and slides out.
pub(super) fn whistle(blasts_secs: &[f32]) -> Clip {
    const GAP_SECS: f32 = 0.16;
    let (mut random, mut breath, mut phase) = (Rng::with_seed(8), Filter::new(2800.0, 9.0, RATE), 0.0_f32);
    let mut frames = Vec::new();
    for &length in blasts_secs {
        let blast = Clip::mono(RATE, length + GAP_SECS, |secs| {
            let pressure = (secs / 0.025).min((length - secs) / 0.04).clamp(0.0, 1.0);
            let trill = (3.0 * (TAU * 35.0 * secs).sin()).tanh();
            phase = (phase + (2500.0 + 300.0 * pressure + 150.0 * trill) / RATE).fract();
            let tone = 0.7 * (TAU * phase).sin() + 0.1 * (2.0 * TAU * phase).sin();
            (tone * (0.85 + 0.15 * trill) + 0.8 * breath.band(white(&mut random))) * pressure
        });
        frames.extend(blast.frames);
    }
    Clip { frames, rate: RATE.into() }
}
