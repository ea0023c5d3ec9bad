//! What the user is looking for, and what has been found in this match.

use glam::Vec2;
use touchline_analysis::{
    Likeness, MomentKind, MomentList, PlaylistClip, Query, Settings, Situation, Thresholds, event_kinds,
};
use touchline_model::{Millis, Side, Timeline};

const LIKE_COUNT: usize = 12;

#[derive(Default)]
pub(crate) struct Search {
    pub wanted: Wanted,
    pub query: Query,
    pub thresholds: Thresholds,
    list: MomentList,
    /// The data's revision, and what was asked of it.
    listed_for: Option<(u64, Wanted, Thresholds, Settings)>,
    filtered_for: Option<Query>,
    hits: Vec<Hit>,
    event_kinds: (usize, Vec<MomentKind>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Wanted {
    #[default]
    Nothing,
    Kind(MomentKind),
    Like(Situation),
}

/// One result.
pub(crate) struct Hit {
    pub t: Millis,
    pub from: Millis,
    pub side: Side,
    pub words: String,
    /// Where it happens and where it goes, with its team attacking +x.
    pub place: Option<Vec2>,
    pub end: Option<Vec2>,
    pub origin: Origin,
}

pub(crate) enum Origin {
    /// A place in the list of moments.
    Moment(usize),
    Likeness(Likeness),
}

impl Search {
    /// Moments are in order of time, and like situations best first.
    pub fn hits(&self) -> &[Hit] {
        &self.hits
    }

    /// The kinds that every match has, and then this one's own events.
    pub fn kinds(&mut self, timeline: &Timeline) -> Vec<MomentKind> {
        if self.event_kinds.0 != timeline.events().len() {
            self.event_kinds = (timeline.events().len(), event_kinds(timeline));
        }
        MomentKind::all().chain(self.event_kinds.1.iter().cloned()).collect()
    }

    /// Looks again if the question has changed, or the data's `revision` has.
    pub fn follow(&mut self, timeline: &Timeline, revision: u64, settings: &Settings) {
        let asked = Some((revision, self.wanted.clone(), self.thresholds, *settings));
        if self.listed_for != asked {
            if let Wanted::Kind(kind) = &self.wanted {
                self.list.update(timeline, kind, &self.thresholds, settings);
            }
            (self.listed_for, self.filtered_for) = (asked, None);
        }
        if self.filtered_for.replace(self.query) != Some(self.query) {
            self.hits = match &self.wanted {
                Wanted::Nothing => Vec::new(),
                Wanted::Kind(_) => self.moments(timeline),
                Wanted::Like(situation) => self.likenesses(timeline, situation),
            };
        }
    }

    pub fn clip_of(&self, hit: &Hit, timeline: &Timeline, source: &[String]) -> PlaylistClip {
        match &hit.origin {
            Origin::Moment(index) => PlaylistClip::of_moment(timeline, source, &self.list.moments()[*index]),
            Origin::Likeness(likeness) => PlaylistClip::of_likeness(timeline, source, likeness),
        }
    }

    fn moments(&self, timeline: &Timeline) -> Vec<Hit> {
        let all = self.list.moments().iter().enumerate();
        all.filter(|(_, moment)| self.query.admits(moment, timeline.pitch()))
            .map(|(index, moment)| {
                let ending = moment.ending.map(|ending| format!(" ({})", ending.words())).unwrap_or_default();
                Hit {
                    t: moment.t,
                    from: moment.from,
                    side: moment.side,
                    words: format!(
                        "{}{}{ending}",
                        if moment.is_estimated { "~ " } else { "" },
                        moment.detail
                    ),
                    place: moment.place,
                    end: moment.end,
                    origin: Origin::Moment(index),
                }
            })
            .collect()
    }

    fn likenesses(&self, timeline: &Timeline, situation: &Situation) -> Vec<Hit> {
        let admits = |t, side| !situation.is_same_play(t) && self.query.admits_time_and_side(t, side);
        let hit = |likeness: Likeness| Hit {
            t: likeness.situation.t,
            from: likeness.span(timeline).0,
            side: likeness.situation.side,
            words: likeness.title(timeline),
            place: Some(likeness.situation.ball.0),
            end: None,
            origin: Origin::Likeness(likeness),
        };
        situation.find_like(timeline, LIKE_COUNT, admits).into_iter().map(hit).collect()
    }
}

impl Hit {
    /// A paused viewer is taken to the instant, and a playing one to what leads up to it.
    pub fn arrival(&self, is_paused: bool) -> f64 {
        (if is_paused { self.t } else { self.from }) as f64
    }
}
