//! The values that flags take by name.

/// Declares an enum with the names that the command line gives its values.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($(#[$value_doc:meta])* $value:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum $name { $($(#[$value_doc])* $value,)* }

        impl $name {
            pub const NAMES: &[&str] = &[$($text),*];
            pub(crate) const ALL: &[Self] = &[$(Self::$value),*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.name().eq_ignore_ascii_case(name))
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
        Databallpy = "databallpy",
        /// The Common Data Format.
        Cdf = "cdf",
        Signality = "signality",
        Respovision = "respovision",
        Opta = "opta",
        HawkEye = "hawkeye",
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
        /// The centre spot, with y growing downwards.
        CentreDown = "centre-down",
    }
}

named! {
    /// The axis that runs from goal to goal. With y, the two are swapped before the origin applies.
    Along {
        X = "x",
        Y = "y",
    }
}

named! {
    TimeUnit {
        Seconds = "s",
        Milliseconds = "ms",
        Microseconds = "us",
        Nanoseconds = "ns",
        Minutes = "min",
        /// As a spreadsheet keeps times and dates.
        Days = "days",
    }
}

named! {
    /// The team whose positions are turned by 180°, in a table where both attack the same way.
    Turn {
        Neither = "none",
        Home = "home",
        Away = "away",
    }
}

named! {
    /// What a table's ids stand for.
    Ids {
        Players = "players",
        /// A video tracker's, which change whenever it loses someone.
        Tracks = "tracks",
    }
}

named! {
    /// The role of a table's column.
    Column {
        Time = "time",
        Frame = "frame",
        Period = "period",
        Team = "team",
        Player = "player",
        Name = "name",
        Number = "number",
        Position = "position",
        /// Player, goalkeeper, referee or ball.
        Class = "class",
        X = "x",
        Y = "y",
        Z = "z",
        Latitude = "latitude",
        Longitude = "longitude",
        BallX = "ball-x",
        BallY = "ball-y",
        BallZ = "ball-z",
        /// Whether the ball is in play.
        Live = "live",
        Possession = "possession",
        /// Whether a person's position is a guess.
        Estimated = "estimated",
    }
}

impl TimeUnit {
    pub(crate) fn seconds(self) -> f64 {
        match self {
            Self::Seconds => 1.0,
            Self::Milliseconds => 1e-3,
            Self::Microseconds => 1e-6,
            Self::Nanoseconds => 1e-9,
            Self::Minutes => 60.0,
            Self::Days => 86_400.0,
        }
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
            Self::Databallpy => "DataBallPy",
            Self::Cdf => "Common Data Format",
            Self::Signality => "Signality",
            Self::Respovision => "Respovision",
            Self::Opta => "Opta",
            Self::HawkEye => "Hawk-Eye",
        }
    }

    /// It has events and no tracking, so positions are estimated.
    pub(crate) fn is_reconstructed(self) -> bool {
        matches!(self, Self::StatsBomb | Self::Opta)
    }
}
