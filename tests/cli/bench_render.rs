use touchline_model::testing;

use crate::{Scratch, touchline};

fn bench(flags: &[&str]) -> crate::Run {
    let scratch = Scratch::new();
    let source = scratch.stream("match.ndjson", &testing::jogging_match(2000, 100));
    touchline(&[&["bench", "render", &source, "--size", "160x90", "--quality", "low"], flags].concat())
}

#[test]
fn bench_render_reports_the_frame_its_passes_and_the_baseline() {
    let report = bench(&["--frames", "2", "--camera", "broadcast", "--baseline", "--json"]).json();
    for cost in [&report["frame"], &report["scene_update"], &report["baseline"], &report["passes"][2]] {
        assert!(cost["median_ms"].as_f64().unwrap() > 0.0, "{report}");
    }
    assert_eq!(report["passes"][2]["name"], "scene");
    assert!((8..=40).contains(&report["draw_calls"].as_u64().unwrap()), "{report}");
    assert!(report["times_baseline"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_tactical_board_is_measured_without_any_3d_pass() {
    let text = bench(&["--frames", "2", "--camera", "tactical"]).succeeds().stdout;
    assert!(
        text.contains("scene update") && !text.contains("shadows") && !text.contains("baseline"),
        "{text}"
    );
}

#[test]
fn benchmarking_no_frames_is_misuse() {
    bench(&["--frames", "0"]).fails_with(2, "--frames");
}

#[test]
fn a_close_up_on_high_takes_at_most_45_draw_calls() {
    let source = format!("{}/replays/goal.ndjson.gz", crate::ROOT);
    let flags = ["--at", "goal:1+2s", "--quality", "high", "--frames", "1", "--json"];
    let report = touchline(&[&["bench", "render", &source], &flags[..]].concat()).json();
    assert!((30..=45).contains(&report["draw_calls"].as_u64().unwrap()), "{report}");
}
