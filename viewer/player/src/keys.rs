//! The keys, which follow mpv and YouTube. One table both acts on them and lists them.

use egui::{Event, Key, KeyboardShortcut, Modifiers};
use touchline_hud::Sheet;
use touchline_scene::{CameraMode, TimeCommand};

use crate::Abilities;
use crate::command::{Command, Feature, Panel};

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CONTROL: Modifiers = Modifiers::COMMAND;

/// Reload, full screen, the developer's tools and the address bar.
const BROWSERS_OWN: [KeyboardShortcut; 4] = [
    KeyboardShortcut::new(PLAIN, Key::F5),
    KeyboardShortcut::new(PLAIN, Key::F11),
    KeyboardShortcut::new(PLAIN, Key::F12),
    KeyboardShortcut::new(CONTROL, Key::L),
];

/// One line of the help.
pub struct Entry {
    pub help: String,
    pub bindings: Vec<(KeyboardShortcut, Command)>,
}

impl Entry {
    /// How the keys are written.
    pub fn label(&self) -> String {
        let names: Vec<_> = self.bindings.iter().map(|(shortcut, _)| written(shortcut)).collect();
        if names.len() > 4 { format!("{}–{}", names[0], names[names.len() - 1]) } else { names.join(" ") }
    }
}

pub struct Keymap {
    pub groups: Vec<(&'static str, Vec<Entry>)>,
}

impl Keymap {
    pub fn new(abilities: Abilities) -> Self {
        let mut groups =
            vec![("Playback", playback()), ("View", view()), ("Viewer", viewer()), ("Analysis", board())];
        let works = |(shortcut, command): &(KeyboardShortcut, Command)| match command {
            _ if BROWSERS_OWN.contains(shortcut) => abilities.every_key,
            Command::Quit => abilities.quit,
            Command::Export { .. } => abilities.export_video,
            Command::Share => abilities.share,
            _ => true,
        };
        for (_, entries) in &mut groups {
            entries.iter_mut().for_each(|entry| entry.bindings.retain(works));
            entries.retain(|entry| !entry.bindings.is_empty());
        }
        Self { groups }
    }

    /// The commands that this pass's key presses ask for, and any typing after one that opens a text field.
    pub fn pressed(&self, ctx: &egui::Context) -> (Vec<Command>, Vec<Event>) {
        if ctx.text_edit_focused() {
            return Default::default();
        }
        // A widget reached with Tab keeps the keys that work it, and Escape belongs to an open menu.
        let (has_focus, has_menu) = (ctx.egui_wants_keyboard_input(), egui::Popup::is_any_open(ctx));
        let command_of = |event: &Event| {
            let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return None };
            let works_widget = matches!(key, Key::Space | Key::Enter) || is_arrow(key);
            let is_taken = has_focus && works_widget || has_menu && key == Key::Escape;
            self.command_for(key, modifiers)
                .filter(|command| !is_taken && (!repeat || repeats(command)))
                .cloned()
        };
        let mut events = ctx.input(|input| input.events.clone()).into_iter().peekable();
        let mut commands = Vec::new();
        while let Some(event) = events.next() {
            commands.extend(command_of(&event));
            if let Some(Command::Panel { name: Panel::GoTo | Panel::Open }) = commands.last() {
                // The key's own letter.
                events.next_if(|event| matches!(event, Event::Text(_)));
                break;
            }
        }
        (commands, events.filter(is_typing).collect())
    }

    pub fn bindings(&self) -> impl Iterator<Item = &(KeyboardShortcut, Command)> {
        self.groups.iter().flat_map(|(_, entries)| entries).flat_map(|entry| &entry.bindings)
    }

    /// The first key that gives `command`, for a tooltip or a menu.
    pub fn key_for(&self, command: &Command) -> Option<String> {
        self.bindings().find(|(_, bound)| bound == command).map(|(shortcut, _)| written(shortcut))
    }

    pub fn command_for(&self, key: Key, held: Modifiers) -> Option<&Command> {
        let on_key = || self.bindings().filter(|(shortcut, _)| shortcut.logical_key == key);
        // Many layouts need Shift or AltGr to type these at all.
        let is_symbol =
            matches!(key, Key::Questionmark | Key::OpenBracket | Key::CloseBracket | Key::Backslash);
        let exact = on_key().find(|(shortcut, _)| held.matches_exact(shortcut.modifiers));
        exact.or_else(|| on_key().find(|_| is_symbol)).map(|(_, command)| command)
    }
}

pub fn is_typing(event: &Event) -> bool {
    matches!(event, Event::Text(_) | Event::Paste(_))
        || matches!(event, Event::Key { key, .. } if *key != Key::Escape)
}

fn is_arrow(key: Key) -> bool {
    matches!(key, Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown)
}

/// Whether holding the key down should go on doing it.
fn repeats(command: &Command) -> bool {
    use TimeCommand::{NextEvent, PreviousEvent, SeekBy, Step};
    matches!(
        command,
        Command::VolumeBy { .. } | Command::Time(SeekBy { .. } | Step { .. } | NextEvent | PreviousEvent)
    )
}

fn written(shortcut: &KeyboardShortcut) -> String {
    let control = if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" };
    let held = shortcut.modifiers;
    let key = match shortcut.logical_key {
        Key::Comma if held.shift => return "<".to_owned(),
        Key::Period if held.shift => return ">".to_owned(),
        Key::ArrowLeft => "←",
        Key::ArrowRight => "→",
        Key::ArrowUp => "↑",
        Key::ArrowDown => "↓",
        Key::Escape => "Esc",
        key => key.symbol_or_name(),
    };
    let prefixes = [(held.command, control), (held.alt, "Alt+"), (held.shift, "Shift+")];
    prefixes.into_iter().filter_map(|(is_held, text)| is_held.then_some(text)).chain([key]).collect()
}

