//! Renders fixed views of one moment of a match to PNG files, for working on the look.
//!
//! `cargo run -p touchline-render --example views -- MATCH.ndjson SECONDS FOLDER VIEW[:THEME[:QUALITY]]...`
//!
//! A view such as `H9@40@2.4` is a close-up of that player, from 40° to the left of where he faces, and 2.4 m tall.
//! With `TOUCHLINE_LIVE_SHADERS=1`, a debug build reads the shaders from disk, so it need not be rebuilt.

use std::error::Error;
use std::path::Path;

use glam::{Vec2, Vec3, vec3};
use touchline_model::{Reader, Timeline};
use touchline_render::{Gpu, Offscreen, Renderer, Settings, ThemeSource};
use touchline_scene::{Bone, Camera, CameraMode, NetHit, Scene, Stage};

const SIZE: [u32; 2] = [1280, 720];
const SAMPLES: u32 = 4;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, seconds, folder, views @ ..] = &arguments[..] else {
        return Err("give a match file, a time in seconds, a folder and some views".into());
    };
    let timeline = read_match(path)?;
    std::fs::create_dir_all(folder)?;
    let gpu = Gpu::headless()?;
    let target = Offscreen::new(&gpu, SIZE)?;
    let mut renderer = Renderer::new(&gpu, Offscreen::FORMAT, Settings::default());
    for view in views {
        let mut parts = view.split(':');
        let scene = scene(&timeline, seconds.parse::<f64>()? * 1000.0, parts.next().unwrap_or_default())?;
        renderer.settings.theme = ThemeSource::open(parts.next().unwrap_or("day"))?.theme();
        renderer.settings.quality = parts.next().unwrap_or("high").parse()?;
        for sample in 0..SAMPLES {
            let mut encoder = gpu.encoder();
            renderer.render_sample(&gpu, &mut encoder, &scene, target.view(), SIZE.into(), sample);
            gpu.queue.submit([encoder.finish()]);
        }
        let name = view.replace([':', '/', '.'], "-");
        target.read(&gpu, gpu.encoder())?.save(Path::new(folder).join(name).with_extension("png"))?;
    }
    Ok(())
}

fn read_match(path: &str) -> Result<Timeline, Box<dyn Error>> {
    let messages: Result<Vec<_>, _> = Reader::new(std::fs::File::open(path)?)?.collect();
    Ok(Timeline::from_messages(messages?)?)
}

/// `view` is one of the viewer's cameras, or one of the fixed ones below.
fn scene(timeline: &Timeline, t: f64, view: &str) -> Result<Scene, String> {
    let mut stage = Stage::default();
    stage.set_camera(view.parse().unwrap_or(CameraMode::Broadcast));
    let mut scene = stage.scene(timeline, t, SIZE[0] as f32 / SIZE[1] as f32, 1.0);
    if let [id, bearing, height] = view.split('@').collect::<Vec<_>>()[..] {
        let [bearing, height] =
            [bearing, height].map(|number| number.parse::<f32>().map_err(|error| error.to_string()));
        let figure = scene
            .figures
            .iter()
            .find(|figure| Some(figure.ix) == timeline.find(id))
            .ok_or("he is not there")?;
        let (outward, height) = (Vec2::from_angle(figure.yaw + bearing?.to_radians()), height?);
        let target = figure.joint(if height < 1.0 { Bone::Head } else { Bone::Pelvis }).pos;
        let position = (target.truncate() + outward * 12.0).extend(1.5);
        scene.camera = Camera { position, target, fov_y: 2.0 * (height / 24.0).atan() };
        scene.previous_camera = scene.camera;
        return Ok(scene);
    }
    let player = scene.figures.get(5).map_or(Vec3::ZERO, |figure| figure.pos.extend(0.0));
    let (position, target, fov_degrees): (_, _, f32) = match view {
        "box" => (vec3(0.0, -79.0, 18.0), vec3(34.0, 5.0, 0.0), 12.5),
        "close" => (player + vec3(-6.0, -13.0, 1.6), player + Vec3::Z, 13.0),
        "behind" => (vec3(64.0, 3.0, 7.0), vec3(38.0, 0.0, 0.0), 36.0),
        "goal" => (vec3(38.0, -9.0, 1.6), vec3(53.0, 0.0, 1.6), 30.0),
        "bowl" => (vec3(-45.0, -30.0, 9.0), vec3(10.0, 10.0, 10.0), 55.0),
        "bench" => (vec3(10.0, -10.0, 4.0), vec3(0.0, -42.0, 3.0), 30.0),
        "aerial" => (vec3(-90.0, -130.0, 85.0), Vec3::ZERO, 42.0),
        _ => return view.parse::<CameraMode>().map(|_| scene),
    };
    if view == "goal" {
        scene.mood.celebration = [0.0, 1.0];
        scene.mood.net_hit = Some(NetHit { pos: vec3(54.5, 1.0, 1.2), age_secs: 0.12 });
    }
    scene.camera = Camera { position, target, fov_y: fov_degrees.to_radians() };
    scene.previous_camera = scene.camera;
    Ok(scene)
}
