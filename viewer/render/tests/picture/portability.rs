//! The passes work on the lowest tier too.

use crate::*;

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
