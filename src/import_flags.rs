//! The flags for providers' tracking files, and opening those as a feed.

use clap::builder::{PossibleValuesParser, StringValueParser, TypedValueParser};
use touchline_client::{Feed, FeedError, Link, Update};
use touchline_import::{Along, Format, Ids, Import, Options, Orient, Origin, TimeUnit, Turn, Unit};

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
pub struct ImportFlags {
    /// Read the files as this format, whatever they look like
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = one_of(Format::NAMES))]
    format: Option<String>,

    /// Keep the ends as recorded, or turn periods so that home always defends the left
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = one_of(Orient::NAMES))]
    orient: Option<String>,

    /// Which of a table's columns plays a role, such as x=pitch_x. Repeat it for others
    #[arg(long, help_heading = HEADING, value_name = "ROLE=TITLE", value_parser = valid("column"))]
    column: Vec<String>,

    /// The unit of a table's coordinates
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = one_of(Unit::NAMES))]
    units: Option<String>,

    /// The pitch's size in a table's own numbers, such as 120x80
    #[arg(long, help_heading = HEADING, value_name = "LxW", conflicts_with = "units", value_parser = valid("grid"))]
    grid: Option<String>,

    /// Where a table's coordinates are zero. y grows downwards from top-left and centre-down
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = one_of(Origin::NAMES))]
    origin: Option<String>,

    /// Which of a table's axes runs along the pitch
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = one_of(Along::NAMES))]
    along: Option<String>,

    /// The unit of a table's time
    #[arg(long, help_heading = HEADING, value_name = "UNIT", ignore_case = true, value_parser = one_of(TimeUnit::NAMES))]
    time_unit: Option<String>,

    /// Frames a second, for files that count frames
    #[arg(long, help_heading = HEADING, value_name = "HZ", value_parser = valid("rate"))]
    rate: Option<String>,

    /// What a table calls the first half
    #[arg(long, help_heading = HEADING, value_name = "0|1", value_parser = valid("first-period"))]
    first_period: Option<String>,

    /// The pitch's size in metres, such as 105x68
    #[arg(long, help_heading = HEADING, value_name = "LxW", value_parser = valid("pitch"))]
    pitch: Option<String>,

    /// For GPS, the latitude and longitude of the pitch's four corners
    #[arg(long, help_heading = HEADING, value_name = "LAT,LON,…", allow_hyphen_values = true, value_parser = valid("corners"))]
    corners: Option<String>,

    /// For a table, the home team's name, its players' ids, or all
    #[arg(long, help_heading = HEADING, value_name = "NAME|ID,…")]
    home: Vec<String>,

    /// The team to turn round, in a table where both attack the same way
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = one_of(Turn::NAMES))]
    turn: Option<String>,

    /// Whether a table's ids are players, or a video tracker's tracks, which are joined
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = one_of(Ids::NAMES))]
    ids: Option<String>,

    /// Which clip of a Last Row file that holds several, by name or number
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    play: Option<String>,

    /// Flags and values that the user chose in the window, or that a playlist kept.
    #[arg(skip)]
    answers: Vec<(String, String)>,
}

const HEADING: &str = "Tracking files";

impl ImportFlags {
    /// Whether `sources` are for an importer.
    pub fn claims(&self, sources: &[String]) -> bool {
        self.format.is_some()
            || !self.column.is_empty()
            || !self.answers.is_empty()
            || touchline_import::is_delivery(sources)
            || touchline_import::is_unknown_folder(sources)
    }

    #[cfg(feature = "viewer")]
    pub fn answer(&mut self, flag: &str, value: &str) -> anyhow::Result<()> {
        Options::default().set(flag, value).map_err(|wanted| anyhow::anyhow!("--{flag}: {wanted}"))?;
        self.answers.push((flag.to_owned(), value.to_owned()));
        Ok(())
    }

    pub fn are_given(&self) -> bool {
        *self != Self::default()
    }

    /// As they follow `sources` in a playlist or among the recent matches, such as `--rate=25`.
    pub fn words_for(&self, sources: &[String]) -> Vec<String> {
        let settings = if self.are_given() && self.claims(sources) { self.settings() } else { Vec::new() };
        settings.iter().map(|(flag, value)| format!("--{flag}={value}")).collect()
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        for (flag, value) in self.settings() {
            options.set(flag, &value).expect("the value was checked as it was parsed");
        }
        options
    }

    fn settings(&self) -> Vec<(&str, String)> {
        let home = (!self.home.is_empty()).then(|| self.home.join(","));
        let single = [
            ("format", &self.format),
            ("orient", &self.orient),
            ("units", &self.units),
            ("grid", &self.grid),
            ("origin", &self.origin),
            ("along", &self.along),
            ("time-unit", &self.time_unit),
            ("rate", &self.rate),
            ("first-period", &self.first_period),
            ("pitch", &self.pitch),
            ("corners", &self.corners),
            ("home", &home),
            ("turn", &self.turn),
            ("ids", &self.ids),
            ("play", &self.play),
        ];
        let single = single.into_iter().filter_map(|(flag, value)| Some((flag, value.as_ref()?)));
        let answers = self.answers.iter().map(|(flag, value)| (flag.as_str(), value));
        let all = single.chain(self.column.iter().map(|value| ("column", value))).chain(answers);
        all.map(|(flag, value)| (flag, value.clone())).collect()
    }

    pub fn open(&self, sources: &[String]) -> Feed {
        let (paths, options) = (sources.to_vec(), self.options());
        Feed::spawn(move |sender| {
            sender.send(Update::Link(Link::Recorded));
            let listener = sender.clone();
            match Import::open(&paths, &options, move |share| _ = listener.send(Update::Progress(share))) {
                Ok(import) => {
                    if !import.warnings().is_empty() {
                        sender.send(Update::Warnings(import.warnings().clone()));
                    }
                    sender.send_all(import.map(|message| Ok(message?)));
                }
                Err(error) => _ = sender.send(Update::Failed(FeedError::Source(error.into_feed_cause()))),
            }
        })
    }
}

fn one_of(names: &'static [&'static str]) -> PossibleValuesParser {
    PossibleValuesParser::new(names)
}

fn valid(flag: &'static str) -> impl TypedValueParser<Value = String> {
    StringValueParser::new().try_map(move |value| Options::default().set(flag, &value).map(|()| value))
}
