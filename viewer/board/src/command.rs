//! What can be asked of the board, the keys that ask it, and what the board asks in return.

use egui::{Key, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};
use touchline_model::Side;

use crate::{Overlay, Style};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BoardCommand {
    Toggle(Overlay),
    ClearOverlays,
    Style(Style),
    ToggleStyle,
    /// Between the kits' colours and a pair that every viewer can tell apart.
    ToggleSafeColors,
    /// Turns the board so that a team always attacks rightward, or leaves it as recorded.
    Rightward(Option<Side>),
    CycleRightward,
    /// Changes whose heat map and pass network are shown.
    SwitchTeam,
    ResetView,
    TogglePanel,
    Tool(Tool),
    /// Selects the players with these ids, and no others.
    Select(Vec<String>),
    /// The marked range, in stream milliseconds. A missing end is the match's own.
    Range {
        from: Option<f64>,
        to: Option<f64>,
    },
    Bookmark,
    DeleteDrawing,
    Undo,
    Redo,
}

/// What the pointer does on the pitch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    #[default]
    Select,
    Ruler,
    Arrow,
    Zone,
    Spotlight,
    Text,
    Link,
}

impl Tool {
    pub const ALL: [Self; 7] =
        [Self::Select, Self::Ruler, Self::Arrow, Self::Zone, Self::Spotlight, Self::Text, Self::Link];

    pub fn title(self) -> &'static str {
        self.describe().0
    }

    pub fn hint(self) -> &'static str {
        self.describe().1
    }

    pub(crate) fn key(self) -> Key {
        self.describe().2
    }

    fn describe(self) -> (&'static str, &'static str, Key) {
        match self {
            Self::Select => ("Select", "Click to select. Paused, drag a player or the ball", Key::V),
            Self::Ruler => ("Ruler", "Drag between two places or players", Key::R),
            Self::Arrow => ("Arrow", "Drag from tail to head", Key::W),
            Self::Zone => ("Zone", "Drag between opposite corners", Key::Z),
            Self::Spotlight => ("Spotlight", "Click a player or a place", Key::X),
            Self::Text => ("Text", "Click a player or a place, then type", Key::T),
            Self::Link => ("Link", "Click players in turn, then the grass", Key::U),
        }
    }
}

/// What the board needs its host to do. Times are stream milliseconds.
#[derive(Clone, Debug, PartialEq)]
pub enum BoardRequest {
    Seek(f64),
    Pause,
    ExportClip {
        from: f64,
        to: f64,
    },
    ExportStill,
    /// A sentence for the user.
    Notice(String),
}

#[derive(Clone, Debug)]
pub struct KeyBinding {
    pub shortcut: KeyboardShortcut,
    pub command: BoardCommand,
    pub help: String,
}

/// The board's keys, in the order in which help lists them. Modifiers must match exactly.
pub fn key_bindings() -> Vec<KeyBinding> {
    use BoardCommand as Do;
    let bind = |modifiers, key, command, help: &str| KeyBinding {
        shortcut: KeyboardShortcut::new(modifiers, key),
        command,
        help: help.to_owned(),
    };
    let (plain, shift, control) = (Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND);
    let mut keys = vec![bind(plain, Key::A, Do::TogglePanel, "Analysis panel")];
    keys.extend(Overlay::ALL.map(|overlay| bind(shift, overlay.key(), Do::Toggle(overlay), overlay.title())));
    keys.extend([
        bind(shift, Key::X, Do::ClearOverlays, "No overlays"),
        bind(shift, Key::E, Do::SwitchTeam, "The other team's maps"),
        bind(shift, Key::A, Do::CycleRightward, "Keep a team attacking right"),
        bind(shift, Key::D, Do::ToggleStyle, "Dark or light board"),
        bind(shift, Key::K, Do::ToggleSafeColors, "Kit or colour-blind colours"),
        bind(shift, Key::F, Do::ResetView, "Fit the pitch"),
    ]);
    keys.extend(
        Tool::ALL.map(|tool| bind(plain, tool.key(), Do::Tool(tool), &format!("{} tool", tool.title()))),
    );
    keys.extend([
        bind(plain, Key::B, Do::Bookmark, "Bookmark"),
        bind(plain, Key::Delete, Do::DeleteDrawing, "Delete the selected drawing"),
        bind(control, Key::Z, Do::Undo, "Undo"),
        bind(control.plus(shift), Key::Z, Do::Redo, "Redo"),
    ]);
    keys
}
