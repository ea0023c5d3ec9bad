//! One match's destination: a file that appears whole or not at all, a recording, a folder of chunks, or a pipe.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use touchline_client::{Assets, ChunkFolder, Recorder, SavedSpeech};
use touchline_files::Draft;
use touchline_model::{Message, Millis, Writer};

use super::{is_dash, names_folder};

const CHUNK_MS: Millis = 5000;
const LIVE_CHUNK_MS: Millis = 1000;
/// Within a few percent of the default level's size on match data, in a third of the time.
const GZIP_LEVEL: u32 = 3;
const BUFFER_BYTES: usize = 1 << 16;

pub enum Sink {
    /// Standard output, a named pipe or a device.
    Stream(Writer<BufWriter<Box<dyn Write>>>),
    Plain(Writer<BufWriter<Draft>>, Option<SavedSpeech>),
    Gzip(Box<Writer<BufWriter<GzEncoder<Draft>>>>, Option<SavedSpeech>),
    Chunks(Box<ChunkFolder>),
    Recording(Box<Recorder>),
}

impl Sink {
    pub fn open(path: &Path, is_live: bool, assets: Option<Assets>) -> io::Result<Self> {
        let speech = assets.clone().map(|assets| SavedSpeech::beside(path, assets));
        Ok(if is_dash(path) {
            Self::Stream(buffered(Box::new(io::stdout())))
        } else if names_folder(path) {
            let folder = if is_live {
                ChunkFolder::create_live(path, LIVE_CHUNK_MS)
            } else {
                ChunkFolder::create(path, CHUNK_MS)
            };
            Self::Chunks(Box::new(folder?.with_speech_from(assets)))
        } else if path.exists() && !path.is_file() {
            Self::Stream(buffered(Box::new(File::create(path)?)))
        } else if is_live {
            Self::Recording(Box::new(Recorder::create(path)?.with_speech_from(assets)))
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            Self::Gzip(
                Box::new(buffered(GzEncoder::new(Draft::create(path)?, Compression::new(GZIP_LEVEL)))),
                speech,
            )
        } else {
            Self::Plain(buffered(Draft::create(path)?), speech)
        })
    }

    pub fn nowhere() -> Self {
        Self::Stream(buffered(Box::new(io::sink())))
    }

    pub fn write(&mut self, messages: &[Message]) -> io::Result<()> {
        match self {
            Self::Stream(writer) => write_each(writer, &mut None, messages).and_then(|()| writer.flush()),
            Self::Plain(writer, speech) => write_each(writer, speech, messages),
            Self::Gzip(writer, speech) => write_each(writer, speech, messages),
            Self::Chunks(folder) => messages.iter().try_for_each(|message| folder.write(message)),
            Self::Recording(recorder) => recorder.write(messages),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Stream(_) => Ok(()),
            Self::Plain(writer, _speech) => writer.into_inner().into_inner()?.commit(),
            Self::Gzip(writer, _speech) => writer.into_inner().into_inner()?.finish()?.commit(),
            Self::Chunks(folder) => folder.finish(),
            Self::Recording(recorder) => recorder.finish(),
        }
    }
}

fn buffered<W: Write>(sink: W) -> Writer<BufWriter<W>> {
    Writer::new(BufWriter::with_capacity(BUFFER_BYTES, sink))
}

fn write_each(
    writer: &mut Writer<impl Write>,
    speech: &mut Option<SavedSpeech>,
    messages: &[Message],
) -> io::Result<()> {
    messages.iter().try_for_each(|message| match speech {
        Some(speech) => writer.write(&speech.keep(message)),
        None => writer.write(message),
    })
}
