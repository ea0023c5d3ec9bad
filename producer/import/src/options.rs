//! What the user can say about a delivery that its files do not.

use glam::Vec2;

/// Declares an enum with the names that the command line gives its values.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($(#[$value_doc:meta])* $value:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum $name { $($(#[$value_doc])* $value,)* }

        impl $name {
            pub const NAMES: &[&str] = &[$($text),*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            pub fn from_name(name: &str) -> Option<Self> {
                [$(Self::$value),*].into_iter().find(|value| value.name().eq_ignore_ascii_case(name))
            }
        }
    };
}

named! {
    /// A family of files. Versions and encodings within one are told apart by content.
    Format {
        Metrica = "metrica",
        Epts = "epts",
        Tracab = "tracab",
        SecondSpectrum = "secondspectrum",
        SkillCorner = "skillcorner",
        Sportec = "sportec",
        Pff = "pff",
        StatsPerform = "statsperform",
        LastRow = "lastrow",
        StatsBomb = "statsbomb",
        Table = "table",
    }
}

named! {
    /// Which way round the periods are played.
    Orient {
        Recorded = "recorded",
        /// Home defends −x in every period.
        HomeLeft = "home-left",
    }
}

named! {
    /// The unit of a source's coordinates.
    Unit {
        Metres = "m",
        Centimetres = "cm",
        Millimetres = "mm",
        Feet = "ft",
        Yards = "yd",
        /// 0 to 1 along each side of the pitch.
        Fraction = "fraction",
        /// 0 to 100 along each side of the pitch.
        Percent = "percent",
    }
}

named! {
    /// Where a source's coordinates are zero.
    Origin {
        Centre = "centre",
        /// With y growing upwards.
        BottomLeft = "bottom-left",
        /// With y growing downwards.
        TopLeft = "top-left",
    }
}

impl Format {
    pub fn title(self) -> &'static str {
        match self {
            Self::Metrica => "Metrica CSV",
            Self::Epts => "FIFA EPTS",
            Self::Tracab => "Tracab",
            Self::SecondSpectrum => "Second Spectrum",
            Self::SkillCorner => "SkillCorner",
            Self::Sportec => "Sportec",
            Self::Pff => "PFF FC",
            Self::StatsPerform => "Stats Perform",
            Self::LastRow => "Last Row",
            Self::StatsBomb => "StatsBomb",
            Self::Table => "plain table",
        }
    }
}

#[derive(Clone, Debug, Default, derive_setters::Setters)]
#[setters(prefix = "with_")]
#[non_exhaustive]
pub struct Options {
    /// Read the files as this, whatever they look like.
    pub format: Option<Format>,
    pub orient: Option<Orient>,
    /// For tables, and for EPTS files that are not normalised.
    pub unit: Option<Unit>,
    pub origin: Option<Origin>,
    /// Frames a second, for sources that count frames.
    pub rate: Option<f64>,
    /// Length and width in metres. Replaces the size in the files.
    pub pitch: Option<Vec2>,
    /// For a table, the home team: its name, or the ids of its players.
    pub home: Vec<String>,
    /// Which clip of a Last Row file that holds several.
    pub play: Option<String>,
}
