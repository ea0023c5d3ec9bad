use serde_json::{Map, Value, json};

use super::rules::{Field, MESSAGES, Shape};
use crate::{Landmark, SPEC_VERSION};

/// The JSON Schema (draft 2020-12) of one message. Types that it does not list are allowed if they are
/// extensions, which start with `x_`.
pub fn json_schema() -> Value {
    let mut definitions = Map::new();
    let mut choices = Vec::new();
    for (type_name, fields) in MESSAGES {
        let mut schema = object(fields, &["type"]);
        schema["properties"]["type"] = json!({ "const": type_name });
        definitions.insert((*type_name).to_owned(), schema);
        choices.push(json!({ "$ref": format!("#/$defs/{type_name}") }));
    }
    choices.push(json!({
        "type": "object",
        "required": ["type"],
        "properties": {
            "type": { "type": "string", "pattern": "^(event\\.)?x_", "not": { "enum": ["event.x_offside", "event.x_action"] } },
        },
    }));
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("A message of the match stream, version {SPEC_VERSION}"),
        "oneOf": choices,
        "$defs": definitions,
    })
}

fn object(fields: &[Field], also_required: &[&str]) -> Value {
    let required = fields.iter().filter(|field| field.required).map(|field| field.name);
    json!({
        "type": "object",
        "required": also_required.iter().copied().chain(required).collect::<Vec<_>>(),
        "properties": fields.iter().map(|field| (field.name.to_owned(), schema(field.shape))).collect::<Map<_, _>>(),
    })
}

fn schema(shape: Shape) -> Value {
    let exactly = |count: usize, items| json!({ "type": "array", "items": items, "minItems": count, "maxItems": count });
    match shape {
        Shape::Text => json!({ "type": "string" }),
        Shape::PlayerId => json!({ "type": "string", "description": "A player's id from match.init" }),
        Shape::TeamId => json!({ "type": "string", "description": "A team's id from match.init" }),
        Shape::Semver => json!({ "type": "string", "pattern": "^\\d+\\.\\d+\\.\\d+([-+].*)?$" }),
        Shape::DateTime => {
            json!({ "type": "string", "pattern": "^\\d{4}-\\d{2}-\\d{2}(T\\d{2}:\\d{2}.*)?$" })
        }
        Shape::Color => json!({ "type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$" }),
        Shape::Bool => json!({ "type": "boolean" }),
        Shape::Number => json!({ "type": "number" }),
        Shape::Positive => json!({ "type": "number", "exclusiveMinimum": 0 }),
        Shape::Fraction => json!({ "type": "number", "minimum": 0, "maximum": 1 }),
        Shape::Whole(minimum) => json!({ "type": "integer", "minimum": minimum }),
        Shape::Point(count) => exactly(count, schema(Shape::Number)),
        Shape::Joints => exactly(3 * Landmark::COUNT, json!({ "type": ["number", "null"] })),
        Shape::OneOf(names) => json!({ "enum": names }),
        Shape::Object(fields) => object(fields, &[]),
        Shape::List(item) => json!({ "type": "array", "items": schema(*item) }),
        Shape::Pair(item) => exactly(2, schema(*item)),
        Shape::Meta => json!({ "type": "object", "additionalProperties": { "type": ["string", "number"] } }),
    }
}
