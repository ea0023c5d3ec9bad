//! Draws a Scene with wgpu.

mod auto_scale;
mod baseline;
pub mod figure;
mod frame;
mod gpu;
mod lettering;
mod light;
mod noise;
mod pitch;
mod post;
mod quality;
mod renderer;
mod settings;
mod stadium;
mod theme;

pub use auto_scale::AutoScale;
pub use baseline::Baseline;
pub use gpu::{Gpu, GpuError, Offscreen};
pub use quality::{AmbientOcclusion, Bloom, Canvas, Preset, Quality};
pub use renderer::{FrameStats, Renderer, Step};
pub use settings::Settings;
pub use theme::{Theme, ThemeError, ThemeSource};
