//! The spellings that a reader accepts beyond the strict ones.

use glam::{Vec2, Vec3};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::limits::{MAX_ABS_T, MAX_COORDINATE};
use crate::{Id, Millis};

pub fn id(value: &Value) -> Option<Id> {
    match value {
        Value::String(text) => Some(text.as_str().into()),
        // A data frame with a gap in its column turns the id 7 into 7.0.
        Value::Number(number) if number.is_f64() => number.as_f64().map(|float| float.to_string().into()),
        Value::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

pub fn millis(value: &Value) -> Option<Millis> {
    number(value).filter(|t| t.abs() <= MAX_ABS_T).map(|t| t.round() as Millis)
}

pub fn whole<T: TryFrom<i64>>(value: &Value) -> Option<T> {
    number(value).filter(|number| number.fract() == 0.0).and_then(|number| T::try_from(number as i64).ok())
}

pub fn coordinate(value: &Value) -> Option<f32> {
    number(value).map(|number| number as f32).filter(|number| number.abs() <= MAX_COORDINATE)
}

/// Two or three coordinates. An unknown height is 0.
pub fn point(value: &Value) -> Option<Vec3> {
    match value.as_array()?.as_slice() {
        [x, y] => Some(Vec3::new(coordinate(x)?, coordinate(y)?, 0.0)),
        [x, y, z] => Some(Vec3::new(coordinate(x)?, coordinate(y)?, coordinate(z).unwrap_or(0.0))),
        _ => None,
    }
}

/// An optional field that is null or unusable reads as absent.
pub fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(from: D) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(from)?).unwrap_or_default())
}

pub fn number_field<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    let number = number(&Value::deserialize(from)?);
    number.map(|number| number as f32).ok_or_else(|| D::Error::custom("expected a finite number"))
}

pub fn whole_field<'de, D: Deserializer<'de>, T: TryFrom<i64>>(from: D) -> Result<T, D::Error> {
    whole(&Value::deserialize(from)?).ok_or_else(|| D::Error::custom("expected a small whole number"))
}

pub fn whole_or_zero<'de, D: Deserializer<'de>>(from: D) -> Result<u16, D::Error> {
    Ok(whole(&Value::deserialize(from)?).unwrap_or(0))
}

pub fn vec3_field<'de, D: Deserializer<'de>>(from: D) -> Result<Vec3, D::Error> {
    point(&Value::deserialize(from)?).ok_or_else(|| D::Error::custom("expected a point of finite numbers"))
}

pub fn vec2_field<'de, D: Deserializer<'de>>(from: D) -> Result<Vec2, D::Error> {
    vec3_field(from).map(Vec3::truncate)
}

pub fn optional_vec3<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec3>, D::Error> {
    Ok(point(&Value::deserialize(from)?))
}
