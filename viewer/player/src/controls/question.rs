//! Asks how a table is to be read, with the pitch as each answer would show it.

use egui::{Align2, Color32, Context, Rect, ScrollArea, Stroke, Ui, vec2};
use glam::Vec2;
use touchline_hud::Weight;
use touchline_hud::palette::{ACCENT, MUTED, PAPER, RED};
use touchline_model::Pitch;
use touchline_wire::{Answer, Question};

use super::widgets::{dialog, heading_ui, pad, row_ui};
use super::wording::{brief, capitalised};
use super::{Commands, PlayerState};
use crate::Command;

const CARD: egui::Vec2 = vec2(248.0, 212.0);
const GRASS: Color32 = Color32::from_rgb(38, 84, 54);
const TEAMS: [Color32; 2] = [Color32::from_rgb(0xF0, 0xA0, 0x1E), Color32::from_rgb(0x56, 0xB4, 0xE9)];

/// False once it is closed unanswered.
pub fn show(ctx: &Context, question: &Question, state: &PlayerState, commands: &mut Commands) -> bool {
    dialog(ctx, "question", 2.0 * CARD.x + 24.0, |ui| {
        let was_closed = heading_ui(ui, "How should this be read?", true);
        ui.label(capitalised(&touchline_model::printable(&question.doubt)));
        let height = (ctx.viewport_rect().height() - ui.min_rect().height() - 70.0).max(60.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for answer in &question.answers {
                    if answer_ui(ui, answer) {
                        commands.give(Command::Open { sources: [state.sources, &answer.flags].concat() });
                    }
                }
            });
        });
        !was_closed
    })
}

/// True if it was chosen.
fn answer_ui(ui: &mut Ui, answer: &Answer) -> bool {
    let (label, flags) = (capitalised(&brief(&answer.label)), brief(&answer.flags.join(" ")));
    let Some(size) = answer.pitch else {
        let clicked = row_ui(ui, &label, "", false).on_hover_text(flags).clicked();
        ui.end_row();
        return clicked;
    };
    let (id, card) = ui.allocate_space(CARD);
    let response = pad(ui, card, id, &label).on_hover_text(flags);
    let (painter, grass) = (ui.painter(), card.shrink(6.0).with_max_y(card.bottom() - 46.0));
    paint_frame(&painter.with_clip_rect(grass), grass, size, answer);
    let text = painter.layout(label, Weight::Strong.font(13.0), PAPER, grass.width());
    painter.galley(
        Align2::CENTER_TOP.anchor_size(grass.center_bottom() + vec2(0.0, 7.0), text.size()).min,
        text,
        PAPER,
    );
    response.clicked()
}

/// Whoever a wrong answer puts far off the pitch is shown at the edge, in red.
fn paint_frame(painter: &egui::Painter, grass: Rect, size: Vec2, answer: &Answer) {
    painter.rect_filled(grass, 5, GRASS);
    let scale = ((grass.width() - 24.0) / size.x).min((grass.height() - 24.0) / size.y);
    let place = |pos: Vec2| grass.center() + vec2(pos.x, -pos.y) * scale;
    for marking in Pitch::football(size).markings() {
        painter.line(
            marking.points().into_iter().map(place).collect(),
            Stroke::new(1.0, PAPER.gamma_multiply(0.42)),
        );
    }
    let people =
        answer.people.iter().map(|&(team, pos)| (pos, 3.5, team.map_or(MUTED, |team| TEAMS[team % 2])));
    for (pos, radius, color) in people.chain(answer.ball.map(|pos| (pos, 2.5, ACCENT))) {
        let inside = grass.shrink(4.0).clamp(place(pos));
        painter.circle_filled(inside, radius, if inside == place(pos) { color } else { RED });
    }
}
