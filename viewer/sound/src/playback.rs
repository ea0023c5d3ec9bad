//! What the mixer is told as the playhead moves.

use touchline_model::Timeline;
use touchline_scene::Motion;

use crate::cues::{CrowdLevel, Cue, CueReader};
use crate::mixer::Order;

/// A longer step is a stall or a hidden window, and what it missed is not played late.
const MAX_STEP_MS: f64 = 1000.0;
const AUDIBLE_RATES: std::ops::RangeInclusive<f64> = 0.2..=2.0;

pub(crate) fn is_jump(motion: Motion) -> bool {
    motion.jumped || motion.to - motion.from > MAX_STEP_MS
}

/// One frame's orders. `rate` is 0 while paused, and `volume` is from 0 to 1 on a scale that sounds even.
/// `speak` gets the URI of each line that begins.
pub(crate) fn orders(
    cues: &mut CueReader,
    timeline: &Timeline,
    motion: Motion,
    rate: f64,
    volume: f32,
    mut speak: impl FnMut(&str),
) -> Vec<Order> {
    let mut orders = vec![
        Order::Volume(if rate == 0.0 { 0.0 } else { volume * volume }),
        Order::Level(CrowdLevel::at(timeline, motion.to)),
    ];
    if is_jump(motion) {
        orders.push(Order::StopOneShots);
    } else if AUDIBLE_RATES.contains(&rate) {
        for (_, cue) in cues.advance(timeline, motion.from, motion.to) {
            match cue {
                Cue::Speech { uri } if rate == 1.0 => speak(&uri),
                cue => orders.push(Order::Play(cue)),
            }
        }
    }
    orders
}
