//! What the user has chosen to see.

use std::collections::BTreeSet;

use touchline_analysis::{Filter, Possession, Settings};
use touchline_model::Side;
use touchline_scene::Cast;

use crate::palette::Palette;
use crate::{Overlay, Style};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Options {
    pub overlays: BTreeSet<Overlay>,
    pub style: Style,
    pub safe_colors: bool,
    /// The team that is kept attacking to the right.
    pub rightward: Option<Side>,
    /// Whose heat map and pass network are shown.
    pub team: Side,
    pub trail_secs: f32,
    pub trails_ahead: bool,
    /// Cones of vision for the selected players.
    pub cones: bool,
    pub drawings: bool,
    pub extent: Extent,
    /// The ends of the marked range, in stream milliseconds.
    pub marks: (Option<f64>, Option<f64>),
    pub filter: Filter,
    pub settings: Settings,
}

/// The range that aggregates cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Match,
    Period,
    SoFar,
    LastFiveMinutes,
    Marked,
}

impl Extent {
    pub const ALL: [Self; 5] = [Self::Match, Self::Period, Self::SoFar, Self::LastFiveMinutes, Self::Marked];

    pub fn title(self) -> &'static str {
        ["Whole match", "This period", "So far", "Last 5 minutes", "Marked range"][self as usize]
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            overlays: BTreeSet::new(),
            style: Style::default(),
            safe_colors: false,
            rightward: None,
            team: Side::Home,
            trail_secs: 5.0,
            trails_ahead: false,
            cones: false,
            drawings: true,
            extent: Extent::Match,
            marks: (None, None),
            filter: Filter::default(),
            settings: Settings::default(),
        }
    }
}

impl Options {
    pub fn palette(&self, style: Style, cast: &Cast) -> Palette {
        Palette::new(style, (!self.safe_colors).then(|| Side::BOTH.map(|side| cast.team_kit(side).shirt)))
    }

    /// The marked range, with a missing end taken from `span`.
    pub fn marked(&self, span: (f64, f64)) -> Option<(f64, f64)> {
        let (from, to) = (self.marks.0.unwrap_or(span.0), self.marks.1.unwrap_or(span.1));
        (self.marks != (None, None)).then(|| (from.min(to), from.max(to)))
    }

    /// Which line height is meant.
    pub fn line_words(&self) -> String {
        match self.settings.line_players {
            1 => "deepest".to_owned(),
            count => format!("back {count}"),
        }
    }

    /// The range and filters in words, for a legend.
    pub fn scope_words(&self) -> String {
        let possession = match self.filter.possession {
            Possession::Any => "",
            Possession::In => ", in possession",
            Possession::Out => ", out of possession",
        };
        format!(
            "{}{}{possession}",
            self.extent.title(),
            if self.filter.live_only { ", live ball" } else { "" }
        )
    }
}
