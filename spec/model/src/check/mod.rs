//! Strict conformance to the spec.
//!
//! The message types deserialise tolerantly, so a schema derived from them would be too loose. One table of
//! strict shapes serves both the checker and the published JSON Schema instead.

mod rules;
mod schema;
mod sequence;
mod shape;

pub(crate) use rules::event_fields;
pub use schema::json_schema;
pub(crate) use sequence::Checker;
