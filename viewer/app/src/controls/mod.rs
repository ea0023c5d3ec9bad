//! The player's own controls. They read a [`Deck`] and give commands, and change nothing themselves.

mod bar;
mod debug;
mod dialogs;
mod event_list;
mod help;
mod icons;
mod menus;
mod notices;
mod pointer;
mod seek_bar;
mod status;
mod widgets;
mod wording;

use egui::{Context, CursorIcon, Event, Id, Popup, Ui};
use touchline_model::{Side, printable};
use touchline_scene::{Playhead, Scene, Status};

pub use bar::HEIGHT as BAR_HEIGHT;
pub use debug::Diagnostics;
pub use status::{show_fault, show_splash};
pub use wording::{capitalised, rate_label};

use crate::Studio;
use crate::command::{Command, Panel};
use crate::keys::Keymap;
use crate::player::{Choices, Job, Reception};
use crate::preferences::Preferences;
use event_list::EventList;
use notices::Notices;

const IDLE_SECS: f64 = 2.5;
const FADE_SECS: f32 = 0.22;

/// All that the controls show.
pub struct Deck<'a> {
    pub reception: &'a Reception,
    pub sources: &'a [String],
    pub playhead: &'a Playhead,
    pub studio: &'a Studio,
    /// The last frame's, which is what the user is pointing at.
    pub scene: Option<&'a Scene>,
    pub choices: &'a Choices,
    pub preferences: &'a Preferences,
    pub diagnostics: &'a Diagnostics,
    pub jobs: &'a [Job],
}

/// Collects what the user asks for in one pass.
struct Orders<'a> {
    keymap: &'a Keymap,
    commands: Vec<Command>,
}

impl Orders<'_> {
    fn give(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }
}

#[derive(Default)]
pub struct Controls {
    pub notices: Notices,
    pub shows_debug: bool,
    keymap: Keymap,
    /// `None` when something has just happened that should show the bar.
    idle_since: Option<f64>,
    opacity: f32,
    dialog: Option<Panel>,
    entry: dialogs::Entry,
    /// What followed, in the same frame, the key that opens a dialog.
    typed_ahead: Vec<Event>,
    events: Option<EventList>,
    title: String,
}

impl Controls {
    pub fn ui(&mut self, ui: &mut Ui, deck: &Deck) -> Vec<Command> {
        let ctx = &ui.ctx().clone();
        self.fade(ctx, deck);
        if matches!(self.dialog, Some(Panel::GoTo | Panel::Open)) {
            self.entry.catch_up(ctx);
        }
        let (commands, typed_ahead) = self.keymap.pressed(ctx);
        self.typed_ahead = typed_ahead;
        let mut orders = Orders { keymap: &self.keymap, commands };
        orders.commands.extend(offered_sources(ctx).map(|sources| Command::Open { sources }));
        self.title.clear();

        if let Some((timeline, scene)) = deck.reception.playable().zip(deck.scene) {
            let [home, away] =
                Side::BOTH.map(|side| timeline.init().team(side).name.chars().take(60).collect::<String>());
            self.title = printable(&format!("{home} v {away}")).into_owned();
            pointer::picture_ui(ui, deck, timeline, scene, &mut orders);
            if self.opacity > 0.0 {
                bar::show(ctx, deck, timeline, scene, self.opacity, &mut orders);
            }
            if let Some(events) = &mut self.events {
                events.show(ctx, deck, timeline, scene, &mut orders);
            }
            status::show_waiting(ctx, deck);
        } else if deck.reception.failure.is_none() {
            status::show_opening(ctx, deck);
        } else if self.dialog != Some(Panel::Help) {
            self.dialog = Some(Panel::Open);
        }
        let stays_open = match self.dialog {
            Some(Panel::Help) => help::show(ctx, &self.keymap),
            Some(Panel::GoTo) => dialogs::show_go_to(ctx, deck, &mut self.entry, &mut orders),
            Some(Panel::Open) => dialogs::show_open(ctx, deck, &mut self.entry, &mut orders),
            Some(Panel::Events) | None => false,
        };
        let has_dismissed = orders.commands.contains(&Command::Dismiss);
        self.dialog.take_if(|_| !stays_open && !has_dismissed);
        if self.shows_debug {
            debug::show(ctx, deck);
        }
        status::show_drop_hint(ctx);
        self.notices.show(ctx, deck.jobs);
        orders.commands
    }

