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
    /// Four samples a pixel, where the adapter has them.
    pub msaa: bool,
    pub bloom: Bloom,
    /// Texels along each side of the shadow map.
    pub shadow_map_size: u32,
    pub ambient_occlusion: AmbientOcclusion,
    pub motion_blur: bool,
    /// Blurs the background of close-ups.
    pub depth_of_field: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bloom {
    Off,
    /// A wide, coarse glow.
    Minimal,
    /// The wide glow, and a tight one that follows lettering and lamps.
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

impl Quality {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn name(self) -> &'static str {
        ["low", "medium", "high"][self as usize]
    }

    pub const fn preset(self) -> Preset {
        match self {
            Self::Low => Preset {
                pixel_ratio_cap: 1.0,
                msaa: false,
                bloom: Bloom::Minimal,
                shadow_map_size: 1024,
                ambient_occlusion: AmbientOcclusion::Off,
                motion_blur: false,
                depth_of_field: false,
            },
            Self::Medium => Preset {
                pixel_ratio_cap: 1.5,
                msaa: true,
                bloom: Bloom::Full,
                shadow_map_size: 2048,
                ambient_occlusion: AmbientOcclusion::Light,
                motion_blur: false,
                depth_of_field: false,
            },
            Self::High => Preset {
                pixel_ratio_cap: 1.75,
                msaa: true,
                bloom: Bloom::Full,
                shadow_map_size: 4096,
                ambient_occlusion: AmbientOcclusion::Full,
                motion_blur: true,
                depth_of_field: true,
            },
        }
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
