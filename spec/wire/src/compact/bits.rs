//! Bits, most significant first, and Exp-Golomb and Rice codes on them.

/// No value in a frame needs more; a longer code is damage.
const MAX_CODE_BITS: u32 = 56;
/// A Rice code counts no more zeros than this, so that one wild value cannot take thousands.
const MAX_RICE_ZEROS: u64 = 8;
const MAX_TEXT_BYTES: u64 = 255;

#[derive(Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl BitWriter {
    pub fn bits(&mut self, value: u64, count: u32) {
        self.pending = self.pending << count | value;
        self.pending_bits += count;
        while self.pending_bits >= 8 {
            self.pending_bits -= 8;
            self.bytes.push((self.pending >> self.pending_bits) as u8);
        }
    }

    pub fn flag(&mut self, value: bool) -> bool {
        self.bits(value.into(), 1);
        value
    }

    pub fn unsigned(&mut self, value: u64, order: u32) {
        let shifted = value + (1 << order);
        self.bits(0, shifted.ilog2() - order);
        self.bits(shifted, shifted.ilog2() + 1);
    }

    pub fn signed(&mut self, value: i64, order: u32) {
        self.unsigned(zigzag(value), order);
    }

    pub fn rice(&mut self, value: i64, order: u32) {
        let (value, high) = (zigzag(value), zigzag(value) >> order);
        if high < MAX_RICE_ZEROS {
            self.bits(1 << order | value & ((1 << order) - 1), high as u32 + 1 + order);
        } else {
            self.bits(0, MAX_RICE_ZEROS as u32);
            self.unsigned(value, order + 3);
        }
    }

    pub fn text(&mut self, text: &str) {
        self.unsigned(text.len() as u64, 0);
        text.bytes().for_each(|byte| self.bits(byte.into(), 8));
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bits(0, (8 - self.pending_bits) % 8);
        self.bytes
    }
}

pub(super) fn fits(text: &str) -> bool {
    text.len() as u64 <= MAX_TEXT_BYTES
}

pub(super) fn signed_bits(value: i64, order: u32) -> u32 {
    2 * (zigzag(value) + (1 << order)).ilog2() + 1 - order
}

pub(super) fn rice_bits(value: i64, order: u32) -> u32 {
    match zigzag(value) >> order {
        high @ ..MAX_RICE_ZEROS => high as u32 + 1 + order,
        _ => MAX_RICE_ZEROS as u32 + signed_bits(value, order + 3),
    }
}

pub(super) fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

pub(super) fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63) as u64
}

/// Each read is `None` past the end, or for a code that no writer makes.
pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn flag(&mut self) -> Option<bool> {
        let bit = self.bytes.get(self.position / 8)? << (self.position % 8) & 0x80;
        self.position += 1;
        Some(bit != 0)
    }

    pub fn bits(&mut self, count: u32) -> Option<u64> {
        (0..count).try_fold(0, |value, _| Some(value << 1 | u64::from(self.flag()?)))
    }

    /// Eight bits, with zeros for those past the end.
    pub fn padded_byte(&mut self) -> u8 {
        let pair = [0, 1].map(|next| self.bytes.get(self.position / 8 + next).copied().unwrap_or(0));
        self.position += 8;
        (u16::from_be_bytes(pair) >> (8 - self.position % 8)) as u8
    }

    pub fn unsigned(&mut self, order: u32) -> Option<u64> {
        let mut length = order;
        while !self.flag()? {
            length += 1;
            if length >= MAX_CODE_BITS {
                return None;
            }
        }
        Some((1 << length | self.bits(length)?) - (1 << order))
    }

    pub fn signed(&mut self, order: u32) -> Option<i64> {
        self.unsigned(order).map(unzigzag)
    }

    pub fn rice(&mut self, order: u32) -> Option<i64> {
        for high in 0..MAX_RICE_ZEROS {
            if self.flag()? {
                return Some(unzigzag(high << order | self.bits(order)?));
            }
        }
        self.signed(order + 3)
    }

    pub fn text(&mut self) -> Option<String> {
        let length = self.unsigned(0).filter(|&length| length <= MAX_TEXT_BYTES)?;
        String::from_utf8((0..length).map(|_| Some(self.bits(8)? as u8)).collect::<Option<_>>()?).ok()
    }
}
