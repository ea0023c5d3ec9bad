//! Pictures of hand-built scenes, drawn by whatever adapter the machine has.

mod effects;
mod gallery;
mod ground;
mod portability;
mod reference;
mod shaders;

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::{UVec2, Vec2, Vec3, vec3};
use image::RgbaImage;
use reference::share_changed;
use touchline_model::{Timeline, testing};
use touchline_render::{FrameStats, Gpu, Offscreen, Quality, Renderer, Settings, Theme};
use touchline_scene::{Camera, Cast, Ground, Scene, Surface};

const SIZE: UVec2 = UVec2::new(320, 180);

/// One renderer serves every test, so each also shows that settings can change between frames.
static RIG: LazyLock<Mutex<Rig>> = LazyLock::new(|| Mutex::new(Rig::on(Gpu::headless().unwrap())));

struct Rig {
    gpu: Gpu,
    renderer: Renderer,
}

impl Rig {
    fn on(gpu: Gpu) -> Self {
        Self { renderer: Renderer::new(&gpu, Offscreen::FORMAT, Settings::default()), gpu }
    }

    fn draw(&mut self, scene: &Scene, settings: &Settings, size: UVec2) -> (RgbaImage, FrameStats) {
        let (target, mut encoder) = (Offscreen::new(&self.gpu, size).unwrap(), self.gpu.encoder());
        self.renderer.settings = settings.clone();
        let stats = self.renderer.render(&self.gpu, &mut encoder, scene, target.view(), size);
        (target.read(&self.gpu, encoder).unwrap(), stats)
    }
}

fn rig() -> std::sync::MutexGuard<'static, Rig> {
    RIG.lock().unwrap_or_else(PoisonError::into_inner)
}

fn draw(scene: &Scene, settings: &Settings) -> RgbaImage {
    rig().draw(scene, settings, SIZE).0
}

/// `theme` is TOML, over the day theme.
fn settings(quality: Quality, theme: &str) -> Settings {
    Settings { quality, theme: Arc::new(Theme::from_toml("test", theme).unwrap()), ..Settings::default() }
}

fn without_fx(settings: Settings) -> Settings {
    Settings { fx: false, ..settings }
}

/// An empty regulation pitch, red at home to blue.
fn scene_from(position: Vec3, target: Vec3, fov_degrees: f32) -> Scene {
    let camera = Camera { position, target, fov_y: fov_degrees.to_radians() };
    Scene {
        t: 5000.0,
        ground: Ground { size: Vec2::new(105.0, 68.0), surface: Surface::Grass, is_football: true },
        cast: Arc::new(Cast::of(&Timeline::new(testing::init()).unwrap())),
        camera,
        previous_camera: camera,
        figures: Vec::new(),
        ball: None,
        mood: Default::default(),
        direction: Default::default(),
        board_opacity: 0.0,
        ground_marks: Vec::new(),
    }
}

const GANTRY: Vec3 = vec3(0.0, -79.0, 18.0);

fn wide_shot() -> Scene {
    scene_from(GANTRY, vec3(36.0, 7.0, 0.0), 14.0)
}

fn goal_shot() -> Scene {
    scene_from(vec3(38.0, -9.0, 3.0), vec3(53.0, 0.0, 1.2), 30.0)
}

fn bowl_shot() -> Scene {
    scene_from(vec3(-45.0, -30.0, 9.0), vec3(10.0, 10.0, 10.0), 55.0)
}

/// A square of pixels round a point of the world.
#[derive(Clone, Copy)]
struct Patch {
    centre: UVec2,
    radius: u32,
}

impl Patch {
    fn at(scene: &Scene, point: Vec3, radius: u32) -> Self {
        let place = scene.camera.project(point, SIZE.x as f32 / SIZE.y as f32).unwrap();
        Self { centre: (place * SIZE.as_vec2()).as_uvec2(), radius }
    }

    fn colors(self, image: &RgbaImage) -> Vec<Vec3> {
        let span = |centre: u32| centre - self.radius..=centre + self.radius;
        span(self.centre.y)
            .flat_map(|y| span(self.centre.x).map(move |x| color(image.get_pixel(x, y))))
            .collect()
    }

    fn mean(self, image: &RgbaImage) -> Vec3 {
        let colors = self.colors(image);
        colors.iter().sum::<Vec3>() / colors.len() as f32
    }

    /// The mean change of a pixel, in steps of 255.
    fn change(self, before: &RgbaImage, after: &RgbaImage) -> f32 {
        let pairs = self.colors(before).into_iter().zip(self.colors(after));
        pairs.map(|(a, b)| (a - b).abs().max_element()).sum::<f32>() / (2 * self.radius + 1).pow(2) as f32
    }

    /// The mean difference between pixels and their neighbours to the right.
    fn detail(self, image: &RgbaImage) -> f32 {
        let (colors, beside) =
            (self.colors(image), Self { centre: self.centre + UVec2::X, ..self }.colors(image));
        colors.iter().zip(beside).map(|(a, b)| (a - b).abs().max_element()).sum::<f32>() / colors.len() as f32
    }
}

fn color(pixel: &image::Rgba<u8>) -> Vec3 {
    vec3(pixel[0].into(), pixel[1].into(), pixel[2].into())
}
