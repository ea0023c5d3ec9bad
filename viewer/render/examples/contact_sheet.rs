//! Draws strips of consecutive frames of one footballer, to judge how he looks and moves.
//!
//! `cargo run -p touchline-render --example contact_sheet -- OUT.png COLUMNS TILE_HEIGHT ROW...`
//!
//! A row is `WHAT,FROM_MS,STEP_MS,BEARING[,TURN[,ZOOM]]`. `WHAT` is a drill, such as `sprint` or `high-dive`,
//! whose times count from its deed, or `FILE:PLAYER_ID`. The camera is `BEARING` degrees round from +x and
//! moves `TURN` more each frame. A `ZOOM` above 1 closes in on the face.

#[path = "../../scene/tests/animation/drills.rs"]
#[allow(dead_code)]
mod drills;

use std::error::Error;

use glam::{Vec2, Vec3};
use image::{RgbaImage, imageops};
use touchline_model::{PersonIx, Timeline};
use touchline_render::{Gpu, Offscreen, Quality, Renderer, Settings};
use touchline_scene::{Camera, CameraMode, Stage};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [output, columns, height, rows @ ..] = &args[..] else {
        return Err("see the top of contact_sheet.rs".into());
    };
    let (columns, height): (u32, u32) = (columns.parse()?, height.parse()?);
    let width = height * 4 / 5;
    let gpu = Gpu::headless()?;
    let settings = Settings { quality: Quality::Medium, fx: false, ..Settings::default() };
    let mut renderer = Renderer::new(&gpu, Offscreen::FORMAT, settings);
    let tile = Offscreen::new(&gpu, [width, height])?;
    let mut sheet = RgbaImage::new(width * columns, height * rows.len() as u32);

    for (row, text) in (0..).zip(rows) {
        let (what, numbers) = text.split_once(',').ok_or("a row is WHAT,FROM_MS,STEP_MS,BEARING")?;
        let numbers = numbers.split(',').map(str::parse).collect::<std::result::Result<Vec<f32>, _>>()?;
        let [from, step, bearing, turn, zoom] =
            [0, 1, 2, 3, 4].map(|index| numbers.get(index).copied().unwrap_or(0.0));
        let (timeline, ix, zero) = subject(what)?;
        let mut stage = Stage::default();
        stage.set_camera(CameraMode::Broadcast);
        for column in 0..columns {
            let mut scene = stage.scene(&timeline, zero + f64::from(from + step * column as f32), 0.8, 0.0);
            let figure =
                scene.figures.iter().find(|figure| figure.ix == ix).ok_or("he is not on the pitch then")?;
            let target =
                if zoom > 1.0 { figure.crown() - Vec3::Z * 1.0 / zoom } else { figure.pos.extend(1.05) };
            let outward = Vec2::from_angle((bearing + turn * column as f32).to_radians()).extend(0.16);
            let fov_y = 0.25 / if zoom > 0.0 { zoom } else { 1.0 };
            scene.camera = Camera { position: target + outward * 9.5, target, fov_y };
            scene.previous_camera = scene.camera;
            let mut encoder = gpu.encoder();
            renderer.render(&gpu, &mut encoder, &scene, tile.view(), tile.size());
            imageops::replace(
                &mut sheet,
                &tile.read(&gpu, encoder)?,
                (column * width).into(),
                (row * height).into(),
            );
        }
    }
    Ok(sheet.save(output)?)
}

/// The match, who to draw, and the time that the row counts from.
fn subject(what: &str) -> Result<(Timeline, PersonIx, f64)> {
    let (timeline, id, zero) = match (drills::Drill::named(what), what.rsplit_once(':')) {
        (Some(drill), _) => (drill.timeline(), drill.player, drills::MOMENT as f64),
        (None, Some((path, id))) => (Timeline::read(std::fs::File::open(path)?)?, id, 0.0),
        (None, None) => {
            return Err(format!("the drills are the anim tags and {}", drills::OTHERS.join(", ")).into());
        }
    };
    let ix = timeline.find(id).ok_or("no player has that id")?;
    Ok((timeline, ix, zero))
}
