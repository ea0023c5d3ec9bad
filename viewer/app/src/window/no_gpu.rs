//! Says in the window why there is no picture, drawn by the CPU since no GPU will do it.

use std::num::NonZeroU32;
use std::sync::Arc;

use egui::epaint::{ImageData, Primitive, Vertex};
use egui::{Color32, ColorImage, Pos2, Rect, pos2, vec2};
use glam::UVec2;
use touchline_hud::palette::INK;
use touchline_player::show_fault;
use winit::window::Window;

pub struct NoGpuWindow {
    surface: softbuffer::Surface<Arc<Window>, Arc<Window>>,
    pub window: Arc<Window>,
    reason: String,
}

impl NoGpuWindow {
    /// `None` if this cannot be drawn either.
    pub fn new(window: Arc<Window>, reason: String) -> Option<Self> {
        let context = softbuffer::Context::new(window.clone()).ok()?;
        window.set_cursor_visible(true);
        window.request_redraw();
        Some(Self { surface: softbuffer::Surface::new(&context, window.clone()).ok()?, window, reason })
    }

    pub fn draw(&mut self) -> Option<()> {
        let size = self.window.inner_size();
        self.surface.resize(NonZeroU32::new(size.width)?, NonZeroU32::new(size.height)?).ok()?;
        let mut buffer = self.surface.buffer_mut().ok()?;
        let pixels =
            picture(&self.reason, UVec2::new(size.width, size.height), self.window.scale_factor() as f32);
        for (slot, pixel) in buffer.iter_mut().zip(pixels) {
            *slot = u32::from_be_bytes([0, pixel.r(), pixel.g(), pixel.b()]);
        }
        buffer.present().ok()
    }
}

fn picture(reason: &str, size: UVec2, pixels_per_point: f32) -> Vec<Color32> {
    let points = vec2(size.x as f32, size.y as f32) / pixels_per_point;
    let mut input =
        egui::RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, points)), ..Default::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(pixels_per_point);
    // A new context sends its glyphs as one whole image.
    let ctx = crate::desktop::new_context();
    let mut output = ctx.run_ui(input, |ui| show_fault(ui.ctx(), reason));
    let images = output.textures_delta.set.drain().flat_map(|(_, changes)| changes);
    let glyphs = images.filter(|change| change.is_whole()).last().map(|change| change.image);

    let mut pixels = vec![INK; size.element_product() as usize];
    let Some(ImageData::Color(glyphs)) = glyphs else { return pixels };
    for clipped in ctx.tessellate(output.shapes, pixels_per_point) {
        let Primitive::Mesh(mesh) = clipped.primitive else { continue };
        for triangle in mesh.triangles() {
            let corners = triangle.map(|index| mesh.vertices[index as usize]);
            let in_pixels = corners.map(|corner| Vertex { pos: corner.pos * pixels_per_point, ..corner });
            fill(&mut pixels, size, in_pixels, &glyphs);
        }
    }
    pixels
}

/// In the colour of the first corner, which is enough for text.
fn fill(pixels: &mut [Color32], size: UVec2, [a, b, c]: [Vertex; 3], glyphs: &ColorImage) {
    let area = |p: Pos2, q: Pos2, r: Pos2| (q - p).dot((r - p).rot90());
    let (whole, bounds) = (area(a.pos, b.pos, c.pos), Rect::from_points(&[a.pos, b.pos, c.pos]));
    let [width, height] = glyphs.resolution();
    for y in bounds.top() as u32..size.y.min(bounds.bottom().ceil() as u32) {
        for x in bounds.left() as u32..size.x.min(bounds.right().ceil() as u32) {
            // A little off the centre, so that a pixel on a glyph's diagonal is not in both of its triangles.
            let at = pos2(x as f32 + 0.503, y as f32 + 0.5);
            let shares = [(b, c), (c, a), (a, b)].map(|(p, q)| area(at, p.pos, q.pos) / whole);
            if shares.iter().all(|&share| share >= 0.0) {
                let uv = a.uv + (b.uv - a.uv) * shares[1] + (c.uv - a.uv) * shares[2];
                let texel = [(uv.x, width), (uv.y, height)]
                    .map(|(share, side)| ((share * side as f32) as usize).min(side - 1));
                let pixel = &mut pixels[(y * size.x + x) as usize];
                *pixel = pixel.blend(a.color * glyphs.pixels()[texel[1] * width + texel[0]]);
            }
        }
    }
}
