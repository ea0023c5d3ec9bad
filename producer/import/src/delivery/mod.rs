//! Sorts the files that the user named into one provider's delivery for one match.

mod identify;

use std::fs;
use std::path::{Path, PathBuf};

use touchline_model::Warnings;

pub use identify::Role;
use identify::{Kind, identify};

use crate::Format;
use crate::error::{ImportError, Result};
use crate::input::{Input, Progress};

/// Whether `paths` (files or folders) hold a provider's files, and not a match stream or a folder of chunks.
/// Only the start of each file is read.
pub fn is_delivery<P: AsRef<Path>>(paths: &[P]) -> bool {
    let is_chunk_folder =
        |path: &Path| ["init.json", "archive.m3u8", "live.m3u8"].iter().any(|name| path.join(name).is_file());
    paths.iter().map(AsRef::as_ref).filter(|path| !is_chunk_folder(path)).any(|path| {
        let files = if path.is_dir() { files_in(path).unwrap_or_default() } else { vec![path.to_owned()] };
        // Looking into a pipe would use up its start.
        let mut inputs = files.iter().filter(|file| file.is_file()).filter_map(|file| Input::peek(file).ok());
        inputs.any(|input| matches!(identify(&input), Kind::Part(..) | Kind::EventTable))
    })
}

pub struct Delivery {
    pub format: Format,
    parts: Vec<(Role, Input)>,
    pub event_table: Option<Input>,
}

impl Delivery {
    pub fn gather<P: AsRef<Path>>(
        paths: &[P],
        wanted: Option<Format>,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let mut files = identified(paths, warnings)?;
        let format = match wanted {
            Some(format) => {
                force(format, &mut files);
                format
            }
            None => leading_format(&files)?,
        };
        let mut delivery = Self { format, parts: Vec::new(), event_table: None };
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
        delivery.fetch_companions(warnings);
        delivery.keep_one_match(warnings)?;
        Ok(delivery)
    }

    pub fn all(&self, role: Role) -> impl Iterator<Item = &Input> {
        self.parts.iter().filter(move |(own, _)| *own == role).map(|(_, input)| input)
    }

    pub fn get(&self, role: Role) -> Option<&Input> {
        self.all(role).next()
    }

    pub fn need(&self, role: Role) -> Result<&Input> {
        self.get(role).ok_or_else(|| self.missing(companion(self.format, role)))
    }

    /// A companion that the match can do without, at the cost of `loss`.
    pub fn want(&self, role: Role, loss: &str, warnings: &mut Warnings) -> Option<&Input> {
        if self.get(role).is_none() {
            warnings.add(&format!("missing {}", companion(self.format, role)), None, || loss.to_owned());
        }
        self.get(role)
    }

    pub fn missing(&self, companion: &'static str) -> ImportError {
        let file = self
            .main()
            .map_or_else(|| format!("--format {}", self.format.name()), |input| input.name.clone());
        ImportError::MissingCompanion { file, companion }
    }

    /// The tracking file, or else the most important one there is.
    pub fn main(&self) -> Option<&Input> {
        [Role::Tracking, Role::Events, Role::Metadata, Role::Rosters]
            .into_iter()
            .find_map(|role| self.get(role))
    }

    pub fn report_progress(&mut self, report: impl Fn(f32) + Send + Sync + 'static) -> Progress {
        let sizes = self.parts.iter().filter_map(|(_, input)| Some(input.path.metadata().ok()?.len()));
        let progress = Progress::new(sizes.sum(), report);
        self.parts.iter_mut().for_each(|(_, input)| input.progress = progress.clone());
        progress
    }

    /// Lets one file stand for its delivery, where its folder leaves no doubt about the rest.
    fn fetch_companions(&mut self, warnings: &mut Warnings) {
        let [(_, only)] = &self.parts[..] else { return };
        if matches!(self.format, Format::Table | Format::LastRow) {
            return;
        }
        let folder = only.path.parent().filter(|folder| folder != &Path::new("")).unwrap_or(Path::new("."));
        let beside =
            files_in(folder).unwrap_or_default().into_iter().take(MAX_NEIGHBOURS + 1).collect::<Vec<_>>();
        if beside.len() > MAX_NEIGHBOURS {
            return;
        }
        let inputs = beside.iter().filter_map(|file| Input::peek(file).ok());
        let found: Vec<_> =
            inputs.filter_map(|input| Some((role_in(self.format, identify(&input))?, input))).collect();
        let count = |role| found.iter().filter(|(own, _)| *own == role).count();
        if found.iter().any(|(role, _)| count(*role) > files_per_match(self.format, *role)) {
            return;
        }
        let name = only.name.clone();
        let others: Vec<_> = found
            .into_iter()
            .filter(|(role, input)| {
                input.name != name && (*role != Role::Events || self.format == Format::StatsBomb)
            })
            .collect();
        if !others.is_empty() {
            let names: Vec<_> = others.iter().map(|(_, input)| input.name.clone()).collect();
            warnings.advise(&format!("also read the files beside {name}"), None, || listed(&names));
            self.parts.extend(others);
        }
    }

