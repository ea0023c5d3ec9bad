//! The flags for providers' tracking files, and opening those as a feed.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::Vec2;
use touchline_client::{Feed, FeedError, Link, Update};
use touchline_import::{Format, Import, Options, Orient, Origin, Unit};
use touchline_model::FIELD_SIDE_METRES;

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
pub struct ImportFlags {
    /// Read the files as this format, whatever they look like
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = named(Format::NAMES, Format::from_name))]
    format: Option<Format>,

    /// Keep the ends as recorded, or turn periods so that home always defends the left
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = named(Orient::NAMES, Orient::from_name))]
    orient: Option<Orient>,

    /// The unit of a table's coordinates
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = named(Unit::NAMES, Unit::from_name))]
    units: Option<Unit>,

    /// Where a table's coordinates are zero. y grows downwards from top-left, and upwards otherwise
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = named(Origin::NAMES, Origin::from_name))]
    origin: Option<Origin>,

    /// Frames a second, for files that count frames
    #[arg(long, help_heading = HEADING, value_name = "HZ", value_parser = rate)]
    rate: Option<f64>,

    /// The pitch's size in metres, such as 105x68
    #[arg(long, help_heading = HEADING, value_name = "LxW", value_parser = pitch)]
    pitch: Option<Vec2>,

    /// For a table, the home team's name, or its players' ids
    #[arg(long, help_heading = HEADING, value_name = "NAME|ID,…", value_delimiter = ',')]
    home: Vec<String>,

    /// Which clip of a Last Row file that holds several, by name or number
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    play: Option<String>,
}

const HEADING: &str = "Tracking files";

impl ImportFlags {
    /// Whether `sources` are for an importer.
    pub fn claims(&self, sources: &[String]) -> bool {
        self.format.is_some() || touchline_import::is_delivery(sources)
    }

    pub fn are_given(&self) -> bool {
        *self != Self::default()
    }

    pub fn open(&self, sources: &[String]) -> Feed {
        let Self { format, orient, units: unit, origin, rate, pitch, home, play } = self.clone();
        let options = Options::default()
            .with_format(format)
            .with_orient(orient)
            .with_unit(unit)
            .with_origin(origin)
            .with_rate(rate)
            .with_pitch(pitch)
            .with_home(home)
            .with_play(play);
        let paths = sources.to_vec();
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
                Err(error) => _ = sender.send(Update::Failed(FeedError::Source(error.into()))),
            }
        })
    }
}

fn named<T: Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
    from_name: fn(&str) -> Option<T>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names)
        .try_map(move |name| from_name(&name).ok_or("that is not one of the values"))
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|rate| (0.1..=1000.0).contains(rate))
        .ok_or("give a rate from 0.1 to 1000, such as 25")
}

fn pitch(text: &str) -> Result<Vec2, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| FIELD_SIDE_METRES.contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(length, width)| Some(Vec2::new(side(length)?, side(width)?)));
    size.ok_or("give a length and a width from 5 to 300 m, such as 105x68")
}
