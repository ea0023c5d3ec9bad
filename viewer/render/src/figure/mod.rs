//! Footballers and the ball.

use touchline_scene::Scene;

use crate::Gpu;
use crate::frame::View;
use crate::gpu::pass::Pass;
use crate::gpu::pipeline::Pipelines;

pub struct FigureRenderer;

impl FigureRenderer {
    pub(crate) fn new(_pipelines: &Pipelines<'_>) -> Self {
        Self
    }

    pub(crate) fn prepare(&mut self, _gpu: &Gpu, _scene: &Scene, _view: &View) {}

    pub(crate) fn draw_shadows(&self, _pass: &mut Pass<'_>) {}

    pub(crate) fn draw(&self, _pass: &mut Pass<'_>) {}
}
