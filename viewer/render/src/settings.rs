//! What the user may change between any two frames.

use std::sync::Arc;

use glam::UVec2;

use crate::{Preset, Quality, Theme};

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub quality: Quality,
    /// Post-processing: bloom, vignette, ambient occlusion and blur. Off, only tone mapping is left.
    pub fx: bool,
    pub theme: Arc<Theme>,
    /// From 0.25 to 1: shrinks the 3D picture before it is enlarged to the output.
    pub render_scale: f32,
    /// The output's physical pixels per logical pixel: the window's scale factor, or 1 for a file.
    pub pixel_ratio: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { quality: Quality::High, fx: true, theme: Arc::default(), render_scale: 1.0, pixel_ratio: 1.0 }
    }
}

impl Settings {
    /// The quality's preset, less whatever `fx` turns off.
    pub fn preset(&self) -> Preset {
        let preset = self.quality.preset();
        if self.fx { preset } else { preset.without_fx() }
    }

    /// The size at which the 3D picture is drawn, for an output of the given size.
    pub fn scene_size(&self, output: UVec2) -> UVec2 {
        let capped = (self.quality.preset().pixel_ratio_cap / self.pixel_ratio).min(1.0);
        let scaled = output.as_vec2() * capped * self.render_scale.clamp(0.25, 1.0);
        scaled.round().as_uvec2().max(UVec2::ONE)
    }
}
