//! Where a file's bytes are, and unpacking them within the limits.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use touchline_model::MAX_UNPACKED_BYTES;

use super::{BUFFER_BYTES, Progress, zip};
use crate::error::{ImportError, Result};
use crate::files::SourceFile;
use crate::limits::{FREE_UNPACKED_BYTES, Limit, MAX_DOCUMENT_BYTES, MAX_DOCUMENT_VALUES, MAX_EXPANSION};

/// A file, or one in a zip.
#[derive(Clone)]
pub struct Source {
    file: SourceFile,
    member: Option<zip::Member>,
}

impl Source {
    /// The file itself, or the files in it if it is a zip.
    pub fn all_in(file: SourceFile) -> Result<Vec<Self>> {
        let whole = Self { file, member: None };
        if !whole.file.starts_with(zip::MAGIC) {
            return Ok(vec![whole]);
        }
        Ok(match zip::members(&whole.file).map_err(|cause| whole.unreadable(cause))? {
            Some(members) => {
                members.into_iter().map(|member| Self { member: Some(member), ..whole.clone() }).collect()
            }
            None => vec![whole],
        })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn name(&self) -> String {
        let whole =
            || self.path().file_name().unwrap_or(self.path().as_os_str()).to_string_lossy().into_owned();
        self.member.as_ref().map_or_else(whole, |member| member.name.clone())
    }

    pub fn is_in_zip(&self) -> bool {
        self.member.is_some()
    }

    pub fn packed_bytes(&self) -> u64 {
        let whole = self.file.length();
        self.member.as_ref().map_or(whole, |member| member.packed_bytes().min(whole))
    }

    /// The bytes, without zip, gzip, bzip2, UTF-16 or a byte-order mark.
    pub fn open(&self, is_document: bool, progress: &Progress) -> io::Result<impl BufRead + use<>> {
        let allowance = self.packed_bytes().saturating_mul(MAX_EXPANSION).max(FREE_UNPACKED_BYTES);
        let layer = match allowance {
            ..MAX_UNPACKED_BYTES => Budget { bytes: allowance, limit: Limit::Expansion, values: None },
            _ => Budget { bytes: MAX_UNPACKED_BYTES, limit: Limit::UnpackedBytes, values: None },
        };
        let document = Budget {
            bytes: MAX_DOCUMENT_BYTES,
            limit: Limit::DocumentBytes,
            values: Some(MAX_DOCUMENT_VALUES),
        };

        let file = match &self.member {
            Some(member) => member.open(&self.file, progress)?,
            None => Box::new(progress.counting(self.file.reader(0))),
        };
        // Each layer has a budget, as a bomb may unpack to gigabytes that the next layer turns into nothing.
        let mut file = BufReader::with_capacity(BUFFER_BYTES, Guarded(file, layer));
        let text = if file.fill_buf()?.starts_with(b"BZh") {
            touchline_model::unpack(Guarded(bzip2::bufread::MultiBzDecoder::new(file), layer))?
        } else {
            touchline_model::unpack(file)?
        };
        Ok(BufReader::with_capacity(BUFFER_BYTES, Guarded(text, if is_document { document } else { layer })))
    }

    pub fn unreadable(&self, cause: io::Error) -> ImportError {
        match Limit::behind(&cause) {
            Some(limit) => ImportError::over(self.name(), limit),
            None => ImportError::Read { file: self.to_string(), cause },
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.member {
            Some(member) => write!(f, "{} in {}", member.name, self.path().display()),
            None => self.path().display().fmt(f),
        }
    }
}

/// What is left to be read.
#[derive(Clone, Copy)]
struct Budget {
    bytes: u64,
    limit: Limit,
    /// Counted by the marks that open or separate them, so that nothing need be parsed first.
    values: Option<u64>,
}

struct Guarded<R>(R, Budget);

impl<R: Read> Read for Guarded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, budget) = (self.0.read(buffer)?, &mut self.1);
        budget.bytes =
            budget.bytes.checked_sub(count as u64).ok_or_else(|| io::Error::other(budget.limit))?;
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
