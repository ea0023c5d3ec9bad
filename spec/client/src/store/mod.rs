//! Writing a stream to disk.

mod chunk_folder;
mod recorder;
mod speech;

pub use chunk_folder::ChunkFolder;
pub use recorder::Recorder;
pub use speech::SavedSpeech;
