//! The one place that turns files, as people save them, into text, numbers, rows and trees.

pub mod json;
mod progress;
pub mod table;
pub mod tree;
pub mod value;

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use touchline_model::{MAX_LINE_BYTES, MAX_UNPACKED_BYTES, Warnings};

pub use progress::Progress;

use crate::error::{Damage, ImportError, Result};
use crate::recording::Recording;

/// Enough to hold the first few records of any format.
const HEAD_BYTES: u64 = 48 << 10;
/// Metadata and event files are read whole. The largest real ones are a few megabytes.
const MAX_DOCUMENT_BYTES: u64 = 32 << 20;
const BUFFER_BYTES: usize = 1 << 16;

/// A file, and how it starts once unpacked and decoded.
#[derive(Clone)]
pub struct Input {
    pub path: PathBuf,
    pub name: String,
    pub head: String,
    pub progress: Progress,
}

impl Input {
    pub fn peek(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let mut input =
            Self { path: path.to_owned(), name, head: String::new(), progress: Progress::silent() };
        let mut head = Vec::new();
        if let Err(cause) = input.open()?.take(HEAD_BYTES).read_to_end(&mut head)
            && head.is_empty()
        {
            return Err(input.unreadable(cause));
        }
        // Line by line, so that a character cut in half at the end does not change how the rest is read.
        input.head = head.split_inclusive(|byte| b"\r\n".contains(byte)).map(decode).collect();
        Ok(input)
    }

    /// The file's bytes, without gzip, bzip2, UTF-16 or a byte-order mark.
    pub fn open(&self) -> Result<impl BufRead + use<>> {
        let unpacked = || -> io::Result<_> {
            let mut file =
                BufReader::with_capacity(BUFFER_BYTES, self.progress.counting(File::open(&self.path)?));
            let text = if file.fill_buf()?.starts_with(b"BZh") {
                touchline_model::unpack(bzip2::bufread::MultiBzDecoder::new(file))?
            } else {
                touchline_model::unpack(file)?
            };
            let mut text = text.take(MAX_UNPACKED_BYTES);
            let mut start = Vec::new();
            text.by_ref().take(3).read_to_end(&mut start)?;
            if start == b"\xef\xbb\xbf" {
                start.clear();
            }
            Ok(BufReader::with_capacity(BUFFER_BYTES, io::Cursor::new(start).chain(text)))
        };
        unpacked().map_err(|cause| self.unreadable(cause))
    }

    pub fn text(&self) -> Result<String> {
        let mut bytes = Vec::new();
        self.open()?
            .take(MAX_DOCUMENT_BYTES)
            .read_to_end(&mut bytes)
            .map_err(|cause| self.unreadable(cause))?;
        if bytes.len() as u64 == MAX_DOCUMENT_BYTES {
            return Err(self.unusable("it is over the limit of 32 MiB for metadata and events"));
        }
        Ok(decode(&bytes).into_owned())
    }

    pub fn is_xml(&self) -> bool {
        self.head.trim_start().starts_with('<')
    }

    /// The lines at the start of the file, numbered from 1.
    pub fn head_lines(&self) -> impl Iterator<Item = (u64, &str)> {
        (1..).zip(self.head.split(char::from(self.line_end())).map(|line| line.trim_end_matches('\r')))
    }

    /// Calls `read` with each line that is not blank, and its number. A line that it refuses is reported.
    pub fn each_line(
        &self,
        recording: &mut Recording,
        mut read: impl FnMut(&mut Recording, u64, &str) -> Result<(), Damage>,
    ) -> Result<()> {
        let (mut source, line_end, mut bytes) = (self.open()?, self.line_end(), Vec::new());
        for number in 1.. {
            let outcome = match read_piece(&mut source, line_end, &mut bytes) {
                Ok(Piece::End) => break,
                Ok(Piece::TooLong) => Err("it is over the limit of 1 MiB a line".to_owned()),
                // DOS tools end a file with Ctrl-Z, and files joined by `cat` keep their marks.
                Ok(Piece::Whole) => {
                    match decode(&bytes).trim_matches(['\r', '\n', ' ', '\x1a', '\u{feff}']) {
                        line if line.trim_start().is_empty() => Ok(()),
                        line => read(recording, number, line),
                    }
                }
                Err(cause) => {
                    self.report_cut(&mut recording.warnings, number, &cause);
                    break;
                }
            };
            if let Err(damage) = outcome {
                self.report(&mut recording.warnings, number, damage);
            }
        }
        Ok(())
    }

    pub fn report(&self, warnings: &mut Warnings, line: u64, damage: Damage) {
        warnings.add(&format!("{}: skipped a damaged line", self.name), Some(line), || damage);
    }

    pub fn report_cut(&self, warnings: &mut Warnings, line: u64, cause: &dyn Display) {
        warnings
            .add(&format!("{}: the rest of the file is lost", self.name), Some(line), || cause.to_string());
    }

    pub fn unusable(&self, why: impl Display) -> ImportError {
        ImportError::Unusable(format!("{}: {why}", self.name))
    }

    fn unreadable(&self, cause: io::Error) -> ImportError {
        ImportError::Read { file: self.path.display().to_string(), cause }
    }

    /// Excel's "CSV (Macintosh)" ends lines with a lone carriage return.
    fn line_end(&self) -> u8 {
        if self.head.contains('\r') && !self.head.trim_end().contains('\n') { b'\r' } else { b'\n' }
    }
}

pub enum Piece {
    Whole,
    TooLong,
    End,
}

/// Reads up to and including `end`, in bounded memory.
pub fn read_piece(source: &mut impl BufRead, end: u8, bytes: &mut Vec<u8>) -> io::Result<Piece> {
    bytes.clear();
    match source.by_ref().take(MAX_LINE_BYTES as u64).read_until(end, bytes)? {
        0 => Ok(Piece::End),
        MAX_LINE_BYTES if bytes.last() != Some(&end) => source.skip_until(end).map(|_| Piece::TooLong),
        _ => Ok(Piece::Whole),
    }
}

/// UTF-8 where the bytes are valid as that, and otherwise Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}
