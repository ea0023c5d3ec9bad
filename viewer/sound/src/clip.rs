use glam::Vec2;

/// Stereo samples at a rate of their own. x is the left ear and y the right.
#[derive(Debug)]
pub(crate) struct Clip {
    pub frames: Vec<Vec2>,
    pub rate: f64,
}

impl Clip {
    pub fn mono(rate: f32, secs: f32, mut sample_at: impl FnMut(f32) -> f32) -> Self {
        let frames =
            (0..(secs * rate) as usize).map(|index| Vec2::splat(sample_at(index as f32 / rate))).collect();
        Self { frames, rate: rate.into() }
    }

    pub fn secs(&self) -> f64 {
        self.frames.len() as f64 / self.rate
    }

    /// Past the end, it starts again.
    #[inline]
    pub fn looped_at(&self, secs: f64) -> Vec2 {
        let place = secs * self.rate;
        let index = place as usize;
        let frame = |index: usize| self.frames[index % self.frames.len()];
        frame(index).lerp(frame(index + 1), (place - index as f64) as f32)
    }

    pub fn with_rms(mut self, wanted: f32) -> Self {
        let power = self.frames.iter().map(|frame| f64::from(frame.length_squared()) / 2.0).sum::<f64>();
        let gain = wanted / ((power / self.frames.len() as f64).sqrt() as f32).max(1e-9);
        self.frames.iter_mut().for_each(|frame| *frame *= gain);
        self
    }
}

pub(crate) fn gain_of(decibels: f32) -> f32 {
    10.0_f32.powf(decibels / 20.0)
}
