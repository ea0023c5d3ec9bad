//! The compact encoding of state frames. `docs/compact.md` defines it.
//!
//! Players move smoothly, so carrying each one on at his last velocity lands within a centimetre or two, and
//! only that miss is sent, in a code that spends one bit on zero.

mod bits;
mod grid;
mod joints;

use touchline_model::{Id, MAX_PLAYERS, Millis, State};

use bits::{BitReader, BitWriter, signed_bits};
use grid::{Grid, MAX_ABS_T, MAX_VALUE, Run, wrap_facing};
use joints::Joints;

/// The WebSocket subprotocol that asks for this encoding. A change that an older decoder would misread changes its number.
pub const SUBPROTOCOL: &str = "touchline.compact.v1";

/// A joiner starts at the latest keyframe, so this bounds how much old play he is sent.
const KEYFRAME_EVERY_MS: Millis = 2000;
const ORDER_BITS: u32 = 4;
/// In place of a run's order: every prediction was right.
const ALL_RIGHT: u32 = 15;
/// Velocity says nothing across a longer step than this.
const MAX_PREDICTED_STEP_MS: Millis = 2000;

#[derive(Debug, thiserror::Error)]
#[error("a compact frame is damaged, or came before any keyframe")]
pub struct DamagedFrame;

pub struct Encoded {
    pub bytes: Vec<u8>,
    pub is_keyframe: bool,
}

/// The last two frames since the keyframe.
struct Memory {
    last: Grid,
    before: Option<Grid>,
    joints: Joints,
}

impl Memory {
    fn step(&self) -> Millis {
        self.before.as_ref().map_or(0, |before| self.last.t - before.t)
    }

    fn predict(&self, run: Run, t: Millis) -> Vec<i64> {
        let last = &self.last.runs[run as usize];
        let (step, next_step) = (self.step(), t - self.last.t);
        let is_short = |step: Millis| (1..=MAX_PREDICTED_STEP_MS).contains(&step);
        match &self.before {
            Some(before)
                if matches!(run, Run::Ball | Run::Places) && is_short(step) && is_short(next_step) =>
            {
                let pairs = last.iter().zip(&before.runs[run as usize]);
                pairs.map(|(last, before)| last + (last - before) * next_step / step).collect()
            }
            _ => last.clone(),
        }
    }

    fn then(self, grid: Grid, is_keyframe: bool) -> Self {
        Self { last: grid, before: (!is_keyframe).then_some(self.last), joints: self.joints }
    }

    fn blank(ids: Vec<Id>, officials: usize) -> Self {
        Self { last: Grid::blank(ids, officials), before: None, joints: Joints::default() }
    }
}

#[derive(Default)]
pub struct Encoder {
    memory: Option<Memory>,
    keyframe_t: Millis,
}

impl Encoder {
    /// `None` for a frame with unknown fields: send it as JSON, which leaves the prediction as it was.
    pub fn encode(&mut self, state: &State) -> Option<Encoded> {
        let grid = Grid::from_state(state)?;
        let people = state.players.iter().chain(&state.officials);
        // Joints that are not a skeleton are one more unknown field.
        let skeletons = people.map(|person| match person.extra.is_empty() {
            true => Some(None),
            false => person.skeleton().map(Some),
        });
        let skeletons = skeletons.collect::<Option<Vec<_>>>()?;
        let mut out = BitWriter::default();
        let carried = self.memory.take().filter(|memory| {
            (0..KEYFRAME_EVERY_MS).contains(&(grid.t - self.keyframe_t))
                && (memory.last.officials, &memory.last.ids) == (grid.officials, &grid.ids)
        });
        let is_keyframe = out.flag(carried.is_none());
        let mut memory = carried.unwrap_or_else(|| {
            self.keyframe_t = grid.t;
            out.unsigned(grid.ids.len() as u64, 0);
            out.unsigned(grid.officials as u64, 0);
            grid.ids.iter().for_each(|id| out.text(id));
            Memory::blank(grid.ids.clone(), grid.officials)
        });
        out.signed(grid.t - memory.last.t - memory.step(), 0);
        write_changes(&mut out, &memory.last, &grid);
        for run in Run::ALL {
            let pairs = grid.runs[run as usize].iter().zip(memory.predict(run, grid.t));
            let misses = pairs.map(|(value, guess)| value - guess);
            let misses = misses.map(|miss| if run == Run::Facings { wrap_facing(miss) } else { miss });
            write_run(&mut out, &misses.collect::<Vec<_>>());
        }
        memory.joints.write(&mut out, &skeletons);
        self.memory = Some(memory.then(grid, is_keyframe));
        Some(Encoded { bytes: out.finish(), is_keyframe })
    }
}

