//! Version 1's runs: each value is carried on from the last two frames, and its miss is sent in whole bits.

use super::Memory;
use super::bits::{BitReader, BitWriter, signed_bits};
use super::grid::{Grid, Run};

const ORDER_BITS: u32 = 4;
/// In place of a run's order: every prediction was right.
const ALL_RIGHT: u32 = 15;

pub(super) fn write(out: &mut BitWriter, memory: &Memory, grid: &Grid) {
    for run in Run::ALL {
        let pairs = grid.runs[run as usize].iter().zip(predict(memory, run, grid));
        let misses: Vec<_> = pairs.map(|(value, guess)| run.wrap(value - guess)).collect();
        if misses.iter().all(|&miss| miss == 0) {
            out.bits(ALL_RIGHT.into(), ORDER_BITS);
            continue;
        }
        let cost = |&order: &u32| misses.iter().map(|&miss| signed_bits(miss, order)).sum::<u32>();
        let order = (0..ALL_RIGHT).min_by_key(cost).unwrap_or_default();
        out.bits(order.into(), ORDER_BITS);
        misses.iter().for_each(|&miss| out.signed(miss, order));
    }
}

pub(super) fn read(bits: &mut BitReader, memory: &Memory, grid: &mut Grid) -> Option<()> {
    for run in Run::ALL {
        let order = bits.bits(ORDER_BITS)? as u32;
        let mut values = predict(memory, run, grid);
        for value in &mut values {
            *value = run.checked(*value + if order == ALL_RIGHT { 0 } else { bits.signed(order)? })?;
        }
        grid.runs[run as usize] = values;
    }
    Some(())
}

fn predict(memory: &Memory, run: Run, grid: &Grid) -> Vec<i64> {
    let last = &memory.last.runs[run as usize];
    match (&memory.before, memory.steps_to(grid.t), run) {
        (Some(before), Some(steps), Run::Ball | Run::Places) => {
            let pairs = last.iter().zip(&before.runs[run as usize]);
            pairs.map(|(last, before)| last + steps.scale(last - before)).collect()
        }
        _ => last.clone(),
    }
}
