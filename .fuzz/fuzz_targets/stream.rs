//! A stream's bytes, through the reader and the Timeline to scenes and statistics.
#![no_main]

mod extremes;

use touchline_analysis::{Filter, MomentReport, Passage, Report, Settings};
use touchline_model::{Message, Reader, Timeline, testing};
use touchline_scene::{CameraMode, Stage};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(reader) = Reader::new(bytes) else { return };
    let messages: Vec<Message> = reader.map_while(Result::ok).collect();
    if messages.iter().any(|message| matches!(message, Message::Init(_))) {
        let written = testing::ndjson(&messages);
        let read_again = Reader::new(&written[..]).unwrap().collect::<Result<Vec<_>, _>>();
        read_again.expect("what was read can be written and read again");
    }
    let Ok(timeline) = Timeline::from_messages(messages) else { return };
    let Some((first, last)) = timeline.frame_span() else { return };
    let (mut stage, settings) = (Stage::default(), Settings::default());
    stage.set_camera(CameraMode::ALL[bytes.len() % CameraMode::ALL.len()]);
    for t in [first, first.midpoint(last), last] {
        let scene = stage.scene(&timeline, t as f64, 16.0 / 9.0, 0.04);
        assert!(scene.camera.clip_from_world(16.0 / 9.0).is_finite());
        _ = timeline.clock_at(t as f64).to_string();
    }
    _ = MomentReport::at(&timeline, last, None, &settings).map(|report| report.to_csv());
    Report::of(&timeline, &Passage::whole(&timeline), Filter::default(), &settings).to_csv(b',');
});
