//! A playlist: clips from any number of matches, in the order in which a coach is to see them.

mod file;
mod matching;
mod sportscode;
mod xml;

use serde::{Deserialize, Serialize};
use touchline_model::{Millis, Side, Timeline};

pub use file::{MAX_PLAYLIST_BYTES, PlaylistError};
pub use sportscode::VideoOffsets;
pub(crate) use xml::escaped;

use crate::{Likeness, Moment, team_name};

const CARD_SECS: f64 = 2.0;
const FREEZE_SECS: f32 = 3.0;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Playlist {
    /// Shown on a card of its own, if there is one.
    pub title: String,
    pub clips: Vec<PlaylistClip>,
}

/// Unknown fields are refused, because saving would drop them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PlaylistClip {
    /// Stream milliseconds.
    pub from: Millis,
    pub to: Millis,
    /// A clip with a title is announced by a card.
    #[serde(default)]
    pub title: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// What opens its match: paths or a URL, and then any flags such as `--rate=25`. With none,
    /// it is of whichever match the playlist is used with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub source: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub match_id: String,
    /// The teams and the clock, for a list in which its match is not open.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// As `--camera`, `--follow` and `--overlay` take them. `None` leaves what is in force.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub camera: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follow: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overlays: Option<Vec<String>>,
    /// Leaves out the drawings in the match's notes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_drawings: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub freezes: Vec<Freeze>,
}

/// The picture at `t`, held for `secs`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Freeze {
    pub t: Millis,
    pub secs: f32,
}

/// A part of what is shown for a clip. The window and the video both follow these.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    pub from: Millis,
    pub secs: f64,
    /// Otherwise the match stands still at `from`.
    pub is_moving: bool,
    /// A heading and a line under it, which cover the picture.
    pub card: Option<[String; 2]>,
}

impl Playlist {
    /// The steps of one clip, after the playlist's own card if it is the first.
    pub fn steps(&self, index: usize, timeline: &Timeline) -> Vec<Step> {
        let Some(clip) = self.clips.get(index) else { return Vec::new() };
        let still = |from, secs, card| Step { from, secs, is_moving: false, card };
        let (count, mut steps) = (self.clips.len(), Vec::new());
        if index == 0 && !self.title.trim().is_empty() {
            let length = format!("{count} clip{}", if count == 1 { "" } else { "s" });
            steps.push(still(clip.from, CARD_SECS, Some([self.title.clone(), length])));
        }
        if !clip.title.trim().is_empty() {
            let line = format!("{} of {count}  ·  {}", index + 1, label(timeline, clip.from));
            steps.push(still(clip.from, CARD_SECS, Some([clip.title.clone(), line])));
        }
        let mut freezes: Vec<_> = clip.freezes.iter().filter(|freeze| clip.covers(freeze.t)).collect();
        freezes.sort_by_key(|freeze| freeze.t);
        let mut from = clip.from;
        for (t, secs) in freezes.iter().map(|freeze| (freeze.t, freeze.secs)).chain([(clip.to, 0.0)]) {
            steps.push(Step { from, secs: (t - from) as f64 / 1000.0, is_moving: true, card: None });
            steps.push(still(t, secs.into(), None));
            from = t;
        }
        steps.retain(|step| step.secs > 0.0);
        steps
    }

    /// About how long it lasts, with its cards and freeze-frames.
    pub fn secs(&self) -> f64 {
        let card = |title: &str| if title.trim().is_empty() { 0.0 } else { CARD_SECS };
        let clip = |clip: &PlaylistClip| {
            let frozen: f32 = clip.freezes.iter().filter(|it| clip.covers(it.t)).map(|it| it.secs).sum();
            card(&clip.title) + (clip.to - clip.from) as f64 / 1000.0 + f64::from(frozen)
        };
        card(&self.title) + self.clips.iter().map(clip).sum::<f64>()
    }
}

impl PlaylistClip {
    pub fn new(timeline: &Timeline, source: &[String], (from, to): (Millis, Millis), title: String) -> Self {
        Self {
            from,
            to: to.max(from + 1),
            title,
            source: source.to_vec(),
            match_id: timeline.init().match_id.to_string(),
            label: label(timeline, from),
            ..Self::default()
        }
    }

    /// Tagged with its kind, team, players and outcome.
    pub fn of_moment(timeline: &Timeline, source: &[String], moment: &Moment) -> Self {
        let mut tags = vec![moment.kind.title(), format!("Team: {}", team_name(timeline, moment.side))];
        tags.extend(moment.players.iter().map(|&ix| format!("Player: {}", timeline.person(ix).player.name)));
        tags.extend(moment.ending.map(|ending| format!("Outcome: {}", ending.words())));
        Self { tags, ..Self::new(timeline, source, (moment.from, moment.to), moment.title()) }
    }

    pub fn of_likeness(timeline: &Timeline, source: &[String], likeness: &Likeness) -> Self {
        let team = team_name(timeline, likeness.situation.side);
        let tags = vec!["Similar".to_owned(), format!("Team: {team}")];
        Self { tags, ..Self::new(timeline, source, likeness.span(timeline), likeness.title(timeline)) }
    }

    pub fn covers(&self, t: Millis) -> bool {
        (self.from..=self.to).contains(&t)
    }

    /// Adds a freeze-frame, unless there is one at about that time.
    pub fn freeze_at(&mut self, t: Millis) {
        if self.covers(t) && self.freezes.iter().all(|freeze| freeze.t.abs_diff(t) > 20) {
            let place = self.freezes.partition_point(|freeze| freeze.t < t);
            self.freezes.insert(place, Freeze { t, secs: FREEZE_SECS });
        }
    }
}

/// Such as `Harbour v Athletic`.
pub fn match_name(timeline: &Timeline) -> String {
    let [home, away] = Side::BOTH.map(|side| team_name(timeline, side));
    touchline_model::printable(&format!("{home} v {away}")).into_owned()
}

fn label(timeline: &Timeline, t: Millis) -> String {
    format!("{}  ·  {}", match_name(timeline), timeline.clock_at(t as f64))
}
