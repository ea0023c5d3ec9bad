use serde::{Deserialize, Serialize};
use touchline_model::TimeSpec;

/// Every way of moving the playhead.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum TimeCommand {
    Play,
    Pause,
    TogglePause,
    /// Waits for a time that has not been loaded yet, and fails for one outside a complete match.
    Seek {
        to: TimeSpec,
    },
    /// Goes to a stream time in milliseconds, or as near as the match allows. For dragging.
    Scrub {
        t: f64,
    },
    SeekBy {
        secs: f64,
    },
    /// Pauses, and moves by whole frames.
    Step {
        frames: i32,
    },
    /// From 0.1 to 16. Negative plays in reverse.
    Rate {
        rate: f64,
    },
    Faster,
    Slower,
    Reverse,
    /// Sets the loop's A, then its B, then clears it.
    CycleLoop,
    Loop {
        from: TimeSpec,
        to: TimeSpec,
    },
    ClearLoop,
    GoLive,
    /// Goes to just before the next shot, goal, foul, restart or substitution.
    NextEvent,
    PreviousEvent,
}
