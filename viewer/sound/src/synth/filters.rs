use std::f32::consts::PI;

use glam::Vec2;

/// A state-variable filter in Simper's trapezoidal form, which stays stable at any frequency.
pub(super) struct Filter {
    g: f32,
    damping: f32,
    scale: f32,
    state: [f32; 2],
}

impl Filter {
    pub fn new(hertz: f32, q: f32, rate: f32) -> Self {
        let (g, damping) = ((PI * hertz / rate).tan(), 1.0 / q);
        Self { g, damping, scale: 1.0 / (1.0 + g * (g + damping)), state: [0.0; 2] }
    }

    /// With a gain of 1 at the centre.
    #[inline]
    pub fn band(&mut self, input: f32) -> f32 {
        self.step(input).0 * self.damping
    }

    #[inline]
    pub fn low(&mut self, input: f32) -> f32 {
        self.step(input).1
    }

    #[inline]
    fn step(&mut self, input: f32) -> (f32, f32) {
        let band = self.scale * (self.state[0] + self.g * (input - self.state[1]));
        let low = self.state[1] + self.g * band;
        self.state = [2.0 * band - self.state[0], 2.0 * low - self.state[1]];
        (band, low)
    }
}

pub(super) fn white(random: &mut fastrand::Rng) -> f32 {
    random.f32() * 2.0 - 1.0
}

/// A stadium's two seconds of reverberation: Schroeder's parallel combs, with the ears crossed.
pub(super) fn reverberate(frames: &mut [Vec2], rate: f32) {
    const DELAYS_SECS: [f32; 6] = [0.0437, 0.0571, 0.0713, 0.0893, 0.1129, 0.1471];
    let dry = frames.to_vec();
    for secs in DELAYS_SECS {
        let feedback = 0.001_f32.powf(secs / 2.0);
        let mut line = vec![Vec2::ZERO; (secs * rate) as usize];
        let mut dull = Vec2::ZERO;
        for (index, (frame, dry)) in frames.iter_mut().zip(&dry).enumerate() {
            let slot = index % line.len();
            dull = dull.lerp(line[slot], 0.7);
            line[slot] = *dry + Vec2::new(dull.y, dull.x) * feedback;
            *frame += dull * 0.3;
        }
    }
}
