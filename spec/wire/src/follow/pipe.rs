//! Lets the model's readers, which pull their bytes, read those that a shell pushes.

use std::collections::VecDeque;
use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) fn would_block(error: &io::Error) -> bool {
    error.kind() == ErrorKind::WouldBlock
}

/// Pushed bytes as a [`Read`], which fails with `WouldBlock` until more are pushed.
#[derive(Clone, Default)]
pub(super) struct Pipe(Arc<Mutex<Pieces>>);

#[derive(Default)]
struct Pieces {
    unread: VecDeque<Cursor<Vec<u8>>>,
    bytes_read: u64,
    has_ended: bool,
}

impl Pipe {
    /// `None` is the end.
    pub fn push(&self, piece: Option<Vec<u8>>) {
        let mut pieces = self.lock();
        pieces.has_ended |= piece.is_none();
        pieces.unread.extend(piece.map(Cursor::new));
    }

    pub fn bytes_read(&self) -> u64 {
        self.lock().bytes_read
    }

    fn lock(&self) -> MutexGuard<'_, Pieces> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut pieces = self.lock();
        while let Some(piece) = pieces.unread.front_mut() {
            let count = piece.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                pieces.bytes_read += count as u64;
                return Ok(count);
            }
            pieces.unread.pop_front();
        }
        if pieces.has_ended { Ok(0) } else { Err(ErrorKind::WouldBlock.into()) }
    }
}
