use touchline_scene::Surface;

use super::*;

fn design(size: Vec2) -> Design {
    let theme = Theme::default();
    let ground = Ground { size, surface: Surface::Grass, is_football: true };
    Design { ground, stands: theme.stands, brands: theme.boards.brands, team_colors: [[Color::hex(0); 2]; 2] }
}

/// Whether the segment from `from` to `to` passes through a triangle (Möller and Trumbore 1997).
fn crosses(from: Vec3, to: Vec3, [a, b, c]: [Vec3; 3]) -> bool {
    let (ray, ab, ac, offset) = (to - from, b - a, c - a, from - a);
    let (p, q) = (ray.cross(ac), offset.cross(ab));
    let [u, v, t] = [offset.dot(p), ray.dot(q), ac.dot(q)].map(|part| part / ab.dot(p));
    u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.0..1.0).contains(&t)
}

fn is_hit(model: &Model, block: &Block, from: Vec3, to: Vec3) -> bool {
    [&model.solid, &model.signs].into_iter().zip(&block.quads).any(|(vertices, quads)| {
        let corners = &vertices[quads.start as usize * 4..quads.end as usize * 4];
        corners
            .chunks(4)
            .flat_map(|quad| quad.windows(3))
            .any(|t| crosses(from, to, [0, 1, 2].map(|i| t[i].position)))
    })
}

#[test]
fn nothing_that_is_drawn_hides_play_from_any_camera_on_any_pitch() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut signed = move || rng.f32() * 2.0 - 1.0;
    for size in [Vec2::new(105.0, 68.0), Vec2::new(40.0, 20.0), Vec2::splat(5.0), Vec2::new(130.0, 100.0)] {
        let (model, ..) = design(size).build();
        for _ in 0..60 {
            let place = Vec2::new(signed(), signed()) * (size / 2.0 + 70.0);
            let camera = place.extend(0.5 + signed().powi(2) * 70.0);
            let sightlines = Sightlines::new(camera, size / 2.0);
            let kept = model
                .blocks
                .iter()
                .filter(|block| block.hides_if_blocking && !sightlines.may_be_blocked_by(&block.hull));
            let targets: Vec<_> =
                (0..6).map(|_| (Vec2::new(signed(), signed()) * 1.5).clamp(-Vec2::ONE, Vec2::ONE)).collect();
            for block in kept {
                for target in targets.iter().map(|share| (share * size / 2.0).extend(0.1)) {
                    assert!(
                        !is_hit(&model, block, camera, target),
                        "{target} is hidden from {camera} on {size}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_camera_over_the_pitch_takes_nothing_away() {
    let size = Vec2::new(105.0, 68.0);
    let sightlines = Sightlines::new(Vec3::new(30.0, -20.0, 6.0), size / 2.0);
    let (model, ..) = design(size).build();
    assert!(
        !model
            .blocks
            .iter()
            .any(|block| block.hides_if_blocking && sightlines.may_be_blocked_by(&block.hull))
    );
}

#[test]
fn the_bowl_is_closed_all_round_on_any_pitch() {
    for size in [Vec2::new(105.0, 68.0), Vec2::splat(5.0), Vec2::new(300.0, 40.0)] {
        let (model, ..) = design(size).build();
        for step in 0..200 {
            let target =
                (Vec2::from_angle(step as f32 * 0.61 + 0.01) * 400.0).extend(2.0 + (step % 10) as f32 * 6.0);
            let is_stopped = model.blocks.iter().any(|block| is_hit(&model, block, Vec3::Z, target));
            assert!(is_stopped, "there is a gap toward {target} on {size}");
        }
    }
}

#[test]
fn the_front_wall_stands_on_the_turf_round_any_pitch() {
    for size in [Vec2::new(105.0, 68.0), Vec2::splat(5.0), Vec2::new(300.0, 5.0)] {
        let feet =
            plan::sections(size / 2.0).into_iter().map(|section| section.point(0.0, Vec2::ZERO).truncate());
        let setback = feet.map(|foot| (foot.abs() - size / 2.0).max_element()).fold(0.0, f32::max);
        assert!((setback - plan::WALL_SETBACK).abs() < 0.01, "{setback} on {size}");
    }
}

#[test]
fn attendance_is_the_share_of_seats_taken() {
    let people = |attendance: f32| {
        let mut design = design(Vec2::new(40.0, 20.0));
        design.stands.attendance.0 = attendance;
        design.build().0.people.len() as f32
    };
    assert!((people(0.5) / people(1.0) - 0.5).abs() < 0.03);
    assert!(people(0.0) / people(1.0) < 0.02);
}

#[test]
fn a_nearer_spectator_covers_a_farther_one_from_either_end_of_a_row() {
    let places = [Vec2::new(60.0, -5.0), Vec2::new(60.8, 5.0), Vec2::new(60.8, -9.0)];
    let order = |eye| crowd::farthest_first(0..3, &places, eye).collect::<Vec<_>>();
    assert_eq!(order(Vec2::new(50.0, -30.0)), [1, 0, 2]);
    assert_eq!(order(Vec2::new(50.0, 30.0)), [2, 0, 1]);
}
