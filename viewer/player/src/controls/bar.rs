//! The transport bar along the foot of the window.

use egui::{
    Align2, Area, Color32, Context, Id, Mesh, Order, Rect, Response, Sense, Ui, WidgetInfo, pos2, vec2,
};
use touchline_board::BoardCommand;
use touchline_hud::Weight;
use touchline_hud::palette::{ACCENT, MUTED, PAPER, RED};
use touchline_model::Timeline;
use touchline_scene::{Scene, Shot, Status, Supply, TimeCommand};

use super::icons::Icon;
use super::wording::{capitalised, minutes_and_seconds, rate_label};
use super::{Commands, PlayerState, menus, seek_bar, widgets};
use crate::command::{Command, Feature, Panel};
use crate::style::{FINGER, is_touch};

const MARGIN: f32 = 14.0;
const BUTTON: f32 = 34.0;
const FOOT: f32 = 6.0;
/// The widths from which there is room for more than the essentials, and for everything.
const MEDIUM_WIDTH: f32 = 620.0;
const FULL_WIDTH: f32 = 940.0;

/// A phone held upright has too little width for one row of thumb-sized buttons.
fn has_two_rows(ctx: &Context) -> bool {
    is_touch(ctx) && ctx.viewport_rect().width() < MEDIUM_WIDTH
}

fn button_side(ctx: &Context) -> f32 {
    if is_touch(ctx) { FINGER } else { BUTTON }
}

pub fn height(ctx: &Context) -> f32 {
    let seek_bar = if is_touch(ctx) { FINGER - 2.0 } else { seek_bar::HEIGHT + 2.0 };
    seek_bar + button_side(ctx) * if has_two_rows(ctx) { 2.0 } else { 1.0 } + FOOT
}

/// Lays buttons inward from both ends of a row.
struct Row<'a, 'b> {
    ui: &'a Ui,
    free: Rect,
    from_right: bool,
    commands: &'a mut Commands<'b>,
}

pub fn show(
    ctx: &Context,
    state: &PlayerState,
    timeline: &Timeline,
    scene: &Scene,
    opacity: f32,
    commands: &mut Commands,
) {
    let window = ctx.viewport_rect();
    let rect = window.with_min_y(window.bottom() - height(ctx));
    let area =
        Area::new(Id::unique("bar")).order(Order::Middle).fixed_pos(rect.min).constrain(false).fade_in(false);
    area.show(ctx, |ui| {
        ui.set_min_size(rect.size());
        ui.set_clip_rect(window);
        ui.multiply_opacity(opacity);
        paint_scrim(ui, rect);
        let inner = rect.shrink2(vec2(MARGIN, 0.0));
        let side = button_side(ctx);
        let row_at = |top: f32| Rect::from_x_y_ranges(inner.x_range().expand(4.0), top..=top + side);
        let seek_top = rect.top() + if has_two_rows(ctx) { side } else { 0.0 };
        let seek_rect = Rect::from_x_y_ranges(inner.x_range(), seek_top..=seek_top + seek_bar::HEIGHT);
        seek_bar::seek_bar_ui(ui, seek_rect, state, timeline, scene, commands);
        // Larger buttons fill the row sooner.
        let width = window.width() * BUTTON / side;
        let mut row = Row { ui, free: row_at(rect.bottom() - FOOT - side), from_right: true, commands };
        row.window_buttons(state);
        if has_two_rows(ctx) {
            let lower = std::mem::replace(&mut row.free, row_at(rect.top()));
            row.view_buttons(state, width);
            row.free = lower;
        } else {
            row.view_buttons(state, width);
        }
        row.from_right = false;
        row.transport_buttons(state, width);
        row.position(state, timeline);
        if scene.direction.shot == Shot::GoalReplay {
            row.skip_button(rect);
        }
    });
}

/// Darkens the picture toward the foot, so that white controls read on any of it.
fn paint_scrim(ui: &Ui, bar: Rect) {
    let mut mesh = Mesh::default();
    for (step, (y, alpha)) in
        [(bar.top() - 28.0, 0), (bar.top(), 60), (bar.top() + 30.0, 160), (bar.bottom(), 220)]
            .into_iter()
            .enumerate()
    {
        for x in [bar.left(), bar.right()] {
            mesh.colored_vertex(pos2(x, y), Color32::from_rgba_unmultiplied(5, 8, 18, alpha));
        }
        if let Some(first) = (2 * step as u32).checked_sub(2) {
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first + 1, first + 3, first + 2);
        }
    }
    ui.painter().add(mesh);
}

