//! Sorts the files that the user named into one provider's delivery for one match.

mod choice;
mod identify;
mod paths;

use std::path::Path;

use touchline_model::Warnings;

use choice::{adopt_tables, files_per_match, force, leading_format, main_role, role_in};
use identify::{Kind, identify};
use paths::Finder;

use crate::delivery::{Delivery, Role, several_matches};
use crate::error::Result;
use crate::files::{Disk, FileSystem, SourceFile, Supplied};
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
    let mut delivery =
        Delivery { format, parts: Vec::new(), event_table: None, opta: Vec::new(), unreadable };
    let mut skipped = Vec::new();
    for (kind, input) in files {
        match role_in(format, kind) {
            Some(role) => delivery.parts.push((role, input)),
            None if let Kind::Part(Format::Opta, role) = kind
                && !format.is_reconstructed()
                && delivery.opta.iter().all(|(own, _)| *own != role) =>
            {
                delivery.opta.push((role, input));
            }
            None if kind == Kind::EventTable => match &delivery.event_table {
                None => delivery.event_table = Some(input),
                Some(kept) => warnings.add(
                    &format!("read one table of events, {}, and skipped another", kept.name),
                    None,
                    || input.name,
                ),
            },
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
    let others = delivery
        .parts
        .iter_mut()
        .chain(&mut delivery.opta)
        .filter(|(role, _)| !matches!(role, Role::Tracking | Role::Skeletons));
    for input in others.map(|(_, input)| input).chain(&mut delivery.event_table) {
        input.is_document = true;
    }
    Ok(delivery)
}

/// Lets one file stand for its delivery, where its folder leaves no doubt about the rest.
fn fetch_companions(delivery: &mut Delivery, finder: Finder<'_>, warnings: &mut Warnings) {
    let [(_, only)] = &delivery.parts[..] else { return };
    if matches!(delivery.format, Format::Table | Format::LastRow) || !only.series.is_empty() {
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
            input.head != head
                && (*role != Role::Events
                    || matches!(delivery.format, Format::StatsBomb | Format::Opta | Format::Databallpy))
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
    let main_role = main_role(delivery.format);
    if delivery.all(Role::Skeletons).count() > 1 {
        return Err(several_matches(delivery.all(Role::Skeletons)));
    }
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
    let (format, is_split) = (delivery.format, delivery.format == Format::SecondSpectrum);
    delivery.parts.dedup_by(|(role, spare), (kept_role, kept)| {
        let are_halves = is_split && spare.is_xml() != kept.is_xml();
        let is_spare = role == kept_role && files_per_match(format, *role) == 1 && !are_halves;
        if is_spare {
            let kind = format!("read {} and skipped another of its kind", kept.name);
            warnings.advise(&kind, None, || format!("{}; name the files to choose another", spare.name));
        }
        is_spare
    });
    Ok(())
}
