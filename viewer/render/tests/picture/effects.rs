//! Each row of the preset table changes the picture where it should, and only there.

use touchline_render::Quality::{High, Low, Medium};

use crate::*;

const PLAIN_LENS: &str = "lens = { bloom = 0, vignette = 0 }";

#[test]
fn the_pixel_ratio_cap_and_render_scale_shrink_the_scene_but_fill_the_output() {
    for (quality, cap) in [(Low, 1.0), (Medium, 1.5), (High, 1.75)] {
        let native = settings(quality, "");
        let sharp = draw(&wide_shot(), &Settings { pixel_ratio: cap, ..native.clone() });
        assert_eq!(sharp, draw(&wide_shot(), &native), "a ratio within the cap changes nothing");
        for shrunk in
            [Settings { pixel_ratio: cap * 2.0, ..native.clone() }, Settings { render_scale: 0.5, ..native }]
        {
            let (soft, stats) = rig().draw(&wide_shot(), &shrunk, SIZE);
            let crowd = Patch { centre: UVec2::new(60, 14), radius: 10 };
            assert_eq!(stats.scene_size, SIZE / 2);
            assert!(crowd.detail(&soft) < crowd.detail(&sharp) * 0.7);
            assert!(crowd.mean(&soft).distance(crowd.mean(&sharp)) < 14.0);
        }
    }
}

#[test]
fn multisampling_smooths_edges_on_medium_and_high() {
    // The crossbar against grass, at a slant.
    let scene = scene_from(vec3(56.0, 2.0, 9.0), vec3(52.5, 0.0, 2.5), 6.0);
    let blended_pixels = |quality| {
        let picture = draw(&scene, &without_fx(settings(quality, "grass.color = '#000000'")));
        let bar = Patch::at(&scene, vec3(52.44, 0.0, 2.5), 0).centre;
        let column = |x: u32| (0..SIZE.y).map(|y| picture.get_pixel(x, y)[2]).collect::<Vec<_>>();
        // Going down a column from the dark grass, is the first bright pixel only partly bright?
        let is_blended = |x: &u32| {
            let blues = column(*x);
            blues
                .windows(2)
                .find(|pair| pair[0] > 70)
                .is_some_and(|pair| pair[1].saturating_sub(pair[0]) > 20)
        };
        (bar.x - 50..bar.x + 50).filter(is_blended).count()
    };
    assert!(blended_pixels(Low) < 10, "{}", blended_pixels(Low));
    assert!(blended_pixels(Medium) > 35 && blended_pixels(High) > 35, "{}", blended_pixels(Medium));
}

#[test]
fn bloom_lights_the_sky_beside_lamps_and_leaves_the_grass() {
    let scene = scene_from(vec3(0.0, -20.0, 8.0), vec3(0.0, 53.0, 12.0), 50.0);
    let (by_lamps, grass) =
        (Patch::at(&scene, vec3(0.0, 53.0, 33.7), 1), Patch::at(&scene, vec3(3.0, 6.0, 0.0), 5));
    for quality in Quality::ALL {
        let [off, on] = [0, 1]
            .map(|bloom| draw(&scene, &settings(quality, &format!("base = 'night'\nlens.bloom = {bloom}"))));
        assert!(by_lamps.mean(&on).z > by_lamps.mean(&off).z + 20.0, "{quality:?}");
        assert!(grass.change(&off, &on) < 1.0, "{quality:?}");
    }
}

#[test]
fn the_vignette_darkens_the_corners_and_not_the_centre() {
    let (corner, centre) = (Patch { centre: SIZE - 8, radius: 6 }, Patch { centre: SIZE / 2, radius: 6 });
    for quality in Quality::ALL {
        let [off, on] = [0.0, 0.4]
            .map(|depth| draw(&wide_shot(), &settings(quality, &format!("lens.vignette = {depth}"))));
        assert!((0.76..0.86).contains(&(corner.mean(&on).y / corner.mean(&off).y)), "{quality:?}");
        assert!(centre.change(&off, &on) < 1.0, "{quality:?}");
    }
}

#[test]
fn shadows_fall_away_from_the_sun_and_sharpen_with_the_map() {
    // With the sun due west at 45 degrees, the crossbar's shadow is 2.5 m east of it.
    let theme = "light = { azimuth_degrees = 180, elevation_degrees = 45 }";
    let mut scene = scene_from(vec3(55.4, 0.0, 2.0), vec3(54.94, 0.0, 0.0), 20.0);
    scene.ground.surface = Surface::Court;
    let [low, medium, high] = Quality::ALL.map(|quality| {
        let picture = draw(&scene, &without_fx(settings(quality, theme)));
        let blue = |x: f32| Patch::at(&scene, vec3(x, 0.0, 0.0), 1).mean(&picture).z;
        let (shaded, lit) = (blue(54.94), blue(55.22));
        assert!(shaded < lit * 0.9, "{quality:?}");
        let is_penumbra = |step: &u16| {
            (0.1..0.9).contains(&((blue(54.94 + f32::from(*step) * 0.004) - shaded) / (lit - shaded)))
        };
        (0..70).filter(is_penumbra).count()
    });
    assert!(low > high && medium >= high && high > 2, "{low} {medium} {high}");
}

