//! Several matches among the SOURCEs: side by side, or in a folder.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use touchline_client::{FeedError, is_chunk_folder, is_chunk_source};
use touchline_import::ImportError;
use touchline_model::Timeline;
use touchline_wire::layout::{STREAMS, chunk_number};

use crate::report;
use crate::source::{SourceArgs, SourceFlags};

/// Some deliveries have a folder for each kind of file.
#[rustfmt::skip]
const PART_FOLDERS: [&str; 12] = [
    "ball", "centroids", "joints", "events", "lineups", "three-sixty", "tracking", "meta", "metadata", "rosters",
    "home", "away",
];
/// What Touchline itself saves beside a match.
const OWN_FILES: [&str; 4] = [".notes.", ".playlist.", ".stats.", ".sportscode."];

pub fn is_several_matches(error: &anyhow::Error) -> bool {
    let Some(FeedError::Source(cause)) = error.downcast_ref() else { return false };
    cause.downcast_ref().is_some_and(ImportError::is_several_matches)
}

/// Each source is a match, but for the files that `convert` would join: a provider's, or loose chunks.
pub fn matches_among(sources: &[String], flags: &SourceFlags) -> Vec<Vec<String>> {
    let mut matches: Vec<Vec<String>> = Vec::new();
    let mut loose_files = None;
    for source in sources {
        let path = Path::new(source);
        let is_zip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        let place = if path.is_file() && !is_zip && flags.is_for_importer(source) {
            *loose_files.get_or_insert(matches.len())
        } else if path.file_name().and_then(|name| chunk_number(name.to_str()?)).is_some() {
            matches.len().saturating_sub(1)
        } else {
            matches.len()
        };
        matches.resize(matches.len().max(place + 1), Vec::new());
        matches[place].push(source.clone());
    }
    matches
}

/// As [`matches_among`], with each folder of matches opened.
pub fn season(sources: &[String], flags: &SourceFlags) -> Vec<Vec<String>> {
    let opened = |one: Vec<String>| match &one[..] {
        [folder] => matches_in(Path::new(folder), flags).unwrap_or(vec![one]),
        _ => vec![one],
    };
    matches_among(sources, flags).into_iter().flat_map(opened).collect()
}

/// `None` unless it is a folder that holds whole matches: streams, zips, or folders of their own.
fn matches_in(folder: &Path, flags: &SourceFlags) -> Option<Vec<Vec<String>>> {
    let published = Some(folder.join(STREAMS)).filter(|streams| is_chunk_source(streams));
    let entries = entries_of(published.as_deref().unwrap_or(folder)).filter(|_| !is_chunk_folder(folder))?;
    let is_whole = |source: &String| {
        let path = Path::new(source);
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        match path.is_dir() {
            true => {
                is_chunk_source(path)
                    || !PART_FOLDERS.contains(&&*name) && touchline_import::is_delivery(&[path])
            }
            false => {
                [".ndjson", ".ndjson.gz", ".jsonl", ".jsonl.gz"].iter().any(|ending| name.ends_with(ending))
                    && !flags.is_for_importer(source)
                    || name.ends_with(".zip")
            }
        }
    };
    let (whole, mut loose): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_whole);
    loose.retain(|source| Path::new(source).is_file() && flags.is_for_importer(source));
    // One zip or folder beside loose files is a part of their delivery.
    let is_one = whole.iter().all(|source| flags.is_for_importer(source))
        && whole.len() <= usize::from(!loose.is_empty());
    let matches = whole.into_iter().map(|source| vec![source]).chain((!loose.is_empty()).then_some(loose));
    (!is_one).then(|| matches.collect())
}

fn entries_of(folder: &Path) -> Option<Vec<String>> {
    let entries = std::fs::read_dir(folder).ok()?.flatten().filter(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        !name.starts_with('.')
            && !OWN_FILES.iter().any(|mark| name.contains(mark))
            && !is_list_of_moments(&entry.path())
    });
    let mut paths: Vec<_> = entries.map(|entry| entry.path().to_string_lossy().into_owned()).collect();
    paths.sort();
    Some(paths)
}

/// Whether the file holds the CSV or the JSON lines that `find` writes.
pub fn is_list_of_moments(path: &Path) -> bool {
    let mut head = [0; 20];
    let is_read = path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok();
    is_read && [&b"kind,match_id,t,"[..], br#"{"kind":""#].iter().any(|start| head.starts_with(start))
}

/// Loads one match at a time. Of several, one that cannot be read is passed over, and the result says so once the
/// others have been visited.
pub fn each_match(
    args: &SourceArgs,
    mut visit: impl FnMut(&Timeline, &[String], bool) -> Result<()>,
) -> Result<Result<()>> {
    let mut waiting = season(&args.sources, &args.flags);
    waiting.reverse();
    let (mut read, mut failed) = (0, 0);
    while let Some(sources) = waiting.pop() {
        let is_only = read + failed + waiting.len() == 0;
        let one = SourceArgs { sources, flags: args.flags.clone() };
        match one.load() {
            Ok(timeline) => {
                visit(&timeline, &one.sources, is_only)?;
                read += 1;
            }
            Err(error)
                if is_several_matches(&error)
                    && let Some(matches) = tables_among(&one.sources) =>
            {
                waiting.extend(matches.into_iter().rev());
            }
            Err(error) if is_only => return Err(error),
            Err(error) => {
                report::line(format_args!("warning: skipped {}: {error:#}", one.sources.join(", ")));
                failed += 1;
            }
        }
    }
    let all_read = || {
        ensure!(
            failed == 0,
            "{failed} of {} matches could not be read, and are not in the results",
            read + failed
        );
        Ok(())
    };
    Ok(all_read())
}

/// If the files are all tables, each as a match, with any whose name differs only by `tracking` and `events`.
fn tables_among(sources: &[String]) -> Option<Vec<Vec<String>>> {
    let files = if let [folder] = sources { entries_of(Path::new(folder))? } else { sources.to_vec() };
    let is_table =
        |file: &String| [".csv", ".csv.gz", ".parquet"].iter().any(|ending| file.ends_with(ending));
    let stem = |file: &String| {
        let words = file.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
        Vec::from_iter(
            words.filter(|word| !["tracking", "events", "csv", "gz", "parquet"].contains(&&**word)),
        )
    };
    let mut matches: Vec<Vec<String>> = Vec::new();
    for file in &files {
        match matches.iter_mut().find(|known| stem(&known[0]) == stem(file)) {
            Some(known) => known.push(file.clone()),
            None => matches.push(vec![file.clone()]),
        }
    }
    (files.iter().all(is_table) && matches.len() > 1).then_some(matches)
}

/// What opens the same match from any folder, and reads it in the same way.
pub fn lasting(sources: &[String], flags: &SourceFlags) -> Result<Vec<String>> {
    let absolute = |source: &String| match Path::new(source).exists() {
        true => {
            Ok(std::path::absolute(source).context("cannot find the current folder")?.display().to_string())
        }
        false => Ok(source.clone()),
    };
    // A password or a query may be a secret.
    let is_lasting =
        |source: &&String| *source != "-" && !(source.contains("://") && source.contains(['@', '?']));
    sources
        .iter()
        .filter(is_lasting)
        .map(absolute)
        .chain(flags.import.words_for(sources).into_iter().map(Ok))
        .collect()
}
