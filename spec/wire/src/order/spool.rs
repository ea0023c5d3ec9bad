//! Puts a stream of any size in order of time. The messages wait, as text, in storage that the caller supplies.

use std::collections::VecDeque;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use touchline_model::{Decoder, MatchInit, Message, to_json, write_json};

use super::Sorter;

const BUFFER_BYTES: usize = 1 << 16;

/// Where a message's line is in the storage.
struct Extent {
    offset: u64,
    length: usize,
}

/// Each match comes out as one `match.init`, merged from all that it had, and then its messages in order,
/// without repeats. Whatever comes before the first `match.init` is left out.
pub struct SpoolSorter<S: Write> {
    storage: BufWriter<S>,
    written: u64,
    inits: Vec<MatchInit>,
    sorter: Sorter<Extent>,
    line: Vec<u8>,
}

impl<S: Read + Write + Seek> SpoolSorter<S> {
    /// `storage` is empty: a temporary file, or a `Cursor` over a `Vec`.
    pub fn new(storage: S) -> Self {
        let storage = BufWriter::with_capacity(BUFFER_BYTES, storage);
        Self { storage, written: 0, inits: Vec::new(), sorter: Sorter::default(), line: Vec::new() }
    }

    pub fn push(&mut self, message: &Message) -> io::Result<()> {
        let place = self.sorter.place(message);
        let known = (place.match_number as usize).checked_sub(1).and_then(|index| self.inits.get_mut(index));
        match (message, known) {
            (Message::Init(init), Some(known)) => merge(known, (**init).clone()),
            (Message::Init(init), None) => self.inits.push((**init).clone()),
            (_, None) => {}
            (_, Some(_)) => {
                self.line.clear();
                write_json(message, &mut self.line);
                self.storage.write_all(&self.line)?;
                self.sorter.insert(place, Extent { offset: self.written, length: self.line.len() });
                self.written += self.line.len() as u64;
            }
        }
        Ok(())
    }

    /// The `match.init` of each match so far.
    pub fn inits(&self) -> &[MatchInit] {
        &self.inits
    }

    pub fn into_sorted(self) -> io::Result<SortedMessages<S>> {
        let mut storage = self.storage.into_inner()?;
        storage.rewind()?;
        Ok(SortedMessages {
            storage: BufReader::with_capacity(BUFFER_BYTES, storage),
            position: 0,
            inits: self.inits.into_iter(),
            match_number: 0,
            sorter: self.sorter,
            decoder: Decoder::default(),
            ready: VecDeque::new(),
        })
    }
}

/// What a [`SpoolSorter`] gives back.
pub struct SortedMessages<S> {
    storage: BufReader<S>,
    position: u64,
    inits: std::vec::IntoIter<MatchInit>,
    /// The last whose `match.init` has been taken.
    match_number: u32,
    sorter: Sorter<Extent>,
    decoder: Decoder,
    ready: VecDeque<Message>,
}

impl<S: Read + Seek> SortedMessages<S> {
    /// False once there is nothing more.
    fn refill(&mut self) -> io::Result<bool> {
        let next = self.sorter.pop();
        let due = next.as_ref().map_or(u32::MAX, |(place, _)| place.match_number);
        while self.match_number < due
            && let Some(init) = self.inits.next()
        {
            let init = Message::from(init);
            (self.match_number, self.decoder) = (self.match_number + 1, Decoder::default());
            // A decoder reads nothing before a `match.init`.
            self.decoder.feed_part(to_json(&init).as_bytes(), &mut Vec::new()).map_err(io::Error::other)?;
            self.ready.push_back(init);
        }
        let Some((_, Extent { offset, length })) = next else { return Ok(false) };
        let mut line = vec![b'\n'; length + 1];
        self.storage.seek_relative(offset as i64 - self.position as i64)?;
        self.storage.read_exact(&mut line[..length])?;
        self.position = offset + length as u64;
        self.decoder.feed(&line, &mut |message| self.ready.push_back(message)).map_err(io::Error::other)?;
        Ok(true)
    }
}

impl<S: Read + Seek> Iterator for SortedMessages<S> {
    type Item = io::Result<Message>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.refill() {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.pop_front().map(Ok)
    }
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
