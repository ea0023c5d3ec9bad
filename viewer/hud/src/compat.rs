//! The paths of release 0.1.

use touchline_model::Periods;

#[deprecated(note = "use `Periods::name`, which knows the sport")]
pub fn period_name(number: u8) -> String {
    Periods::Halves.name(number)
}

#[deprecated(note = "use `Periods::interval_name`, which knows the sport")]
pub fn interval_name(number: u8) -> String {
    Periods::Halves.interval_name(number)
}
