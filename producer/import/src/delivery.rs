//! One match's files, by the part that each plays.

use touchline_model::Warnings;

use crate::Format;
use crate::error::{ImportError, Result, SEVERAL_MATCHES};
use crate::input::{Input, Progress, Source};
use crate::value::listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Tracking,
    Metadata,
    Rosters,
    Events,
    Venue,
    /// StatsBomb 360.
    FreezeFrames,
    /// Joints that come apart from the tracking.
    Skeletons,
}

pub struct Delivery {
    pub format: Format,
    pub parts: Vec<(Role, Input)>,
    pub event_table: Option<Input>,
    /// Opta's files, where they come with another provider's tracking.
    pub opta: Vec<(Role, Input)>,
    /// Why a file could not be read. It may be the very companion that is missing.
    pub unreadable: Option<String>,
}

impl Delivery {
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
        [Role::Tracking, Role::Skeletons, Role::Events, Role::Metadata, Role::Rosters]
            .into_iter()
            .find_map(|role| self.get(role))
    }

    pub fn report_progress(&mut self, report: impl Fn(f32) + Send + Sync + 'static) -> Progress {
        let sources = self.parts.iter().flat_map(|(_, input)| input.series.iter().chain([&input.source]));
        let progress = Progress::new(sources.map(Source::packed_bytes).sum(), report);
        self.parts.iter_mut().for_each(|(_, input)| input.progress = progress.clone());
        progress
    }
}

fn companion(format: Format, role: Role) -> &'static str {
    match (format, role) {
        (Format::Metrica, _) => "the Metrica tracking files (home and away CSV, or EPTS text with its XML)",
        (Format::Epts, Role::Tracking) => "the EPTS tracking text file",
        (Format::Epts, _) => "the EPTS metadata XML",
        (Format::Tracab, Role::Tracking) => "the Tracab tracking file (.dat or JSON)",
        (Format::Tracab, _) => "the Tracab metadata file (XML or JSON), or else --rate and --pitch",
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
        (Format::Databallpy, Role::Tracking) => "DataBallPy's tracking_data.parquet",
        (Format::Databallpy, _) => "DataBallPy's metadata.json",
        (Format::Cdf, Role::Tracking) => "the Common Data Format tracking file (.jsonl)",
        (Format::Cdf, _) => "the Common Data Format metadata JSON",
        (Format::Signality, Role::Tracking) => "the Signality raw data JSON of each period",
        (Format::Signality, _) => "the Signality match JSON",
        (Format::Respovision, _) => "the Respovision tracking file (.jsonl)",
        (Format::Opta, Role::Events) => "the Opta F24 events XML",
        (Format::Opta, _) => "the Opta F7 XML",
        (Format::HawkEye, _) => "the Hawk-Eye feeds (.football.samples.ball, and .centroids or .joints)",
        (Format::LastRow | Format::Table, _) => "a table of positions",
    }
}

pub fn several_matches<'a>(inputs: impl Iterator<Item = &'a Input>) -> ImportError {
    let names: Vec<_> = inputs.map(|input| input.name.clone()).collect();
    ImportError::Unusable(format!(
        "{SEVERAL_MATCHES}: {}; name the files of one, after unpacking any zip",
        listed(&names)
    ))
}
