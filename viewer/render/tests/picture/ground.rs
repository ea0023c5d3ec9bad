//! The turf, nets and crowd.

use glam::Quat;
use touchline_model::PersonIx;
use touchline_render::Quality::{Low, Medium};
use touchline_scene::{Ball, Figure, MarkVertex, NetHit};

use crate::*;

#[test]
fn daylit_grass_is_the_olive_of_television_on_every_preset() {
    let scene = scene_from(GANTRY, vec3(20.0, -10.0, 0.0), 14.0);
    for quality in Quality::ALL {
        let mean = Patch { centre: SIZE / 2, radius: 60 }.mean(&draw(&scene, &settings(quality, "")));
        assert!(mean.distance(vec3(98.0, 124.0, 77.0)) < 7.0, "{mean} on {quality:?}");
    }
}

#[test]
fn the_far_touchline_keeps_its_brightness_as_the_camera_tilts_by_parts_of_a_pixel() {
    for quality in Quality::ALL {
        let settings = without_fx(settings(quality, "grass = { color = '#606060', stripes = 0 }"));
        let paint = [0.0, 0.02, 0.04, 0.06, 0.08].map(|lift| {
            let scene = scene_from(GANTRY, vec3(0.0, 33.94, lift), 8.0);
            let picture = draw(&scene, &settings);
            let row =
                |y: u32| (20..140).map(|x| f32::from(picture.get_pixel(x, y)[1]).powf(2.2)).sum::<f32>();
            (88..93).map(row).sum::<f32>() / (row(86) + row(87) + row(93) + row(94)) * 4.0 - 5.0
        });
        let (least, most) =
            (paint.into_iter().fold(f32::MAX, f32::min), paint.into_iter().fold(0.0, f32::max));
        assert!(least > 0.3 && most < least * 1.25, "{paint:?} on {quality:?}");
    }
}

#[test]
fn the_markings_are_where_the_laws_put_them() {
    let on_lines = [
        (52.44, 10.0),
        (20.0, -33.94),
        (0.0, 20.0),
        (36.06, 12.0),
        (-45.0, 20.1),
        (47.06, -3.0),
        (50.0, 9.1),
    ];
    let on_curves = [(41.5, 0.0), (0.0, 0.0), (6.43, 6.43), (-32.41, 0.0), (51.84, 33.34)];
    let unmarked = [(52.6, 10.0), (35.9, 12.0), (41.5, 9.09), (47.06, 9.4), (0.0, 34.15)];
    let is_painted = |(x, y): (f32, f32)| {
        let scene = scene_from(vec3(x, y, 1.2), vec3(x, y, 0.0), 40.0);
        Patch { centre: SIZE / 2, radius: 2 }.mean(&draw(&scene, &settings(Low, ""))).z > 150.0
    };
    on_lines.into_iter().chain(on_curves).for_each(|point| assert!(is_painted(point), "{point:?}"));
    unmarked.into_iter().for_each(|point| assert!(!is_painted(point), "{point:?}"));
}

#[test]
fn the_paint_is_where_the_model_puts_it_on_any_pitch() {
    const SIZE: UVec2 = UVec2::new(480, 320);
    for (length, width, is_football) in
        [(105.0, 68.0, true), (42.0, 25.0, true), (36.0, 18.0, true), (28.0, 15.0, false)]
    {
        let ground = Ground { size: Vec2::new(length, width), surface: Surface::Court, is_football };
        let (markings, pitch) = (ground.pitch().markings(), ground.pitch());
        // One end of the pitch, from above, with a line at least two pixels wide.
        let centre = vec3(length / 2.0 - 11.0, width.min(50.0) / 2.0 - 7.0, 0.0);
        let scene = Scene { ground, ..scene_from(centre + vec3(0.0, -0.1, 25.0), centre, 36.0) };
        let picture = rig().draw(&scene, &without_fx(settings(Low, "")), SIZE).0;
        let mut painted = 0;
        for (x, y, pixel) in picture.enumerate_pixels() {
            let share = (UVec2::new(x, y).as_vec2() + 0.5) / SIZE.as_vec2();
            let point = scene.camera.ground_under(share, 1.5).unwrap();
            let metres = markings.iter().map(|marking| marking.distance(point)).fold(f32::MAX, f32::min);
            // The goal and the flag stand in front of the goal line.
            if pitch.beyond_lines(point).cmplt(Vec2::new(-0.3, 1.0)).all() && metres.abs() > 0.04 {
                assert_eq!(pixel[0] > 110, metres < 0.0, "{point} on {length} x {width} is {pixel:?}");
                painted += usize::from(metres < 0.0);
            }
        }
        assert!(painted > 100);
    }
}

