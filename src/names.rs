//! Flags whose value is one of a list of names.

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Parses by name, and lets clap list the names in help and suggest one for a slip.
pub fn one_of<T>(
    values: impl IntoIterator<Item = T>,
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    let values: Vec<T> = values.into_iter().collect();
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).try_map(move |given| {
        values.iter().copied().find(|&value| name(value) == given).ok_or("not a listed value")
    })
}
