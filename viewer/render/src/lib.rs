//! Draws a Scene with wgpu.

mod auto_scale;
pub mod bench;
mod compat;
pub mod figure;
mod frame;
mod gpu;
mod lettering;
mod light;
mod noise;
mod pictures;
mod pitch;
mod post;
mod quality;
mod renderer;
mod settings;
mod stadium;
mod theme;

pub use auto_scale::AutoScale;
pub use compat::*;
pub use gpu::{Gpu, GpuError, Offscreen, Readback};
pub use pictures::{PictureDecoder, PictureError, decode_picture, fit_picture};
pub use quality::{AmbientOcclusion, Bloom, ColorTarget, Preset, Quality};
pub use renderer::{FrameStats, Renderer, Step};
pub use settings::Settings;
pub use stadium::Signage;
pub use theme::{Theme, ThemeError, ThemeSource};
