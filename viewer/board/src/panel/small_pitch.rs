//! A pitch the size of a thumbnail, on which the team in question attacks to the right.

use egui::{Painter, Rect, Response, Sense, Ui, vec2};
use touchline_analysis::Situation;

use super::Panel;
use crate::pitch;
use crate::view::{Mapping, View};

impl Panel<'_> {
    pub(super) fn small_pitch_ui(&self, ui: &mut Ui, width: f32) -> (Response, Painter, Mapping) {
        let field = self.timeline.field_size();
        let size = vec2(width, width * (field.y / field.x).clamp(0.2, 0.7));
        let (response, painter) = ui.allocate_painter(size, Sense::click());
        let area: Rect = response.rect;
        painter.rect_filled(area, 5.0, self.palette.backdrop);
        let map = View::default().mapping(area, 0.0, field, 1.0);
        pitch::paint(&painter, map, self.timeline.pitch(), &self.palette);
        (response, painter, map)
    }

    pub(super) fn situation_ui(&self, ui: &mut Ui, width: f32, situation: &Situation) -> Response {
        let (response, painter, map) = self.small_pitch_ui(ui, width);
        for (team, side) in situation.teams.iter().zip([situation.side, situation.side.opponent()]) {
            for &(place, _) in team {
                painter.circle_filled(map.screen(place), 2.4, self.palette.team_ink(side));
            }
        }
        painter.circle(map.screen(situation.ball.0), 2.2, self.palette.ball, (1.0, egui::Color32::BLACK));
        response
    }
}
