//! Where a file's bytes are, and unpacking them within the limits.

use std::fmt;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use touchline_model::decode_text;

use super::budget::{Budget, Guarded};
use super::parquet::{self, Parquet};
use super::{BUFFER_BYTES, Progress, workbook, zip};
use crate::error::{ImportError, Result};
use crate::files::SourceFile;
use crate::limits::{Limit, MAX_HELD_BYTES, MAX_WORKBOOK_PART_BYTES};

/// Enough to hold the first few records of any format.
const HEAD_BYTES: usize = 48 << 10;

/// A file, one in a zip, or a sheet of a workbook.
#[derive(Clone)]
pub struct Source {
    file: SourceFile,
    member: Option<zip::Member>,
    content: Content,
}

#[derive(Clone, PartialEq)]
enum Content {
    Bytes,
    Parquet,
    Sheet { name: String, is_alone: bool },
}

impl Source {
    /// The file itself, or the files in it if it is a zip, with a workbook as its sheets.
    pub fn all_in(file: SourceFile) -> Result<Vec<Self>> {
        let whole = Self { file, member: None, content: Content::Bytes };
        if !whole.file.starts_with(zip::MAGIC) {
            return whole.by_content();
        }
        let archive = zip::Archive::list(&whole.file).map_err(|cause| whole.unreadable(cause))?;
        if archive.is_office_document {
            return whole.by_content();
        }
        let members =
            archive.members.into_iter().map(|member| Self { member: Some(member), ..whole.clone() });
        Ok(members.map(Self::by_content).collect::<Result<Vec<_>>>()?.concat())
    }

    /// What cannot be read here stays as bytes, and is reported when it is opened or identified.
    fn by_content(self) -> Result<Vec<Self>> {
        let mut magic = [0; 4];
        _ = self.packed(&Progress::silent()).and_then(|mut packed| packed.read_exact(&mut magic));
        if magic == parquet::MAGIC {
            return Ok(vec![Self { content: Content::Parquet, ..self }]);
        }
        match (magic == zip::MAGIC).then(|| self.sheet_names()) {
            Some(Err(cause)) if Limit::behind(&cause).is_some() => Err(self.unreadable(cause)),
            Some(Ok(names)) if !names.is_empty() => {
                let is_alone = names.len() == 1;
                Ok(names
                    .into_iter()
                    .map(|name| Self { content: Content::Sheet { name, is_alone }, ..self.clone() })
                    .collect())
            }
            _ => Ok(vec![self]),
        }
    }

    fn sheet_names(&self) -> io::Result<Vec<String>> {
        let file = self.seekable()?;
        let archive = zip::Archive::list(&file)?;
        if !archive.is_office_document {
            return Ok(Vec::new());
        }
        // `calamine` has no limits of its own, so each part that it may read is first unpacked under ours.
        let mut budget = Budget::for_packed(file.length());
        for part in
            archive.members.iter().filter(|part| part.name.ends_with(".xml") || part.name.ends_with(".rels"))
        {
            let is_held = !part.name.starts_with("sheet");
            let own = if is_held { Budget::of(MAX_WORKBOOK_PART_BYTES, Limit::WorkbookPart) } else { budget };
            budget.spend(io::copy(
                &mut Guarded(part.open(&file, &Progress::silent())?, own),
                &mut io::sink(),
            )?)?;
        }
        workbook::sheet_names(&file)
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn name(&self) -> String {
        let own =
            || self.path().file_name().unwrap_or(self.path().as_os_str()).to_string_lossy().into_owned();
        let file = self.member.as_ref().map_or_else(own, |member| member.name.clone());
        match &self.content {
            Content::Sheet { name, is_alone: false } => format!("{name} ({file})"),
            _ => file,
        }
    }

    /// The name without its extensions, or the name of one sheet among several.
    pub fn stem(&self) -> String {
        match &self.content {
            Content::Sheet { name, is_alone: false } => name.clone(),
            _ => {
                let name = self.name();
                let name = name.trim_end_matches(".gz").trim_end_matches(".bz2");
                name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned()
            }
        }
    }

    pub fn is_in_zip(&self) -> bool {
        self.member.is_some()
    }

    pub fn packed_bytes(&self) -> u64 {
        let whole = self.file.length();
        self.member.as_ref().map_or(whole, |member| member.packed_bytes().min(whole))
    }

    /// The table, if this is a Parquet file.
    pub fn parquet(&self) -> Option<io::Result<Parquet>> {
        (self.content == Content::Parquet).then(|| Parquet::open(self.seekable()?))
    }

    /// How the text starts. Damage further on is left for the reader to report.
    pub fn head(&self) -> io::Result<String> {
        if let Some(table) = self.parquet() {
            return table?.head();
        } else if let Content::Sheet { name, .. } = &self.content {
            return workbook::sheet_text(&self.seekable()?, name, HEAD_BYTES);
        }
        let mut head = Vec::new();
        match self.open(false, &Progress::silent())?.take(HEAD_BYTES as u64).read_to_end(&mut head) {
            Err(cause) if head.is_empty() => Err(cause),
            // Line by line, so that a character cut in half at the end does not change how the rest is read.
            _ => Ok(head.split_inclusive(|byte| b"\r\n".contains(byte)).map(decode_text).collect()),
        }
    }

    /// The bytes, without zip, gzip, bzip2, UTF-16 or a byte-order mark.
    pub fn open(&self, is_document: bool, progress: &Progress) -> io::Result<impl BufRead + use<>> {
        // Each layer has a budget, as a bomb may unpack to gigabytes that the next layer turns into nothing.
        let layer = Budget::for_packed(self.packed_bytes());
        let text: Box<dyn Read + Send> = if let Content::Sheet { name, .. } = &self.content {
            let text = workbook::sheet_text(&self.seekable()?, name, MAX_HELD_BYTES as usize)?;
            Budget::of(MAX_HELD_BYTES, Limit::HeldBytes).spend(text.len() as u64)?;
            Box::new(progress.counting(Cursor::new(text)))
        } else {
            let mut file = BufReader::with_capacity(BUFFER_BYTES, Guarded(self.packed(progress)?, layer));
            if file.fill_buf()?.starts_with(b"BZh") {
                touchline_model::unpack(Guarded(bzip2::bufread::MultiBzDecoder::new(file), layer))?
            } else {
                touchline_model::unpack(file)?
            }
        };
        Ok(BufReader::with_capacity(
            BUFFER_BYTES,
            Guarded(text, if is_document { Budget::DOCUMENT } else { layer }),
        ))
    }

    fn packed(&self, progress: &Progress) -> io::Result<Box<dyn Read + Send>> {
        match &self.member {
            Some(member) => member.open(&self.file, progress),
            None => Ok(Box::new(progress.counting(self.file.reader(0)))),
        }
    }

    /// Parquet and xlsx are not read from start to end, so one in a zip is unpacked into memory.
    fn seekable(&self) -> io::Result<SourceFile> {
        let Some(member) = &self.member else { return Ok(self.file.clone()) };
        let unpacked = Guarded(self.packed(&Progress::silent())?, Budget::for_packed(self.packed_bytes()));
        let mut bytes = Vec::new();
        Guarded(unpacked, Budget::of(MAX_HELD_BYTES, Limit::HeldBytes)).read_to_end(&mut bytes)?;
        Ok(SourceFile::from_bytes(&member.name, bytes))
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
