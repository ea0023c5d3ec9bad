//! Holds the frame rate by changing the render scale.
//!
//! With vsync, a frame that is on time says nothing about the time to spare. So the scale falls at once by
//! what the overrun calls for, but climbs only by trial, a step at a time, and waits longer after each trial
//! that fails. A fall that gains nothing is undone: the bottleneck was not the pixels.

const MIN_SCALE: f32 = 0.5;
/// Scales are multiples of this, so that targets are seldom reallocated.
const STEP: f32 = 0.0625;
/// A verdict needs this long and this many frames.
const WINDOW_SECS: f32 = 0.75;
const WINDOW_FRAMES: usize = 5;
/// Frames are late when their median is this many budgets long. At 60 a second that is 46, well clear of
/// displays at 48 and 50 Hz, whose frames would otherwise be late or not by chance.
const LATE: f32 = 1.3;
const FIRST_PATIENCE_SECS: f32 = 3.0;
const MAX_PATIENCE_SECS: f32 = 60.0;

/// Call [`AutoScale::handle_frame`] after each frame that was drawn straight after another.
#[derive(Clone, Debug)]
pub struct AutoScale {
    budget_secs: f32,
    scale: f32,
    window: Vec<f32>,
    on_time_secs: f32,
    patience_secs: f32,
    is_on_trial: bool,
    /// The scale and frame time before the present run of falls.
    before_falling: Option<(f32, f32)>,
    /// A frame time that fewer pixels did not improve, such as that of a 30 Hz display.
    floor_secs: f32,
}

impl AutoScale {
    /// `budget_secs` is the frame time to hold, such as 1/60.
    pub fn new(budget_secs: f32) -> Self {
        Self {
            budget_secs,
            scale: 1.0,
            window: Vec::new(),
            on_time_secs: 0.0,
            patience_secs: FIRST_PATIENCE_SECS,
            is_on_trial: false,
            before_falling: None,
            floor_secs: 0.0,
        }
    }

    /// The value for [`crate::Settings::render_scale`].
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Takes the time since the previous frame, and returns the scale for the next.
    pub fn handle_frame(&mut self, frame_secs: f32) -> f32 {
        self.window.push(frame_secs);
        let elapsed: f32 = self.window.iter().sum();
        if elapsed >= WINDOW_SECS && self.window.len() >= WINDOW_FRAMES {
            // The median ignores a lone stall, such as a seek.
            self.window.sort_by(f32::total_cmp);
            let typical = self.window[self.window.len() / 2];
            self.window.clear();
            if typical < self.floor_secs / LATE {
                self.floor_secs = 0.0;
            }
            let budget = self.budget_secs.max(self.floor_secs);
            if typical > budget * LATE { self.fall(typical, budget) } else { self.climb(elapsed) }
        }
        self.scale
    }

    fn fall(&mut self, typical: f32, budget: f32) {
        self.on_time_secs = 0.0;
        if std::mem::take(&mut self.is_on_trial) {
            self.patience_secs = (self.patience_secs * 2.0).min(MAX_PATIENCE_SECS);
            self.scale -= STEP;
            return;
        }
        let (first_scale, first_secs) = *self.before_falling.get_or_insert((self.scale, typical));
        if self.scale <= MIN_SCALE && typical > first_secs * 0.95 && first_scale > MIN_SCALE {
            (self.scale, self.floor_secs, self.before_falling) = (first_scale, typical, None);
            return;
        }
        let wanted = self.scale * (budget / typical).sqrt();
        self.scale = ((wanted / STEP).floor() * STEP).max(MIN_SCALE);
    }

    fn climb(&mut self, elapsed: f32) {
        self.before_falling = None;
        if std::mem::take(&mut self.is_on_trial) {
            self.patience_secs = FIRST_PATIENCE_SECS;
        }
        self.on_time_secs += elapsed;
        if self.on_time_secs >= self.patience_secs && self.scale < 1.0 {
            (self.scale, self.on_time_secs, self.is_on_trial) = (self.scale + STEP, 0.0, true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: f32 = 1.0 / 60.0;

    /// Plays for `secs` on a 60 Hz display whose frames cost `cost(scale)`. Returns the share that were late.
    fn play(auto: &mut AutoScale, secs: f32, cost: impl Fn(f32) -> f32) -> f32 {
        let (mut clock, mut late, mut frames) = (0.0, 0.0, 0.0);
        while clock < secs {
            let frame = (cost(auto.scale()) / BUDGET).ceil() * BUDGET;
            auto.handle_frame(frame);
            (clock, late, frames) = (clock + frame, late + f32::from(frame > BUDGET), frames + 1.0);
        }
        late / frames
    }

    #[test]
    fn a_slow_gpu_settles_on_the_largest_scale_that_holds_the_rate() {
        let mut auto = AutoScale::new(BUDGET);
        let cost = |scale: f32| 0.028 * scale * scale;
        play(&mut auto, 60.0, cost);
        assert!(play(&mut auto, 300.0, cost) < 0.02);
        assert!((0.75..=0.8125).contains(&auto.scale()), "{}", auto.scale());
    }

    #[test]
    fn the_scale_recovers_when_the_load_lifts() {
        let mut auto = AutoScale::new(BUDGET);
        play(&mut auto, 10.0, |scale| 0.2 * scale * scale);
        assert_eq!(auto.scale(), MIN_SCALE);
        play(&mut auto, 40.0, |_| 0.004);
        assert_eq!(auto.scale(), 1.0);
    }

    #[test]
    fn an_idle_gpu_keeps_every_pixel_on_any_display() {
        for hertz in [24.0, 25.0, 30.0, 40.0, 48.0, 49.9, 50.0, 50.1, 59.94, 75.0, 144.0_f32] {
            let (mut auto, mut random) = (AutoScale::new(BUDGET), fastrand::Rng::with_seed(1));
            let scales: Vec<_> =
                (0..20_000).map(|_| auto.handle_frame((0.98 + 0.04 * random.f32()) / hertz)).collect();
            assert!(scales[1000..].iter().all(|&scale| scale == 1.0), "{hertz} Hz");
        }
    }

    #[test]
    fn a_lone_stall_changes_nothing() {
        let mut auto = AutoScale::new(BUDGET);
        for frame in 0..200 {
            assert_eq!(auto.handle_frame(if frame == 90 { 2.0 } else { BUDGET }), 1.0);
        }
    }

    #[test]
    fn slowness_that_fewer_pixels_do_not_cure_keeps_the_picture_sharp() {
        let mut auto = AutoScale::new(BUDGET);
        play(&mut auto, 20.0, |_| 0.03);
        assert_eq!(auto.scale(), 1.0);
    }
}
