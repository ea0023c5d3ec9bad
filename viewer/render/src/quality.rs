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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColorTarget {
    /// The output itself, without MSAA. Each surface applies the vignette and tone mapping, so no pass follows.
    #[default]
    Direct,
    /// No preset has it. It is drawn as `MultisampledHdr` is.
    Multisampled,
    /// 4x MSAA in half floats, tone-mapped by the last pass.
    MultisampledHdr,
}

impl ColorTarget {
    /// Those that have pipelines, in the order of [`index`](Self::index).
    pub(crate) const DRAWN: [Self; 2] = [Self::Direct, Self::MultisampledHdr];

    pub(crate) fn index(self) -> usize {
        usize::from(self != Self::Direct)
    }

    /// The value of `DIRECT` in common_target.wgsl.
    pub(crate) fn constant(self) -> (&'static str, f64) {
        ("DIRECT", f64::from(self == Self::Direct))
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
                canvas: ColorTarget::MultisampledHdr,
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

    /// This, or low where half floats cannot be drawn to.
    pub fn at_most_for(self, gpu: &crate::Gpu) -> Self {
        if crate::gpu::pipeline::can_draw_hdr(gpu) { self } else { Self::Low }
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