    /// Refuses two matches' frames. Of several metadata or event files, keeps the likeliest.
    fn keep_one_match(&mut self, warnings: &mut Warnings) -> Result<()> {
        let main_role = if self.format == Format::StatsBomb { Role::Events } else { Role::Tracking };
        let mains: Vec<_> = self.all(main_role).map(|input| input.name.clone()).collect();
        if mains.len() > files_per_match(self.format, main_role) {
            return Err(several_matches(&mains));
        }
        let numbers = |name: &str| -> Vec<String> {
            name.split(|c: char| !c.is_ascii_digit())
                .filter(|digits| !digits.is_empty())
                .map(Into::into)
                .collect()
        };
        let main_numbers = mains.first().map(|name| numbers(name)).unwrap_or_default();
        self.parts.sort_by_cached_key(|(role, input)| {
            let shares_number = numbers(&input.name).iter().any(|number| main_numbers.contains(number));
            (*role, !shares_number, !input.head.contains("Players"), input.name.clone())
        });
        // Second Spectrum splits its metadata over an XML and a JSON file.
        let is_split = self.format == Format::SecondSpectrum;
        self.parts.dedup_by(|(role, spare), (kept_role, kept)| {
            let are_halves = is_split && spare.is_xml() != kept.is_xml();
            let is_spare = role == kept_role && *role != main_role && !are_halves;
            if is_spare {
                let kind = format!("read {} and skipped its like", kept.name);
                warnings.advise(&kind, None, || format!("{}; name the files to choose another", spare.name));
            }
            is_spare
        });
        Ok(())
    }
}

/// A folder with more files than this is no delivery, but somewhere like Downloads.
const MAX_NEIGHBOURS: usize = 12;

fn files_per_match(format: Format, role: Role) -> usize {
    if (format, role) == (Format::Metrica, Role::Tracking) { 2 } else { 1 }
}

fn files_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder)?.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut files: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    files.sort();
    Ok(files)
}

fn identified<P: AsRef<Path>>(paths: &[P], warnings: &mut Warnings) -> Result<Vec<(Kind, Input)>> {
    let mut inputs = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            let files = files_in(path)
                .map_err(|cause| ImportError::Read { file: path.display().to_string(), cause })?;
            for file in files {
                match Input::peek(&file) {
                    Ok(input) => inputs.push(input),
                    Err(error) => warnings.add("skipped a file", None, || error.to_string()),
                }
            }
        } else if path.exists() && !path.is_file() {
            let why =
                format!("{} is a pipe or a device; save the tracking data to a file first", path.display());
            return Err(ImportError::Unusable(why));
        } else {
            inputs.push(Input::peek(path)?);
        }
    }
    // The same file twice, or both packed and unpacked, counts once.
    let mut files: Vec<(Kind, Input)> = Vec::new();
    inputs.sort_by(|a, b| a.name.cmp(&b.name));
    for input in inputs {
        let unpacked_name = input.name.trim_end_matches(".gz").trim_end_matches(".bz2");
        let is_copy =
            |(_, known): &(Kind, Input)| known.head == input.head && known.name.starts_with(unpacked_name);
        if !files.iter().any(is_copy) {
            files.push((identify(&input), input));
        }
    }
    Ok(files)
}

