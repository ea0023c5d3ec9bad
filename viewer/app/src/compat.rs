//! Release 0.1's names for what has since moved.

use std::io;
use std::path::Path;

#[deprecated(note = "renamed `Presentation`")]
pub type Studio = crate::Presentation;

#[deprecated(note = "use `touchline_files::replace`")]
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    touchline_files::replace(path, bytes)
}
