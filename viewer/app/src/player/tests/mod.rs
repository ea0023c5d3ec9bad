//! The player, worked by real key presses and pointer events, with no window or GPU.

mod picture;
mod replay;
mod sources;

use std::sync::Arc;

use egui::{Key, Pos2, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use touchline_client::{Feed, FeedOptions, Location};
use touchline_model::{Event, EventKind, Message, Severity, testing};

use crate::{Command, Launch, Player, ViewOptions, style};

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

/// The source `made-up` is [`made_up_match`]; any other is a file.
pub fn launch(source: &str) -> Launch {
    let open = |sources: &[String]| match sources[0].as_str() {
        "made-up" => Ok(Feed::from_messages(made_up_match().into_iter().map(Ok))),
        path => Ok(Feed::open(Location::File(path.into()), FeedOptions::viewer())),
    };
    Launch {
        opener: Arc::new(open),
        sources: vec![source.to_owned()],
        at: None,
        view: ViewOptions::default(),
        record: None,
        mute: true,
        settings_path: None,
    }
}

struct Viewer(Harness<'static, Player>);

impl Viewer {
    /// Loaded, and paused at the start.
    fn paused() -> Self {
        let mut viewer = Self::loaded(launch("made-up"));
        viewer.press(Key::Space);
        viewer.press(Key::Home);
        viewer
    }

    fn loaded(launch: Launch) -> Self {
        let player = Player::new(launch);
        wait_for(|| player.is_loaded());
        Self::of(player)
    }

    fn of(player: Player) -> Self {
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(FRAME_SECS);
        let frame_ui = |ui: &mut egui::Ui, player: &mut Player| {
            let is_first_pass = ui.ctx().current_pass_index() == 0;
            player.frame_ui(ui, if is_first_pass { f64::from(FRAME_SECS) } else { 0.0 });
        };
        let mut viewer = Self(builder.with_context_setup(style::install).build_ui_state(frame_ui, player));
        viewer.run(0.3);
        viewer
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

    /// For what another thread does.
    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        wait_for(|| {
            self.0.step();
            is_done(self)
        });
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
        self.player().remote(|| {}).send(Command::parse(line));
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
pub fn wait_for(mut is_done: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_done() {
        assert!(start.elapsed().as_secs() < 120, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

#[track_caller]
fn assert_near(t: f64, wanted: f64) {
    assert!((t - wanted).abs() < 1.0, "{t} is not {wanted}");
}
