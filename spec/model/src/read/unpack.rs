//! Removes gzip and UTF-16, going by content and never by a file's name.

use std::io::{self, BufReader, Cursor, ErrorKind, Read, Take};

use flate2::bufread::MultiGzDecoder;

use crate::text::without_utf16;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// A server may compress a `.gz` again.
const MAX_GZIP_LAYERS: usize = 2;

type Source<'a> = Box<dyn Read + Send + 'a>;

/// The UTF-8 inside `source`, which may be gzipped (joined, or twice) and may be UTF-16.
pub fn unpack<'a>(source: impl Read + Send + 'a) -> io::Result<Source<'a>> {
    let (mut head, mut source) = peek(Box::new(source))?;
    for _ in 0..MAX_GZIP_LAYERS {
        if head == GZIP_MAGIC {
            (head, source) = peek(Box::new(Gunzip::new(source)))?;
        }
    }
    Ok(Box::new(without_utf16(source, &head)))
}

/// Gives up on gzip that keeps taking bytes and giving none, as a second layer of empty members can for hours.
struct Gunzip<'a>(MultiGzDecoder<Take<BufReader<Source<'a>>>>);

impl<'a> Gunzip<'a> {
    const SPARE_BYTES: u64 = 1 << 20;
    const MOST_PACKED_FOR_EACH_BYTE: u64 = 4;

    fn new(source: Source<'a>) -> Self {
        Self(MultiGzDecoder::new(BufReader::with_capacity(1 << 16, source).take(Self::SPARE_BYTES)))
    }
}

impl Read for Gunzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = self.0.read(buffer);
        let packed = self.0.get_mut();
        let earned = *result.as_ref().unwrap_or(&0) as u64 * Self::MOST_PACKED_FOR_EACH_BYTE;
        packed.set_limit((packed.limit() + earned).min(Self::SPARE_BYTES));
        if packed.limit() == 0 {
            let reason = "it goes over the limit of 1 MiB of gzip that unpacks to nothing";
            return Err(io::Error::new(ErrorKind::FileTooLarge, reason));
        }
        result
    }
}

/// Whether a failed read means cut-off or corrupt gzip, and not a failing disk or link.
pub(super) fn is_damage(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::InvalidInput | ErrorKind::InvalidData)
}

fn peek(mut source: Source<'_>) -> io::Result<(Vec<u8>, Source<'_>)> {
    let mut head = Vec::new();
    source.by_ref().take(2).read_to_end(&mut head).map_err(|error| {
        if is_damage(&error) {
            io::Error::new(error.kind(), format!("the gzip data is damaged from its start ({error})"))
        } else {
            error
        }
    })?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(source))))
}
