//! Times and sources as the user types them.
#![no_main]

use std::sync::LazyLock;

use touchline_client::Location;
use touchline_model::{TimeSpec, Timeline, testing};

static TIMELINE: LazyLock<Timeline> = LazyLock::new(|| testing::timeline(testing::jogging_match(5000, 500)));

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = Location::parse(text);
    if let Ok(time) = text.parse::<TimeSpec>() {
        assert_eq!(time.to_string().parse::<TimeSpec>().ok(), Some(time));
        _ = time.resolve(&TIMELINE);
    }
});
