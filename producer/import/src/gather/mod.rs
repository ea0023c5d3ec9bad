//! Sorts the files that the user named into one provider's delivery for one match.

mod files;
mod identify;

use std::path::Path;

use touchline_model::Warnings;

pub use files::is_delivery;
pub use identify::Role;
use identify::{Kind, identify};

use crate::Format;
use crate::error::{ImportError, Result};
use crate::input::{Input, Progress};
use crate::limits::Limit;

pub struct Delivery {
    pub format: Format,
    parts: Vec<(Role, Input)>,
    pub event_table: Option<Input>,
    /// Why a file could not be read. It may be the very companion that is missing.
    unreadable: Option<String>,
}

impl Delivery {
    pub fn gather<P: AsRef<Path>>(
        paths: &[P],
        wanted: Option<Format>,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let mut files = files::identified(paths, warnings)?;
        let format = match wanted {
            Some(format) => {
                force(format, &mut files);
                format
            }
            None => leading_format(&files)?,
        };
        let unreadable = warnings.iter().find(|warning| warning.kind == files::UNREADABLE_FILE);
        let unreadable = unreadable.map(|warning| warning.detail.clone());
        let mut delivery = Self { format, parts: Vec::new(), event_table: None, unreadable };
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
        let others = delivery.parts.iter_mut().filter(|(role, _)| *role != Role::Tracking);
        for input in others.map(|(_, input)| input).chain(&mut delivery.event_table) {
            input.is_document = true;
        }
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
        match &self.unreadable {
            Some(why) => ImportError::Unusable(format!("{file} needs {companion}, and {why}")),
            None => ImportError::MissingCompanion { file, companion },
        }
    }

    /// The tracking file, or else the most important one there is.
    pub fn main(&self) -> Option<&Input> {
        [Role::Tracking, Role::Events, Role::Metadata, Role::Rosters]
            .into_iter()
            .find_map(|role| self.get(role))
    }

    pub fn report_progress(&mut self, report: impl Fn(f32) + Send + Sync + 'static) -> Progress {
        let sizes = self.parts.iter().map(|(_, input)| input.source.packed_bytes());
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
        let inputs = files::beside(&only.source.path).into_iter();
        let found: Vec<_> =
            inputs.filter_map(|input| Some((role_in(self.format, identify(&input))?, input))).collect();
        let count = |role| found.iter().filter(|(own, _)| *own == role).count();
        if found.iter().any(|(role, _)| count(*role) > files_per_match(self.format, *role)) {
            return;
        }
        let (name, head) = (only.name.clone(), only.head.clone());
        let others: Vec<_> = found
            .into_iter()
            .filter(|(role, input)| {
                input.head != head && (*role != Role::Events || self.format == Format::StatsBomb)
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

fn files_per_match(format: Format, role: Role) -> usize {
    if (format, role) == (Format::Metrica, Role::Tracking) { 2 } else { 1 }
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
        return Err(why_nothing_is_usable(files));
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

fn why_nothing_is_usable(files: &[(Kind, Input)]) -> ImportError {
    let near_miss = files.iter().find_map(|(kind, input)| match kind {
        Kind::EventTable => Some(ImportError::MissingCompanion {
            file: input.name.clone(),
            companion: "the tracking that its events go with",
        }),
        Kind::NearTable(lack) => Some(input.unusable(format!("to be read as tracking it needs {lack}"))),
        Kind::TooWide => Some(input.over(Limit::Columns)),
        Kind::Sealed(advice) => Some(input.unusable(advice)),
        Kind::Stream if input.source.is_in_zip() => {
            Some(input.unusable("it is a match stream; unpack the zip first"))
        }
        _ => None,
    });
    near_miss.unwrap_or_else(|| {
        let names: Vec<_> = files.iter().map(|(_, input)| input.name.clone()).collect();
        let among = if names.is_empty() { "an empty folder".to_owned() } else { listed(&names) };
        ImportError::Unusable(format!(
            "found no tracking data in {among}; a table needs columns for time or frame, team, player, x and y"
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
        "these seem to be more than one match: {}; name the files of one, after unpacking any zip",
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
