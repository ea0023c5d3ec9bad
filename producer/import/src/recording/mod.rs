//! A match as its provider recorded it: what every reader fills in, and all that the later stages see.

mod axes;
mod frame;
mod joints;
mod roster;
mod spool;
mod team_sheet;

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use glam::{Vec2, Vec3};
use touchline_model::{Anim, Color, EventKind, Extra, Id, Kit, Millis, Severity, Side, Warnings};

pub use axes::Axes;
pub use frame::{Frame, Placed, Posed};
pub use joints::{JointName, Joints};
pub use roster::{Person, Roster, Who};
pub use spool::{Cursor, Spool};
pub use team_sheet::TeamSheet;

use crate::error::{ImportError, Result};
use crate::limits::{Limit, MAX_EVENTS};
use crate::value;
use crate::{Options, Reading};

const DEFAULT_PITCH: Vec2 = touchline_model::Pitch::STANDARD.size;
pub const SHOOTOUT: u8 = 5;
const MAX_CARD_DELAY_MS: Millis = 60_000;
const MAX_ACTION_CHARS: usize = 40;

/// An event, on the same clock as the frames of its period, with its target in centred metres.
#[derive(Clone, Debug)]
pub struct Happening {
    pub period: u8,
    pub t: Millis,
    pub kind: EventKind,
    /// How the ball was played, where that was not with the foot.
    pub pose: Option<Anim>,
    /// Worked out from positions, and not given by the provider.
    pub is_derived: bool,
    pub extra: Extra,
}

impl Happening {
    /// Adds what the provider says of a shot.
    pub fn describe_shot(&mut self, xg: Option<f64>, is_blocked: bool) {
        let xg = xg.filter(|xg| (0.0..=1.0).contains(xg));
        self.extra.extend(xg.map(|xg| ("x_xg".to_owned(), ((xg * 1e4).round() / 1e4).into())));
        self.extra.insert("x_blocked".to_owned(), is_blocked.into());
    }

    /// Turns its target by 180° if `sign` is −1.
    pub fn turn(&mut self, sign: f32) {
        match &mut self.kind {
            EventKind::Pass { target, .. } => *target *= sign,
            EventKind::Shot { target, .. } | EventKind::PenaltyAttempt { target: Some(target), .. } => {
                *target *= Vec3::new(sign, sign, 1.0);
            }
            _ => {}
        }
    }
}

pub struct Recording {
    pub options: Options,
    pub match_id: String,
    pub kick_off: Option<DateTime<Utc>>,
    pub venue: String,
    pub competition: String,
    pub pitch: Vec2,
    pub teams: [TeamSheet; 2],
    pub roster: Roster,
    /// Takes the frames' coordinates to centred metres.
    pub axes: Axes,
    pub frames: Spool,
    /// When each period starts, on the frames' clock. 0 if absent.
    pub period_starts: BTreeMap<u8, Millis>,
    /// Set when the frames' clock is the frame number over this rate, so that events can be given by frame.
    pub frame_rate: Option<f64>,
    pub events: Vec<Happening>,
    /// Whether the events include all goals, even if that is none.
    pub knows_goals: bool,
    /// The events were timed by eye, so are moved to the touches that they describe.
    pub has_loose_event_times: bool,
    /// The events' targets have home attacking +x in every period, whichever way the tracking has it.
    pub has_events_with_home_left: bool,
    /// The final score in the metadata.
    pub stated_score: Option<[u32; 2]>,
    /// For each goal in the metadata, who scored and the side credited.
    pub stated_scorers: Vec<(Who, Side)>,
    /// How long the metadata says that the periods last, together.
    pub stated_play_ms: Option<Millis>,
    /// Ids were joined from a video tracker's, so one coming or going is no substitution.
    pub has_joined_tracks: bool,
    /// Worn sensors, which follow one team and no ball.
    pub is_one_team: bool,
    pub reading: Option<Reading>,
    pub warnings: Warnings,
}

impl Recording {
    pub fn new(options: &Options, frames: Spool) -> Self {
        let team = |name: &str, shirt, shorts| {
            let mut team =
                TeamSheet { name: name.to_owned(), short_name: String::new(), kit: Kit::default() };
            team.dress(Some(Color::hex(shirt)), Some(Color::hex(shorts)), None);
            team
        };
        Self {
            options: options.clone(),
            match_id: String::new(),
            kick_off: None,
            venue: String::new(),
            competition: String::new(),
            pitch: options.pitch.unwrap_or(DEFAULT_PITCH),
            teams: [team("Home", 0xC8102E, 0xF4F4F4), team("Away", 0xF4F4F4, 0x16264C)],
            roster: Roster::default(),
            axes: Axes::METRES,
            frames,
            period_starts: BTreeMap::new(),
            frame_rate: None,
            events: Vec::new(),
            knows_goals: false,
            has_loose_event_times: false,
            has_events_with_home_left: false,
            stated_score: None,
            stated_scorers: Vec::new(),
            stated_play_ms: None,
            has_joined_tracks: false,
            is_one_team: false,
            reading: None,
            warnings: Warnings::default(),
        }
    }

