//! Moves the tables of a finished match to disk while nobody is reading it.
//!
//! They take under a megabyte, but a server keeps every match until it is stopped.

use std::io;

use bytes::{Buf, BufMut, Bytes};
use touchline_model::Millis;

use super::{Chunk, Extent, Kept, Log, Spool};

/// No stream has this `t`.
const NO_TIME: Millis = Millis::MIN;

/// Where the tables are, and the little that listings need of them.
pub(super) struct Offloaded {
    extent: Extent,
    pub chunk_count: usize,
    pub summary: Bytes,
    pub is_in_memory: bool,
}

impl Log {
    /// Does so only if the log has not been used since the last call.
    pub fn offload_if_idle(&mut self, spool: &Spool) -> io::Result<()> {
        if std::mem::take(&mut self.was_used) || !self.is_closed() || self.open != self.head {
            return Ok(());
        }
        let offloaded = match self.offloaded.take() {
            Some(offloaded) => offloaded,
            None => Offloaded {
                extent: spool.append(&self.tables())?,
                chunk_count: self.chunks.len(),
                summary: self.summary(),
                is_in_memory: true,
            },
        };
        self.offloaded = Some(Offloaded { is_in_memory: false, ..offloaded });
        (self.recent, self.kept, self.chunks) = Default::default();
        Ok(())
    }

    /// Reads the tables back, if they are on disk.
    pub fn reload(&mut self, spool: &Spool) -> io::Result<()> {
        self.was_used = true;
        let Some(offloaded) = self.offloaded.as_mut().filter(|offloaded| !offloaded.is_in_memory) else {
            return Ok(());
        };
        let mut bytes = spool.read(offloaded.extent)?;
        offloaded.is_in_memory = true;
        let time = |bytes: &mut Bytes| Some(bytes.get_i64()).filter(|&t| t != NO_TIME);
        for _ in 0..offloaded.chunk_count {
            let extent = Extent { offset: bytes.get_u64(), length: bytes.get_u64() as usize };
            self.chunks.push(Chunk { extent, first: bytes.get_u64(), newest_t: time(&mut bytes) });
        }
        while bytes.has_remaining() {
            let (seq, t, is_milestone) = (bytes.get_u64(), time(&mut bytes), bytes.get_u8() == 1);
            let length = bytes.get_u64() as usize;
            self.kept.push(Kept { seq, t, json: bytes.split_to(length), is_milestone });
        }
        Ok(())
    }

    fn tables(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for Chunk { extent, first, newest_t } in &self.chunks {
            [extent.offset, extent.length as u64, *first]
                .into_iter()
                .for_each(|number| bytes.put_u64(number));
            bytes.put_i64(newest_t.unwrap_or(NO_TIME));
        }
        for kept in &self.kept {
            bytes.put_u64(kept.seq);
            bytes.put_i64(kept.t.unwrap_or(NO_TIME));
            bytes.put_u8(kept.is_milestone.into());
            bytes.put_u64(kept.json.len() as u64);
            bytes.put_slice(&kept.json);
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log::{Entry, Frame, SpoolSpace};

    #[test]
    fn an_idle_finished_log_holds_no_tables_and_comes_back_the_same() {
        let (mut log, spool) = (Log::default(), Spool::new(SpoolSpace::new(std::env::temp_dir())));
        log.push_kept("roster".into(), None, false);
        for t in 0..3 {
            log.seal(spool.append(b"chunk").unwrap());
            log.push(Entry { json: "frame".into(), frame: Some(Frame::new(t, |_| None)) });
            log.push_kept(format!("event {t}").into(), Some(t), t == 1);
        }
        log.seal(spool.append(b"chunk").unwrap());
        let tables = log.tables();
        log.offload_if_idle(&spool).unwrap();
        assert_eq!(log.tables(), tables, "a match in play stays in memory");
        log.end();
        for _ in 0..2 {
            log.offload_if_idle(&spool).unwrap();
            assert!(log.tables().is_empty() && log.recent.is_empty());
            assert_eq!((log.chunk_count(), log.summary()), (4, "event 1\n".into()));
            log.reload(&spool).unwrap();
            log.offload_if_idle(&spool).unwrap();
            assert_eq!(log.tables(), tables, "one in use stays too");
        }
    }
}
