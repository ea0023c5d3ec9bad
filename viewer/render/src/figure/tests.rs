//! The built-in footballer's mesh, and what he looks like when drawn.

use bytemuck::pod_collect_to_vec;
use glam::{Vec2, Vec3};
use image::RgbaImage;
use touchline_model::{Color, MatchInit, Timeline, testing};
use touchline_scene::{Camera, NOMINAL_HEIGHT, Scene, Stage};

use super::bodies::{BUILT_IN, split};
use super::mesh::{Group, STEPS_PER_METRE, Vertex};
use crate::{Gpu, Offscreen, Quality, Renderer, Settings};

const SIZE: [u32; 2] = [200, 400];

/// H9 alone on the grass, facing +x.
pub struct Fixture {
    gpu: Gpu,
    pub renderer: Renderer,
    timeline: Timeline,
}

impl Fixture {
    pub fn new(init: MatchInit) -> Self {
        let gpu = Gpu::headless().unwrap();
        let settings = Settings { quality: Quality::Low, fx: false, ..Settings::default() };
        let frame = testing::frame(0, Vec3::new(40.0, 20.0, 0.11), &[("H9", Vec2::new(20.0, 0.0))]);
        let timeline = Timeline::from_messages([init.into(), frame.into()]).unwrap();
        Self { renderer: Renderer::new(&gpu, Offscreen::FORMAT, settings), gpu, timeline }
    }

    /// From above, so that only grass is behind him, with `metres` from the top of the picture to the bottom.
    pub fn portrait(&self, bearing: f32, metres: f32) -> Scene {
        let mut scene = Stage::default().scene(&self.timeline, 0.0, 0.5, 0.0);
        let target = Vec3::new(20.0, 0.0, 0.95);
        scene.camera = Camera {
            position: target + Vec2::from_angle(bearing).extend(0.5) * 30.0,
            target,
            fov_y: metres / 33.5,
        };
        scene.previous_camera = scene.camera;
        scene
    }

    pub fn draw(&mut self, scene: &Scene) -> RgbaImage {
        let (target, mut encoder) = (Offscreen::new(&self.gpu, SIZE).unwrap(), self.gpu.encoder());
        self.renderer.render(&self.gpu, &mut encoder, scene, target.view(), SIZE);
        target.read(&self.gpu, encoder).unwrap()
    }
}

pub fn position(vertex: &Vertex) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| f32::from(vertex.position[axis]))) / STEPS_PER_METRE
}

/// The share of a picture's pixels that pass a test.
pub fn share(picture: &RgbaImage, test: impl Fn([i32; 3]) -> bool) -> f32 {
    let passing = picture.pixels().filter(|pixel| test([0, 1, 2].map(|channel| i32::from(pixel[channel]))));
    passing.count() as f32 / (picture.width() * picture.height()) as f32
}

#[test]
fn each_level_of_detail_is_a_whole_outward_facing_body_within_its_budget() {
    for (file, budget) in BUILT_IN.iter().zip([200, 750, 3000, 18_000, 50_000]) {
        let (header, vertices, indices) = split(file).unwrap();
        let (vertices, indices) =
            (pod_collect_to_vec::<_, Vertex>(vertices), pod_collect_to_vec::<_, u16>(indices));
        let (detail, indices) = (header.detail, &indices[..header.ends[Group::Head as usize] as usize]);
        assert!(indices.len() / 3 <= budget, "{detail:?} has {} triangles", indices.len() / 3);
        let heights = || indices.iter().map(|&index| position(&vertices[usize::from(index)]).z);
        assert!(heights().fold(9.0, f32::min).abs() < 0.03, "{detail}");
        assert!((heights().fold(0.0, f32::max) - NOMINAL_HEIGHT).abs() < 0.04, "{detail}");
        let cone = |triangle: &[u16]| {
            let [a, b, c] =
                [0, 1, 2].map(|corner| position(&vertices[usize::from(triangle[corner])]) - Vec3::Z);
            a.dot(b.cross(c)) / 6.0
        };
        let litres = 1000.0 * indices.chunks(3).map(cone).sum::<f32>();
        assert!((35.0..110.0).contains(&litres), "{detail:?} encloses {litres} litres");
    }
}

#[test]
fn a_player_wears_his_kit_and_number_at_every_distance_and_fades_with_his_opacity() {
    let mut init = testing::init();
    init.teams[0].kit.text = Some(Color::hex(0x60FFFF));
    init.teams[0].kit.secondary = Color::hex(0x1010E0);
    let mut fixture = Fixture::new(init);
    let is_shirt = |[r, g, b]: [i32; 3]| r > 2 * g + 20 && r > 2 * b;
    let is_shorts = |[r, g, b]: [i32; 3]| b > r + 50 && b > g + 50;
    let is_print = |[r, g, b]: [i32; 3]| g > r + 25 && b > r + 25 && g > 110;

    for metres in [2.2, 4.0, 8.0] {
        let back = fixture.draw(&fixture.portrait(std::f32::consts::PI, metres));
        let square_metres = |test: &dyn Fn([i32; 3]) -> bool| share(&back, test) * metres * metres / 2.0;
        let areas = [square_metres(&is_shirt), square_metres(&is_shorts), square_metres(&is_print)];
        assert!(areas[0] > 0.15 && areas[1] > 0.06 && areas[2] > 0.006, "at {metres} m: {areas:?}");
    }
    let mut scene = fixture.portrait(0.0, 2.2);
    let solid = share(&fixture.draw(&scene), is_shirt);
    scene.figures[0].opacity = 0.4;
    let faded = share(&fixture.draw(&scene), is_shirt) / solid;
    assert!((0.2..0.55).contains(&faded), "{faded}");
}