impl Row<'_, '_> {
    fn transport_buttons(&mut self, state: &PlayerState, width: f32) {
        let (icon, name) = match state.playhead.status() {
            Status::Ended => (Icon::Replay, "Play again"),
            _ if state.playhead.is_paused() => (Icon::Play, "Play"),
            _ => (Icon::Pause, "Pause"),
        };
        self.button(icon, name, false, TimeCommand::TogglePause);
        if width >= MEDIUM_WIDTH {
            self.button(Icon::Previous, "Previous event", false, TimeCommand::PreviousEvent);
            self.button(Icon::Next, "Next event", false, TimeCommand::NextEvent);
        }
        if width >= FULL_WIDTH {
            self.button(Icon::StepBack, "Step back", false, TimeCommand::Step { frames: -1 });
            self.button(Icon::StepOn, "Step forward", false, TimeCommand::Step { frames: 1 });
            self.button(Icon::Reverse, "Reverse", state.playhead.rate() < 0.0, TimeCommand::Reverse);
        }
        let (icon, name) = if state.choices.sound { (Icon::Sound, "Mute") } else { (Icon::Muted, "Unmute") };
        self.button(icon, name, false, Command::flip(Feature::Sound));
        if width >= FULL_WIDTH {
            self.volume(if state.choices.sound { state.preferences.volume } else { 0.0 });
        }
    }

    fn window_buttons(&mut self, state: &PlayerState) {
        if state.abilities.full_screen {
            let icon = if state.choices.fullscreen { Icon::Shrink } else { Icon::Expand };
            self.button(icon, "Full screen", false, Command::flip(Feature::Fullscreen));
        }
        let settings = self.icon(Icon::Settings, "Settings", false).on_hover_text("Settings");
        menus::show_settings(&settings, state, self.commands);
    }

    fn view_buttons(&mut self, state: &PlayerState, width: f32) {
        if state.abilities.share {
            self.button(Icon::Share, "Share", false, Command::Share);
        }
        // A finger has no key to do it with.
        if width >= MEDIUM_WIDTH || is_touch(self.ui.ctx()) {
            self.button(Icon::Chart, "Analysis", false, Command::Board { action: BoardCommand::TogglePanel });
        }
        self.button(Icon::List, "Events", false, Command::Panel { name: Panel::Events });
        let camera = self.word(&capitalised(state.presentation.stage.choice().name()), "Camera", PAPER);
        menus::show_cameras(&camera.on_hover_text("Camera (C)"), state, self.commands);
        let rate = state.playhead.rate();
        let speed = self.word(&rate_label(rate), "Speed", if rate == 1.0 { PAPER } else { ACCENT });
        menus::show_speeds(&speed.on_hover_text("Speed ([ and ])"), rate, self.commands);
        if width >= MEDIUM_WIDTH {
            let name = match state.playhead.loop_points() {
                (None, _) => "Set loop start",
                (_, None) => "Set loop end",
                _ => "Stop looping",
            };
            self.button(Icon::Loop, name, state.playhead.loop_points().0.is_some(), TimeCommand::CycleLoop);
        }
    }

    /// The clock, then Go Live or the match's length, then the period if there is room.
    fn position(&mut self, state: &PlayerState, timeline: &Timeline) {
        let t = state.playhead.t();
        let clock = timeline.clock_at(t);
        let reading = clock.to_string();
        // Sized by its length, not its digits, so that its neighbours hold still.
        let rect = self.take(reading.len() as f32 * 8.2 + 12.0);
        let response = widgets::pad(self.ui, rect, Id::unique("clock"), "Go to a time");
        self.ui.painter().text(
            rect.left_center() + vec2(7.0, 0.0),
            Align2::LEFT_CENTER,
            reading,
            Weight::Strong.font(14.0),
            PAPER,
        );
        self.on_click(response, "Go to a time", Command::Panel { name: Panel::GoTo });

        let last = timeline.span().map_or(t, |(_, last)| last as f64);
        match (state.reception.supply, state.reception.progress) {
            (Supply::Live { .. }, _) => self.live(state, last - t),
            (Supply::Loading, Some(share)) => self.note(&format!("Loading {:.0}%", share * 100.0)),
            (Supply::Loading, None) => self.note("Loading"),
            (Supply::Complete, _) => self.note(&format!("/  {}", timeline.clock_at(last))),
        }
        if let Some(period) = clock.period {
            self.note(&format!("·  {}", timeline.pitch().periods.name(period)));
        }
    }

