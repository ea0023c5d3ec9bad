//! Stops a read that unpacks to more than it may.

use std::io::{self, Read};

use touchline_model::MAX_UNPACKED_BYTES;

use crate::limits::{FREE_UNPACKED_BYTES, Limit, MAX_DOCUMENT_BYTES, MAX_DOCUMENT_VALUES, MAX_EXPANSION};

/// What is left to be read.
#[derive(Clone, Copy)]
pub struct Budget {
    bytes: u64,
    limit: Limit,
    /// Counted by the marks that open or separate them, so that nothing need be parsed first.
    values: Option<u64>,
}

impl Budget {
    pub const DOCUMENT: Self =
        Self { bytes: MAX_DOCUMENT_BYTES, limit: Limit::DocumentBytes, values: Some(MAX_DOCUMENT_VALUES) };

    pub fn of(bytes: u64, limit: Limit) -> Self {
        Self { bytes, limit, values: None }
    }

    pub fn for_packed(packed_bytes: u64) -> Self {
        match packed_bytes.saturating_mul(MAX_EXPANSION).max(FREE_UNPACKED_BYTES) {
            allowance @ ..MAX_UNPACKED_BYTES => Self::of(allowance, Limit::Expansion),
            _ => Self::of(MAX_UNPACKED_BYTES, Limit::UnpackedBytes),
        }
    }

    pub fn spend(&mut self, bytes: u64) -> io::Result<()> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or_else(|| io::Error::other(self.limit))?;
        Ok(())
    }
}

pub struct Guarded<R>(pub R, pub Budget);

impl<R: Read> Read for Guarded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, budget) = (self.0.read(buffer)?, &mut self.1);
        budget.spend(count as u64)?;
        if let Some(values) = &mut budget.values {
            let marks =
                buffer[..count].iter().filter(|byte| matches!(byte, b',' | b'[' | b'{' | b'<' | b'='));
            *values = values
                .checked_sub(marks.count() as u64)
                .ok_or_else(|| io::Error::other(Limit::DocumentValues))?;
        }
        Ok(count)
    }
}
