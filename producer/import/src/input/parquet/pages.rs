//! A column's pages, unpacked within the limits.
//!
//! The `parquet` crate is told that the pages are not compressed, and they are unpacked here. Its own zstd needs a
//! C compiler, which a browser build lacks, and it allocates whatever size a page claims.

use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytes::Bytes;
use parquet::basic::Compression;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use crate::files::{FileReader, SourceFile};
use crate::limits::{Limit, MAX_PAGE_BYTES, MAX_PAGES_HELD_BYTES};

pub struct Chunks(pub SourceFile);

impl Length for Chunks {
    fn len(&self) -> u64 {
        self.0.length()
    }
}

impl ChunkReader for Chunks {
    type T = BufReader<FileReader>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(BufReader::new(self.0.reader(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        let mut bytes = vec![0; within_page_limit(length)?];
        self.0.reader(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

pub struct Pages {
    packed: SerializedPageReader<Chunks>,
    codec: Compression,
    /// The bytes of the dictionaries and latest pages of all the columns being read.
    held_bytes: Arc<AtomicUsize>,
    last_page_bytes: usize,
}

impl Pages {
    pub fn new(
        file: &Arc<Chunks>,
        chunk: &ColumnChunkMetaData,
        held_bytes: &Arc<AtomicUsize>,
    ) -> Result<Self> {
        let as_unpacked = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        Ok(Self {
            packed: SerializedPageReader::new(file.clone(), &as_unpacked, 0, None)?,
            codec: chunk.compression(),
            held_bytes: held_bytes.clone(),
            last_page_bytes: 0,
        })
    }

    fn unpack(&self, packed: Bytes) -> Result<Bytes> {
        let read_all = |source: &mut dyn Read| -> Result<Bytes> {
            let mut bytes = Vec::with_capacity(packed.len() * 2);
            within_page_limit(source.take(MAX_PAGE_BYTES as u64 + 1).read_to_end(&mut bytes)?)?;
            Ok(bytes.into())
        };
        match self.codec {
            _ if packed.is_empty() => Ok(packed),
            Compression::UNCOMPRESSED => Ok(packed),
            Compression::SNAPPY => {
                within_page_limit(snap::raw::decompress_len(&packed).map_err(io::Error::other)?)?;
                Ok(snap::raw::Decoder::new().decompress_vec(&packed).map_err(io::Error::other)?.into())
            }
            Compression::ZSTD(_) => {
                read_all(&mut ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(io::Error::other)?)
            }
            Compression::GZIP(_) => read_all(&mut flate2::bufread::MultiGzDecoder::new(&packed[..])),
            _ => Err(ParquetError::NYI(
                "it is packed with Brotli, LZ4 or LZO; save it with snappy or zstd".into(),
            )),
        }
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.packed.get_next_page()? else { return Ok(None) };
        match &mut page {
            Page::DataPage { buf, .. } => *buf = self.unpack(buf.clone())?,
            Page::DictionaryPage { buf, num_values, .. } => {
                *buf = self.unpack(buf.clone())?;
                // Room is made for this many values, and the shortest takes four bytes.
                if *num_values as usize > buf.len() / 4 + 2 {
                    return Err(ParquetError::General("a dictionary has more values than bytes".into()));
                }
            }
            Page::DataPageV2 { is_compressed: false, .. } => {}
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                let levels = buf
                    .split_to(buf.len().min(*def_levels_byte_len as usize + *rep_levels_byte_len as usize));
                *buf = [levels, self.unpack(buf.clone())?].concat().into();
            }
        }
        let bytes = page.buffer().len();
        if !page.is_dictionary_page() {
            self.held_bytes.fetch_sub(std::mem::replace(&mut self.last_page_bytes, bytes), Ordering::Relaxed);
        }
        if self.held_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_PAGES_HELD_BYTES {
            return Err(ParquetError::External(Limit::PagesHeld.into()));
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.packed.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.packed.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

fn within_page_limit(bytes: usize) -> Result<usize> {
    if bytes <= MAX_PAGE_BYTES { Ok(bytes) } else { Err(ParquetError::External(Limit::PageBytes.into())) }
}
