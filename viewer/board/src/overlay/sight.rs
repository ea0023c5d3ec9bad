//! What goes with the eye and offside cameras: a player's cone of vision, and the line that is looked along.

use egui::Stroke;
use glam::Vec2;
use touchline_analysis::Snapshot;
use touchline_model::Side;
use touchline_scene::{FIELD_OF_VIEW, Figure, Scene, line_of_sight};

use super::Moment;
use crate::sketch::{Mark, Sketch};

const CONE_METRES: f32 = 22.0;
const CONE_STEPS: u8 = 12;

impl Moment<'_> {
    pub fn sketch_cone(&self, figure: &Figure, sketch: &mut Sketch) {
        let apex = self.what_if.place_of(Some(figure.ix)).unwrap_or(figure.pos);
        let middle = line_of_sight(figure).truncate().to_angle();
        let angle = |step: u8| middle + FIELD_OF_VIEW * (f32::from(step) / f32::from(CONE_STEPS) - 0.5);
        let arc = (0..=CONE_STEPS).map(|step| apex + Vec2::from_angle(angle(step)) * CONE_METRES);
        sketch
            .marks
            .push(Mark::Fill([apex].into_iter().chain(arc).collect(), self.palette.ink.gamma_multiply(0.12)));
    }

    /// The line that is nearer to the camera, and whoever is beyond it.
    pub fn sketch_offside_in_view(&self, scene: &Scene, sketch: &mut Sketch) -> Option<()> {
        let mut now = Snapshot::at(self.timeline, self.t, &self.options.settings)?;
        let lines = Side::BOTH.into_iter().filter_map(|side| Some((side, now.offside_x(side)?)));
        let from_camera = |x: f32| (x - scene.camera.target.x).abs();
        let (defenders, _) = lines.min_by(|a, b| from_camera(a.1).total_cmp(&from_camera(b.1)))?;
        now.reach_for_goal(self.timeline, self.t, defenders);
        now.possession = Some(defenders.opponent());
        let (x, ink) = (now.offside_x(defenders)?, self.palette.ink);
        let ends = [-0.5, 0.5].map(|end| Vec2::new(x, end * now.pitch.y));
        let goal_line = ends.map(|end| end.with_x(-now.direction(defenders) * now.pitch.x / 2.0));
        let beyond = vec![ends[0], ends[1], goal_line[1], goal_line[0]];
        sketch.surfaces.push(Mark::Fill(beyond, self.palette.backdrop.gamma_multiply(0.3)));
        sketch.marks.push(Mark::Line(ends.to_vec(), Stroke::new(1.2, ink)));
        let offside = now.offside_players();
        let figures = scene.figures.iter().filter(|figure| offside.contains(&figure.ix));
        sketch.marks.extend(figures.map(|figure| Mark::ring(figure.pos, 0.8, Stroke::new(1.2, ink))));
        Some(())
    }
}
