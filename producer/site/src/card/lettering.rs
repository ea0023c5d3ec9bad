//! Lines of text as outlines: Inter, and DejaVu for what that lacks, such as Arabic and Hebrew.

use std::sync::LazyLock;

use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use skrifa::instance::{Location, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{FillRule, PathBuilder, Pixmap, Transform};
use touchline_model::Color;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

#[derive(Clone, Copy)]
pub(super) enum Weight {
    Text,
    Heavy,
}

struct Face {
    outlines: FontRef<'static>,
    location: Location,
    shaper: harfrust::Font,
}

/// For each weight, in order of preference.
static FACES: LazyLock<[[Face; 2]; 2]> = LazyLock::new(|| {
    [(500.0, 16.0), (780.0, 26.0)].map(|(weight, optical_size)| {
        [damascene_fonts_inter::INTER_VARIABLE, dejavu::sans_condensed::bold()].map(|bytes| {
            let axes = [("wght", weight), ("opsz", optical_size)];
            let outlines = FontRef::new(bytes).expect("the bundled font is valid");
            let shaper = harfrust::Font::new(bytes, 0).expect("the bundled font is valid");
            let shaper = shaper.instance_builder().variations(axes).build();
            Face { location: outlines.axes().location(axes), outlines, shaper }
        })
    })
});

/// Whether the fonts have every character. They have no Chinese, Japanese, Korean or Indian scripts.
pub(super) fn covers(text: &str) -> bool {
    text.chars().all(|c| face_for(c).is_some() || is_invisible(c))
}

fn face_for(c: char) -> Option<usize> {
    FACES[0].iter().position(|face| face.outlines.charmap().map(c).is_some())
}

fn is_invisible(c: char) -> bool {
    matches!(bidi_class(c), BidiClass::BN | BidiClass::FSI | BidiClass::PDI)
}

/// One line, with its baseline at y = 0 and its left end at x = 0.
pub(super) struct Line {
    path: PathBuilder,
    pub width: f32,
}

impl Line {
    pub fn new(text: &str, weight: Weight, size: f32) -> Self {
        let mut line = Self { path: PathBuilder::new(), width: 0.0 };
        if text.is_empty() {
            return line;
        }
        let (levels, runs) = ParagraphBidiInfo::new(text, Some(Level::ltr())).visual_runs(0..text.len());
        for run in runs {
            let is_backwards = levels[run.start].is_rtl();
            let chars: Vec<char> = text[run].chars().filter(|&c| !is_invisible(c)).collect();
            let mut pieces: Vec<_> = chars.chunk_by(|&a, &b| face_for(a) == face_for(b)).collect();
            if is_backwards {
                pieces.reverse();
            }
            for piece in pieces {
                let face = &FACES[weight as usize][face_for(piece[0]).unwrap_or(0)];
                line.append(&String::from_iter(piece), face, size, is_backwards);
            }
        }
        line
    }

    /// As large as fits, between the two sizes. What is too wide even so ends in an ellipsis.
    pub fn fitted(text: &str, weight: Weight, [largest, smallest]: [f32; 2], width: f32) -> Self {
        let size = largest * (width / Self::new(text, weight, largest).width).min(1.0);
        if size >= smallest {
            return Self::new(text, weight, size);
        }
        let cut = |end: usize| Self::new(&format!("{}…", text[..end].trim_end()), weight, smallest);
        let ends: Vec<_> = text.char_indices().map(|(start, _)| start).collect();
        cut(ends[ends.partition_point(|&end| cut(end).width <= width).saturating_sub(1)])
    }

    /// Like [`fitted`](Self::fitted), but text that would be cut is first broken at a space.
    pub fn one_or_two(text: &str, weight: Weight, sizes: [f32; 2], width: f32) -> Vec<Self> {
        let fits = |text: &str| Self::new(text, weight, sizes[1]).width <= width;
        let spaces = text.match_indices(' ').map(|(at, _)| at).take_while(|&at| fits(&text[..at]));
        match spaces.min_by_key(|at| at.abs_diff(text.len() / 2)).filter(|_| !fits(text)) {
            Some(at) => [&text[..at], &text[at + 1..]]
                .map(|half| Self::fitted(half, weight, [sizes[1]; 2], width))
                .into(),
            None => vec![Self::fitted(text, weight, sizes, width)],
        }
    }

    pub fn draw(&self, image: &mut Pixmap, middle: f32, baseline: f32, color: Color) {
        let place = Transform::from_translate(middle - self.width / 2.0, baseline);
        if let Some(path) = self.path.clone().finish() {
            image.fill_path(&path, &super::paint::solid(color, 1.0), FillRule::Winding, place, None);
        }
    }

    fn append(&mut self, text: &str, face: &Face, size: f32, is_backwards: bool) {
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.set_direction(if is_backwards { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        if harfrust::shape(&ShaperFont::new(&face.shaper), &mut buffer, ShapeOptions::new()).is_err() {
            return;
        }
        let scale = size / f32::from(face.shaper.units_per_em());
        let glyphs = face.outlines.outline_glyphs();
        for (glyph, at) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let [x, y] = [self.width + at.x_offset as f32 * scale, -at.y_offset as f32 * scale];
            if let Some(outline) = glyphs.get(GlyphId::new(glyph.glyph_id)) {
                let settings = DrawSettings::unhinted(Size::new(size), &face.location);
                _ = outline.draw(settings, &mut Pen { path: &mut self.path, x, y });
            }
            self.width += at.x_advance as f32 * scale;
        }
    }
}

/// Moves a glyph to its place, and turns it over: a font's y runs up.
struct Pen<'a> {
    path: &'a mut PathBuilder,
    x: f32,
    y: f32,
}

impl OutlinePen for Pen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, self.y - y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, self.y - y);
    }

    fn quad_to(&mut self, x0: f32, y0: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x0, self.y - y0, self.x + x, self.y - y);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x0, self.y - y0, self.x + x1, self.y - y1, self.x + x, self.y - y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