fn write_changes(out: &mut BitWriter, last: &Grid, grid: &Grid) {
    if out.flag(grid.status != last.status) {
        out.bits(grid.status.into(), Grid::STATUS_BITS);
    }
    for (text, old) in grid.texts.iter().zip(&last.texts) {
        if out.flag(text != old) && out.flag(text.is_some()) {
            out.text(text.as_deref().unwrap_or_default());
        }
    }
    let mut next = 0;
    for (index, &tag) in grid.tags.iter().enumerate().filter(|&(index, tag)| *tag != last.tags[index]) {
        out.flag(true);
        out.unsigned((index - next) as u64, 2);
        out.bits(tag.into(), 8);
        next = index + 1;
    }
    out.flag(false);
}

fn write_run(out: &mut BitWriter, misses: &[i64]) {
    if misses.iter().all(|&miss| miss == 0) {
        return out.bits(ALL_RIGHT.into(), ORDER_BITS);
    }
    let cost = |&order: &u32| misses.iter().map(|&miss| signed_bits(miss, order)).sum::<u32>();
    let order = (0..ALL_RIGHT).min_by_key(cost).unwrap_or_default();
    out.bits(order.into(), ORDER_BITS);
    misses.iter().for_each(|&miss| out.signed(miss, order));
}

#[derive(Default)]
pub struct Decoder {
    memory: Option<Memory>,
}

impl Decoder {
    /// After an error, frames are refused until the next keyframe.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<State, DamagedFrame> {
        self.read(&mut BitReader::new(bytes)).ok_or(DamagedFrame)
    }

    fn read(&mut self, bits: &mut BitReader) -> Option<State> {
        let carried = self.memory.take();
        let is_keyframe = bits.flag()?;
        let mut memory = if is_keyframe {
            let count = bits.unsigned(0).filter(|&count| count <= MAX_PLAYERS as u64)?;
            let officials = bits.unsigned(0).filter(|&officials| officials <= count)?;
            let ids = (0..count).map(|_| bits.text().map(Id::from)).collect::<Option<_>>()?;
            Memory::blank(ids, officials as usize)
        } else {
            carried?
        };
        let mut grid = memory.last.clone();
        grid.t = Some(grid.t + memory.step() + bits.signed(0)?).filter(|t| t.abs() <= MAX_ABS_T)?;
        read_changes(bits, &mut grid)?;
        for run in Run::ALL {
            let order = bits.bits(ORDER_BITS)? as u32;
            let mut values = memory.predict(run, grid.t);
            for value in &mut values {
                *value += if order == ALL_RIGHT { 0 } else { bits.signed(order)? };
                if run == Run::Facings {
                    *value = wrap_facing(*value);
                } else if value.abs() > MAX_VALUE {
                    return None;
                }
            }
            grid.runs[run as usize] = values;
        }
        let mut state = grid.to_state()?;
        let skeletons = memory.joints.read(bits, grid.ids.len())?;
        for (person, skeleton) in state.players.iter_mut().chain(&mut state.officials).zip(&skeletons) {
            skeleton.iter().for_each(|skeleton| person.set_skeleton(skeleton));
        }
        self.memory = Some(memory.then(grid, is_keyframe));
        Some(state)
    }
}

fn read_changes(bits: &mut BitReader, grid: &mut Grid) -> Option<()> {
    if bits.flag()? {
        grid.status = bits.bits(Grid::STATUS_BITS)? as u16;
    }
    for text in &mut grid.texts {
        if bits.flag()? {
            *text = if bits.flag()? { Some(bits.text()?) } else { None };
        }
    }
    let mut next = 0_usize;
    while bits.flag()? {
        let index = next.checked_add(bits.unsigned(2)?.try_into().ok()?)?;
        *grid.tags.get_mut(index)? = bits.bits(8)? as u8;
        next = index + 1;
    }
    Some(())
}
