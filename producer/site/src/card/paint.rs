//! Shapes onto pixels, and pixels into a PNG.

use std::io::Cursor;

use image::{ImageReader, Limits, RgbaImage, imageops};
use tiny_skia::{
    FillRule, LineCap, Paint, Path, PathBuilder, Pixmap, PixmapPaint, PixmapRef, Stroke, Transform,
};
use touchline_model::{Branding, Color};

use crate::art::Drawing;

/// A fade from `top` to `bottom`, which it reaches at `height`. Whole rows keep the PNG small.
pub(super) fn sky(image: &mut Pixmap, top: Color, bottom: Color, height: f32) {
    let row_bytes = image.width() as usize * 4;
    for (y, row) in image.data_mut().chunks_exact_mut(row_bytes).enumerate() {
        let share = (y as f32 / height).min(1.0);
        let mix = |channel: usize| {
            (f32::from(top.0[channel]) * (1.0 - share) + f32::from(bottom.0[channel]) * share).round() as u8
        };
        row.as_chunks_mut().0.fill([mix(0), mix(1), mix(2), 255]);
    }
}

pub(super) fn drawing(image: &mut Pixmap, drawing: &Drawing, place: Transform) {
    for shape in &drawing.shapes {
        let path = parse(&shape.path).expect("the drawings use only the commands that `parse` knows");
        let paint = solid(shape.color, shape.opacity);
        match shape.stroke {
            Some(width) => {
                image.stroke_path(&path, &paint, &Stroke { width, ..Stroke::default() }, place, None)
            }
            None => image.fill_path(&path, &paint, FillRule::Winding, place, None),
        }
    }
}

/// A PNG or a JPEG, as large as fits in `room`. Its alpha is premultiplied first, so that its edge has no fringe.
pub(super) fn fitted(file: &[u8], room: [u32; 2]) -> Option<RgbaImage> {
    let (mut limits, side) = (Limits::default(), Some(Branding::MAX_PICTURE_SIDE));
    (limits.max_image_width, limits.max_image_height) = (side, side);
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format().ok()?;
    reader.limits(limits);
    let mut whole = reader.decode().ok()?.into_rgba8();
    for [color @ .., alpha] in whole.pixels_mut().map(|pixel| &mut pixel.0) {
        *color = color.map(|channel| (u16::from(channel) * u16::from(*alpha) / 255) as u8);
    }
    let size = [whole.width(), whole.height()].map(|side| side as f32);
    let scale = (room[0] as f32 / size[0]).min(room[1] as f32 / size[1]);
    let [width, height] = size.map(|side| ((side * scale) as u32).max(1));
    Some(imageops::resize(&whole, width, height, imageops::FilterType::Triangle))
}

/// A [`fitted`] picture, with its middle at `x` and `y`.
pub(super) fn picture(image: &mut Pixmap, picture: &RgbaImage, x: f32, y: f32) {
    let (width, height) = picture.dimensions();
    let pixels = PixmapRef::from_bytes(picture, width, height).expect("it is RGBA, and not empty");
    let (left, top) = (x as i32 - width as i32 / 2, y as i32 - height as i32 / 2);
    image.draw_pixmap(left, top, pixels, &PixmapPaint::default(), Transform::identity(), None);
}

/// A bar with round ends, which reach half its height past `xs`.
pub(super) fn pill(image: &mut Pixmap, xs: [f32; 2], y: f32, height: f32, color: Color) {
    let mut path = PathBuilder::new();
    path.move_to(xs[0], y);
    path.line_to(xs[1], y);
    let stroke = Stroke { width: height, line_cap: LineCap::Round, ..Stroke::default() };
    if let Some(path) = path.finish() {
        image.stroke_path(&path, &solid(color, 1.0), &stroke, Transform::identity(), None);
    }
}

pub(super) fn solid(Color([red, green, blue]): Color, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0).round() as u8);
    paint
}

pub(super) fn png(image: &Pixmap) -> Vec<u8> {
    let rgb: Vec<u8> =
        image.pixels().iter().flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgb);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgb));
    written.expect("a Vec takes every write");
    bytes
}

fn parse(data: &str) -> Option<Path> {
    let mut path = PathBuilder::new();
    let mut words = data.split_whitespace();
    while let Some(command) = words.next() {
        let mut next = || words.next()?.parse::<f32>().ok();
        match command {
            "M" => path.move_to(next()?, next()?),
            "L" => path.line_to(next()?, next()?),
            "Q" => path.quad_to(next()?, next()?, next()?, next()?),
            "C" => path.cubic_to(next()?, next()?, next()?, next()?, next()?, next()?),
            "Z" => path.close(),
            _ => return None,
        }
    }
    path.finish()
}
