//! Holds one message against its strict shape.

use serde_json::Value;

use super::rules::{Field, Shape, message_fields};
use crate::text::excerpt;
use crate::{Color, Extra, MatchInit, Skeleton, Warnings};

pub(super) struct ShapeCheck<'a> {
    pub init: Option<&'a MatchInit>,
    pub line: u64,
    pub warnings: &'a mut Warnings,
    pub path: Vec<&'a str>,
}

impl<'a> ShapeCheck<'a> {
    pub fn message(&mut self, message: &'a Extra) {
        let Some(type_name) = message.get("type").and_then(Value::as_str) else { return };
        match message_fields(type_name) {
            Some(fields) => {
                self.path.push(type_name);
                self.object(message, fields);
            }
            None if type_name.trim_start_matches("event.").starts_with("x_") => {}
            None => self.warnings.advise("unknown type, which readers ignore", Some(self.line), || {
                format!("{:?}; start an extension's name with x_", excerpt(type_name))
            }),
        }
    }

    fn object(&mut self, object: &Extra, fields: &'static [Field]) {
        for field in fields {
            self.path.push(field.name);
            match object.get(field.name) {
                Some(value) => self.value(value, field.shape),
                None if field.required => self.fault("is missing", String::new),
                None => {}
            }
            self.path.pop();
        }
        let is_known = |name: &str| name == "type" || fields.iter().any(|field| field.name == name);
        for name in object.keys().filter(|name| !is_known(name) && !name.starts_with("x_")) {
            self.warnings.advise("unknown field, which readers ignore", Some(self.line), || {
                format!("{}.{}; start an extension's name with x_", self.path.join("."), excerpt(name))
            });
        }
    }

    fn value(&mut self, value: &Value, shape: Shape) {
        match (shape, value) {
            (Shape::Object(fields), Value::Object(object)) => self.object(object, fields),
            (Shape::List(item), Value::Array(items)) => items.iter().for_each(|each| self.value(each, *item)),
            (Shape::Pair(item), Value::Array(items)) if items.len() == 2 => {
                items.iter().for_each(|each| self.value(each, *item));
            }
            _ if self.fits(value, shape) => {}
            _ => self.fault(&format!("must be {}", describe(shape)), || {
                format!("found {}", excerpt(&value.to_string()))
            }),
        }
    }

    fn fits(&self, value: &Value, shape: Shape) -> bool {
        let text = |test: &dyn Fn(&str) -> bool| value.as_str().is_some_and(test);
        let number = |test: &dyn Fn(f64) -> bool| value.as_f64().is_some_and(test);
        match shape {
            Shape::Text => value.is_string(),
            Shape::PlayerId => text(&|id| self.init.is_none_or(|init| may_be_player(init, id))),
            Shape::TeamId => text(&|id| self.init.is_none_or(|init| init.side_of_team(id).is_some())),
            Shape::Semver => text(&is_semver),
            Shape::DateTime => text(&is_date_time),
            Shape::Color => text(&|hex| {
                hex.starts_with('#') && [4, 7].contains(&hex.len()) && Color::parse(hex).is_some()
            }),
            Shape::Bool => value.is_boolean(),
            Shape::Number => value.is_number(),
            Shape::Positive => number(&|number| number > 0.0),
            Shape::Fraction => number(&|number| (0.0..=1.0).contains(&number)),
            Shape::Whole(minimum) => number(&|number| number.fract() == 0.0 && number >= minimum as f64),
            Shape::Point(count) => value
                .as_array()
                .is_some_and(|items| items.len() == count && items.iter().all(Value::is_number)),
            Shape::OneOf(names) => text(&|name| names.contains(&name)),
            Shape::Meta => {
                value.as_object().is_some_and(|meta| meta.values().all(|v| v.is_string() || v.is_number()))
            }
            Shape::Joints => Skeleton::fits(value),
            Shape::Object(_) | Shape::List(_) | Shape::Pair(_) => false,
        }
    }

    fn fault(&mut self, what: &str, detail: impl FnOnce() -> String) {
        self.warnings.add(&format!("{} {what}", self.path.join(".")), Some(self.line), detail);
    }
}

/// A roster may be empty, and then any id may be that team's.
fn may_be_player(init: &MatchInit, id: &str) -> bool {
    init.teams.iter().any(|team| team.players.is_empty() || team.players.iter().any(|player| player.id == id))
}

fn is_semver(text: &str) -> bool {
    let core = text.split(['-', '+']).next().unwrap_or_default();
    core.split('.').count() == 3 && core.split('.').all(|part| part.parse::<u32>().is_ok())
}

fn is_date_time(text: &str) -> bool {
    let pattern = if text.len() == 10 { "0000-00-00" } else { "0000-00-00T00:00" };
    text.len() >= pattern.len()
        && pattern
            .bytes()
            .zip(text.bytes())
            .all(|(want, byte)| byte == want || want == b'0' && byte.is_ascii_digit())
}

fn describe(shape: Shape) -> String {
    match shape {
        Shape::Text => "text".into(),
        Shape::PlayerId => "the id of a player in the roster".into(),
        Shape::TeamId => "the id of one of the two teams".into(),
        Shape::Semver => "a version such as \"0.1.1\"".into(),
        Shape::DateTime => "an ISO 8601 time".into(),
        Shape::Color => "a CSS hex colour".into(),
        Shape::Bool => "true or false".into(),
        Shape::Number => "a number".into(),
        Shape::Positive => "a positive number".into(),
        Shape::Fraction => "a number from 0 to 1".into(),
        Shape::Whole(minimum) => format!("a whole number from {minimum} up"),
        Shape::Point(count) => format!("a list of {count} numbers"),
        Shape::OneOf(names) => format!("one of {}", names.join(", ")),
        Shape::Object(_) => "an object".into(),
        Shape::List(_) => "a list".into(),
        Shape::Pair(_) => "a list of exactly two".into(),
        Shape::Joints => "a list of 57 numbers or nulls".into(),
        Shape::Meta => "an object of strings and numbers".into(),
    }
}
