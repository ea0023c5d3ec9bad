//! Sorts the files that the user named into one provider's delivery for one match.

mod identify;
mod paths;

use std::path::Path;

use touchline_model::Warnings;

use identify::{Kind, identify};
use paths::Finder;

use crate::delivery::{Delivery, Role, several_matches};
use crate::error::{ImportError, Result};
use crate::files::{Disk, FileSystem, SourceFile, Supplied};
use crate::formats::table;
use crate::input::Input;
use crate::limits::Limit;
use crate::value::listed;
use crate::{Format, Options};

/// Whether `paths` (files, folders or zips) hold a provider's files, and not a match stream or a folder of chunks.
/// Only the start of each file is read.
pub fn is_delivery<P: AsRef<Path>>(paths: &[P]) -> bool {
    Finder(&Disk).is_delivery(paths)
}

/// [`is_delivery`], for files that the caller supplies.
pub fn files_are_delivery(files: &[SourceFile]) -> bool {
    let supplied = Supplied::new(files);
    Finder(&supplied).is_delivery(&supplied.roots())
}

/// Whether one of `paths` is a folder of files with no stream or chunks among them. Opening it as an import says what
/// the files seem to be.
pub fn is_unknown_folder<P: AsRef<Path>>(paths: &[P]) -> bool {
    paths.iter().any(|path| Finder(&Disk).is_unknown_folder(path.as_ref()))
}

pub fn gather<P: AsRef<Path>>(
    system: &dyn FileSystem,
    paths: &[P],
    options: &Options,
    warnings: &mut Warnings,
) -> Result<Delivery> {
    let mut files = Finder(system).identified(paths, warnings)?;
    adopt_tables(&mut files, options);
    let format = match options.format {
        Some(format) => {
            force(format, &mut files);
            format
        }
        None => leading_format(&files)?,
    };
    let unreadable = warnings.iter().find(|warning| warning.kind == paths::UNREADABLE_FILE);
    let unreadable = unreadable.map(|warning| warning.detail.clone());
    let mut delivery = Delivery { format, parts: Vec::new(), event_table: None, unreadable };
    let mut skipped = Vec::new();
    for (kind, input) in files {
        match role_in(format, kind) {
            Some(role) => delivery.parts.push((role, input)),
            None if kind == Kind::EventTable && delivery.event_table.is_none() => {
                delivery.event_table = Some(input)
            }
            None => skipped.push(input.name),
        }
    }
    if !skipped.is_empty() {
        warnings.advise(&format!("skipped files that are not {} data", format.title()), None, || {
            listed(&skipped)
        });
    }
    fetch_companions(&mut delivery, Finder(system), warnings);
    keep_one_match(&mut delivery, warnings)?;
    let others = delivery.parts.iter_mut().filter(|(role, _)| *role != Role::Tracking);
    for input in others.map(|(_, input)| input).chain(&mut delivery.event_table) {
        input.is_document = true;
    }
    Ok(delivery)
}

/// Lets one file stand for its delivery, where its folder leaves no doubt about the rest.
fn fetch_companions(delivery: &mut Delivery, finder: Finder<'_>, warnings: &mut Warnings) {
    let [(_, only)] = &delivery.parts[..] else { return };
    if matches!(delivery.format, Format::Table | Format::LastRow) {
        return;
    }
    let inputs = finder.beside(only.source.path()).into_iter();
    let found: Vec<_> =
        inputs.filter_map(|input| Some((role_in(delivery.format, identify(&input))?, input))).collect();
    let count = |role| found.iter().filter(|(own, _)| *own == role).count();
    if found.iter().any(|(role, _)| count(*role) > files_per_match(delivery.format, *role)) {
        return;
    }
    let (name, head) = (only.name.clone(), only.head.clone());
    let others: Vec<_> = found
        .into_iter()
        .filter(|(role, input)| {
            input.head != head && (*role != Role::Events || delivery.format == Format::StatsBomb)
        })
        .collect();
    if !others.is_empty() {
        let names: Vec<_> = others.iter().map(|(_, input)| input.name.clone()).collect();
        warnings.advise(&format!("also read the files beside {name}"), None, || listed(&names));
        delivery.parts.extend(others);
    }
}