#[test]
fn only_the_scoring_sides_supporters_erupt() {
    let calm = scene_from(vec3(25.0, 0.0, 8.0), vec3(70.0, 5.0, 5.0), 30.0);
    let blocks = [vec3(70.0, -5.0, 5.0), vec3(70.0, 18.0, 5.0)].map(|seat| Patch::at(&calm, seat, 9));
    let before = draw(&calm, &settings(Low, ""));
    for side in [0, 1] {
        let mut scene = calm.clone();
        scene.mood.celebration[side] = 1.0;
        let after = draw(&scene, &settings(Low, ""));
        assert!(blocks[side].change(&before, &after) > 20.0);
        assert_eq!(blocks[1 - side].change(&before, &after), 0.0);
    }
}

#[test]
fn the_crowd_stirs_and_nets_sway_with_stream_time_alone() {
    let at = |t: f64| draw(&Scene { t, ..goal_shot() }, &settings(Low, ""));
    let (first, later) = (at(5000.0), at(6000.0));
    let patch = |point, radius| Patch::at(&goal_shot(), point, radius).change(&first, &later);
    assert!(patch(vec3(66.0, 12.0, 3.6), 6) > 2.0, "the crowd");
    assert!(patch(vec3(54.6, 0.0, 0.6), 3) > 1.0, "the net");
    assert_eq!(patch(vec3(47.0, -3.0, 0.0), 6), 0.0, "the grass");
    assert!(at(5000.0) == first);
}

#[test]
fn the_net_bulges_where_it_is_hit_and_settles() {
    // Along the back of the net, from beside the goal, with only grass behind.
    let calm = scene_from(vec3(54.8, -6.0, 7.0), vec3(54.8, 0.0, 1.2), 25.0);
    let hit = |age_secs: f32| {
        let mut scene = calm.clone();
        scene.mood.net_hit = Some(NetHit { pos: vec3(54.6, 0.0, 1.2), age_secs });
        draw(&scene, &settings(Medium, ""))
    };
    let (before, behind) = (draw(&calm, &settings(Medium, "")), Patch::at(&calm, vec3(54.88, 0.0, 1.2), 3));
    assert!(behind.mean(&hit(0.1)).z > behind.mean(&before).z + 8.0);
    assert!(share_changed(&before, &hit(3.0), 8.0) < 0.001);
}

#[test]
fn players_and_the_ball_darken_the_grass_under_them_even_without_sun() {
    let empty = scene_from(vec3(10.0, -6.0, 5.0), vec3(10.0, 0.0, 0.0), 30.0);
    let mut scene = empty.clone();
    scene.figures.push(Figure::at_rest(PersonIx(3), Vec2::new(9.0, 0.0), 0.0, 1.0));
    scene.ball = Some(Ball { pos: vec3(12.0, 0.0, 1.5), vel: Vec3::ZERO, rotation: Quat::IDENTITY });
    let overcast = without_fx(settings(Low, "light = { strength = 0, fill_strength = 1 }"));
    let (before, after) = (draw(&empty, &overcast), draw(&scene, &overcast));
    let darkening = |x: f32, y: f32| {
        let patch = Patch::at(&scene, vec3(x, y, 0.0), 1);
        patch.mean(&before).y - patch.mean(&after).y
    };
    assert!(darkening(9.0, -0.28) > 6.0 && darkening(12.0, 0.0) > 6.0);
    assert_eq!(darkening(10.5, 0.0), 0.0);
}

#[test]
fn ground_marks_keep_their_colour_on_every_preset() {
    let mut scene = wide_shot();
    let mark = |(x, y)| MarkVertex { pos: Vec2::new(x, y), color: [200, 40, 120, 255] };
    scene.ground_marks = [(26.0, -3.0), (46.0, -3.0), (36.0, 22.0)].map(mark).to_vec();
    for quality in Quality::ALL {
        let shown = Patch::at(&scene, scene.camera.target, 3)
            .mean(&draw(&scene, &settings(quality, "base = 'night'")));
        assert!(shown.distance(vec3(200.0, 40.0, 120.0)) < 4.0, "{shown} on {quality:?}");
    }
}

#[test]
fn any_pitch_and_picture_size_draws_without_error_in_few_calls() {
    for (length, width, size) in
        [(5.0, 5.0, UVec2::ONE), (300.0, 300.0, UVec2::new(33, 7)), (5.0, 300.0, UVec2::new(7, 61))]
    {
        let ground =
            Ground { size: Vec2::new(length, width), surface: Surface::Ice, is_football: length < 10.0 };
        for quality in Quality::ALL {
            let (picture, stats) = rig().draw(&Scene { ground, ..bowl_shot() }, &settings(quality, ""), size);
            assert!(stats.draw_calls <= 20 && picture.pixels().all(|pixel| pixel[3] == 255));
        }
    }
}