    /// Takes the files' pitch size, unless the user gave one.
    pub fn set_pitch(&mut self, size: Option<Vec2>) {
        match size {
            _ if self.options.pitch.is_some() => {}
            Some(size) if size.to_array().iter().all(|side| (10.0..=200.0).contains(side)) => {
                self.pitch = size
            }
            Some(size) => self.warnings.add("implausible pitch size", None, || {
                format!("the files say {} x {} m, so 105 x 68 is used; give it with --pitch", size.x, size.y)
            }),
            None => self.warnings.advise("the files give no pitch size", None, || {
                "105 x 68 m is assumed; give another with --pitch".to_owned()
            }),
        }
    }

    pub fn state_score(&mut self, home: Option<f64>, away: Option<f64>) {
        let goals =
            |goals: Option<f64>| goals.filter(|goals| (0.0..100.0).contains(goals)).map(|goals| goals as u32);
        self.stated_score = goals(home).zip(goals(away)).map(Into::into).or(self.stated_score);
    }

    /// Makes frame numbers the clock, at the user's rate or else the files'. Returns the rate.
    pub fn count_frames_at(&mut self, rate: Option<f64>) -> Result<f64> {
        self.frame_rate = self.options.rate.or(rate).filter(|rate| (0.1..=1000.0).contains(rate));
        self.frame_rate.ok_or_else(|| {
            let why = "the files number their frames but give no usable frame rate; give it with --rate, such as --rate 25";
            ImportError::Unusable(why.into())
        })
    }

    #[inline]
    pub fn limit_passed(&self) -> Option<Limit> {
        let people = self.roster.has_overflowed.then_some(Limit::People);
        people.or(self.frames.limit_passed).or((self.events.len() > MAX_EVENTS).then_some(Limit::Events))
    }

    /// The period being played at `t`, for a clock that runs on through the match.
    pub fn period_at(&self, t: Millis) -> u8 {
        self.period_starts.iter().rfind(|&(_, &start)| start <= t).map_or(1, |(&period, _)| period)
    }

    pub fn happen(&mut self, period: u8, t: Millis, kind: EventKind) -> &mut Happening {
        self.events.push_mut(Happening {
            period,
            t,
            kind,
            pose: None,
            is_derived: false,
            extra: Extra::new(),
        })
    }

    /// Keeps an event that the spec has no type for, under the provider's word for it in one spelling.
    pub fn act(&mut self, period: u8, t: Millis, player: Id, word: &str) {
        let (mut name, mut previous) = (String::new(), ' ');
        for letter in word.chars().take(MAX_ACTION_CHARS) {
            let starts_word = !previous.is_alphanumeric() || previous.is_lowercase() && letter.is_uppercase();
            if letter.is_alphanumeric() {
                name.extend((starts_word && !name.is_empty()).then_some('-'));
                name.extend(letter.to_lowercase());
            }
            previous = letter;
        }
        let name = if name == "ball-recovery" { "recovery".to_owned() } else { name };
        if !name.is_empty() {
            self.happen(period, t, EventKind::Action { player, name });
        }
    }

    /// Shows a card: for the player's foul just before it, or else for an offence of its own.
    pub fn book(&mut self, period: u8, t: Millis, offender: Id, card: Severity) {
        let is_recent = |event: &&mut Happening| {
            event.period == period && (0..=MAX_CARD_DELAY_MS).contains(&(t - event.t))
        };
        for event in self.events.iter_mut().rev().take(20).filter(is_recent) {
            if let EventKind::Foul { player, severity: severity @ Severity::Soft, .. } = &mut event.kind
                && *player == offender
            {
                *severity = card;
                return;
            }
        }
        self.happen(period, t, EventKind::Foul { player: offender, victim: None, severity: card });
    }

    /// Passes on what `word` was taken to mean, with a warning if it is not blank and meant nothing.
    #[inline]
    pub fn understood<T>(&mut self, what: &str, word: &str, meaning: Option<T>) -> Option<T> {
        if meaning.is_none() && !value::is_blank(word) {
            self.warnings.add(&format!("ignored an unknown {what}"), None, || value::quoted(word));
        }
        meaning
    }

    pub fn possession(&mut self, word: &str) -> Option<Side> {
        self.understood("side in possession", word, value::side(word))
    }

    pub fn is_live(&mut self, word: &str) -> Option<bool> {
        self.understood("ball status", word, value::truth(word))
    }

    pub fn side_called(&self, name: &str) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.teams[side.index()].name.eq_ignore_ascii_case(name))
    }

    pub fn team(&mut self, side: Side) -> &mut TeamSheet {
        &mut self.teams[side.index()]
    }
}

pub fn team_id(side: Side) -> Id {
    side.name().into()
}

/// Whole milliseconds, kept small enough that sums of them cannot overflow.
pub fn millis(seconds: f64) -> Millis {
    (seconds * 1000.0).clamp(-1e15, 1e15).round() as Millis
}

/// What the match clock shows as `period` starts.
pub fn clock_at_start(period: u8) -> Millis {
    let minutes = touchline_model::Periods::Halves.minutes(period.clamp(1, SHOOTOUT - 1)).unwrap_or_default();
    Millis::from(if period >= SHOOTOUT { minutes.end } else { minutes.start }) * 60_000
}
