//! Files that the caller supplies, as a browser's worker does.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rawzip::CompressionMethod;
use touchline_import::{SourceFile, files_are_delivery};

use super::*;

fn contents(folder: &Path, prefix: &str) -> Vec<(String, Vec<u8>)> {
    let named =
        |file: PathBuf| (format!("{prefix}{}", file.file_name().unwrap().display()), fs::read(file).unwrap());
    files_in(folder).into_iter().map(named).collect()
}

fn supplied(files: Vec<(String, Vec<u8>)>) -> Vec<SourceFile> {
    files.into_iter().map(|(path, bytes)| SourceFile::from_bytes(path, bytes)).collect()
}

fn messages(import: Result<Import, touchline_import::ImportError>) -> Vec<Message> {
    import.unwrap().map(Result::unwrap).collect()
}

#[test]
fn loose_files_a_folder_and_a_zip_read_as_they_do_from_disk() {
    let options = Options::default();
    for source in files_in(&fixture("")).into_iter().filter(|path| path.is_dir()) {
        let from_disk = messages(Import::open(&[&source], &options, |_| {}));
        let zipped = zips::zip(contents(&source, "match/"), CompressionMethod::DEFLATE);
        for files in
            [contents(&source, ""), contents(&source, "/round 3/match/"), vec![("a.zip".into(), zipped)]]
        {
            let files = supplied(files);
            assert!(files_are_delivery(&files), "{source:?}");
            assert!(messages(Import::open_files(&files, &options, |_| {})) == from_disk, "{source:?}");
        }
    }
}

#[test]
fn a_replay_and_a_folder_of_chunks_are_not_deliveries() {
    let init = br#"{"type":"match.init"}"#.to_vec();
    assert!(!files_are_delivery(&supplied(vec![("match.ndjson".into(), init.clone())])));
    let mut chunks = contents(&fixture("tracab_dat"), "chunks/");
    chunks.push(("chunks/init.json".into(), init));
    assert!(!files_are_delivery(&supplied(chunks)) && !files_are_delivery(&[]));
}

#[test]
fn a_long_file_is_read_in_small_pieces_and_comes_out_whole() {
    let rows = (0..15_000).map(|frame| {
        let players: String =
            (0..22).map(|index| format!(",{},{}", index * 4 - 42, index - frame % 2)).collect();
        format!("{}{players}\n", f64::from(frame) / 2.0)
    });
    let titles = (0..22).map(|index| format!(",{0}_{index}_x,{0}_{index}_y", ["home", "away"][index / 11]));
    let text = format!("time{}\n{}", titles.collect::<String>(), rows.collect::<String>()).into_bytes();
    let longest = Arc::new(AtomicUsize::new(0));
    let seen = longest.clone();
    let file = SourceFile::new("wide.csv", text.len() as u64, move |offset, buffer| {
        seen.fetch_max(buffer.len(), Ordering::Relaxed);
        buffer.copy_from_slice(&text[offset as usize..][..buffer.len()]);
        Ok(buffer.len())
    });
    let messages = messages(Import::open_files(&[file], &Options::default(), |_| {}));
    let is_whole = |message: &&Message| matches!(message, Message::State(state) if state.players.len() == 22);
    assert_eq!(messages.iter().filter(is_whole).count(), 15_000);
    assert!(longest.load(Ordering::Relaxed) <= 1 << 17);
}
