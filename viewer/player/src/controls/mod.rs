//! The player's own controls. They read a [`PlayerState`] and give commands, and change nothing themselves.

mod bar;
mod debug;
mod dialogs;
mod event_list;
mod help;
mod icons;
mod menus;
mod notices;
mod pointer;
mod question;
mod seek_bar;
mod status;
mod visibility;
mod widgets;
mod wording;

use egui::{Context, Event, Popup, Ui};
use touchline_scene::{Playhead, Scene};

pub use bar::height as bar_height;
pub use debug::Diagnostics;
pub use event_list::is_key_event;
pub use status::{opening_words, show_fault, show_splash};
pub use wording::{brief, capitalised, describe, rate_label};

use crate::command::{Command, Panel};
use crate::keys::Keymap;
use crate::player::{Choices, Job, Reception};
use crate::preferences::Preferences;
use crate::{Abilities, Platform, Presentation};
use event_list::EventList;
use notices::Notices;
use visibility::Visibility;

/// All that the controls show.
pub struct PlayerState<'a> {
    pub reception: &'a Reception,
    pub platform: &'a dyn Platform,
    pub abilities: Abilities,
    pub sources: &'a [String],
    pub playhead: &'a Playhead,
    pub presentation: &'a Presentation,
    /// The last frame's, which is what the user is pointing at.
    pub scene: Option<&'a Scene>,
    pub choices: &'a Choices,
    pub preferences: &'a Preferences,
    pub diagnostics: &'a Diagnostics,
    pub jobs: &'a [Job],
}

/// Collects what the user asks for in one pass.
struct Commands<'a> {
    keymap: &'a Keymap,
    given: Vec<Command>,
}

impl Commands<'_> {
    fn give(&mut self, command: impl Into<Command>) {
        self.given.push(command.into());
    }
}

pub struct Controls {
    pub notices: Notices,
    pub shows_debug: bool,
    pub has_closed_question: bool,
    pub keymap: Keymap,
    visibility: Visibility,
    taps: pointer::Taps,
    dialog: Option<Panel>,
    entry: dialogs::Entry,
    /// What followed, in the same frame, the key that opens a dialog.
    typed_ahead: Vec<Event>,
    events: Option<EventList>,
}

impl Controls {
    pub fn new(abilities: Abilities) -> Self {
        Self {
            notices: Notices::default(),
            shows_debug: false,
            has_closed_question: false,
            keymap: Keymap::new(abilities),
            visibility: Visibility::default(),
            taps: pointer::Taps::default(),
            dialog: None,
            entry: dialogs::Entry::default(),
            typed_ahead: Vec::new(),
            events: None,
        }
    }

    /// In place of [`ui`](Self::ui) when the controls are off: only why the picture has stopped.
    pub fn status_only(&mut self, ctx: &Context, state: &PlayerState) -> Vec<Command> {
        if state.scene.is_some() {
            status::show_waiting(ctx, state);
        }
        self.notices.clear();
        Vec::new()
    }

    pub fn ui(&mut self, ui: &mut Ui, state: &PlayerState) -> Vec<Command> {
        let ctx = &ui.ctx().clone();
        let has_panel = self.dialog.is_some() || self.events.is_some() || Popup::is_any_open(ctx);
        self.visibility.update(ctx, state, has_panel);
        if matches!(self.dialog, Some(Panel::GoTo | Panel::Open)) {
            self.entry.catch_up(ctx);
        }
        let (given, typed_ahead) = self.keymap.pressed(ctx);
        self.typed_ahead = typed_ahead;
        let mut commands = Commands { keymap: &self.keymap, given };
        commands.given.extend(offered_sources(ctx, state.platform).map(|sources| Command::Open { sources }));

        if let Some((timeline, scene)) = state.reception.playable().zip(state.scene) {
            match pointer::picture_ui(ui, state, timeline, scene, &mut self.taps, &mut commands) {
                Some(pointer::Tap::Single) => self.visibility.toggle(),
                Some(pointer::Tap::Skip { secs }) => {
                    self.notices.flash(format!("{secs:+} s").replace('-', "−"))
                }
                None => {}
            }
            if self.visibility.opacity > 0.0 {
                bar::show(ctx, state, timeline, scene, self.visibility.opacity, &mut commands);
            }
            if let Some(events) = &mut self.events {
                events.show(ctx, state, timeline, scene, &mut commands);
            }
            status::show_waiting(ctx, state);
        } else if state.reception.failure.is_none() {
            status::show_opening(ctx, state);
        } else if let Some(question) = state.reception.question.as_ref().filter(|_| !self.has_closed_question)
        {
            self.has_closed_question = !question::show(ctx, question, state, &mut commands);
        } else if self.dialog != Some(Panel::Help) {
            self.dialog = Some(Panel::Open);
        }
        let stays_open = match self.dialog {
            Some(Panel::Help) => help::show(ctx, &self.keymap),
            Some(Panel::GoTo) => dialogs::show_go_to(ctx, state, &mut self.entry, &mut commands),
            Some(Panel::Open) => dialogs::show_open(ctx, state, &mut self.entry, &mut commands),
            Some(Panel::Events) | None => false,
        };
        let has_dismissed = commands.given.contains(&Command::Dismiss);
        self.dialog.take_if(|_| !stays_open && !has_dismissed);
        if self.shows_debug {
            debug::show(ctx, state);
        }
        status::show_drop_hint(ctx);
        // They would run out unread behind a page's poster, or a splash screen.
        if state.scene.is_some() || state.reception.failure.is_some() {
            self.notices.show(ctx, state.jobs);
        }
        commands.given
    }

    /// How far up the picture the bar reaches as it fades.
    pub fn bottom_inset(&self, ctx: &Context) -> f32 {
        bar_height(ctx) * self.visibility.opacity
    }

    pub fn wake(&mut self) {
        self.visibility.wake();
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
}

/// Files dropped on the window, or a URL or path pasted into it.
fn offered_sources(ctx: &Context, platform: &dyn Platform) -> Option<Vec<String>> {
    let is_typing = ctx.text_edit_focused();
    let sources: Vec<String> = ctx.input(|input| {
        let dropped = input.raw.dropped_files.iter().map(|file| file.path().to_string_lossy().into_owned());
        let pasted = input.events.iter().filter_map(|event| match event {
            Event::Paste(text) if !is_typing => Some(dialogs::unquoted(text)),
            _ => None,
        });
        // Any other text on the clipboard is a slip, and no reason to close the match.
        let is_source = |text: &String| platform.name_of(text).is_real;
        dropped.chain(pasted.filter(is_source)).collect()
    });
    (!sources.is_empty()).then_some(sources)
}
