//! A reader for each provider. Each fills in a [`Recording`] and derives nothing.

mod cdf;
pub mod databallpy;
mod epts;
pub mod event_table;
mod frame_ranges;
pub mod hawkeye;
pub mod last_row;
pub mod metrica_csv;
pub mod metrica_events;
mod opta;
pub mod own_events;
mod pff;
mod reconstruction;
mod respovision;
mod second_spectrum;
mod signality;
mod skillcorner;
mod sportec;
mod sportec_events;
mod stats_perform;
mod statsbomb;
mod stints;
pub mod table;
mod tracab;

use glam::{Vec2, Vec3};
use touchline_model::Millis;

use crate::Format;
use crate::delivery::{Delivery, Role};
use crate::error::{ImportError, Result};
use crate::input::Input;
use crate::recording::{Recording, millis};

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let reader = match delivery.format {
        Format::Tracab => tracab::read,
        Format::Metrica => metrica_csv::read,
        Format::Epts => epts::read,
        Format::SecondSpectrum => second_spectrum::read,
        Format::SkillCorner => skillcorner::read,
        Format::Sportec => sportec::read,
        Format::Pff => pff::read,
        Format::StatsPerform => stats_perform::read,
        Format::LastRow => last_row::read,
        Format::StatsBomb => statsbomb::read,
        Format::Table => table::read,
        Format::Databallpy => databallpy::read,
        Format::Cdf => cdf::read,
        Format::Signality => signality::read,
        Format::Respovision => respovision::read,
        Format::Opta => opta::read,
        Format::HawkEye => hawkeye::read,
    };
    reader(delivery, recording)?;
    let main = delivery.main().map_or_else(|| delivery.need(Role::Tracking), Ok)?;
    add_other_events(delivery, recording)?;
    let options = &recording.options;
    let is_table = delivery.format == Format::Table;
    let takes_axes = matches!(delivery.format, Format::Table | Format::Epts);
    for (flag, is_ignored) in [
        ("--units", options.unit.is_some() && !takes_axes),
        ("--origin", options.origin.is_some() && !takes_axes),
        ("--rate", options.rate.is_some() && recording.frame_rate.is_none()),
        ("--column", !options.columns.is_empty() && !is_table),
        ("--grid", options.grid.is_some() && !is_table),
        ("--along", options.along.is_some() && !is_table),
        ("--time-unit", options.time_unit.is_some() && (!is_table || recording.frame_rate.is_some())),
        ("--first-period", options.first_period.is_some() && !is_table),
        ("--turn", options.turn.is_some() && !is_table),
        ("--ids", options.ids.is_some() && !is_table),
        ("--corners", options.corners.is_some() && !is_table),
        ("--home", !options.home.is_empty() && !is_table && delivery.format != Format::Respovision),
        ("--play", options.play.is_some() && delivery.format != Format::LastRow),
    ] {
        if is_ignored {
            recording
                .warnings
                .add(&format!("{flag} was ignored"), None, || format!("{} settles that itself", main.name));
        }
    }
    if recording.match_id.is_empty() {
        recording.match_id = main.name.split('.').next().unwrap_or_default().to_owned();
    }
    if let Some(limit) = recording.limit_passed() {
        return Err(main.over(limit));
    }
    recording.frames.check().map_err(ImportError::Scratch)?;
    let strays = recording.frames.drop_strays();
    if strays > 0 {
        let detail = || format!("{strays} of them; check the times, frame numbers and rate");
        recording.warnings.add(
            &format!("{}: dropped positions that are hours from the rest", main.name),
            None,
            detail,
        );
    }
    if recording.frames.spans().is_empty() {
        let first_fault = recording.warnings.iter().find(|warning| warning.first_line.is_some());
        let cause =
            first_fault.map(|fault| format!(" (line {}: {})", fault.first_line.unwrap_or(0), fault.detail));
        let title = delivery.format.title();
        return Err(
            main.unusable(format!("it has no {title} frames inside a period{}", cause.unwrap_or_default()))
        );
    }
    Ok(())
}

/// Adds Opta's events or a table of them, unless the provider has its own.
fn add_other_events(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let opta = |role| delivery.opta.iter().find(|(own, _)| *own == role).map(|(_, input)| input);
    let skip = |events: &Input, recording: &mut Recording| {
        recording
            .warnings
            .advise("skipped a file of events, as others were read", None, || events.name.clone());
    };
    match (opta(Role::Events), opta(Role::Metadata)) {
        (Some(events), _) if recording.knows_goals && delivery.get(Role::Events).is_some() => {
            skip(events, recording)
        }
        (Some(events), sheet) => opta::merge(events, sheet, recording)?,
        (None, Some(sheet)) => {
            recording.warnings.add("skipped an Opta F7 that has no F24", None, || sheet.name.clone())
        }
        (None, None) => {}
    }
    match &delivery.event_table {
        Some(events) if recording.knows_goals => skip(events, recording),
        Some(events) if let Some(table) = own_events::find_table(events) => {
            own_events::read(&table, recording)?
        }
        Some(events) => event_table::read(events, recording)?,
        None => {}
    }
    Ok(())
}

/// A target and a time of flight for a shot whose source says only where it was taken, and whether it was on
/// target. It goes at the nearer goal.
fn goal_mouth(from: Vec2, on_target: bool, pitch: Vec2) -> (Vec3, Millis) {
    const SHOT_SPEED: f32 = 20.0;
    let across = if on_target { 1.5_f32 } else { 5.5 };
    let target = Vec3::new((pitch.x / 2.0).copysign(from.x), across.copysign(from.y), 1.0);
    (target, millis(f64::from((from.distance(target.truncate()) / SHOT_SPEED).min(3.0))))
}
