//! Puts a stream of any size in order of time, without repeats. Messages wait in a temporary file.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Seek, Write};

use anyhow::{Context, Result};
use touchline_model::{Decoder, MatchInit, Message, Millis, write_json};

use crate::output::Output;

const SPOOL_FAILED: &str = "cannot use a temporary file; free some space or set TMPDIR";

#[derive(Default)]
pub struct Sorter {
    matches: Vec<(MatchInit, Vec<Entry>)>,
    spool: Option<BufWriter<File>>,
    spooled_bytes: u64,
    line: Vec<u8>,
}

struct Entry {
    t: Millis,
    is_frame: bool,
    offset: u64,
    length: usize,
}

impl Sorter {
    pub fn push(&mut self, message: Message) -> Result<()> {
        match (message, self.matches.last_mut()) {
            (Message::Init(init), Some((known, _))) if is_same_stream(known, &init) => merge(known, *init),
            (Message::Init(init), _) => self.matches.push((*init, Vec::new())),
            (_, None) => {}
            (message, Some((_, entries))) => {
                self.line.clear();
                write_json(&message, &mut self.line);
                self.line.push(b'\n');
                let spool = match &mut self.spool {
                    Some(spool) => spool,
                    none => none.insert(BufWriter::new(tempfile::tempfile().context(SPOOL_FAILED)?)),
                };
                spool.write_all(&self.line).context(SPOOL_FAILED)?;
                // A message with no time stays behind the one before it.
                let t = message.t().or(entries.last().map(|entry| entry.t)).unwrap_or(Millis::MIN);
                let is_frame = matches!(message, Message::State(_));
                entries.push(Entry { t, is_frame, offset: self.spooled_bytes, length: self.line.len() });
                self.spooled_bytes += self.line.len() as u64;
            }
        }
        Ok(())
    }

    pub fn write_to(self, output: &mut Output) -> Result<()> {
        let spool = self.spool.map(|spool| spool.into_inner()).transpose().context(SPOOL_FAILED)?;
        let mut spool = spool.map(Spool::rewound).transpose()?;
        for (init, mut entries) in self.matches {
            let mut decoder = Decoder::default();
            let mut batch = Vec::new();
            decoder.feed(touchline_model::to_json(&init.into()).as_bytes(), &mut |message| {
                batch.push(message)
            })?;
            entries.sort_by_key(|entry| entry.t);
            for same_time in entries.chunk_by(|a, b| a.t == b.t) {
                let last_frame = same_time.iter().rposition(|entry| entry.is_frame);
                let mut seen = HashSet::new();
                for (index, entry) in same_time.iter().enumerate() {
                    let line = spool.as_mut().context(SPOOL_FAILED)?.read(entry)?;
                    let is_kept =
                        if entry.is_frame { Some(index) == last_frame } else { seen.insert(line.clone()) };
                    if is_kept {
                        decoder.feed(&line, &mut |message| batch.push(message))?;
                    }
                }
                if batch.len() >= 256 {
                    output.write(&std::mem::take(&mut batch))?;
                }
            }
            output.write(&batch)?;
        }
        Ok(())
    }
}

struct Spool {
    file: BufReader<File>,
    position: u64,
}

impl Spool {
    fn rewound(mut file: File) -> Result<Self> {
        file.rewind().context(SPOOL_FAILED)?;
        Ok(Self { file: BufReader::with_capacity(1 << 16, file), position: 0 })
    }

    fn read(&mut self, entry: &Entry) -> Result<Vec<u8>> {
        let mut line = vec![0; entry.length];
        self.file.seek_relative(entry.offset as i64 - self.position as i64).context(SPOOL_FAILED)?;
        self.file.read_exact(&mut line).context(SPOOL_FAILED)?;
        self.position = entry.offset + entry.length as u64;
        Ok(line)
    }
}

fn is_same_stream(known: &MatchInit, init: &MatchInit) -> bool {
    known.match_id == init.match_id && known.field.units == init.field.units
}

/// The later `match.init` wins, but players that it leaves out stay.
fn merge(known: &mut MatchInit, later: MatchInit) {
    let earlier = std::mem::replace(known, later);
    for (team, earlier) in known.teams.iter_mut().zip(earlier.teams) {
        for player in earlier.players {
            if team.players.iter().all(|listed| listed.id != player.id) {
                team.players.push(player);
            }
        }
    }
}
