//! Parquet files and zips, and the parts of a workbook, which are zipped here so that changes get past the checksums.
#![no_main]

mod delivery;
mod extremes;

use std::io::Write;

use touchline_import::Options;

fn zipped(files: &[delivery::File]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, contents) in files {
        let (mut entry, config) = archive.new_file(name.as_str()).start().ok()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(contents).ok()?;
        let (_, descriptor) = writer.finish().ok()?;
        entry.finish(descriptor).ok()?;
    }
    archive.finish().ok()?;
    Some(bytes)
}

libfuzzer_sys::fuzz_target!(
    // The importer catches the panics of `parquet` and `calamine`, which the fuzzer's hook would take for crashes.
    // One that it does not catch still is a crash.
    init: drop(std::panic::take_hook()),
    |bytes: &[u8]| {
        let mut files = delivery::files(bytes);
        if files.iter().any(|(name, _)| name.starts_with("xl/")) {
            files = Vec::from_iter(zipped(&files).map(|book| ("book.xlsx".to_owned(), book)));
        }
        _ = delivery::play(files, &Options::default());
    }
);