#[test]
fn ambient_occlusion_darkens_the_foot_of_a_board_more_on_high_and_not_on_low() {
    let scene = scene_from(vec3(10.0, 26.0, 6.0), vec3(10.0, 38.5, 0.0), 20.0);
    let (crease, open) =
        (Patch::at(&scene, vec3(10.0, 38.35, 0.0), 2), Patch::at(&scene, vec3(10.0, 35.5, 0.0), 5));
    let [low, medium, high] = Quality::ALL.map(|quality| {
        let with = settings(quality, PLAIN_LENS);
        let (on, off) = (draw(&scene, &with), draw(&scene, &without_fx(with)));
        assert!(open.change(&off, &on) < 1.0, "{quality:?}");
        crease.mean(&off).y - crease.mean(&on).y
    });
    assert!(low == 0.0 && medium > 1.5 && high > medium, "{low} {medium} {high}");
}

#[test]
fn a_pan_blurs_the_stands_on_high_only() {
    let (still, mut panning) = (wide_shot(), wide_shot());
    panning.previous_camera.target.x -= 0.6;
    let crowd = Patch { centre: UVec2::new(120, 28), radius: 20 };
    let draw = |scene: &Scene, settings: &Settings| rig().draw(scene, settings, SIZE * 2).0;
    for (settings, blurs) in
        [(settings(High, ""), true), (settings(Medium, ""), false), (without_fx(settings(High, "")), false)]
    {
        let (sharp, moving) = (draw(&still, &settings), draw(&panning, &settings));
        assert!(if blurs { crowd.detail(&moving) < crowd.detail(&sharp) * 0.8 } else { moving == sharp });
    }
}

#[test]
fn a_close_up_blurs_the_crowd_behind_a_sharp_subject() {
    let scene = scene_from(vec3(42.5, 3.72, 1.5), vec3(52.44, 3.72, 1.9), 16.0);
    let with = settings(High, PLAIN_LENS);
    let (blurred, sharp) = (draw(&scene, &with), draw(&scene, &without_fx(with)));
    let (crowd, post) =
        (Patch { centre: UVec2::new(60, 40), radius: 20 }, Patch::at(&scene, scene.camera.target, 2));
    assert!(crowd.detail(&blurred) < crowd.detail(&sharp) * 0.75);
    assert!(post.change(&sharp, &blurred) < 4.0);
}

#[test]
fn without_fx_the_lens_settings_do_nothing() {
    for quality in Quality::ALL {
        let night = |lens: &str| {
            draw(&bowl_shot(), &without_fx(settings(quality, &format!("base = 'night'\n{lens}"))))
        };
        assert!(night(PLAIN_LENS) == night("lens = { bloom = 2, vignette = 1 }"), "{quality:?}");
    }
}

#[test]
fn tone_mapping_keeps_a_colour_true_on_every_preset() {
    let scene = scene_from(vec3(0.0, 32.0, 1.0), vec3(0.0, 38.5, 0.45), 10.0);
    for rgb in [[208, 32, 42], [30, 79, 208], [220, 190, 20], [20, 24, 48]] {
        let paper = format!("#{:02x}{:02x}{:02x}", rgb[0], rgb[1], rgb[2]);
        let theme = format!(
            "{PLAIN_LENS}\nboards = {{ brightness = 1, brands = [{{ text = '', ink = '{paper}', paper = '{paper}' }}] }}"
        );
        for quality in Quality::ALL {
            let shown =
                Patch::at(&scene, vec3(0.0, 38.5, 0.57), 2).mean(&draw(&scene, &settings(quality, &theme)));
            assert!(
                shown.distance(Vec3::from(rgb.map(|byte: u8| byte.into()))) < 5.0,
                "{paper} is {shown} on {quality:?}"
            );
        }
    }
}

#[test]
fn grass_stands_upright_in_a_close_up_on_high() {
    let scene = scene_from(vec3(20.0, -4.0, 0.7), vec3(20.0, 0.0, 0.0), 10.0);
    let [medium, high] = [Medium, High].map(|quality| draw(&scene, &without_fx(settings(quality, ""))));
    let grass = Patch { centre: SIZE / 2, radius: 40 };
    assert!(grass.detail(&high) > grass.detail(&medium) * 1.3);
    assert!(grass.mean(&high).distance(grass.mean(&medium)) < 5.0, "blades have the turf's colour");
}