    fn live(&mut self, state: &PlayerState, lag_ms: f64) {
        let behind_secs = match state.playhead.status() {
            Status::Behind { secs } => Some(secs),
            Status::Paused => Some(lag_ms.max(0.0) / 1000.0),
            _ => None,
        };
        let rect = self.take(if behind_secs.is_some() { 84.0 } else { 62.0 });
        let response = widgets::pad(self.ui, rect, Id::unique("live"), "Go live");
        let text = if behind_secs.is_some() { "GO LIVE" } else { "LIVE" };
        let dot = if state.playhead.status() == Status::Live { RED } else { MUTED };
        let painter = self.ui.painter();
        painter.circle_filled(rect.left_center() + vec2(12.0, 0.0), 4.0, dot);
        painter.text(
            rect.left_center() + vec2(22.0, 0.0),
            Align2::LEFT_CENTER,
            text,
            Weight::Heavy.font(13.0),
            PAPER,
        );
        self.on_click(response, "Go live (End)", TimeCommand::GoLive.into());
        if let Some(secs) = behind_secs {
            self.note(&format!("−{}", minutes_and_seconds(secs)));
        }
    }

    fn skip_button(&mut self, bar: Rect) {
        let size = vec2(112.0, button_side(self.ui.ctx()) - 2.0);
        let rect = Rect::from_min_size(bar.right_top() - size - vec2(MARGIN, 6.0), size);
        let area = Area::new(Id::unique("skip")).fixed_pos(rect.min).fade_in(false);
        let shown = area.show(self.ui.ctx(), |ui| {
            ui.set_opacity(self.ui.opacity());
            ui.add_sized(rect.size(), egui::Button::new("Skip replay"))
        });
        self.on_click(shown.inner, "Skip replay", Command::SkipReplay);
    }

    fn volume(&mut self, level: f32) {
        let rect = self.take(76.0);
        let track = Rect::from_center_size(rect.center() - vec2(3.0, 0.0), vec2(58.0, 3.0));
        let response = self.ui.interact(rect, Id::unique("volume"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::slider(true, f64::from(level), "Volume"));
        if let Some(pointer) = response.interact_pointer_pos() {
            self.commands.give(Command::Volume { level: (pointer.x - track.left()) / track.width() });
        }
        let knob = track.left_center() + vec2(track.width() * level, 0.0);
        let painter = self.ui.painter();
        painter.rect_filled(track, 2, PAPER.gamma_multiply(0.3));
        painter.rect_filled(track.with_max_x(knob.x), 2, PAPER);
        painter.circle_filled(knob, 5.0, PAPER);
    }

    fn button(&mut self, icon: Icon, name: &str, is_lit: bool, command: impl Into<Command>) {
        let response = self.icon(icon, name, is_lit);
        self.on_click(response, name, command.into());
    }

    fn on_click(&mut self, response: Response, name: &str, command: Command) {
        let keymap = self.commands.keymap;
        let response = response.on_hover_ui(|ui| {
            ui.label(
                keymap.key_for(&command).map_or_else(|| name.to_owned(), |key| format!("{name} ({key})")),
            );
        });
        if response.clicked() {
            self.commands.give(command);
        }
    }

    fn icon(&mut self, icon: Icon, name: &str, is_lit: bool) -> Response {
        let rect = self.take(self.free.height());
        // Play and Pause are one button, which must keep its focus as it changes.
        let id = Id::unique((
            "button",
            self.from_right,
            if self.from_right { icon as i32 } else { rect.left() as i32 },
        ));
        let response = widgets::pad(self.ui, rect, id, name);
        icon.paint(self.ui.painter(), rect.center(), 19.0, if is_lit { ACCENT } else { PAPER });
        response
    }

    fn word(&mut self, text: &str, name: &str, color: Color32) -> Response {
        let galley = self.ui.painter().layout_no_wrap(text.to_owned(), Weight::Strong.font(13.5), color);
        let rect = self.take((galley.size().x + 18.0).max(self.free.height()));
        let response = widgets::pad(self.ui, rect, Id::unique(name), name);
        self.ui.painter().galley(rect.center() - galley.size() / 2.0, galley, color);
        response
    }

    /// Left out if it does not fit.
    fn note(&mut self, text: &str) {
        let galley = self.ui.painter().layout_no_wrap(text.to_owned(), Weight::Text.font(13.5), MUTED);
        if galley.size().x + 8.0 <= self.free.width() {
            let rect = self.take(galley.size().x + 8.0);
            self.ui.painter().galley(rect.left_center() - vec2(0.0, galley.size().y / 2.0), galley, PAPER);
        }
    }

    fn take(&mut self, width: f32) -> Rect {
        let x = if self.from_right { self.free.right() - width } else { self.free.left() + width };
        let (left, right) = self.free.split_left_right_at_x(x);
        self.free = if self.from_right { left } else { right };
        if self.from_right { right } else { left }
    }
}
