//! Text: from bytes, and for a terminal.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Text from a stream, made safe for one line of a terminal: control characters cannot move the cursor,
/// and direction overrides cannot reorder what follows.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.contains(is_unsafe) { Cow::Owned(text.replace(is_unsafe, " ")) } else { Cow::Borrowed(text) }
}

/// The start of `text`, short and safe enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 120;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", printable(&text[..end])),
        None => printable(text).into_owned(),
    }
}

/// The one place where bytes become text. A byte-order mark names the encoding and is removed. Bytes that are not
/// UTF-8 are Windows-1252, which is what Excel saves. The text is borrowed exactly when the bytes were UTF-8.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    match UTF_8.decode(bytes) {
        (text, _, false) => text,
        (_, _, true) => WINDOWS_1252.decode(bytes).0,
    }
}

/// Makes a source of any length ready to be cut into lines for [`decode_text`]: UTF-16 becomes UTF-8, and a
/// byte-order mark is removed. `head` is its first two bytes.
pub(crate) fn without_utf16<R: Read>(source: R, head: &[u8]) -> impl Read + use<R> {
    let unmarked = match head {
        [1..=0x7f, 0] => Some(UTF_16LE),
        [0, 1..=0x7f] => Some(UTF_16BE),
        _ => None,
    };
    DecodeReaderBytesBuilder::new().encoding(unmarked).utf8_passthru(true).strip_bom(true).build(source)
}
