//! Paints the texture that boards, walls and banners share: one picture a row.

use glam::Vec2;
use image::{Rgba, RgbaImage};

use super::Design;
use crate::lettering::Typeface;
use crate::noise;
use crate::theme::{Brand, Color, MAX_BRANDS};

// The rows are mirrored by surface_built.wgsl. The first brand is repeated after the last, to scroll into.
pub const BRAND_ROWS: u32 = MAX_BRANDS as u32;
const GOAL_ROW: u32 = BRAND_ROWS + 1;
pub const WALL_ROW: u32 = BRAND_ROWS + 2;
pub const BANNER_ROW: u32 = BRAND_ROWS + 3;
/// The backs of the boards.
pub const HOARDING_ROW: u32 = BRAND_ROWS + 4;
const WIDTH: u32 = 512;
const ROW_HEIGHT: u32 = 64;
const WHITE: Color = Color::hex(0xffffff);

pub fn paint(design: &Design) -> RgbaImage {
    let mut image = RgbaImage::new(WIDTH, ROW_HEIGHT * (HOARDING_ROW + 1));
    for row in 0..=BRAND_ROWS {
        let index = (row % BRAND_ROWS) as usize % design.brands.len();
        board(&mut image, row, &design.brands[index], index);
    }
    let goal =
        Brand { text: "GOAL".into(), ink: WHITE, paper: Color::hex(0x101418), typeface: Typeface::Slanted };
    board(&mut image, GOAL_ROW, &goal, 1);
    let (ink, paper) = (design.stands.wall.mix(WHITE, 0.5).scaled(0.7), design.stands.wall.scaled(0.36));
    board(&mut image, HOARDING_ROW, &Brand { text: "TOUCHLINE".into(), ink, paper, ..goal }, 0);
    fill_row(&mut image, WALL_ROW, |x, y| wall(design.stands.wall, x, y));
    fill_row(&mut image, BANNER_ROW, |x, y| banner(design, x, y));
    image
}

/// The part of the banner row that holds one of a side's two designs.
pub fn banner_span(side: usize, variant: usize) -> [f32; 2] {
    let start = (side * 2 + variant % 2) as f32 / 4.0;
    [start + 0.01, start + 0.24]
}

fn fill_row(image: &mut RgbaImage, row: u32, color_at: impl Fn(u32, u32) -> Color) {
    for (x, y) in (0..ROW_HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y))) {
        image.put_pixel(x, row * ROW_HEIGHT + y, Rgba(color_at(x, y).with_alpha(255)));
    }
}

/// A short name is shown twice; a long one once, after an emblem.
fn board(image: &mut RgbaImage, row: u32, brand: &Brand, emblem_shape: usize) {
    let is_short = brand.text.chars().count() <= 6;
    let (repeat, inset) =
        if is_short { (WIDTH / 2, 0) } else { (WIDTH, if brand.text.starts_with('#') { 0 } else { 72 }) };
    let letters = brand.typeface.line(&brand.text, repeat - inset, ROW_HEIGHT, ROW_HEIGHT as f32 * 0.6);
    let text_start =
        letters.enumerate_pixels().filter(|(_, _, cover)| cover[0] > 0).map(|(x, ..)| x).min().unwrap_or(0);
    let emblem_centre = Vec2::new((inset / 2 + text_start) as f32, ROW_HEIGHT as f32 / 2.0);
    fill_row(image, row, |x, y| {
        let x = x % repeat;
        let text = x.checked_sub(inset).map_or(0.0, |x| f32::from(letters.get_pixel(x, y)[0]) / 255.0);
        let mark =
            if inset > 0 { emblem(Vec2::new(x as f32, y as f32) - emblem_centre, emblem_shape) } else { 0.0 };
        let is_frame = !(2..ROW_HEIGHT - 2).contains(&y);
        let paper =
            brand.paper.scaled(if is_frame { 0.35 } else { 1.06 - 0.16 * y as f32 / ROW_HEIGHT as f32 });
        paper.mix(brand.ink, text.max(mark))
    });
}

fn emblem(offset: Vec2, shape: usize) -> f32 {
    let distance = match shape % 3 {
        0 => (offset.length() - 16.0).abs() - 5.0,
        1 => ((offset.abs().element_sum() - 24.0) * 0.7).max(3.0 - (offset.y + offset.x * 0.4).abs()),
        _ => (offset.length() - 21.0).max(17.0 - (offset - Vec2::new(9.0, -6.0)).length()),
    };
    (0.5 - distance).clamp(0.0, 1.0)
}

/// Ribbons of lighter and darker tints.
fn wall(color: Color, x: u32, y: u32) -> Color {
    let point = Vec2::new(x as f32 + y as f32 * 0.8, y as f32);
    let wave = (noise::smooth(point / 46.0, 9) * 7.0 + point.x / 40.0).sin();
    color
        .mix(WHITE, ((wave - 0.55) * 3.0).clamp(0.0, 0.2))
        .scaled(1.0 + ((wave + 0.5) * 2.0).clamp(-0.16, 0.0))
}

fn banner(design: &Design, x: u32, y: u32) -> Color {
    let (index, along) = ((x * 4 / WIDTH) as usize, x % (WIDTH / 4));
    let [first, second] = design.team_colors[index / 2];
    let is_second =
        if index.is_multiple_of(2) { y * 3 / ROW_HEIGHT == 1 } else { along * 20 / WIDTH % 2 == 1 };
    let folds = 0.9 + 0.1 * noise::smooth(Vec2::new(x as f32 / 9.0, y as f32 / 40.0), 10);
    if is_second { second } else { first }.scaled(folds)
}
