//! A binary range coder (G. N. N. Martin, 1979, in LZMA's form), which spends a fraction of a bit on a likely answer.

use super::bits::{BitReader, BitWriter};

const NARROWEST: u32 = 1 << 24;
const MAX_COUNT: u32 = 1024;

/// How often an answer has been no, and yes.
#[derive(Clone, Copy)]
pub(super) struct Odds([u16; 2]);

impl Default for Odds {
    fn default() -> Self {
        Self([1, 1])
    }
}

impl Odds {
    fn total(self) -> u32 {
        u32::from(self.0[0] + self.0[1])
    }

    /// The part of `range` that means no.
    fn split(self, range: u32) -> u32 {
        range / self.total() * u32::from(self.0[0])
    }

    fn learn(&mut self, answer: bool) {
        self.0[usize::from(answer)] += 2;
        if self.total() > MAX_COUNT {
            self.0 = self.0.map(|count| count.div_ceil(2));
        }
    }
}

/// Either end, so that what is asked, and in which order, is written once.
pub(super) trait Coder {
    /// A writer sends `answer` and gives it back. A reader ignores it, and gives the one that was sent.
    fn answer(&mut self, odds: &mut Odds, answer: bool) -> bool;
}

pub(super) struct RangeWriter {
    bytes: Vec<u8>,
    low: u32,
    range: u32,
}

impl RangeWriter {
    pub fn new() -> Self {
        Self { bytes: Vec::new(), low: 0, range: u32::MAX }
    }

    fn raise(&mut self, by: u32) {
        let mut carry;
        (self.low, carry) = self.low.overflowing_add(by);
        let mut earlier = self.bytes.iter_mut().rev();
        while carry && let Some(byte) = earlier.next() {
            (*byte, carry) = byte.overflowing_add(1);
        }
    }

    /// Writes the number in the range that ends in most zeros, without them.
    pub fn finish(mut self, out: &mut BitWriter) {
        let mut to_round = (0..=u32::BITS).map(|bits| self.low.wrapping_neg() & u32::MAX.unbounded_shr(bits));
        let gap = to_round.find(|&gap| gap < self.range).unwrap_or_default();
        self.raise(gap);
        self.bytes.extend(self.low.to_be_bytes());
        let Some(last) = self.bytes.iter().rposition(|&byte| byte != 0) else { return };
        self.bytes[..last].iter().for_each(|&byte| out.bits(byte.into(), 8));
        let zeros = self.bytes[last].trailing_zeros();
        out.bits((self.bytes[last] >> zeros).into(), 8 - zeros);
    }
}

impl Coder for RangeWriter {
    fn answer(&mut self, odds: &mut Odds, answer: bool) -> bool {
        let split = odds.split(self.range);
        if answer {
            self.raise(split);
        }
        self.range = if answer { self.range - split } else { split };
        while self.range < NARROWEST {
            self.bytes.push((self.low >> 24) as u8);
            (self.low, self.range) = (self.low << 8, self.range << 8);
        }
        odds.learn(answer);
        answer
    }
}

pub(super) struct RangeReader<'a> {
    bits: BitReader<'a>,
    code: u32,
    range: u32,
}

impl<'a> RangeReader<'a> {
    /// Takes the rest of the message.
    pub fn new(mut bits: BitReader<'a>) -> Self {
        Self { code: u32::from_be_bytes([(); 4].map(|()| bits.padded_byte())), bits, range: u32::MAX }
    }
}

impl Coder for RangeReader<'_> {
    fn answer(&mut self, odds: &mut Odds, _: bool) -> bool {
        let split = odds.split(self.range);
        let answer = self.code >= split;
        (self.code, self.range) =
            if answer { (self.code - split, self.range - split) } else { (self.code, split) };
        while self.range < NARROWEST {
            (self.code, self.range) = (self.code << 8 | u32::from(self.bits.padded_byte()), self.range << 8);
        }
        odds.learn(answer);
        answer
    }
}
