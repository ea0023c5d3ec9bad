//! Tables that the caller supplies: a line of flags, and then the files with `<<FILE>>` between them.
#![no_main]

mod extremes;

use touchline_import::{Import, ImportError, Options, SourceFile};
use touchline_model::{Message, decode_text};

const NAMES: [&str; 4] = ["home_first_half.csv", "away_first_half.csv", "ball.csv", "second_half.csv"];
const MAX_MESSAGES: usize = 2000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode_text(bytes);
    let (flags, tables) = text.split_once('\n').unwrap_or_default();
    let mut options = Options::default();
    for (flag, value) in flags.split("--").filter_map(|setting| setting.split_once(' ')) {
        _ = options.set(flag, value.trim());
    }
    let files = NAMES.iter().zip(tables.split("<<FILE>>"));
    let files: Vec<_> = files.map(|(name, table)| SourceFile::from_bytes(name, table.into())).collect();
    match Import::open_files(&files, &options, |_| {}) {
        Ok(import) => {
            let messages: Vec<Message> = import.take(MAX_MESSAGES).map_while(Result::ok).collect();
            assert!(messages.iter().map(Message::t).is_sorted());
        }
        Err(ImportError::Unsettled(question)) => {
            for setting in question.choices.iter().flat_map(|choice| &choice.settings) {
                options.set(setting.flag, &setting.value).unwrap();
            }
        }
        Err(_) => {}
    }
});
