//! Quality presets, as data.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    Low,
    Medium,
    #[default]
    High,
}

/// What a [`Quality`] does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    /// The most 3D pixels drawn per logical pixel, along each side. Denser screens get an enlarged picture.
    pub pixel_ratio_cap: f32,
    /// What the scene is drawn on.
    pub canvas: ColorTarget,
    pub bloom: Bloom,
    /// Texels along each side of the shadow map.
    pub shadow_map_size: u32,
    pub ambient_occlusion: AmbientOcclusion,
    pub motion_blur: bool,
    /// Blurs the background of close-ups.
    pub depth_of_field: bool,
    /// Upright blades of grass in close-ups.
    pub grass_blades: bool,
}

/// What the scene is drawn on. Light is always worked out in linear HDR; they differ in when it is tone-mapped.
///
/// OpenGL cannot read a depth buffer, and a second target would cost a second resolve, so what the later passes
/// need to know of depth travels in alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColorTarget {
    /// The output itself, without MSAA. Each surface applies the vignette and tone mapping, so no pass follows.
    #[default]
    Direct,
    /// 4x MSAA in 8 bits, tone-mapped by each surface. Alpha is height, which gives depth near the ground.
    Multisampled,
    /// 4x MSAA in half floats. Alpha is depth, as motion blur and depth of field need.
    MultisampledHdr,
}

impl ColorTarget {
    pub(crate) const ALL: [Self; 3] = [Self::Direct, Self::Multisampled, Self::MultisampledHdr];

    /// The value of `COLOR_TARGET` in common_target.wgsl.
    pub(crate) fn constant(self) -> (&'static str, f64) {
        ("COLOR_TARGET", f64::from(self as u8))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bloom {
    Off,
    /// Halos drawn round lamps and bright boards.
    Minimal,
    /// Whatever is bright is blurred and added back.
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AmbientOcclusion {
    Off,
    /// Four taps.
    Light,
    /// Ten taps over a wider radius.
    Full,
}

impl Preset {
    pub const fn without_fx(self) -> Self {
        Self {
            bloom: Bloom::Off,
            ambient_occlusion: AmbientOcclusion::Off,
            motion_blur: false,
            depth_of_field: false,
            ..self
        }
    }
}

impl Quality {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn name(self) -> &'static str {
        ["low", "medium", "high"][self as usize]
    }

    pub const fn preset(self) -> Preset {
        match self {
            Self::Low => Preset {
                pixel_ratio_cap: 1.0,
                canvas: ColorTarget::Direct,
                bloom: Bloom::Minimal,
                shadow_map_size: 1024,
                ambient_occlusion: AmbientOcclusion::Off,
                motion_blur: false,
                depth_of_field: false,
                grass_blades: false,
            },
            Self::Medium => Preset {
                pixel_ratio_cap: 1.5,
                canvas: ColorTarget::Multisampled,
                bloom: Bloom::Full,
                shadow_map_size: 2048,
                ambient_occlusion: AmbientOcclusion::Light,
                motion_blur: false,
                depth_of_field: false,
                grass_blades: false,
            },
            Self::High => Preset {
                pixel_ratio_cap: 1.75,
                canvas: ColorTarget::MultisampledHdr,
                bloom: Bloom::Full,
                shadow_map_size: 4096,
                ambient_occlusion: AmbientOcclusion::Full,
                motion_blur: true,
                depth_of_field: true,
                grass_blades: true,
            },
        }
    }

    /// This, or medium where half floats cannot be drawn to, as on WebGL 2 without its extension.
    pub fn at_most_for(self, gpu: &crate::Gpu) -> Self {
        let usages = gpu.adapter.get_texture_format_features(crate::gpu::pipeline::HDR_FORMAT).allowed_usages;
        if usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT) { self } else { self.min(Self::Medium) }
    }

    /// Where `auto` starts on this adapter.
    pub fn for_adapter(gpu: &crate::Gpu) -> Self {
        match gpu.adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => Self::High,
            wgpu::DeviceType::Cpu => Self::Low,
            _ => Self::Medium,
        }
    }
}

impl std::str::FromStr for Quality {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|quality| quality.name() == name);
        found.ok_or_else(|| format!("the qualities are {}", Self::ALL.map(Self::name).join(", ")))
    }
}
