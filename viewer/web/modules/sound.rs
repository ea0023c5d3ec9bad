//! The mixer, in a worker: making the crowd's sounds and decoding speech would hold up the picture.
#![cfg(target_family = "wasm")]

use touchline_sound::RemoteMixer;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Mixer(RemoteMixer);

#[wasm_bindgen]
impl Mixer {
    #[wasm_bindgen(constructor)]
    pub fn start() -> Self {
        touchline_web::console::install();
        Self(RemoteMixer::default())
    }

    pub fn take(&mut self, orders: &str) {
        self.0.take(orders);
    }

    pub fn speak(&mut self, file: Vec<u8>) {
        self.0.speak(file);
    }

    /// The left channel, and then the right.
    pub fn render(&mut self, frames: usize, rate: f64) -> Vec<f32> {
        self.0.render(frames, rate)
    }
}
