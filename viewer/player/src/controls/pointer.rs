//! The pointer on the picture itself: click to follow, drag to orbit, scroll to zoom.
//!
//! A finger taps for the controls, taps twice at a side to skip, and is held on a player to follow him.

use egui::{CursorIcon, Id, Pos2, Rect, Response, Sense, Ui};
use touchline_model::{PersonIx, Role, Timeline};
use touchline_scene::{CameraMode, Scene, TimeCommand};

use super::{Commands, PlayerState};
use crate::command::{Command, Feature};
use crate::style::{FINGER, is_touch};

/// However small a player is on screen, a click this near picks him.
const MIN_REACH: f32 = 14.0;
const RADIANS_PER_HEIGHT: f32 = 3.0;
const ZOOM_PER_POINT: f32 = 0.003;

const SKIP_SECS: f64 = 10.0;
const DOUBLE_TAP_SECS: f64 = 0.35;
/// The share of the picture's width, at each side, in which a double tap skips.
const SKIP_SHARE: f32 = 0.4;

pub enum Tap {
    Single,
    Skip { secs: f64 },
}

/// The last tap's time and side, which the next may pair with.
#[derive(Default)]
pub struct Taps(Option<(f64, f64)>);

impl Taps {
    fn take(&mut self, ui: &Ui, response: &Response) -> Option<Tap> {
        let at = response.interact_pointer_pos().filter(|_| response.clicked())?;
        let share = (at.x - response.rect.left()) / response.rect.width();
        let side = f64::from(i8::from(share > 1.0 - SKIP_SHARE) - i8::from(share < SKIP_SHARE));
        let (now, dt) = ui.input(|input| (input.time, f64::from(input.unstable_dt)));
        // Taps are timed by the frames that bring them, which may be slow.
        let window = DOUBLE_TAP_SECS + dt.min(DOUBLE_TAP_SECS);
        let follows =
            self.0.replace((now, side)).is_some_and(|(then, last)| now - then < window && last == side);
        let is_repeat = follows || response.double_clicked();
        Some(if is_repeat && side != 0.0 { Tap::Skip { secs: SKIP_SECS * side } } else { Tap::Single })
    }
}

pub fn picture_ui(
    ui: &Ui,
    state: &PlayerState,
    timeline: &Timeline,
    scene: &Scene,
    taps: &mut Taps,
    commands: &mut Commands,
) -> Option<Tap> {
    if scene.board_opacity > 0.0 {
        return None;
    }
    let picture = ui.ctx().viewport_rect();
    let stage = &state.presentation.stage;
    let is_free = stage.camera() == CameraMode::Free;
    let response = ui.interact(
        picture,
        Id::unique("picture"),
        if is_free { Sense::CLICK | Sense::DRAG } else { Sense::CLICK },
    );
    let is_touch = is_touch(ui.ctx());
    let reach = if is_touch { FINGER / 2.0 } else { MIN_REACH };
    let pointed = response
        .interact_pointer_pos()
        .or(response.hover_pos())
        .and_then(|pos| player_under(pos, reach, picture, timeline, scene));
    if pointed.is_some() && state.presentation.hud.bottom_inset > 0.0 {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    }
    let tap = if is_touch { taps.take(ui, &response) } else { None };
    let picks = if is_touch { response.long_touched() } else { response.clicked() };
    if let Some(Tap::Skip { secs }) = tap {
        commands.give(TimeCommand::SeekBy { secs });
    } else if !is_touch && response.double_clicked() && pointed.is_none() {
        commands.give(Command::flip(Feature::Fullscreen));
    } else if picks && pointed != stage.followed() {
        commands
            .give(Command::Follow { player: pointed.map(|ix| timeline.person(ix).player.id.to_string()) });
    }
    let turn = response.drag_delta() * RADIANS_PER_HEIGHT / picture.height();
    if turn != egui::Vec2::ZERO && ui.multi_touch().is_none() {
        commands.give(Command::Orbit { yaw: -turn.x, pitch: turn.y });
    }
    let factor = ui.input(|input| (input.smooth_scroll_delta.y * ZOOM_PER_POINT).exp() * input.zoom_delta());
    if is_free && response.contains_pointer() && factor != 1.0 {
        commands.give(Command::Zoom { factor });
    }
    tap
}

fn player_under(
    pointer: Pos2,
    reach: f32,
    picture: Rect,
    timeline: &Timeline,
    scene: &Scene,
) -> Option<PersonIx> {
    let on_screen = |point| {
        let place = scene.camera.project(point, picture.aspect_ratio())?;
        Some(picture.lerp_inside([place.x, place.y]))
    };
    let is_player =
        |ix: PersonIx| timeline.people().get(ix.index()).is_some_and(|person| person.role != Role::Official);
    let near = scene.figures.iter().filter(|figure| is_player(figure.ix)).filter_map(|figure| {
        let (feet, head) = (on_screen(figure.pos.extend(0.0))?, on_screen(figure.crown())?);
        let distance = Rect::from_two_pos(feet, head).distance_to_pos(pointer);
        (distance <= reach.max(feet.distance(head) * 0.2)).then_some((figure.ix, distance))
    });
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(ix, _)| ix)
}