/// Refuses two matches' frames. Of several metadata or event files, keeps the likeliest.
fn keep_one_match(delivery: &mut Delivery, warnings: &mut Warnings) -> Result<()> {
    let main_role = if delivery.format == Format::StatsBomb { Role::Events } else { Role::Tracking };
    let mains: Vec<_> = delivery.all(main_role).map(|input| input.name.clone()).collect();
    if mains.len() > files_per_match(delivery.format, main_role) {
        return Err(several_matches(delivery.all(main_role)));
    }
    let numbers = |name: &str| -> Vec<String> {
        name.split(|c: char| !c.is_ascii_digit())
            .filter(|digits| !digits.is_empty())
            .map(Into::into)
            .collect()
    };
    let main_numbers = mains.first().map(|name| numbers(name)).unwrap_or_default();
    delivery.parts.sort_by_cached_key(|(role, input)| {
        let shares_number = numbers(&input.name).iter().any(|number| main_numbers.contains(number));
        (*role, !shares_number, !input.head.contains("Players"), input.name.clone())
    });
    // Second Spectrum splits its metadata over an XML and a JSON file.
    let is_split = delivery.format == Format::SecondSpectrum;
    delivery.parts.dedup_by(|(role, spare), (kept_role, kept)| {
        let are_halves = is_split && spare.is_xml() != kept.is_xml();
        let is_spare = role == kept_role && *role != main_role && !are_halves;
        if is_spare {
            let kind = format!("read {} and skipped another of its kind", kept.name);
            warnings.advise(&kind, None, || format!("{}; name the files to choose another", spare.name));
        }
        is_spare
    });
    Ok(())
}

fn files_per_match(format: Format, role: Role) -> usize {
    match (format, role) {
        (Format::Metrica, Role::Tracking) => 2,
        (Format::Table, Role::Tracking) => usize::MAX,
        _ => 1,
    }
}

/// Takes as tracking the tables that `--column` completes, and a file of the ball alone. With no tracking at all,
/// it takes the largest near miss and those like it: they may be a file for each player, and otherwise the reader
/// says what they lack.
fn adopt_tables(files: &mut [(Kind, Input)], options: &Options) {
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

fn leading_format(files: &[(Kind, Input)]) -> Result<Format> {
    let parts = files.iter().filter_map(|(kind, input)| match *kind {
        Kind::Part(format, role) => Some((format, role, input)),
        _ => None,
    });
    // A provider's own tracking comes before a table beside it, which is probably an export of the same.
    let rank = |format, role| match (format, role) {
        (Format::Table, Role::Tracking) => 1,
        (_, Role::Tracking) => 0,
        (Format::StatsBomb, Role::Events) => 2,
        (_, Role::Metadata) => 3,
        _ => 4,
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
fn force(format: Format, files: &mut [(Kind, Input)]) {
    let main = Kind::Part(format, if format == Format::StatsBomb { Role::Events } else { Role::Tracking });
    if files.iter().all(|(kind, _)| *kind != main) {
        let unclaimed = files.iter_mut().filter(|(kind, _)| role_in(format, *kind).is_none());
        if let Some((kind, _)) = unclaimed.max_by_key(|(_, input)| input.source.packed_bytes()) {
            *kind = main;
        }
    }
}

fn role_in(format: Format, kind: Kind) -> Option<Role> {
    match (format, kind) {
        (_, Kind::Part(own, role)) if own == format => Some(role),
        (Format::SecondSpectrum, Kind::Part(Format::Tracab, Role::Metadata)) => Some(Role::Metadata),
        (Format::Table, Kind::BallTable) => Some(Role::Tracking),
        (Format::Epts, Kind::Part(Format::Metrica, Role::Events)) => Some(Role::Events),
        _ => None,
    }
}
