//! Everyone's number and name, in one texture: numbers in the red channel and names in the green.

use glam::UVec2;
use image::{GrayImage, RgbaImage};
use touchline_scene::Cast;

use crate::lettering::Typeface;

// Mirrored by cloth.wgsl. The two kinds of cell have the same area, so they fill the same rows.
const WIDTH: u32 = 2048;
const NUMBER_CELL: UVec2 = UVec2::new(128, 128);
const NAME_CELL: UVec2 = UVec2::new(256, 64);
const MAX_NAME_CHARACTERS: usize = 20;

/// Each person's number and name, up to the last who has either.
#[derive(Default, PartialEq)]
pub struct Prints(Vec<(u16, String)>);

impl Prints {
    pub fn of(cast: &Cast) -> Self {
        let name = |name: &str| name.chars().take(MAX_NAME_CHARACTERS).collect::<String>();
        let mut prints: Vec<_> =
            cast.looks().iter().map(|look| (look.number, name(&look.shirt_name))).collect();
        prints.truncate(
            prints
                .iter()
                .rposition(|(number, name)| *number > 0 || !name.is_empty())
                .map_or(0, |last| last + 1),
        );
        Self(prints)
    }

    /// Anyone past the last row has nothing printed.
    pub fn image(&self) -> RgbaImage {
        let rows = (self.0.len() as u32).div_ceil(WIDTH / NUMBER_CELL.x).max(1);
        let mut image = RgbaImage::new(WIDTH, rows * NUMBER_CELL.y);
        let mut paste = |index: u32, channel: usize, cell: GrayImage| {
            let columns = WIDTH / cell.width();
            let (left, top) = (index % columns * cell.width(), index / columns * cell.height());
            cell.enumerate_pixels().for_each(|(x, y, pixel)| image[(left + x, top + y)][channel] = pixel[0]);
        };
        let typeface = Typeface::Condensed;
        for (index, (number, name)) in (0..).zip(&self.0) {
            if *number > 0 {
                paste(index, 0, typeface.line(&number.to_string(), NUMBER_CELL.x, NUMBER_CELL.y, 104.0));
            }
            // A name in a script that the typeface lacks is left off, rather than printed in part.
            if !name.is_empty() && typeface.covers(name) {
                paste(index, 1, typeface.line(name, NAME_CELL.x, NAME_CELL.y, 38.0));
            }
        }
        image
    }
}
