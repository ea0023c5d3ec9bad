//! What the importers' targets share.

use touchline_import::{Import, ImportError, Options, SourceFile};
use touchline_model::Message;

const SEPARATOR: &[u8] = b"<<FILE>>";
const MAX_FILES: usize = 8;
/// A few lines can describe an hour of play.
const MAX_MESSAGES: usize = 2000;

/// A name and the contents.
pub type File = (String, Vec<u8>);

/// Each is a line with its name, its contents, and `<<FILE>>`.
pub fn files(mut rest: &[u8]) -> Vec<File> {
    let mut files = Vec::new();
    while files.len() < MAX_FILES
        && let Some(name_end) = rest.iter().position(|&byte| byte == b'\n')
    {
        let (name, after) = (String::from_utf8_lossy(&rest[..name_end]), &rest[name_end + 1..]);
        let end = after.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
        files.push((name.into_owned(), after[..end.unwrap_or(after.len())].to_vec()));
        rest = end.map_or(&[], |end| &after[end + SEPARATOR.len()..]);
    }
    files
}

pub fn play(files: Vec<File>, options: &Options) -> Result<(), ImportError> {
    let files: Vec<_> = files.into_iter().map(|(name, bytes)| SourceFile::from_bytes(&name, bytes)).collect();
    let import = Import::open_files(&files, options, |_| {})?;
    let messages: Vec<Message> = import.take(MAX_MESSAGES).map_while(Result::ok).collect();
    assert!(messages.iter().map(Message::t).is_sorted());
    Ok(())
}
