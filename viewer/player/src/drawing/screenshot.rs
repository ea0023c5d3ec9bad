//! Draws a screenshot on the screen's own device, and reads it back without waiting.

use glam::UVec2;
use touchline_render::{Offscreen, Readback};

use super::Backdrop;
use super::held_picture::still_samples;
use super::{Compositor, Graphics};
use crate::player::Capture;
use crate::{Player, Request, SaveAs};

#[derive(Default)]
pub struct Screenshots {
    reading: Vec<(SaveAs, Readback)>,
}

impl Screenshots {
    /// With the renderer's present settings. `ctx` must not have run another pass since the capture.
    pub fn draw(
        &mut self,
        Capture { save_as, scene, shapes }: Capture,
        player: &Player,
        compositor: &mut Compositor,
        ctx: &egui::Context,
    ) {
        let pixels = ctx.viewport_rect().size() * ctx.pixels_per_point();
        let size = UVec2::new(pixels.x.round() as u32, pixels.y.round() as u32);
        match Offscreen::with_format(&compositor.gpu, size, compositor.format) {
            Ok(target) => {
                let (mut encoder, graphics) =
                    (compositor.gpu.encoder(), Graphics::of(ctx, shapes, ctx.pixels_per_point()));
                let mut backdrop = player.presentation.backdrop(&scene);
                // As the screen has it. While playing that would be a stutter.
                if matches!(backdrop, Backdrop::Stadium(_)) && !player.is_running() {
                    for index in 0..still_samples(compositor) {
                        compositor.add_sample(&scene, &target, index);
                    }
                    backdrop = Backdrop::Kept;
                }
                compositor.draw(&mut encoder, backdrop, &graphics, target.view(), size);
                self.reading.push((save_as, target.start_reading(&compositor.gpu, encoder)));
            }
            Err(error) => fail(&save_as, &error),
        }
    }

    /// Hands the shell each picture that has been read. The device must have been polled.
    pub fn collect(&mut self, player: &mut Player) {
        for (save_as, readback) in std::mem::take(&mut self.reading) {
            match readback.try_take() {
                Some(Ok(picture)) => player.requests.push(Request::SavePicture(save_as, picture)),
                Some(Err(error)) => fail(&save_as, &error),
                None => self.reading.push((save_as, readback)),
            }
        }
    }
}

fn fail(save_as: &SaveAs, error: &touchline_render::GpuError) {
    save_as.progress.finish(Err(format!("the screenshot was not saved: {error}")));
}
