//! Paints the texture that boards, walls and banners share: one picture a row.

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};

use super::Design;
use super::signage::{Board, Signage};
use crate::lettering::Typeface;
use crate::theme::{Brand, Color, MAX_BRANDS};
use crate::{fit_picture, noise};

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
/// A picture at least this many times as wide as it is high was made for the whole board.
const WHOLE_BOARD_ASPECT: u32 = 7;

pub fn paint(design: &Design, signage: &Signage) -> RgbaImage {
    // Sponsors' artwork has finer lines than our lettering.
    let scale = if signage.branding.is_some() { 2 } else { 1 };
    let image = RgbaImage::new(WIDTH * scale, ROW_HEIGHT * scale * (HOARDING_ROW + 1));
    let mut rows = Rows { image, scale, signage };
    let boards = signage.boards(&design.brands);
    for row in 0..=BRAND_ROWS {
        let index = (row % BRAND_ROWS) as usize % boards.len();
        match &boards[index] {
            Board { brand, picture: Some(picture) } => rows.logos(row, picture, brand.paper, WHITE, 0.8),
            Board { brand, .. } => rows.words(row, brand, index),
        }
    }
    let goal =
        Brand { text: "GOAL".into(), ink: WHITE, paper: Color::hex(0x101418), typeface: Typeface::Slanted };
    rows.words(GOAL_ROW, &goal, 1);
    let (ink, paper) = (design.stands.wall.mix(WHITE, 0.5).scaled(0.7), design.stands.wall.scaled(0.36));
    rows.words(HOARDING_ROW, &Brand { text: signage.channel().into(), ink, paper, ..goal }, 0);
    rows.fill(WALL_ROW, |x, y| wall(design.stands.wall, x / scale, y / scale));
    rows.fill(BANNER_ROW, |x, y| banner(design, x / scale, y / scale));
    rows.image
}

/// The part of the banner row that holds one of a side's two designs.
pub fn banner_span(side: usize, variant: usize) -> [f32; 2] {
    let start = (side * 2 + variant % 2) as f32 / 4.0;
    [start + 0.01, start + 0.24]
}

struct Rows<'a> {
    image: RgbaImage,
    scale: u32,
    signage: &'a Signage,
}

impl Rows<'_> {
    fn size(&self) -> UVec2 {
        UVec2::new(WIDTH, ROW_HEIGHT) * self.scale
    }

    fn fill(&mut self, row: u32, color_at: impl Fn(u32, u32) -> Color) {
        let size = self.size();
        for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
            self.image.put_pixel(x, row * size.y + y, Rgba(color_at(x, y).with_alpha(255)));
        }
    }

    /// A short name is shown twice; a long one once. Only a brand that we invented gets an emblem.
    fn words(&mut self, row: u32, brand: &Brand, emblem_shape: usize) {
        if let Some(letters) = self.signage.lettering.get(&brand.text) {
            return self.logos(row, letters, brand.paper, brand.ink, 0.7);
        }
        let (size, scale) = (self.size(), self.scale);
        let is_short = brand.text.chars().count() <= 6;
        let has_emblem = !is_short && !brand.text.starts_with('#') && self.signage.branding.is_none();
        let (repeat, inset) = (if is_short { size.x / 2 } else { size.x }, if has_emblem { 72 } else { 0 });
        let letters = brand.typeface.line(&brand.text, repeat - inset, size.y, size.y as f32 * 0.6);
        let inked = letters.enumerate_pixels().filter(|(_, _, cover)| cover[0] > 0);
        let text_start = inked.map(|(x, ..)| x).min().unwrap_or(0);
        let emblem_centre = Vec2::new((inset / 2 + text_start) as f32, size.y as f32 / 2.0);
        self.fill(row, |x, y| {
            let x = x % repeat;
            let text = x.checked_sub(inset).map_or(0.0, |x| f32::from(letters.get_pixel(x, y)[0]) / 255.0);
            let offset = Vec2::new(x as f32, y as f32) - emblem_centre;
            let mark = if has_emblem { emblem(offset, emblem_shape) } else { 0.0 };
            let is_frame = !(2..ROW_HEIGHT - 2).contains(&(y / scale));
            let shade = if is_frame { 0.35 } else { 1.06 - 0.16 * y as f32 / size.y as f32 };
            brand.paper.scaled(shade).mix(brand.ink, text.max(mark))
        });
    }

    /// A picture in its own proportions and colours, times `tint`, as often as it fits with room between.
    fn logos(&mut self, row: u32, picture: &RgbaImage, paper: Color, tint: Color, height_share: f32) {
        let size = self.size();
        let is_whole_board = tint == WHITE && picture.width() >= picture.height() * WHOLE_BOARD_ASPECT;
        let room =
            if is_whole_board { size } else { (size.as_vec2() * Vec2::new(0.94, height_share)).as_uvec2() };
        let logo = fit_picture(picture, room);
        let repeat = size.x.div_ceil((size.x / (logo.width() + size.y / 2)).clamp(1, 4));
        let corner = (UVec2::new(repeat, size.y) - UVec2::from(logo.dimensions())) / 2;
        self.fill(row, |x, y| {
            let pixel = logo.get_pixel_checked((x % repeat).wrapping_sub(corner.x), y.wrapping_sub(corner.y));
            let pixel = pixel.map_or([0; 4], |pixel| pixel.0.map(u32::from));
            let channel =
                |i: usize| pixel[i] * u32::from(tint.0[i]) + (255 - pixel[3]) * u32::from(paper.0[i]);
            Color([0, 1, 2].map(|i| (channel(i) / 255).min(255) as u8))
        });
    }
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
