//! The player, worked by real key presses and pointer events, with no window or GPU.

mod analyst;
mod links;
mod picture;
mod replay;
mod sources;
mod touch;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use egui::{Key, Pos2, Vec2, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use touchline_model::{Event, EventKind, MatchInit, Message, Millis, Severity, testing};
use touchline_wire::{FeedError, Link, Update};

use crate::{
    Abilities, Command, Fetched, Fetcher, Notes, Platform, Player, SoundOutput, Source, SourceName, Start,
    style,
};

const FRAME_SECS: f32 = 0.05;
const LENGTH_MS: i64 = 100_000;
const GOAL_MS: i64 = 60_000;

/// 100 s at 10 Hz, with a booking at 20 s and a goal at 60 s.
fn made_up_match() -> Vec<Message> {
    let goal = EventKind::Goal { player: "H9".into(), team: "H".into(), assist: None, own_goal: false };
    let booking = EventKind::Foul { player: "A4".into(), victim: None, severity: Severity::Yellow };
    let mut messages = testing::jogging_match(LENGTH_MS, 100);
    messages.extend([Event::new(20_000, booking).into(), Event::new(GOAL_MS, goal).into()]);
    messages
}

/// A platform in memory. The source `made-up` is [`made_up_match`], `sent` is whatever the test sends, and any
/// other is missing. Its clock moves 0.1 ms each time that it is read.
#[derive(Clone, Default)]
struct Memory {
    updates: Arc<Mutex<VecDeque<Update>>>,
    wanted: Arc<Mutex<Option<Millis>>>,
    micros: Arc<AtomicU64>,
}

impl Memory {
    fn send(&self, update: Update) {
        self.updates.lock().unwrap().push_back(update);
    }
}

impl Platform for Memory {
    fn abilities(&self) -> Abilities {
        Abilities { share: true, full_screen: true, every_key: true, ..Abilities::default() }
    }

    fn now(&self) -> Duration {
        Duration::from_micros(self.micros.fetch_add(100, Ordering::Relaxed))
    }

    fn open(&self, sources: &[String]) -> Box<dyn Source> {
        match sources[0].as_str() {
            "made-up" => {
                [Update::Messages(made_up_match()), Update::Ended].into_iter().for_each(|it| self.send(it))
            }
            "sent" => {}
            other => self.send(Update::Failed(FeedError::Source(format!("there is no {other}").into()))),
        }
        Box::new(self.clone())
    }

    fn name_of(&self, source: &str) -> SourceName {
        SourceName::new(source.to_owned(), Some(source.to_owned()), source == "made-up")
    }

    fn fetcher(&self, _: &[String], _: bool) -> Arc<dyn Fetcher> {
        Arc::new(self.clone())
    }

    fn notes(&self, _: &[String], _: Option<&MatchInit>) -> Option<Notes> {
        None
    }

    fn sound(&self) -> Box<dyn SoundOutput> {
        panic!("a muted viewer opened the sound device")
    }
}

impl Source for Memory {
    fn poll(&mut self) -> Option<Update> {
        self.updates.lock().unwrap().pop_front()
    }

    fn want(&mut self, t: Millis) {
        *self.wanted.lock().unwrap() = Some(t);
    }
}

impl Fetcher for Memory {
    fn picture_decoder(&self) -> touchline_render::PictureDecoder {
        touchline_render::decode_picture
    }

    fn fetch(&self, uri: &str, _: usize, then: Fetched) {
        then(Err(format!("there is no {uri}")));
    }
}

fn start(source: &str) -> Start {
    Start { mute: true, ..Start::new(vec![source.to_owned()]) }
}

struct Viewer(Harness<'static, Player>, Memory);

impl Viewer {
    /// Loaded, and paused at the start.
    fn paused() -> Self {
        Self::new(Start { paused: true, ..start("made-up") })
    }

    /// On a source whose updates the test sends.
    fn receiving(link: Link, start: Start) -> Self {
        let viewer = Self::new(start);
        viewer.1.send(Update::Link(link));
        viewer
    }

    fn new(start: Start) -> Self {
        Self::sized(start, vec2(1280.0, 720.0))
    }

    fn sized(start: Start, size: Vec2) -> Self {
        let platform = Memory::default();
        let player = Player::new(start, Arc::new(platform.clone()));
        let builder = Harness::builder().with_size(size).with_step_dt(FRAME_SECS);
        let frame_ui = |ui: &mut egui::Ui, player: &mut Player| {
            let is_first_pass = ui.ctx().current_pass_index() == 0;
            player.frame_ui(ui, if is_first_pass { f64::from(FRAME_SECS) } else { 0.0 });
        };
        let harness = builder.with_context_setup(style::install).build_ui_state(frame_ui, player);
        let mut viewer = Self(harness, platform);
        viewer.run(0.3);
        viewer
    }

    /// They are stored at the start of the next frame.
    fn deliver(&self, messages: Vec<Message>) {
        self.1.send(Update::Messages(messages));
    }

    fn player(&self) -> &Player {
        self.0.state()
    }

    fn t(&self) -> f64 {
        self.player().playhead.t()
    }

    fn run(&mut self, secs: f32) {
        self.0.run_steps((secs / FRAME_SECS).round() as usize);
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(3);
    }

    fn type_text(&mut self, text: &str) {
        self.0.event(egui::Event::Text(text.to_owned()));
        self.0.run_steps(2);
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        let (button, modifiers) = (egui::PointerButton::Primary, egui::Modifiers::NONE);
        self.0.hover_at(pos);
        self.0.event(egui::Event::PointerButton { pos, button, pressed, modifiers });
        self.0.step();
    }

    fn click_at(&mut self, pos: Pos2) {
        self.button(pos, true);
        self.button(pos, false);
    }

    fn send(&mut self, line: &str) {
        self.0.state_mut().command(Command::parse(line));
    }

    fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    /// A place on the seek bar's track.
    fn on_track(&self, share: f32) -> Pos2 {
        let bar = self.0.get_by_label("Timeline").rect();
        pos2(bar.left() + bar.width() * share, bar.bottom() - 8.0)
    }
}

#[track_caller]
fn assert_near(t: f64, wanted: f64) {
    assert!((t - wanted).abs() < 1.0, "{t} is not {wanted}");
}
