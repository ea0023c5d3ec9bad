//! The strict shape of every message.

use crate::{Anim, KitPattern};

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Text,
    PlayerId,
    TeamId,
    Semver,
    DateTime,
    Color,
    Bool,
    Number,
    Positive,
    Fraction,
    /// A whole number no smaller than this.
    Whole(u64),
    Point(usize),
    OneOf(&'static [&'static str]),
    Object(&'static [Field]),
    List(&'static Shape),
    Pair(&'static Shape),
    /// An object of strings and numbers.
    Meta,
    /// A skeleton's coordinates.
    Joints,
}

pub(crate) struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub required: bool,
}

const fn must(name: &'static str, shape: Shape) -> Field {
    Field { name, shape, required: true }
}

const fn may(name: &'static str, shape: Shape) -> Field {
    Field { name, shape, required: false }
}

use Shape::*;

const T: Field = must("t", Whole(0));

const SPORTS: &[&str] = &[
    "soccer",
    "rugby_union",
    "rugby_league",
    "basketball",
    "american_football",
    "australian_rules",
    "field_hockey",
];

const FIELD: Shape = Object(&[
    must("length", Positive),
    must("width", Positive),
    must("units", OneOf(&["m", "ft"])),
    may("surface", OneOf(&["grass", "synthetic", "court", "clay", "ice"])),
]);

const fn kit(keeper: Shape) -> [Field; 12] {
    [
        must("primary", Color),
        must("secondary", Color),
        may("text", Color),
        may("pattern", OneOf(KitPattern::NAMES)),
        may("pattern_color", Color),
        may("sleeves", Color),
        may("shorts", Color),
        may("socks", Color),
        may("trim", Color),
        may("sponsor", Text),
        may("crest_uri", Text),
        may("goalkeeper", keeper),
    ]
}

/// A keeper's kit has no keeper's kit.
const KEEPER_KIT: &[Field] = kit(Bool).split_at(11).0;
const KIT: Shape = Object(&kit(Object(KEEPER_KIT)));

const PLAYER: Shape = Object(&[
    must("id", Text),
    must("name", Text),
    must("number", Whole(0)),
    must("position", Text),
    may("avatar_uri", Text),
    may("face_uri", Text),
    may("rpm_avatar_id", Text),
    may("meta", Meta),
]);

const TEAM: Shape = Object(&[
    must("id", Text),
    must("name", Text),
    may("short_name", Text),
    must("kit", KIT),
    must("players", List(&PLAYER)),
]);

const BALL: Shape =
    Object(&[must("pos", Point(3)), may("vel", Point(3)), may("carrier", PlayerId), may("x_tracked", Bool)]);

const fn person_state(id: Shape) -> [Field; 8] {
    [
        must("id", id),
        must("pos", Point(2)),
        must("facing", Number),
        must("anim", OneOf(&Anim::NAMES)),
        may("has_ball", Bool),
        may("fatigue", Fraction),
        may("x_joints", Joints),
        may("x_estimated", Bool),
    ]
}

#[rustfmt::skip]
pub(super) const MESSAGES: &[(&str, &[Field])] = &[
    ("match.init", &[
        must("spec_version", Semver), must("match_id", Text), must("sport", OneOf(SPORTS)), must("field", FIELD),
        must("teams", Pair(&TEAM)), must("start_time", DateTime),
        may("venue", Text), may("competition", Text), may("producer", Text),
    ]),
    ("state", &[
        T, must("ball", BALL), must("players", List(&Object(&person_state(PlayerId)))),
        may("period", Whole(1)), may("clock_display", Text),
        may("x_live", Bool), may("x_possession", TeamId), may("x_officials", List(&Object(&person_state(Text)))),
    ]),
    ("event.kickoff", &[T, must("team", TeamId)]),
    ("event.pass", &[T, must("from", PlayerId), may("to", PlayerId), must("target", Point(2)), may("success", Bool)]),
    ("event.shot", &[
        T, must("player", PlayerId), must("target", Point(3)), must("on_target", Bool), may("saved", Bool),
    ]),
    ("event.goal", &[
        T, must("player", PlayerId), must("team", TeamId), may("assist", PlayerId), may("x_own_goal", Bool),
    ]),
    ("event.tackle", &[T, must("player", PlayerId), must("victim", PlayerId), must("success", Bool)]),
    ("event.foul", &[
        T, must("player", PlayerId), may("victim", PlayerId), must("severity", OneOf(&["soft", "yellow", "red"])),
    ]),
    ("event.save", &[T, must("keeper", PlayerId)]),
    ("event.out_of_bounds", &[
        T, may("touched_by", PlayerId),
        must("restart", OneOf(&["throw_in", "corner", "goal_kick", "free_kick", "penalty"])),
    ]),
    ("event.substitution", &[T, must("team", TeamId), must("player_in", PlayerId), must("player_out", PlayerId)]),
    ("event.score_change", &[T, must("home", Whole(0)), must("away", Whole(0))]),
    ("event.period_start", &[T, must("period", Whole(1))]),
    ("event.period_end", &[T, must("period", Whole(1))]),
    ("event.match_end", &[T]),
    ("event.penalty_shootout_start", &[T]),
    ("event.penalty_attempt", &[
        T, must("player", PlayerId), must("team", TeamId), must("outcome", OneOf(&["scored", "missed", "saved"])),
        may("keeper", PlayerId), may("target", Point(3)),
    ]),
    ("event.penalty_shootout_end", &[
        T, must("winner", TeamId), must("score", Object(&[must("home", Whole(0)), must("away", Whole(0))])),
    ]),
    ("event.commentary", &[
        T, must("text", Text), may("speaker", Text), may("voice_id", Text), may("audio_uri", Text),
    ]),
    ("event.x_offside", &[T, must("player", PlayerId)]),
    ("event.x_action", &[T, must("player", PlayerId), must("name", Text)]),
];

pub(super) fn message_fields(type_name: &str) -> Option<&'static [Field]> {
    MESSAGES.iter().find(|(name, _)| *name == type_name).map(|(_, fields)| *fields)
}

/// The fields of a known event type.
pub(crate) fn event_fields(type_name: &str) -> Option<&'static [Field]> {
    type_name.starts_with("event.").then(|| message_fields(type_name))?
}
