//! Writing a stream to disk.

mod chunk_folder;
mod recorder;

pub use chunk_folder::ChunkFolder;
pub use recorder::Recorder;
