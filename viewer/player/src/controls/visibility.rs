//! When the bar shows, and whether it is sized for a mouse or a finger.

use egui::{Context, CursorIcon, Event, Id, Key};
use touchline_scene::Status;

use super::{PlayerState, bar_height};
use crate::style::{is_touch, set_touch};

const IDLE_SECS: f64 = 2.5;
/// A finger has further to go than a mouse.
const TOUCH_IDLE_SECS: f64 = 4.0;
const FADE_SECS: f32 = 0.22;

#[derive(Default)]
pub struct Visibility {
    pub opacity: f32,
    /// `None` when something has just happened that should show the bar.
    idle_since: Option<f64>,
    /// By a tap, even on a still picture.
    is_put_away: bool,
    is_shown: bool,
}

impl Visibility {
    pub fn wake(&mut self) {
        (self.idle_since, self.is_put_away) = (None, false);
    }

    pub fn toggle(&mut self) {
        if self.is_shown {
            self.is_put_away = true;
        } else {
            self.wake();
        }
    }

    /// The bar stays while the match is still or a control is in use. Otherwise it comes with the mouse, or
    /// with a tap.
    pub fn update(&mut self, ctx: &Context, state: &PlayerState, has_panel: bool) {
        follow_input_kind(ctx);
        let is_touch = is_touch(ctx);
        // A tap on the stadium is a toggle. On the board it selects, so there any touch shows the bar.
        let wakes_by_pointer = !is_touch || state.scene.is_some_and(|scene| scene.board_opacity > 0.0);
        let wakes = |event: &Event| match event {
            Event::PointerMoved(_) | Event::PointerButton { .. } => wakes_by_pointer,
            event => matches!(event, Event::Key { key: Key::Tab, .. }),
        };
        let (now, was_woken) = ctx.input(|input| (input.time, input.events.iter().any(wakes)));
        let is_on_bar =
            ctx.pointer_hover_pos().is_some_and(|pos| pos.y > ctx.viewport_rect().bottom() - bar_height(ctx));
        let is_in_use = if is_touch {
            self.is_shown && (is_on_bar || ctx.dragged_id().is_some())
        } else {
            is_on_bar || ctx.egui_is_using_pointer()
        };
        let has_panel = has_panel || is_touch && state.presentation.board.shows_panel();
        if was_woken || is_in_use || has_panel || ctx.egui_wants_keyboard_input() {
            self.wake();
        }
        if matches!(state.playhead.status(), Status::Paused | Status::Ended | Status::Buffering) {
            self.idle_since = None;
        }
        let idle_secs = now - *self.idle_since.get_or_insert(now);
        self.is_shown = !self.is_put_away && idle_secs < if is_touch { TOUCH_IDLE_SECS } else { IDLE_SECS };
        self.opacity = ctx.animate_bool_with_time(Id::unique("controls"), self.is_shown, FADE_SECS);
        if self.opacity == 0.0 && !ctx.is_pointer_over_egui() {
            ctx.set_cursor_icon(CursorIcon::None);
        }
    }
}

/// A laptop may have both a touch screen and a mouse.
fn follow_input_kind(ctx: &Context) {
    let (has_finger, has_mouse) = ctx.input(|input| {
        let has = |is: fn(&Event) -> bool| input.events.iter().any(is);
        let has_finger = input.any_touches() || has(|event| matches!(event, Event::Touch { .. }));
        (has_finger, !has_finger && has(|event| matches!(event, Event::PointerMoved(_))))
    });
    if (has_finger || has_mouse) && has_finger != is_touch(ctx) {
        set_touch(ctx, has_finger);
    }
}
