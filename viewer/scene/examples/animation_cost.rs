//! Times the animation of a stream: playing it, playing it at a live edge, and seeking in it.
//!
//! `cargo run --release -p touchline-scene --example animation_cost -- FILE`

use std::error::Error;
use std::fs::File;
use std::hint::black_box;

use touchline_model::{Message, Reader, Timeline};
use touchline_scene::{Animator, Cast};

const FRAME_MS: f64 = 1000.0 / 60.0;
const FRAMES: usize = 3600;
const LIVE_DELAY_MS: f64 = 150.0;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a stream file")?;
    let messages: Vec<Message> = Reader::new(File::open(path)?)?.collect::<Result<_, _>>()?;
    let whole = Timeline::from_messages(messages.iter().cloned())?;
    let (first, last) = whole.frame_span().ok_or("the stream has no frames")?;
    let (cast, mut animator) = (Cast::of(&whole), Animator::default());
    let mut time = |timeline: &Timeline, t: f64| {
        let start = clock_ms();
        black_box(animator.animate(timeline, &cast, t));
        clock_ms() - start
    };
    let frames = || (0..FRAMES).map(|frame| first as f64 + frame as f64 * FRAME_MS);

    report("play", frames().map(|t| time(&whole, t)).collect());
    let scattered =
        (0..500).map(|seek| first as f64 + (f64::from(seek) * 0.618).fract() * (last - first) as f64);
    report("seek", scattered.map(|t| time(&whole, t)).collect());

    let (mut growing, mut arriving) = (Timeline::new(whole.init().clone())?, messages.iter());
    let mut times = Vec::new();
    for t in frames() {
        while growing.frame_span().is_none_or(|(_, newest)| (newest as f64) < t + LIVE_DELAY_MS) {
            let Some(message) = arriving.next() else { break };
            growing.push(message)?;
        }
        times.push(time(&growing, t));
    }
    report("live", times);
    Ok(())
}

/// This thread's CPU time, which other work on the machine does not add to.
#[cfg(unix)]
fn clock_ms() -> f64 {
    let now = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    now.tv_sec as f64 * 1e3 + now.tv_nsec as f64 / 1e6
}

#[cfg(not(unix))]
fn clock_ms() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1e3
}

fn report(name: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / times.len() as f64;
    let [median, slow] = [0.5, 0.99].map(|share| times[(times.len() as f64 * share) as usize]);
    println!("{name}: mean {mean:.3} ms, median {median:.3} ms, 99th percentile {slow:.3} ms");
}
