//! Everything that the viewer can be asked to do. Keys, clicks and `--commands` all make these.

use std::path::PathBuf;

use serde::Deserialize;
use touchline_board::BoardCommand;
use touchline_hud::Sheet;
use touchline_scene::{CameraChoice, CameraMode, TimeCommand};

use crate::QualityChoice;

/// As JSON, an object whose `command` is the variant's name: `{"command":"camera","name":"tactical"}`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// Goes to a share of the match, from 0 to 1. On a live stream, 1 is Go Live.
    SeekShare {
        share: f64,
    },
    MarkIn,
    MarkOut,
    ClearMarks,

    Camera {
        name: CameraMode,
    },
    /// [`parse`](Self::parse) reads it as `camera`, which also names the eye and offside cameras.
    #[serde(skip)]
    ChooseCamera(CameraChoice),
    NextCamera,
    /// Follows the player with this id, or the ball.
    Follow {
        player: Option<String>,
    },
    /// Turns the free camera, in radians.
    Orbit {
        yaw: f32,
        pitch: f32,
    },
    Zoom {
        factor: f32,
    },
    SkipReplay,

    /// Turns something on or off. Without `on`, it flips.
    Show {
        what: Feature,
        on: Option<bool>,
    },
    /// Asked for the sheet that is showing, it puts it away.
    Sheet {
        name: Sheet,
    },
    /// Asked for the panel that is open, it closes it.
    Panel {
        name: Panel,
    },
    /// Closes whatever is uppermost: a panel, a sheet, a replay, or full screen.
    Dismiss,
    Quality {
        name: QualityChoice,
    },
    /// A built-in theme, or a file.
    Theme {
        name: String,
    },
    Board {
        action: BoardCommand,
    },

    /// From 0 to 1.
    Volume {
        level: f32,
    },
    VolumeBy {
        step: f32,
    },

    /// Several files make one match.
    Open {
        sources: Vec<String>,
    },
    /// Asks for files with the system's dialog.
    Browse,
    Screenshot {
        path: Option<PathBuf>,
    },
    /// Saves the marked range as a video.
    Export {
        path: Option<PathBuf>,
    },
    /// Plays the working playlist through.
    PlayPlaylist,
    /// Saves it as one video.
    ExportPlaylist {
        path: Option<PathBuf>,
    },
    CancelExport,
    /// Offers a link to this moment, where the viewer has an address.
    Share,

    /// Holds back a script's later commands.
    Wait {
        secs: f64,
    },
    /// Prints the viewer's state as a line of JSON.
    Status,
    Quit,

    /// [`parse`](Self::parse) reads these by their own names, such as `seek`.
    #[serde(skip)]
    Time(TimeCommand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Feature {
    Hud,
    Radar,
    Nameplates,
    Ticker,
    Fx,
    Sound,
    Fullscreen,
    Debug,
    Drawings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Panel {
    Events,
    GoTo,
    Open,
    Help,
}

impl From<TimeCommand> for Command {
    fn from(command: TimeCommand) -> Self {
        Self::Time(command)
    }
}

impl Command {
    /// Reads a line of JSON. The error is a sentence.
    pub fn parse(line: &str) -> Result<Self, String> {
        const EXAMPLE: &str = r#"write one such as {"command":"seek","to":"goal:1"}"#;
        let value: serde_json::Value =
            serde_json::from_str(line).map_err(|_| format!("a command is a JSON object; {EXAMPLE}"))?;
        let name = value["command"].as_str().ok_or_else(|| format!("it has no \"command\"; {EXAMPLE}"))?;
        let camera = value["name"].as_str().filter(|_| name == "camera").and_then(|name| name.parse().ok());
        if let Some(choice @ CameraChoice::Viewpoint(_)) = camera {
            return Ok(Self::ChooseCamera(choice));
        }
        let is_other_kind =
            |error: &serde_json::Error| error.to_string().starts_with(&format!("unknown variant `{name}`"));
        match Self::deserialize(&value) {
            Err(error) if is_other_kind(&error) => TimeCommand::deserialize(&value).map(Self::Time),
            parsed => parsed,
        }
        .map_err(|error| match is_other_kind(&error) {
            true => format!("{name:?} is not a command; {EXAMPLE}"),
            false => format!("{name}: {error}"),
        })
    }

    /// Whether it opens or saves anything, which a page that embeds the viewer may not ask for.
    pub fn reaches_files(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Open { .. }
                | Browse
                | Screenshot { .. }
                | Export { .. }
                | PlayPlaylist
                | ExportPlaylist { .. }
                | Share
                | Quit
                | Panel { name: self::Panel::Open }
        ) || matches!(self, Board { action } if changes_notes(action))
    }

    pub(crate) fn flip(what: Feature) -> Self {
        Self::Show { what, on: None }
    }

    /// Whether it means nothing until there is a match to act on.
    pub(crate) fn needs_match(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Time(_)
                | SeekShare { .. }
                | MarkIn
                | MarkOut
                | ClearMarks
                | Follow { .. }
                | Board { .. }
                | Screenshot { .. }
                | Export { .. }
                | PlayPlaylist
                | ExportPlaylist { .. }
                | Wait { .. }
                | Status
        )
    }
}

fn changes_notes(action: &BoardCommand) -> bool {
    matches!(
        action,
        BoardCommand::Bookmark | BoardCommand::DeleteDrawing | BoardCommand::Undo | BoardCommand::Redo
    )
}
