//! A line of flags, and then tables.
#![no_main]

mod delivery;
mod extremes;

use touchline_import::{ImportError, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut options, mut parts) = (Options::default(), bytes.splitn(2, |&byte| byte == b'\n'));
    let flags = String::from_utf8_lossy(parts.next().unwrap_or_default());
    for (flag, value) in flags.split("--").filter_map(|setting| setting.split_once(' ')) {
        _ = options.set(flag, value.trim());
    }
    let files = delivery::files(parts.next().unwrap_or_default());
    if let Err(ImportError::Unsettled(question)) = delivery::play(files, &options) {
        for setting in question.choices.iter().flat_map(|choice| &choice.settings) {
            options.set(setting.flag, &setting.value).unwrap();
        }
    }
});
