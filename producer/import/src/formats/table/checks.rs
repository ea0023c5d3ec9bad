//! Holds a reading against football, and refuses one that fails where it was inferred.

use glam::Vec2;
use touchline_model::Side;

use super::clock::{Clock, TRIAL_RATE};
use super::files::Layout;
use super::questions::Questions;
use super::tracks::{Snapshot, Tracks, quantile};
use super::{columns, header};
use crate::error::Result;
use crate::recording::Recording;
use crate::{Choice, Column, Setting, TimeUnit};

/// Metres a second. Players average about 2 over a match, and 4 over its fastest few seconds.
const USUAL_SPEED: f32 = 2.0;
const MAX_SPEED: f32 = 9.0;
const MIN_SPEED: f32 = 0.3;
const RATES: [f64; 7] = [25.0, 30.0, 10.0, 20.0, 50.0, 60.0, 5.0];
const MOVES_SAMPLED: usize = 500;

/// Refuses a table in which people are in two places at once, as when its time restarts with no period to say so.
pub fn one_place_at_a_time(
    tracks: &Tracks,
    layout: &Layout<'_>,
    questions: &Questions,
    recording: &mut Recording,
) -> Result<()> {
    let (mut all, mut repeats, mut clashes) = (0, 0, 0);
    for pair in tracks.people.iter().flat_map(|track| track.points.windows(2)) {
        all += 1;
        if pair[0].stamp == pair[1].stamp {
            repeats += 1;
            clashes += u64::from(pair[0].pos != pair[1].pos);
        }
    }
    if clashes * 4 > all && clashes > 20 {
        let role = if layout.columns[Column::Period].is_none() { Column::Period } else { Column::Time };
        let doubt = format!(
            "{clashes} positions are of someone who has another at that time, so the time restarts or is too coarse, \
             or an id is shared; name the column that tells them apart with --column period=TITLE, time=TITLE or team=TITLE"
        );
        return Err(questions.ask(doubt, header::choices(&layout.table, &layout.columns, role)));
    } else if repeats > 0 {
        questions.note(
            recording,
            "rows repeat a person and a time",
            format!("{repeats} of them; the last of each is kept"),
        );
    }
    Ok(())
}

/// Asks for a rate that is missing, or about a guessed unit of time that gives impossible speeds.
pub fn speeds(
    tracks: &Tracks,
    snapshots: &[Snapshot],
    layout: &Layout<'_>,
    step_ms: f64,
    pitch: Vec2,
    questions: &Questions,
) -> Result<()> {
    let speed = usual_speed(tracks, step_ms);
    // `factor` is how many times faster the players would move.
    let choice = |what: String, factor: f64, settings| {
        let speed = speed.map(|speed| speed * factor as f32);
        let label = speed.map_or(what.clone(), |speed| format!("{what}: players move at {speed:.1} m/s"));
        let oddness = speed.map_or(0.0, |speed| ((speed / USUAL_SPEED).ln().abs() - 0.5).max(0.0));
        (oddness, Choice { label, settings, preview: tracks.preview(snapshots, pitch, |pos| pos) })
    };
    let by_rate = |read_at: f64, column: Option<Setting>| {
        RATES.map(|rate| {
            let settings = column.iter().cloned().chain([Setting::new("rate", rate)]).collect();
            choice(format!("{rate} frames a second"), rate / read_at, settings)
        })
    };
    let is_crowd = snapshots.iter().any(|snapshot| snapshot.players.len() >= 10) && !layout.columns.is_gps();
    let (doubt, mut choices) = match (layout.clock, speed, layout.columns[Column::Time]) {
        (Clock::Frames { rate: None }, ..) => {
            let doubt = "it counts frames but has no time that tells them apart; give the frame rate, such as --rate 25";
            (doubt.to_owned(), Vec::from(by_rate(TRIAL_RATE, None)))
        }
        (Clock::Time { unit, is_guessed: true }, Some(speed), Some(time))
            if speed > MAX_SPEED || (speed < MIN_SPEED && is_crowd && step_ms >= 900.0) =>
        {
            let units = TimeUnit::ALL.iter().map(|other| {
                choice(
                    format!("time in {}", other.name()),
                    unit.seconds() / other.seconds(),
                    vec![Setting::new("time-unit", other.name())],
                )
            });
            let frames = by_rate(
                1.0 / unit.seconds(),
                Some(columns::setting(Column::Frame, &layout.table.titles[time])),
            );
            let mut choices: Vec<_> = units.chain(frames).collect();
            choices.retain(|(oddness, choice)| *oddness < 1.0 || choice.settings[0].value == unit.name());
            let doubt = format!(
                "with its time in {}, players move at {speed:.2} m/s; give --time-unit, or --column frame=TITLE and --rate if it counts frames",
                unit.name()
            );
            (doubt, choices)
        }
        _ => return Ok(()),
    };
    choices.sort_by(|a, b| a.0.total_cmp(&b.0));
    Err(questions.ask(doubt, choices.into_iter().map(|(_, choice)| choice).collect()))
}

/// The median over moves of about a second, which outlast tracking noise.
fn usual_speed(tracks: &Tracks, step_ms: f64) -> Option<f32> {
    let steps = (1000.0 / step_ms).clamp(1.0, 100.0) as usize;
    let moves = tracks.people.iter().flat_map(|track| {
        let stride = track.points.len() / MOVES_SAMPLED + 1;
        track.points.windows(steps + 1).step_by(stride).filter_map(move |run| {
            let ms = run[steps].stamp.since(run[0].stamp) as f64;
            (ms > 0.0 && ms < 2.0 * steps as f64 * step_ms)
                .then(|| run[0].pos.distance(run[steps].pos) * 1000.0 / ms as f32)
        })
    });
    quantile(moves.collect(), 0.5)
}

/// How many each side usually has on the pitch.
pub fn head_counts(tracks: &Tracks, snapshots: &[Snapshot]) -> [u32; 2] {
    Side::BOTH.map(|side| {
        let count = |snapshot: &Snapshot| {
            snapshot.players.iter().filter(|(track, _)| tracks.people[*track].side == Some(side)).count()
        };
        quantile(snapshots.iter().map(|snapshot| count(snapshot) as u32).collect(), 0.5).unwrap_or(0)
    })
}
