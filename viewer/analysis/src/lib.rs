//! Tactical and physical measures of a match, in metres and seconds.
//!
//! Measures of an instant start from a [`Snapshot`], and those of a range from a [`Passage`]. Nothing is
//! computed across a gap or a cut, and nothing here touches a file, a thread or a clock.

mod build_up;
mod compat;
mod control;
mod geometry;
mod grid;
mod lanes;
mod like;
mod moments;
mod motion;
mod passage;
mod play;
mod playlist;
mod report;
mod series;
mod settings;
mod shape;
mod snapshot;
mod tables;
mod value;
mod voronoi;
mod workload;

pub use build_up::build_up_start;
pub use compat::*;
pub use control::PitchControl;
pub use grid::Grid;
pub use lanes::{Lane, lanes, lanes_on};
pub use like::{Likeness, Situation};
pub use moments::{
    Ending, Finder, Moment, MomentKind, MomentList, Query, Threshold, Thresholds, Zone, event_kinds,
};
pub use motion::{Fix, track, velocity};
pub use passage::{Filter, Passage, Phase, Possession};
pub use play::{Attempt, Network, Outcome, Pass, Play};
pub use playlist::{
    Freeze, MAX_PLAYLIST_BYTES, Playlist, PlaylistClip, PlaylistError, Step, VideoOffsets, match_name,
};
pub use report::{
    FullMomentReport, FullReport, MedianShape, MomentReport, PlayerReport, Report, TeamMoment, TeamReport,
    Totals, gallery_html, is_reconstruction, shot_radius, situation_html, spreadsheet_text, team_name,
};
pub use series::{Measure, Series};
pub use settings::{Settings, ZONE_NAMES};
pub use shape::{Shape, units};
pub use snapshot::{Body, Snapshot};
pub use tables::{Datum, Table};
pub use value::{Value, expected_goals};
pub use voronoi::{Cell, Voronoi};
pub use workload::{Sprint, Workload};
