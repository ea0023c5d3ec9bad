//! The pointer on the picture itself: click to follow, drag to orbit, scroll to zoom.

use egui::{CursorIcon, Id, Pos2, Rect, Sense, Ui};
use touchline_model::{PersonIx, Role, Timeline};
use touchline_scene::{CameraMode, Scene};

use super::{Deck, Orders};
use crate::command::{Command, Feature};

/// However small a player is on screen, a click this near picks him.
const MIN_REACH: f32 = 14.0;
const RADIANS_PER_HEIGHT: f32 = 3.0;
const ZOOM_PER_POINT: f32 = 0.003;

pub fn picture_ui(ui: &Ui, deck: &Deck, timeline: &Timeline, scene: &Scene, orders: &mut Orders) {
    if scene.board_opacity > 0.0 {
        return;
    }
    let picture = ui.ctx().viewport_rect();
    let stage = &deck.studio.stage;
    let is_free = stage.camera() == CameraMode::Free;
    let response = ui.interact(
        picture,
        Id::unique("picture"),
        if is_free { Sense::CLICK | Sense::DRAG } else { Sense::CLICK },
    );
    let pointed = response
        .interact_pointer_pos()
        .or(response.hover_pos())
        .and_then(|pos| player_under(pos, picture, timeline, scene));
    if pointed.is_some() && deck.studio.hud.bottom_inset > 0.0 {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    }
    if response.double_clicked() && pointed.is_none() {
        orders.give(Command::flip(Feature::Fullscreen));
    } else if response.clicked() && pointed != stage.followed() {
        orders.give(Command::Follow { player: pointed.map(|ix| timeline.person(ix).player.id.to_string()) });
    }
    let turn = response.drag_delta() * RADIANS_PER_HEIGHT / picture.height();
    if turn != egui::Vec2::ZERO {
        orders.give(Command::Orbit { yaw: -turn.x, pitch: turn.y });
    }
    let factor = ui.input(|input| (input.smooth_scroll_delta.y * ZOOM_PER_POINT).exp() * input.zoom_delta());
    if is_free && response.contains_pointer() && factor != 1.0 {
        orders.give(Command::Zoom { factor });
    }
}

fn player_under(pointer: Pos2, picture: Rect, timeline: &Timeline, scene: &Scene) -> Option<PersonIx> {
    let on_screen = |point| {
        let place = scene.camera.project(point, picture.aspect_ratio())?;
        Some(picture.lerp_inside([place.x, place.y]))
    };
    let is_player =
        |ix: PersonIx| timeline.people().get(ix.index()).is_some_and(|person| person.role != Role::Official);
    let near = scene.figures.iter().filter(|figure| is_player(figure.ix)).filter_map(|figure| {
        let (feet, head) = (on_screen(figure.pos.extend(0.0))?, on_screen(figure.crown())?);
        let distance = Rect::from_two_pos(feet, head).distance_to_pos(pointer);
        (distance <= MIN_REACH.max(feet.distance(head) * 0.2)).then_some((figure.ix, distance))
    });
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(ix, _)| ix)
}