fn leading_format(files: &[(Kind, Input)]) -> Result<Format> {
    let parts = files.iter().filter_map(|(kind, input)| match *kind {
        Kind::Part(format, role) => Some((format, role, input)),
        _ => None,
    });
    // A provider's own tracking comes before a table beside it, which is probably an export of the same.
    let rank = |format, role| match (format, role) {
        (Format::Table, _) => 1,
        (_, Role::Tracking) => 0,
        (Format::StatsBomb, Role::Events) => 2,
        (_, Role::Metadata) => 3,
        _ => 4,
    };
    let Some((format, role, _)) = parts.clone().min_by_key(|&(format, role, _)| rank(format, role)) else {
        if let Some((_, events)) = files.iter().find(|(kind, _)| *kind == Kind::EventTable) {
            return Err(ImportError::MissingCompanion {
                file: events.name.clone(),
                companion: "the tracking that its events go with",
            });
        }
        let names: Vec<_> = files.iter().map(|(_, input)| input.name.clone()).collect();
        let among = if names.is_empty() { "an empty folder".to_owned() } else { listed(&names) };
        return Err(ImportError::Unusable(format!(
            "found no tracking data in {among}; a table needs columns for time or frame, team, player, x and y"
        )));
    };
    let rivals: Vec<_> =
        parts.filter(|&(other, other_role, _)| rank(other, other_role) == rank(format, role)).collect();
    if role == Role::Tracking && rivals.iter().any(|(other, ..)| *other != format) {
        return Err(several_matches(
            &rivals.iter().map(|(.., input)| input.name.clone()).collect::<Vec<_>>(),
        ));
    }
    Ok(format)
}

/// If nothing looks like `format`'s main file, takes the largest file that has no other part to play.
fn force(format: Format, files: &mut [(Kind, Input)]) {
    let main = Kind::Part(format, if format == Format::StatsBomb { Role::Events } else { Role::Tracking });
    if files.iter().all(|(kind, _)| *kind != main) {
        let unclaimed = files.iter_mut().filter(|(kind, _)| role_in(format, *kind).is_none());
        if let Some((kind, _)) =
            unclaimed.max_by_key(|(_, input)| input.path.metadata().map_or(0, |file| file.len()))
        {
            *kind = main;
        }
    }
}

fn role_in(format: Format, kind: Kind) -> Option<Role> {
    match (format, kind) {
        (_, Kind::Part(own, role)) if own == format => Some(role),
        (Format::SecondSpectrum, Kind::Part(Format::Tracab, Role::Metadata)) => Some(Role::Metadata),
        (Format::Epts, Kind::Part(Format::Metrica, Role::Events)) => Some(Role::Events),
        _ => None,
    }
}

fn companion(format: Format, role: Role) -> &'static str {
    match (format, role) {
        (Format::Metrica, _) => "the Metrica tracking files (home and away CSV, or EPTS text with its XML)",
        (Format::Epts, Role::Tracking) => "the EPTS tracking text file",
        (Format::Epts, _) => "the EPTS metadata XML",
        (Format::Tracab, Role::Tracking) => "the Tracab tracking file (.dat or JSON)",
        (Format::Tracab, _) => "the Tracab metadata file (XML or JSON)",
        (Format::SecondSpectrum, Role::Tracking) => "the Second Spectrum tracking file (.jsonl)",
        (Format::SecondSpectrum, _) => "the Second Spectrum metadata file (JSON or XML)",
        (Format::SkillCorner, Role::Tracking) => "the SkillCorner tracking file (JSON or .jsonl)",
        (Format::SkillCorner, _) => "the SkillCorner match metadata JSON",
        (Format::Sportec, Role::Tracking) => "the Sportec positions XML",
        (Format::Sportec, _) => "the Sportec match information (metadata) XML",
        (Format::Pff, Role::Tracking) => "the PFF tracking file (.jsonl or .jsonl.bz2)",
        (Format::Pff, Role::Rosters) => "the PFF rosters file",
        (Format::Pff, _) => "the PFF metadata file",
        (Format::StatsPerform, Role::Tracking) => "the Stats Perform MA25 tracking text file",
        (Format::StatsPerform, _) => "the Stats Perform MA1 metadata file (XML or JSON)",
        (Format::StatsBomb, Role::Events) => "the StatsBomb events JSON",
        (Format::StatsBomb, _) => "the StatsBomb lineups JSON",
        (Format::LastRow | Format::Table, _) => "a table of positions",
    }
}

fn several_matches(names: &[String]) -> ImportError {
    ImportError::Unusable(format!(
        "these seem to be more than one match: {}; name the files of one",
        listed(names)
    ))
}

fn listed(names: &[String]) -> String {
    const MAX_SHOWN: usize = 6;
    match names.split_at_checked(MAX_SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
