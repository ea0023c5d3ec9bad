//! Holds a picture to a reference image. After a change to the look, run with `TOUCHLINE_ACCEPT_IMAGES=1` and look
//! at what changed in `references/`.

use std::path::Path;

use image::RgbaImage;
use touchline_render::Gpu;

/// How far a pixel may differ, and the share of pixels that may differ by more.
/// The references come from Mesa's software Vulkan driver, whose output varies a little with the CPU.
const SOFTWARE_TOLERANCE: (f32, f32) = (8.0, 0.003);
/// Other drivers filter textures and place samples differently.
const OTHER_TOLERANCE: (f32, f32) = (48.0, 0.06);

/// `reference` is a path within the crate.
#[track_caller]
pub fn assert_matches(reference: &str, picture: &RgbaImage, gpu: &Gpu) {
    let reference = Path::new(env!("CARGO_MANIFEST_DIR")).join(reference);
    if std::env::var_os("TOUCHLINE_ACCEPT_IMAGES").is_some() {
        image::DynamicImage::from(picture.clone()).into_rgb8().save(&reference).unwrap();
    }
    let adapter = gpu.adapter.get_info();
    let is_reference_driver =
        adapter.backend == wgpu::Backend::Vulkan && adapter.name.starts_with("llvmpipe");
    let (threshold, allowed) = if is_reference_driver { SOFTWARE_TOLERANCE } else { OTHER_TOLERANCE };
    let changed = share_changed(picture, &image::open(&reference).unwrap().into_rgba8(), threshold);
    if changed > allowed {
        let drawn = Path::new(env!("CARGO_TARGET_TMPDIR")).join(reference.file_name().unwrap());
        picture.save(&drawn).unwrap();
        panic!("{:.1}% of it changed: see {}", changed * 100.0, drawn.display());
    }
}

/// The share of pixels that differ by more than `threshold` in some channel.
pub fn share_changed(a: &RgbaImage, b: &RgbaImage, threshold: f32) -> f32 {
    let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| {
        (0..3).any(|at| f32::from(a[at].abs_diff(b[at])) > threshold)
    };
    a.pixels().zip(b.pixels()).filter(differs).count() as f32 / a.pixels().len() as f32
}
