//! Plain tables of positions: long (a row for each object and time) or wide (a row for each time).
//!
//! A table says little about itself, so its rows are read first and their meaning settled after, one question at a
//! time: the clock, the teams, the grid, who is who, and the ends. Each answer is the user's flag or else is inferred,
//! and joins the [`Reading`]. One that the data leaves open, or that does not look like football, is refused with the
//! choices that would settle it.

mod checks;
mod clock;
mod columns;
mod ends;
mod evidence;
mod files;
mod frames;
mod gps;
mod grid;
mod header;
mod labels;
mod questions;
mod rows;
mod sensors;
mod substitutes;
mod teams;
mod titles;
mod tracks;
mod video;

use touchline_model::MAX_PLAYERS;

pub use gps::find_corners;
pub use header::{find_table, is_complete};

use crate::delivery::{Delivery, Role, several_matches};
use crate::error::Result;
use crate::input::Input;
use crate::limits::Limit;
use crate::recording::Recording;
use crate::{Ids, Reading, Setting};
use clock::Clock;
use files::{Contents, Layout};
use questions::Questions;
use teams::Teams;
use tracks::{Stamp, Tracks};

/// For a table of one frame.
const USUAL_STEP_MS: f64 = 40.0;
/// Tables with more players than this at once are of two matches.
const MAX_AT_ONCE: usize = 38;

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    delivery.need(Role::Tracking)?;
    let corners = match (recording.options.corners, delivery.get(Role::Metadata)) {
        (None, Some(file)) => Some(gps::read_corners(file, recording)?),
        (given, _) => given,
    };
    read_files(&delivery.all(Role::Tracking).collect::<Vec<_>>(), corners, recording)
}

/// `inputs` is not empty.
pub fn read_files(
    inputs: &[&Input],
    corners: Option<[[f64; 2]; 4]>,
    recording: &mut Recording,
) -> Result<()> {
    let more = if inputs.len() > 1 { format!(" and {} more", inputs.len() - 1) } else { String::new() };
    let questions = &mut Questions { name: inputs[0].name.clone() + &more, reading: Reading::default() };
    let Contents { layout, mut tracks, first_fix } = files::read(inputs, questions, recording)?;
    let tracks = &mut tracks;
    if recording.options.ids.map_or(layout.columns.has_track_ids, |ids| ids == Ids::Tracks) {
        video::steady_labels(tracks);
    }
    checks::one_place_at_a_time(tracks, &layout, questions, recording)?;
    let (stamps, step_ms) = common_frames(tracks, first_fix.is_some(), questions, recording);

    let snapshots = tracks.snapshots(&stamps);
    if inputs.len() > 1 && first_fix.is_none() && snapshots.iter().any(|own| own.players.len() > MAX_AT_ONCE)
    {
        return Err(several_matches(inputs.iter().copied()));
    }
    let teams = Teams::of(tracks, &snapshots, first_fix.is_some(), questions, recording)?;
    match first_fix {
        Some(first_fix) => gps::place(tracks, first_fix, corners, questions, recording)?,
        None => grid::place(tracks, &snapshots, &layout, questions, recording)?,
    }
    if corners.is_some() && first_fix.is_none() {
        questions.warn(
            recording,
            "the corners were ignored",
            "its positions are not in latitude and longitude",
        );
    }
    teams::place_keepers(tracks);
    join_tracks(tracks, &stamps, &layout, questions, recording);

    let snapshots = tracks.snapshots(&stamps);
    if tracks.people.iter().filter(|track| !track.points.is_empty()).count() > MAX_PLAYERS {
        return Err(layout.input.over(Limit::People));
    } else if teams.are_inferred && !teams.are_unknown {
        substitutes::place(tracks, &stamps, &snapshots, step_ms as f32);
    }
    let [home, away] = checks::head_counts(tracks, &snapshots);
    let is_lopsided = teams.are_inferred && recording.options.home.is_empty() && home.max(away) > 12;
    if (teams.are_unknown && !snapshots.is_empty()) || is_lopsided {
        return Err(teams::ask(tracks, &snapshots, recording.pitch, questions));
    }
    checks::speeds(tracks, &snapshots, &layout, step_ms, recording.pitch, questions)?;
    ends::turn(tracks, &snapshots, &teams, questions, recording);
    report_losses(tracks, questions, recording);

    if let Clock::Frames { rate } = layout.clock {
        recording.count_frames_at(rate)?;
    }
    frames::record(tracks, &stamps, &teams, recording);
    layout.clock.start_periods(recording);
    questions.note(recording, &format!("read as {}", questions.reading), "");
    recording.reading = Some(questions.reading.clone());
    Ok(())
}

/// The times of the frames, and the usual step between them in milliseconds.
fn common_frames(
    tracks: &mut Tracks,
    is_gps: bool,
    questions: &Questions,
    recording: &mut Recording,
) -> (Vec<Stamp>, f64) {
    if is_gps && sensors::usual_step(tracks).is_some_and(|step| step < 20.0) {
        sensors::drop_repeated_fixes(tracks);
    }
    let stamps = tracks.stamps();
    match sensors::usual_step(tracks) {
        Some(step) if is_gps || sensors::are_staggered(tracks, &stamps, step) => {
            sensors::resample(tracks, &stamps, step);
            let kind = format!("put the sensors onto common frames, {:.1} a second", 1000.0 / step);
            questions.note(recording, &kind, "each keeps its own time");
            (tracks.stamps(), step)
        }
        step => (stamps, step.unwrap_or(USUAL_STEP_MS)),
    }
}

fn join_tracks(
    tracks: &mut Tracks,
    stamps: &[Stamp],
    layout: &Layout<'_>,
    questions: &mut Questions,
    recording: &mut Recording,
) {
    let are_tracks = match recording.options.ids {
        Some(ids) => ids == Ids::Tracks,
        None => layout.columns.has_track_ids || video::has_broken_tracks(tracks, &tracks.snapshots(stamps)),
    };
    if are_tracks || (layout.columns.is_from_video && recording.options.ids.is_none()) {
        let wild = video::reject_wild(tracks, recording.pitch);
        if wild > 0 {
            questions.warn(
                recording,
                "dropped wild positions",
                format!("{wild} were far off the pitch, or jumps that nobody could make"),
            );
        }
    }
    if !are_tracks {
        return;
    }
    questions.settle(vec![Setting::new("ids", Ids::Tracks.name())]);
    let (before, dropped) = (tracks.people.len(), video::join(tracks));
    recording.has_joined_tracks = tracks.people.len() < before;
    if recording.has_joined_tracks {
        let kind = format!("joined {before} tracks into {} people", tracks.people.len());
        questions.note(
            recording,
            &kind,
            "one player's totals may include another's; --ids players keeps them apart",
        );
    }
    if dropped > 0 {
        questions.warn(
            recording,
            "dropped tracks that nobody was free to take",
            format!("{dropped} positions"),
        );
    }
}

fn report_losses(tracks: &Tracks, questions: &Questions, recording: &mut Recording) {
    let teamless = tracks.people.iter().filter(|track| track.is_player() && track.side.is_none());
    let count: usize = teamless.map(|track| track.points.len()).sum();
    if count > 0 {
        questions.warn(
            recording,
            "skipped rows that name no team",
            format!("{count} of them; list the home players with --home"),
        );
    }
    let count = tracks.statuses.iter().filter(|(_, status)| status.is_ball_disputed).count();
    if count > 0 {
        questions.warn(
            recording,
            "the ball is in two places at one time",
            format!("in {count} frames, of which the first was kept"),
        );
    }
}
