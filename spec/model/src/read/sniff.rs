//! Says what some input seems to be, when it is not a stream.

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF8", "a GIF image"),
    (b"%PDF", "a PDF document"),
    (b"PK\x03\x04", "a zip archive or a spreadsheet"),
    (b"BZh", "bzip2 data"),
    (b"\x28\xb5\x2f\xfd", "zstd data"),
    (b"\xfd7zXZ", "xz data"),
    (b"\x1f\x8b", "data gzipped more than twice"),
    (b"PAR1", "a Parquet table"),
    (b"ARROW1", "an Arrow or Feather table"),
    (b"\x89HDF", "an HDF5 file"),
    (b"\x93NUMPY", "a NumPy array"),
    (b"\x80\x04\x95", "a Python pickle"),
    (b"\x80\x05\x95", "a Python pickle"),
    (b"MATLAB", "a MATLAB file"),
    (b"SQLite format", "an SQLite database"),
    (b"\x7fELF", "a program"),
    (b"\x1a\x45\xdf\xa3", "a video"),
    (b"#EXTM3U", "a playlist"),
];

/// A few words, such as "a PNG image", for a file that starts with `head`.
pub fn describe_file(head: &[u8]) -> &'static str {
    let head = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start();
    if let Some((_, name)) = SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)) {
        return name;
    }
    let lower = head.to_ascii_lowercase();
    let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    match head {
        [] => "empty",
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => "a video",
        _ if head.iter().any(|&byte| byte < 9) => "binary data",
        _ if lower.starts_with(b"<!doctype html") || memchr::memmem::find(&lower, b"<html").is_some() => {
            "an HTML page"
        }
        [b'<', ..] => "an XML document",
        [b'{' | b'[', ..] => "JSON of another kind",
        _ if first_line.iter().filter(|byte| b",;\t".contains(byte)).count() >= 2 => "a CSV table",
        _ => "plain text",
    }
}

/// Whether `head` starts like a stream, even one that then goes wrong.
pub(super) fn is_like_stream(head: &[u8]) -> bool {
    let marks = [r#"{"type""#, r#""match.init""#, r#""state""#, r#""event."#];
    marks.iter().any(|mark| memchr::memmem::find(head, mark.as_bytes()).is_some())
}
