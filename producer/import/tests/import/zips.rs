//! Deliveries in zip archives.

use std::io::Write;

use rawzip::{CompressionMethod, ZipArchiveWriter};
use touchline_import::is_delivery;

use super::*;

pub fn zip(files: impl IntoIterator<Item = (String, Vec<u8>)>, method: CompressionMethod) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (name, contents) in files {
        let (mut entry, config) = archive.new_file(name.as_str()).compression_method(method).start().unwrap();
        let packer: Box<dyn Write> = match method {
            CompressionMethod::DEFLATE => {
                Box::new(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::default()))
            }
            CompressionMethod::BZIP2 => {
                Box::new(bzip2::write::BzEncoder::new(&mut entry, bzip2::Compression::fast()))
            }
            _ => Box::new(&mut entry),
        };
        let mut writer = config.wrap(packer);
        writer.write_all(&contents).unwrap();
        let (packer, descriptor) = writer.finish().unwrap();
        drop(packer);
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

/// A fixture as macOS zips a folder.
fn zipped(source: &Path, method: CompressionMethod) -> Vec<u8> {
    let files = files_in(source).into_iter().flat_map(|file| {
        let name = file.file_name().unwrap().to_str().unwrap();
        [
            (format!("round 3/match/{name}"), fs::read(&file).unwrap()),
            (format!("__MACOSX/round 3/match/._{name}"), b"\0\x05\x16\x07".to_vec()),
        ]
    });
    zip(files, method)
}

#[test]
fn every_format_is_the_same_in_a_zip() {
    let methods = [CompressionMethod::DEFLATE, CompressionMethod::STORE, CompressionMethod::BZIP2];
    let sources = files_in(&fixture("")).into_iter().filter(|path| path.is_dir());
    for (source, method) in sources.zip(methods.into_iter().cycle()) {
        let (folder, plain) = (folder_with("delivery", zipped(&source, method)), Imported::from(&source));
        for path in [folder.path().join("delivery"), folder.path().to_owned()] {
            assert!(is_delivery(&[&path]));
            let unzipped = Imported::from(&path);
            assert!(unzipped.frames == plain.frames && unzipped.events == plain.events, "{source:?}");
            assert_eq!(unzipped.warnings, plain.warnings);
        }
    }
}

#[test]
fn zipped_tracking_finds_the_metadata_beside_it() {
    let tracking = ("tracking.dat".into(), fs::read(fixture("tracab_dat/tracking.dat")).unwrap());
    let folder = folder_with("tracking.zip", zip([tracking], CompressionMethod::DEFLATE));
    fs::copy(fixture("tracab_dat/meta.xml"), folder.path().join("meta.xml")).unwrap();
    for name in ["tracking.zip", "meta.xml"] {
        assert_eq!(
            Imported::from(&folder.path().join(name)).frames,
            Imported::from(&fixture("tracab_dat")).frames
        );
    }
}

#[test]
fn a_changed_byte_in_a_zip_is_noticed() {
    let mut bytes = zipped(&fixture("tracab_dat"), CompressionMethod::STORE);
    let at = memchr::memmem::find(&bytes, b",H,").unwrap();
    bytes[at + 1] = b'A';
    assert_refused(folder_with("match.zip", bytes).path(), &Options::default(), "checksum");
}

#[test]
fn packing_that_is_not_read_says_what_to_do() {
    let one = |name: &str, bytes: &[u8]| zip([(name.into(), bytes.to_vec())], CompressionMethod::STORE);
    let whole = zipped(&fixture("tracab_dat"), CompressionMethod::DEFLATE);
    let mut locked = one("tracking.dat", b"secret");
    let flags = memchr::memmem::find(&locked, b"PK\x01\x02").unwrap() + 8;
    locked[flags] |= 1;
    for (bytes, words) in [
        (whole[..whole.len() / 2].to_vec(), "the zip is damaged or cut short"),
        (locked, "it has a password"),
        (zip([("tracking.dat".into(), vec![1])], CompressionMethod::LZMA), "unpack the zip first"),
        (one("inner.zip", &whole), "inner.zip: it is a zip inside other packing"),
        (one("match.ndjson", br#"{"type":"match.init"}"#), "it is a match stream"),
        (one("[Content_Types].xml", b"<Types/>"), "save it as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec(), "save it as CSV"),
        (b"PAR1\x15\x04".to_vec(), "Parquet"),
        ([&b"match/"[..], &[0; 251], b"ustar\0"].concat(), "unpack it first"),
    ] {
        let folder = folder_with("delivery", bytes);
        let path = folder.path().join("delivery");
        assert!(is_delivery(&[&path]), "{words}");
        assert_refused(&path, &Options::default(), words);
    }
}

#[test]
fn a_spreadsheet_beside_the_tracking_is_only_skipped() {
    let folder = resaved("tracab_dat", |_, text| text);
    let parts = ["[Content_Types].xml", "xl/workbook.xml"].map(|name| (name.into(), b"<a/>".to_vec()));
    fs::write(folder.path().join("squad.xlsx"), zip(parts, CompressionMethod::DEFLATE)).unwrap();
    let imported = Imported::from(folder.path());
    imported.assert_warns("squad.xlsx");
    assert!(imported.faults().is_empty());
}
