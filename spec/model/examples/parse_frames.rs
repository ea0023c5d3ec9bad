//! Parses the frames of an NDJSON file in one of two ways, so that their costs can be compared:
//!
//! ```sh
//! valgrind --tool=cachegrind --cache-sim=no target/release/examples/parse_frames decoder|serde_json FILE
//! ```
//!
//! `serde_json` is given its best case: lines already cut, a derived type, and no limits to check.

use std::hint::black_box;

use serde::Deserialize;
use touchline_model::Decoder;

#[derive(Deserialize)]
#[expect(dead_code, reason = "only the parsing matters")]
struct Frame<'a> {
    t: f64,
    period: Option<u8>,
    clock_display: Option<String>,
    #[serde(borrow)]
    ball: Ball<'a>,
    players: Vec<Player<'a>>,
    x_live: Option<bool>,
    x_possession: Option<&'a str>,
    x_officials: Option<Vec<Player<'a>>>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only the parsing matters")]
struct Ball<'a> {
    pos: [f32; 3],
    vel: Option<[f32; 3]>,
    carrier: Option<&'a str>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only the parsing matters")]
struct Player<'a> {
    id: &'a str,
    pos: [f32; 2],
    facing: f32,
    anim: &'a str,
    has_ball: Option<bool>,
    fatigue: Option<f32>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, parser, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give decoder or serde_json, and a file".into());
    };
    let (text, mut count) = (std::fs::read_to_string(file)?, 0);
    if parser == "decoder" {
        Decoder::default().feed(text.as_bytes(), &mut |message| {
            count += usize::from(black_box(message).type_name() == "state");
        })?;
    } else {
        count =
            text.lines().filter(|line| black_box(serde_json::from_str::<Frame<'_>>(line)).is_ok()).count();
    }
    println!("{count} frames");
    Ok(())
}