    /// The match, for the window's title bar.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// How far up the picture the bar reaches as it fades.
    pub fn bottom_inset(&self) -> f32 {
        BAR_HEIGHT * self.opacity
    }

    pub fn wake(&mut self) {
        self.idle_since = None;
    }

    pub fn begin_match(&mut self) {
        self.events = self.events.take().map(|_| EventList::default());
        self.wake();
    }

    pub fn toggle_panel(&mut self, panel: Panel) {
        if panel == Panel::Events {
            self.events = self.events.is_none().then(EventList::default);
        } else {
            self.dialog = Some(panel).filter(|_| self.dialog != Some(panel));
            self.entry = dialogs::Entry::starting_with(std::mem::take(&mut self.typed_ahead));
        }
    }

    pub fn shows_events(&self) -> bool {
        self.events.is_some()
    }

    /// The analysis panel opens in the same place.
    pub fn close_events(&mut self) {
        self.events = None;
    }

    pub fn close_dialog(&mut self) {
        self.dialog = None;
    }

    /// False if nothing was open.
    pub fn close_uppermost(&mut self) -> bool {
        self.dialog.take().is_some() || self.events.take().is_some() || std::mem::take(&mut self.shows_debug)
    }

    /// The bar stays while the match is still or a control is in use, and otherwise goes with the pointer.
    fn fade(&mut self, ctx: &Context, deck: &Deck) {
        let is_touch = |event: &Event| {
            matches!(
                event,
                Event::PointerMoved(_) | Event::PointerButton { .. } | Event::Key { key: egui::Key::Tab, .. }
            )
        };
        let (now, was_touched) = ctx.input(|input| (input.time, input.events.iter().any(is_touch)));
        let is_on_bar =
            ctx.pointer_hover_pos().is_some_and(|pos| pos.y > ctx.viewport_rect().bottom() - BAR_HEIGHT);
        let has_panel = self.dialog.is_some() || self.events.is_some() || Popup::is_any_open(ctx);
        let is_still = matches!(deck.playhead.status(), Status::Paused | Status::Ended | Status::Buffering);
        if was_touched
            || is_on_bar
            || has_panel
            || is_still
            || ctx.egui_is_using_pointer()
            || ctx.egui_wants_keyboard_input()
        {
            self.wake();
        }
        let is_awake = now - *self.idle_since.get_or_insert(now) < IDLE_SECS;
        self.opacity = ctx.animate_bool_with_time(Id::unique("controls"), is_awake, FADE_SECS);
        if self.opacity == 0.0 && !ctx.is_pointer_over_egui() {
            ctx.set_cursor_icon(CursorIcon::None);
        }
    }
}

/// Files dropped on the window, or a URL or path pasted into it.
fn offered_sources(ctx: &Context) -> Option<Vec<String>> {
    let is_typing = ctx.text_edit_focused();
    let sources: Vec<String> = ctx.input(|input| {
        let dropped = input.raw.dropped_files.iter().map(|file| file.path().to_string_lossy().into_owned());
        let pasted = input.events.iter().filter_map(|event| match event {
            Event::Paste(text) if !is_typing => Some(dialogs::unquoted(text)),
            _ => None,
        });
        // Any other text on the clipboard is a slip, and no reason to close the match.
        let is_source = |text: &String| {
            text.contains("://") || text.starts_with("sim:") || std::path::Path::new(text).exists()
        };
        dropped.chain(pasted.filter(is_source)).collect()
    });
    (!sources.is_empty()).then_some(sources)
}
