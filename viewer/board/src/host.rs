//! What the board knows of the viewer round it, and the work that it leaves to that viewer.

/// Set by the host before each frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HostState {
    /// What opens this match on another day. Empty if nothing does.
    pub source: Vec<String>,
    /// As `--camera` and `--follow` take them.
    pub camera: &'static str,
    pub follow: Option<String>,
    /// The camera looks along the offside line, so that is drawn.
    pub is_along_offside: bool,
    pub is_paused: bool,
    pub can_export_video: bool,
    /// The clip of the playlist that is being played through.
    pub playing_clip: Option<usize>,
}

/// Like a [`BoardRequest`](crate::BoardRequest), to which no more can be added.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum HostTask {
    /// Pause at the start of this clip of the playlist, in its match and with its view.
    ShowClip(usize),
    PlayFromClip(usize),
    StopPlaylist,
    ExportPlaylist,
}