fn entry<C: Into<Command>>(help: &str, keys: impl IntoIterator<Item = (Modifiers, Key, C)>) -> Entry {
    let bindings: Vec<_> = keys
        .into_iter()
        .map(|(held, key, command)| (KeyboardShortcut::new(held, key), command.into()))
        .collect();
    Entry { help: help.to_owned(), bindings }
}

fn playback() -> Vec<Entry> {
    use Key::*;
    use TimeCommand::*;
    let by = |secs| SeekBy { secs };
    let share = |share| Command::SeekShare { share };
    let digits = [Num0, Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9];
    vec![
        entry("Play or pause", [(PLAIN, Space, TogglePause), (PLAIN, K, TogglePause)]),
        entry("Back, on 5 s", [(PLAIN, ArrowLeft, by(-5.0)), (PLAIN, ArrowRight, by(5.0))]),
        entry("Back, on 1 s", [(SHIFT, ArrowLeft, by(-1.0)), (SHIFT, ArrowRight, by(1.0))]),
        entry("Back, on 10 s", [(PLAIN, J, by(-10.0)), (PLAIN, L, by(10.0))]),
        entry("Back, on 1 min", [(PLAIN, PageDown, by(-60.0)), (PLAIN, PageUp, by(60.0))]),
        entry("Step a frame", [(PLAIN, Comma, Step { frames: -1 }), (PLAIN, Period, Step { frames: 1 })]),
        entry(
            "Slower, faster",
            [
                (PLAIN, OpenBracket, Slower),
                (PLAIN, CloseBracket, Faster),
                (SHIFT, Comma, Slower),
                (SHIFT, Period, Faster),
            ],
        ),
        entry("Normal speed", [(PLAIN, Backspace, Rate { rate: 1.0 })]),
        entry("Reverse", [(PLAIN, D, Reverse)]),
        entry("Previous, next event or result", [(PLAIN, P, PreviousEvent), (PLAIN, N, NextEvent)]),
        entry("Tenths of the match", (0..10).map(|digit| (PLAIN, digits[digit], share(digit as f64 / 10.0)))),
        entry("Start, end or live", [(PLAIN, Home, share(0.0)), (PLAIN, End, share(1.0))]),
        entry("Go to a time", [(PLAIN, G, Command::Panel { name: Panel::GoTo })]),
        entry("Loop: A, B, off", [(PLAIN, Backslash, CycleLoop), (CONTROL, L, CycleLoop)]),
        entry("Mark in, out", [(PLAIN, I, Command::MarkIn), (PLAIN, O, Command::MarkOut)]),
        entry("Clear the marks", [(Modifiers::ALT, X, Command::ClearMarks)]),
    ]
}

fn view() -> Vec<Entry> {
    use Key::*;
    let cameras = [F1, F2, F3, F4, F5].into_iter().zip(CameraMode::ALL);
    vec![
        entry("Next camera", [(PLAIN, C, Command::NextCamera)]),
        entry("Choose a camera", cameras.map(|(key, name)| (PLAIN, key, Command::Camera { name }))),
        entry("Skip the replay", [(PLAIN, Enter, Command::SkipReplay)]),
        entry("Event list", [(PLAIN, E, Command::Panel { name: Panel::Events })]),
        entry("Line-ups", [(PLAIN, F6, Command::Sheet { name: Sheet::Lineups })]),
        entry("Statistics", [(PLAIN, F7, Command::Sheet { name: Sheet::Statistics })]),
        entry("Radar", [(PLAIN, F8, Command::flip(Feature::Radar))]),
        entry("All graphics", [(PLAIN, H, Command::flip(Feature::Hud))]),
        entry("Full screen", [F, F11].map(|key| (PLAIN, key, Command::flip(Feature::Fullscreen)))),
    ]
}

fn viewer() -> Vec<Entry> {
    use Key::*;
    let louder = |step| Command::VolumeBy { step };
    vec![
        entry("Volume", [(PLAIN, ArrowDown, louder(-0.05)), (PLAIN, ArrowUp, louder(0.05))]),
        entry("Mute", [(PLAIN, M, Command::flip(Feature::Sound))]),
        entry("Screenshot", [(PLAIN, S, Command::Screenshot { path: None })]),
        entry("Save the marked range", [(CONTROL, E, Command::Export { path: None })]),
        entry("Share a link", [(PLAIN, Y, Command::Share)]),
        entry("Open a match", [(CONTROL, O, Command::Panel { name: Panel::Open })]),
        entry("Debug panel", [F12, Backtick].map(|key| (PLAIN, key, Command::flip(Feature::Debug)))),
        entry("These keys", [(PLAIN, Questionmark, Command::Panel { name: Panel::Help })]),
        entry("Close", [(PLAIN, Escape, Command::Dismiss)]),
        entry("Quit", [(PLAIN, Q, Command::Quit), (CONTROL, Q, Command::Quit)]),
    ]
}

fn board() -> Vec<Entry> {
    let to_entry = |binding: touchline_board::KeyBinding| {
        let KeyboardShortcut { modifiers, logical_key } = binding.shortcut;
        entry(&binding.help, [(modifiers, logical_key, Command::Board { action: binding.command })])
    };
    touchline_board::key_bindings().into_iter().map(to_entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_gives_its_own_command() {
        let keymap = Keymap::new(Abilities {
            quit: true,
            export_video: true,
            share: true,
            every_key: true,
            ..Default::default()
        });
        for (shortcut, command) in keymap.bindings() {
            assert_eq!(keymap.command_for(shortcut.logical_key, shortcut.modifiers), Some(command));
        }
    }
}
