//! Which format some files are, and the part that each plays in it.

use super::identify::Kind;
use crate::delivery::{Role, several_matches};
use crate::error::{ImportError, Result};
use crate::formats::table;
use crate::input::Input;
use crate::limits::Limit;
use crate::value::listed;
use crate::{Format, Options};

pub fn main_role(format: Format) -> Role {
    if format.is_reconstructed() { Role::Events } else { Role::Tracking }
}

pub fn files_per_match(format: Format, role: Role) -> usize {
    match (format, role) {
        (Format::Metrica, Role::Tracking) | (Format::Databallpy, Role::Rosters) => 2,
        (Format::Signality, Role::Tracking) => 5,
        (Format::Table | Format::HawkEye, Role::Tracking) => usize::MAX,
        _ => 1,
    }
}

/// Takes as tracking the tables that `--column` completes, and a file of the ball alone. With no tracking at all,
/// it takes the largest near miss and those like it: they may be a file for each player, and otherwise the reader
/// says what they lack.
pub fn adopt_tables(files: &mut [(Kind, Input)], options: &Options) {
    const TRACKING: Kind = Kind::Part(Format::Table, Role::Tracking);
    for (kind, input) in files.iter_mut() {
        let is_ball = *kind == Kind::NearTable
            && input.name.to_lowercase().split(['.', '_', '-', ' ']).any(|word| word == "ball");
        let is_open = matches!(kind, Kind::NearTable | Kind::Unknown | Kind::Part(Format::LastRow, _));
        if is_open && !options.columns.is_empty() && table::is_complete(input, &options.columns) {
            *kind = TRACKING;
        } else if is_ball {
            *kind = Kind::BallTable;
        }
    }
    if files.iter().all(|(kind, _)| {
        matches!(kind, Kind::Part(Format::Table, Role::Metadata)) || !matches!(kind, Kind::Part(..))
    }) {
        let titles = |input: &Input| table::find_table(input, &options.columns).map(|table| table.names);
        let near_misses = files.iter().filter(|(kind, _)| matches!(kind, Kind::NearTable | Kind::BallTable));
        let largest = near_misses
            .max_by_key(|(_, input)| input.source.packed_bytes())
            .and_then(|(_, input)| titles(input));
        for (kind, input) in
            files.iter_mut().filter(|(kind, _)| matches!(kind, Kind::NearTable | Kind::BallTable))
        {
            if titles(input) == largest {
                *kind = TRACKING;
            }
        }
    }
}

pub fn leading_format(files: &[(Kind, Input)]) -> Result<Format> {
    let parts = files.iter().filter_map(|(kind, input)| match *kind {
        Kind::Part(format, role) => Some((format, role, input)),
        _ => None,
    });
    // A provider's own tracking comes before a table beside it, which is probably an export of the same.
    let rank = |format, role| match (format, role) {
        (Format::Databallpy, Role::Metadata) => 1,
        (Format::Table, Role::Tracking) => 2,
        (_, Role::Tracking | Role::Skeletons) => 0,
        (Format::StatsBomb | Format::Opta, Role::Events) => 3,
        (_, Role::Metadata) => 4,
        _ => 5,
    };
    let Some((format, role, _)) = parts.clone().min_by_key(|&(format, role, _)| rank(format, role)) else {
        return Err(why_nothing_is_usable(files));
    };
    let rivals: Vec<_> =
        parts.filter(|&(other, other_role, _)| rank(other, other_role) == rank(format, role)).collect();
    if role == Role::Tracking && rivals.iter().any(|(other, ..)| *other != format) {
        return Err(several_matches(rivals.iter().map(|&(.., input)| input)));
    }
    Ok(format)
}

fn why_nothing_is_usable(files: &[(Kind, Input)]) -> ImportError {
    let near_miss = files.iter().find_map(|(kind, input)| match kind {
        Kind::EventTable if files.iter().any(|(kind, _)| *kind == Kind::Stream) => {
            Some(input.unusable("a table of events goes with tracking files, and not with a match stream"))
        }
        Kind::EventTable => Some(ImportError::MissingCompanion {
            file: input.name.clone(),
            companion: "the tracking that its events go with",
        }),

        Kind::TooWide => Some(input.over(Limit::Columns)),
        Kind::Sealed(advice) => Some(input.unusable(advice)),
        Kind::Stream if input.source.is_in_zip() => {
            Some(input.unusable("it is a match stream; unpack the zip first"))
        }
        _ => None,
    });
    near_miss.unwrap_or_else(|| {
        let describe = |input: &Input| format!("{} (which seems to be {})", input.name, input.description());
        let names: Vec<_> = files.iter().map(|(_, input)| describe(input)).collect();
        let among = if names.is_empty() { "an empty folder".to_owned() } else { listed(&names) };
        ImportError::Unusable(format!(
            "found no tracking data in {among}; the formats that Touchline reads are listed in \
             docs/importing.md, and under --format in the help"
        ))
    })
}

/// If nothing looks like `format`'s main file, takes the largest file that has no other part to play.
pub fn force(format: Format, files: &mut [(Kind, Input)]) {
    let main = Kind::Part(format, main_role(format));
    if files.iter().all(|(kind, _)| *kind != main) {
        let unclaimed = files.iter_mut().filter(|(kind, _)| role_in(format, *kind).is_none());
        if let Some((kind, _)) = unclaimed.max_by_key(|(_, input)| input.source.packed_bytes()) {
            *kind = main;
        }
    }
}

pub fn role_in(format: Format, kind: Kind) -> Option<Role> {
    match (format, kind) {
        (_, Kind::Part(own, role)) if own == format => Some(role),
        (Format::SecondSpectrum, Kind::Part(Format::Tracab, Role::Metadata)) => Some(Role::Metadata),
        (Format::Table, Kind::BallTable)
        | (Format::Databallpy, Kind::Part(Format::Table, Role::Tracking)) => Some(Role::Tracking),
        (Format::Epts, Kind::Part(Format::Metrica, Role::Events)) => Some(Role::Events),
        _ => None,
    }
}
