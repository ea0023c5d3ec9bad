//! `event.*`: what happened, and when.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::lenient::{optional_vec3, or_default, vec2_field, vec3_field, whole_field};
use super::{Extra, Id};
use crate::Millis;

/// Something that happened at time `t`.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub t: Millis,
    pub kind: EventKind,
    pub extra: Extra,
}

impl Event {
    /// An event with no unknown fields.
    pub fn new(t: Millis, kind: EventKind) -> Self {
        Self { t, kind, extra: Extra::new() }
    }

    /// `x_xg`: the provider's chance that a shot scores.
    pub fn stated_xg(&self) -> Option<f32> {
        Some(self.extra.get("x_xg")?.as_f64()? as f32).filter(|xg| (0.0..=1.0).contains(xg))
    }
}

/// What happened. Players and teams are named by their ids in `match.init`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
#[non_exhaustive]
pub enum EventKind {
    #[serde(rename = "event.kickoff")]
    Kickoff { team: Id },
    #[serde(rename = "event.pass")]
    Pass {
        from: Id,
        #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
        to: Option<Id>,
        #[serde(deserialize_with = "vec2_field")]
        target: Vec2,
        #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
        success: Option<bool>,
    },
    #[serde(rename = "event.shot")]
    Shot {
        player: Id,
        #[serde(deserialize_with = "vec3_field")]
        target: Vec3,
        on_target: bool,
        #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
        saved: Option<bool>,
    },
    #[serde(rename = "event.goal")]
    Goal {
        /// Empty if the producer left it out: the goal still counts.
        #[serde(default, deserialize_with = "or_default")]
        player: Id,
        /// The side credited.
        team: Id,
        #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
        assist: Option<Id>,
        #[serde(rename = "x_own_goal", default, deserialize_with = "or_default")]
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        own_goal: bool,
    },
    #[serde(rename = "event.tackle")]
    Tackle { player: Id, victim: Id, success: bool },
    #[serde(rename = "event.foul")]
    Foul {
        player: Id,
        #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
        victim: Option<Id>,
        severity: Severity,
    },
    #[serde(rename = "event.save")]
    Save { keeper: Id },
    #[serde(rename = "event.out_of_bounds")]
    OutOfBounds {
        #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
        touched_by: Option<Id>,
        restart: Restart,
    },
    #[serde(rename = "event.substitution")]
    Substitution { team: Id, player_in: Id, player_out: Id },
    #[serde(rename = "event.score_change")]
    ScoreChange {
        #[serde(deserialize_with = "whole_field")]
        home: u32,
        #[serde(deserialize_with = "whole_field")]
        away: u32,
    },
    #[serde(rename = "event.period_start")]
    PeriodStart {
        #[serde(deserialize_with = "whole_field")]
        period: u8,
    },
    #[serde(rename = "event.period_end")]
    PeriodEnd {
        #[serde(deserialize_with = "whole_field")]
        period: u8,
    },
    #[serde(rename = "event.match_end")]
    MatchEnd,
    #[serde(rename = "event.penalty_shootout_start")]
    ShootoutStart,
    #[serde(rename = "event.penalty_attempt")]
    PenaltyAttempt {
        player: Id,
        team: Id,
        outcome: PenaltyOutcome,
        #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
        keeper: Option<Id>,
        #[serde(default, deserialize_with = "optional_vec3", skip_serializing_if = "Option::is_none")]
        target: Option<Vec3>,
    },
    #[serde(rename = "event.penalty_shootout_end")]
    ShootoutEnd { winner: Id, score: ShootoutScore },
    #[serde(rename = "event.commentary")]
    Commentary {
        text: String,
        #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
        speaker: Option<String>,
        #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
        voice_id: Option<String>,
        #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
        audio_uri: Option<String>,
    },
    #[serde(rename = "event.x_offside")]
    Offside { player: Id },
    /// A provider's event that the spec has no type for. `name` is like `pressure` or `blocked-pass`.
    #[serde(rename = "event.x_action")]
    Action { player: Id, name: String },
}

impl EventKind {
    /// The message's `type`, such as `event.goal`.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Kickoff { .. } => "event.kickoff",
            Self::Pass { .. } => "event.pass",
            Self::Shot { .. } => "event.shot",
            Self::Goal { .. } => "event.goal",
            Self::Tackle { .. } => "event.tackle",
            Self::Foul { .. } => "event.foul",
            Self::Save { .. } => "event.save",
            Self::OutOfBounds { .. } => "event.out_of_bounds",
            Self::Substitution { .. } => "event.substitution",
            Self::ScoreChange { .. } => "event.score_change",
            Self::PeriodStart { .. } => "event.period_start",
            Self::PeriodEnd { .. } => "event.period_end",
            Self::MatchEnd => "event.match_end",
            Self::ShootoutStart => "event.penalty_shootout_start",
            Self::PenaltyAttempt { .. } => "event.penalty_attempt",
            Self::ShootoutEnd { .. } => "event.penalty_shootout_end",
            Self::Commentary { .. } => "event.commentary",
            Self::Offside { .. } => "event.x_offside",
            Self::Action { .. } => "event.x_action",
        }
    }

    /// The player who acted, if the event has one.
    pub fn actor(&self) -> Option<&Id> {
        match self {
            Self::Pass { from: player, .. }
            | Self::Shot { player, .. }
            | Self::Goal { player, .. }
            | Self::Tackle { player, .. }
            | Self::Foul { player, .. }
            | Self::Save { keeper: player }
            | Self::Substitution { player_in: player, .. }
            | Self::PenaltyAttempt { player, .. }
            | Self::Action { player, .. }
            | Self::Offside { player } => Some(player),
            Self::OutOfBounds { touched_by, .. } => touched_by.as_ref(),
            _ => None,
        }
    }

    /// Applies `map` to each coordinate of the event's target.
    pub fn map_coordinates(&mut self, map: impl Fn(f32) -> f32) {
        match self {
            Self::Pass { target, .. } => *target = target.map(map),
            Self::Shot { target, .. } | Self::PenaltyAttempt { target: Some(target), .. } => {
                *target = target.map(map);
            }
            _ => {}
        }
    }
}

/// The card that a foul earned, if any.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Soft,
    Yellow,
    Red,
    #[serde(untagged)]
    Other(String),
}

/// How play resumes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Restart {
    ThrowIn,
    Corner,
    GoalKick,
    FreeKick,
    Penalty,
    #[serde(untagged)]
    Other(String),
}

/// What came of a penalty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PenaltyOutcome {
    Scored,
    Missed,
    Saved,
    #[serde(untagged)]
    Other(String),
}

/// The kicks that each side scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShootoutScore {
    #[serde(deserialize_with = "whole_field")]
    pub home: u32,
    #[serde(deserialize_with = "whole_field")]
    pub away: u32,
}
