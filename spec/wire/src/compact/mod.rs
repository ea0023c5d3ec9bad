//! The compact encoding of state frames. `docs/compact.md` defines it.
//!
//! Players move smoothly, so carrying each one on at his last velocity lands within a centimetre or two, and
//! only that miss is sent. The versions differ only in how they predict and code these runs of numbers.

mod bits;
mod grid;
mod joints;
mod range;
mod runs;
mod trends;

use touchline_model::{Id, MAX_PLAYERS, Millis, State};

use bits::{BitReader, BitWriter};
use grid::{Grid, MAX_ABS_T};
use joints::Joints;
use range::{RangeReader, RangeWriter};
use trends::Trends;

/// The WebSocket subprotocol that asks for version 1.
pub const SUBPROTOCOL: &str = "touchline.compact.v1";

/// A joiner starts at the latest keyframe, so this bounds how much old play he is sent.
const KEYFRAME_EVERY_MS: Millis = 2000;
/// Velocity says nothing across a longer step than this.
const MAX_PREDICTED_STEP_MS: Millis = 2000;

/// A change that an older decoder would misread makes a new one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Version {
    #[default]
    V1,
    V2,
}

impl Version {
    /// Oldest first.
    pub const ALL: &[Self] = &[Self::V1, Self::V2];

    pub fn subprotocol(self) -> &'static str {
        match self {
            Self::V1 => SUBPROTOCOL,
            Self::V2 => "touchline.compact.v2",
        }
    }

    pub fn of_subprotocol(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|version| version.subprotocol() == name)
    }

    /// What a client offers: newest first, since a server picks the first that it knows.
    pub fn offer() -> Vec<&'static str> {
        Self::ALL.iter().rev().map(|version| version.subprotocol()).collect()
    }
}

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
    trends: Trends,
}

/// The time between the last two frames, and from the last to the next.
#[derive(Clone, Copy)]
struct Steps {
    last: Millis,
    next: Millis,
}

impl Steps {
    /// What a change over the last step comes to over the next.
    fn scale(self, change: i64) -> i64 {
        change * self.next / self.last
    }
}

impl Memory {
    fn step(&self) -> Millis {
        self.before.as_ref().map_or(0, |before| self.last.t - before.t)
    }

    /// `None` if the last step says nothing about the next.
    fn steps_to(&self, t: Millis) -> Option<Steps> {
        let (last, next) = (self.step(), t - self.last.t);
        let is_short = |step: Millis| (1..=MAX_PREDICTED_STEP_MS).contains(&step);
        (is_short(last) && is_short(next)).then_some(Steps { last, next })
    }

    fn then(self, grid: Grid, is_keyframe: bool) -> Self {
        Self { last: grid, before: (!is_keyframe).then_some(self.last), ..self }
    }

    fn blank(ids: Vec<Id>, officials: usize) -> Self {
        Self {
            last: Grid::blank(ids, officials),
            before: None,
            joints: Joints::default(),
            trends: Trends::default(),
        }
    }
}

/// The default is version 1.
#[derive(Default)]
pub struct Encoder {
    version: Version,
    memory: Option<Memory>,
    keyframe_t: Millis,
}

impl Encoder {
    pub fn new(version: Version) -> Self {
        Self { version, ..Self::default() }
    }

    /// `None` for a frame with unknown fields: send it as JSON, which leaves the prediction as it was.
    pub fn encode(&mut self, state: &State) -> Option<Encoded> {
        let mut grid = Grid::from_state(state)?;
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
        match self.version {
            Version::V1 => {
                runs::write(&mut out, &memory, &grid);
                // Without joints, the padding says so.
                memory.joints.write(&mut out, &skeletons);
            }
            Version::V2 => {
                if !memory.joints.write(&mut out, &skeletons) {
                    out.flag(false);
                }
                let (mut coder, steps) = (RangeWriter::new(), memory.steps_to(grid.t));
                memory.trends.code(&mut coder, &memory.last, steps, &mut grid)?;
                coder.finish(&mut out);
            }
        }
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

/// The default is version 1.
#[derive(Default)]
pub struct Decoder {
    version: Version,
    memory: Option<Memory>,
}

impl Decoder {
    pub fn new(version: Version) -> Self {
        Self { version, ..Self::default() }
    }

    /// After an error, frames are refused until the next keyframe.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<State, DamagedFrame> {
        self.read(BitReader::new(bytes)).ok_or(DamagedFrame)
    }

    fn read(&mut self, mut bits: BitReader) -> Option<State> {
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
        read_changes(&mut bits, &mut grid)?;
        if self.version == Version::V1 {
            runs::read(&mut bits, &memory, &mut grid)?;
        }
        let skeletons = memory.joints.read(&mut bits, grid.ids.len())?;
        if self.version == Version::V2 {
            let steps = memory.steps_to(grid.t);
            memory.trends.code(&mut RangeReader::new(bits), &memory.last, steps, &mut grid)?;
        }
        let mut state = grid.to_state()?;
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
