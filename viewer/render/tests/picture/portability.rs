//! The shaders and passes work on the lowest tier too.

use naga::back::{glsl, pipeline_constants};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::*;

#[test]
fn every_shader_validates_and_translates_to_glsl_es_3() {
    let sources = rig().renderer.shader_sources().to_vec();
    assert!(sources.len() >= 6);
    for source in sources {
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
        for entry in &module.entry_points {
            let (module, info) = pipeline_constants::process_overrides(
                &module,
                &info,
                Some((entry.stage, &entry.name)),
                &Default::default(),
            )
            .unwrap();
            let options = glsl::Options { version: glsl::Version::new_gles(300), ..Default::default() };
            let stage = glsl::PipelineOptions {
                shader_stage: entry.stage,
                entry_point: entry.name.clone(),
                multiview: None,
            };
            let mut text = String::new();
            let written = glsl::Writer::new(&mut text, &module, &info, &options, &stage, Default::default())
                .and_then(|mut writer| writer.write());
            assert!(written.is_ok(), "{}: {:?}", entry.name, written.err());
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs an OpenGL driver")]
fn opengl_draws_the_same_picture_on_every_preset() {
    let mut opengl =
        Rig::on(Gpu::headless_on(wgpu::Backends::GL).expect("install libegl1 and libgl1-mesa-dri"));
    let mut scene = goal_shot();
    scene.figures.push(touchline_scene::Figure::at_rest(
        touchline_model::PersonIx(3),
        Vec2::new(46.0, -4.0),
        0.0,
        1.0,
    ));
    for quality in Quality::ALL {
        let settings = settings(quality, "base = 'evening'");
        let changed = share_changed(&opengl.draw(&scene, &settings, SIZE).0, &draw(&scene, &settings), 40.0);
        assert!(changed < 0.03, "{changed} on {quality:?}");
    }
}

#[test]
fn warming_up_changes_neither_the_settings_nor_the_picture() {
    let (scene, settings) = (wide_shot(), settings(Quality::Medium, ""));
    let Rig { gpu, renderer } = &mut *rig();
    let mut picture = |warm: bool| {
        if warm {
            renderer.warm_up(gpu, &scene);
        } else {
            renderer.settings = settings.clone();
        }
        let (target, mut encoder) = (Offscreen::new(gpu, SIZE).unwrap(), gpu.encoder());
        renderer.render(gpu, &mut encoder, &scene, target.view(), SIZE);
        target.read(gpu, encoder).unwrap()
    };
    assert!(picture(false) == picture(true));
}

#[test]
fn a_picture_too_large_for_the_gpu_is_refused_in_words() {
    let error = Offscreen::new(&rig().gpu, [1 << 20, 720]).err().unwrap();
    assert!(error.to_string().contains("each side must be from 1 to"));
}
