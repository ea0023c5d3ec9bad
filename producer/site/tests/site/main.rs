mod app;
mod cards;
mod pages;
mod summaries;

use touchline_model::glam::Vec3;
use touchline_model::{Event, EventKind, MatchInit, Message, Millis, State, Timeline, testing};
use touchline_site::{App, Summary};

const MINUTE: Millis = 60_000;

fn event(t: Millis, kind: EventKind) -> Message {
    Event::new(t, kind).into()
}

fn goal(t: Millis, player: &str) -> Message {
    event(
        t,
        EventKind::Goal { player: player.into(), team: player[..1].into(), assist: None, own_goal: false },
    )
}

fn frame(t: Millis, period: u8) -> Message {
    State { period: Some(period), ..testing::frame(t, Vec3::ZERO, &[]) }.into()
}

/// Home 2, Away 1, in the 41st minute.
fn first_half() -> Vec<Message> {
    let goals = [goal(10 * MINUTE + 500, "H9"), goal(20 * MINUTE, "A7"), goal(30 * MINUTE, "H9")];
    [frame(0, 1)].into_iter().chain(goals).chain([frame(40 * MINUTE, 1)]).collect()
}

fn summary_of(init: MatchInit, play: Vec<Message>, is_live: bool) -> Summary {
    let timeline = Timeline::from_messages([init.into()].into_iter().chain(play)).unwrap();
    Summary::of("cup", &timeline, is_live)
}

fn live() -> Summary {
    summary_of(testing::init(), first_half(), true)
}

/// Every piece of text in the match is `text`.
fn named(text: &str) -> Summary {
    let mut init = testing::init();
    (init.venue, init.competition) = (Some(text.to_owned()), Some(text.to_owned()));
    init.start_time = text.to_owned();
    for team in &mut init.teams {
        team.name = text.to_owned();
        team.players.iter_mut().for_each(|player| player.name = text.to_owned());
    }
    summary_of(init, first_half(), true)
}

fn viewer_folder() -> Vec<(String, Vec<u8>)> {
    let manifest = r#"{"script":"main-1.js","style":"viewer-1.css","preload":["viewer-1.wasm"]}"#;
    let packed = ["main-1.js", "viewer-1.css", "viewer-1.wasm"].map(|name| {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        std::io::Write::write_all(&mut gzip, name.as_bytes()).unwrap();
        (format!("{name}.gz"), gzip.finish().unwrap())
    });
    let others = [("manifest.json", manifest), ("viewer-1.wasm.br", "brotli")];
    packed.into_iter().chain(others.map(|(name, text)| (name.to_owned(), text.into()))).collect()
}

fn viewer() -> App {
    App::with_viewer(viewer_folder()).unwrap()
}
