//! The files in a zip archive. They are read in place, so no name in an archive ever becomes a path.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use rawzip::{
    CompressionMethod, RECOMMENDED_BUFFER_SIZE, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator,
};
use touchline_model::decode_text;

use super::{BUFFER_BYTES, Progress};
use crate::files::SourceFile;
use crate::limits::{Limit, MAX_FILES, MAX_SERIES_FILES, clipped, is_feed_name};

pub const MAGIC: &[u8] = b"PK\x03\x04";
/// Excel's and OpenDocument's files are zips that hold one of these.
const OFFICE_PARTS: [&str; 2] = ["[Content_Types].xml", "mimetype"];

#[derive(Clone)]
pub struct Member {
    /// Without the folders that it is in.
    pub name: String,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

pub struct Archive {
    /// The files at any depth, less hidden ones.
    pub members: Vec<Member>,
    pub is_office_document: bool,
}

impl Archive {
    pub fn list(file: &SourceFile) -> io::Result<Self> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let archive = archive(file, &mut buffer)?;
        let (mut entries, mut members) = (archive.entries(&mut buffer), Vec::new());
        let (mut is_office_document, mut feeds) = (false, 0);
        while let Some(entry) = entries.next_entry().map_err(damaged)? {
            let inner_path = decode_text(entry.file_path().as_bytes()).into_owned();
            is_office_document |= OFFICE_PARTS.contains(&inner_path.as_str());
            let name = inner_path.rsplit(['/', '\\']).next().unwrap_or_default();
            if name.is_empty() || name.starts_with('.') {
                continue;
            }
            feeds += usize::from(is_feed_name(name));
            if members.len() + 1 - feeds > MAX_FILES || feeds > MAX_SERIES_FILES {
                return Err(io::Error::other(Limit::Files));
            }
            members.push(Member {
                name: clipped(name).to_owned(),
                place: entry.wayfinder(),
                method: entry.compression_method(),
                is_encrypted: entry.flags().is_encrypted(),
            });
        }
        Ok(Self { members, is_office_document })
    }
}

impl Member {
    pub fn packed_bytes(&self) -> u64 {
        self.place.compressed_size_hint()
    }

    /// Its contents, checked against the archive's checksum at their end.
    pub fn open(&self, file: &SourceFile, progress: &Progress) -> io::Result<Box<dyn Read + Send>> {
        if self.is_encrypted {
            return Err(io::Error::other("it has a password; unpack the zip first"));
        }
        let archive = archive(file, &mut vec![0; RECOMMENDED_BUFFER_SIZE])?;
        let entry = archive.get_entry(self.place).map_err(damaged)?;
        let (start, end) = entry.compressed_data_range();
        let packed = progress.counting(file.reader(start).take(end.saturating_sub(start)));
        let packed = BufReader::with_capacity(BUFFER_BYTES, packed);
        Ok(Box::new(entry.verifying_reader(self.unpack(packed)?)))
    }

    fn unpack(&self, packed: impl BufRead + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self.method {
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(packed)),
            CompressionMethod::BZIP2 => Box::new(bzip2::bufread::BzDecoder::new(packed)),
            other => {
                return Err(io::Error::other(format!("it is packed with {other}; unpack the zip first")));
            }
        })
    }
}

#[derive(Clone)]
struct Archived(SourceFile);

impl ReaderAt for Archived {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.0.read_at(offset, buffer)
    }
}

fn archive(file: &SourceFile, buffer: &mut [u8]) -> io::Result<ZipArchive<Archived>> {
    let located = ZipLocator::new().locate_in_reader(Archived(file.clone()), buffer, file.length());
    located.map_err(|(_, cause)| damaged(cause))
}

fn damaged(cause: rawzip::Error) -> io::Error {
    io::Error::new(
        ErrorKind::InvalidData,
        format!("the zip is damaged or cut short ({cause}); get a fresh copy"),
    )
}
