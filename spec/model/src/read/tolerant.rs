//! Parses any one object, keeping as much of it as makes sense.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use crate::check::event_fields;
use crate::limits::MAX_ABS_T;
use crate::message::lenient;
use crate::text::{decode_text, excerpt};
use crate::{
    Anim, BallState, Color, Event, EventKind, Extra, Limit, MatchInit, Message, Millis, PlayerState,
    Skeleton, State, StreamError, Warnings,
};

pub(super) const BAD_LINE: &str = "bad line skipped";
const NON_FINITE: &str = "non-finite number left out";
const NO_POSITION: &str = "player or ball with no usable position left out";

pub(super) struct Parser<'a> {
    pub line: u64,
    pub warnings: &'a mut Warnings,
    /// Whether this object's non-finite numbers were already reported.
    pub repaired: bool,
}

impl Parser<'_> {
    pub fn object(&mut self, bytes: &[u8]) -> Option<Extra> {
        let text = decode_text(bytes);
        if let Cow::Owned(_) = text {
            self.warn("text that is not UTF-8 read as Windows-1252", String::new);
        }
        let error = match serde_json::from_str(&text) {
            Ok(fields) => return Some(fields),
            Err(error) => error,
        };
        let fields = serde_json::from_str(&non_finite_as_null(&text)).ok();
        self.repaired = fields.is_some();
        if self.repaired {
            self.warn(NON_FINITE, String::new);
        } else {
            self.warn(BAD_LINE, || format!("invalid JSON at column {}", error.column()));
        }
        fields
    }

    /// `Ok(None)` is a message that was skipped with a warning.
    pub fn message(&mut self, mut fields: Extra) -> Result<Option<Message>, StreamError> {
        let Some(type_name) = fields.get("type").and_then(Value::as_str) else {
            return Ok(self.skip("an object with no \"type\""));
        };
        if type_name == "match.init" {
            fields.remove("type");
            return self.init(fields).map(|init| Some(init.into()));
        }
        let known_fields = event_fields(type_name);
        if type_name != "state" && known_fields.is_none() {
            return Ok(Some(Message::Other(fields)));
        }
        let t = match fields.remove("t").as_ref().and_then(lenient::number) {
            Some(t) if t.abs() <= MAX_ABS_T => t.round() as Millis,
            Some(_) => return Err(StreamError::OverLimit { limit: Limit::Span, line: Some(self.line) }),
            None => return Ok(self.skip("a message with no usable \"t\"")),
        };
        let Some(known_fields) = known_fields else {
            return Ok(self.state(t, fields).map(Message::State));
        };
        match EventKind::deserialize(&fields) {
            Ok(kind) => {
                fields
                    .retain(|name, _| name != "type" && known_fields.iter().all(|known| known.name != name));
                Ok(Some(Event { t, kind, extra: fields }.into()))
            }
            Err(error) => Ok(self.skip(&format!("{}: {error}", fields["type"].as_str().unwrap_or_default()))),
        }
    }

    fn init(&mut self, fields: Extra) -> Result<MatchInit, StreamError> {
        // The version comes first: another major version may have another shape altogether.
        if let Some(version) = fields.get("spec_version").and_then(lenient::id)
            && version.trim().trim_start_matches('v').split('.').next() != Some("0")
        {
            return Err(StreamError::Version { found: excerpt(&version) });
        }
        let teams = fields.get("teams").and_then(Value::as_array).into_iter().flatten();
        let kits = teams.flat_map(|team| [&team["kit"], &team["kit"]["goalkeeper"]]);
        for color in kits.flat_map(|kit| ["primary", "secondary", "text"].map(|name| &kit[name])) {
            if !color.is_null() && color.as_str().and_then(Color::parse).is_none() {
                self.warn("kit colour that is not CSS hex replaced", || excerpt(&color.to_string()));
            }
        }
        let bad = |reason: String| StreamError::BadInit { line: self.line, reason: excerpt(&reason) };
        match fields.get("teams").and_then(Value::as_array).map(Vec::len) {
            Some(count) if count != 2 => Err(bad(format!("it has {count} teams, and needs exactly two"))),
            _ => serde_path_to_error::deserialize(fields).map_err(|error| bad(error.to_string())),
        }
    }

    fn state(&mut self, t: Millis, mut fields: Extra) -> Option<State> {
        fields.remove("type");
        let (Some(Value::Array(players)), Some(ball)) = (fields.remove("players"), fields.remove("ball"))
        else {
            return self.skip("a state needs \"ball\" and a list of \"players\"");
        };
        Some(State {
            t,
            ball: self.ball(ball),
            players: self.players(players),
            period: take(&mut fields, "period", lenient::whole),
            clock_display: take(&mut fields, "clock_display", |text| text.as_str().map(str::to_owned)),
            live: take(&mut fields, "x_live", Value::as_bool),
            possession: take(&mut fields, "x_possession", lenient::id),
            officials: match fields.remove("x_officials") {
                Some(Value::Array(officials)) => self.players(officials),
                _ => Vec::new(),
            },
            extra: fields,
        })
    }

    /// A ball with no position is NaN, for the decoder to fill in.
    fn ball(&mut self, ball: Value) -> BallState {
        let mut fields = if let Value::Object(fields) = ball { fields } else { Extra::new() };
        let pos = take(&mut fields, "pos", lenient::point).or_else(|| self.no_position("the ball"));
        BallState {
            pos: pos.unwrap_or(glam::Vec3::NAN),
            vel: take(&mut fields, "vel", lenient::point),
            carrier: take(&mut fields, "carrier", lenient::id),
            tracked: take(&mut fields, "x_tracked", Value::as_bool).unwrap_or(true) && pos.is_some(),
            extra: fields,
        }
    }

    fn players(&mut self, players: Vec<Value>) -> Vec<PlayerState> {
        players.into_iter().filter_map(|player| self.player(player)).collect()
    }

    fn player(&mut self, player: Value) -> Option<PlayerState> {
        let mut fields = if let Value::Object(fields) = player { fields } else { Extra::new() };
        let id = take(&mut fields, "id", lenient::id).or_else(|| self.no_position("a player with no id"))?;
        let pos = take(&mut fields, "pos", lenient::point).or_else(|| self.no_position(&id))?;
        let anim = match fields.get("anim").and_then(Value::as_str).map(Anim::from_name) {
            Some(None) => None,
            known => fields.remove("anim").and(known.flatten()),
        };
        if fields.get(Skeleton::FIELD).is_some_and(|joints| !joints.is_null() && !Skeleton::fits(joints)) {
            self.warn("x_joints that are not a list of 57 numbers or nulls ignored", || excerpt(&id));
        }
        Some(PlayerState {
            id,
            pos: pos.truncate(),
            facing: take(&mut fields, "facing", lenient::coordinate).unwrap_or(f32::NAN),
            anim: anim.unwrap_or_default(),
            has_ball: take(&mut fields, "has_ball", Value::as_bool),
            fatigue: take(&mut fields, "fatigue", lenient::coordinate),
            estimated: take(&mut fields, "x_estimated", Value::as_bool).unwrap_or(false),
            extra: fields,
        })
    }

    fn no_position<T>(&mut self, who: &str) -> Option<T> {
        if !self.repaired {
            self.warn(NO_POSITION, || excerpt(who));
        }
        None
    }

    fn skip<T>(&mut self, reason: &str) -> Option<T> {
        self.warn(BAD_LINE, || excerpt(reason));
        None
    }

    fn warn(&mut self, kind: &str, detail: impl FnOnce() -> String) {
        self.warnings.add(kind, Some(self.line), detail);
    }
}

fn take<T>(fields: &mut Extra, name: &str, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
    read(&fields.remove(name)?)
}

/// Python writes `NaN` and `Infinity` where JSON allows neither, and `1e999` overflows.
fn non_finite_as_null(json: &str) -> String {
    let mut repaired = String::with_capacity(json.len());
    let (mut in_string, mut escaped) = (false, false);
    let mut word_start = 0;
    for c in json.chars() {
        if in_string || !(c.is_ascii_alphanumeric() || "+-.".contains(c)) {
            if repaired[word_start..].parse::<f64>().is_ok_and(|number| !number.is_finite()) {
                repaired.replace_range(word_start.., "null");
            }
            in_string ^= c == '"' && !escaped;
            escaped = in_string && !escaped && c == '\\';
            word_start = repaired.len() + c.len_utf8();
        }
        repaired.push(c);
    }
    repaired
}
