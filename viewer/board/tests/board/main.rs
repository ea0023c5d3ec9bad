mod drawing;
mod panel;
mod picture;
mod what_if;

use egui::{Event, Pos2, Rect, Shape};
use egui_kittest::Harness;
use glam::Vec3;
use touchline_board::{Board, BoardCommand, BoardRequest};
use touchline_model::{EventKind, Message, Timeline, testing};
use touchline_scene::{CameraMode, Scene, Stage};

const SIZE: egui::Vec2 = egui::vec2(1280.0, 900.0);

/// Half a minute of jogging, with two passes and a shot by H10 at 20 s.
fn short_match() -> Timeline {
    let pass = |to: &str, x| EventKind::Pass {
        from: "H7".into(),
        to: Some(to.into()),
        target: glam::Vec2::X * x,
        success: None,
    };
    let shot = EventKind::Shot { player: "H10".into(), target: Vec3::X * 52.5, on_target: true, saved: None };
    let events = [(3000, pass("H8", -9.0)), (6000, pass("H10", 4.0)), (20_000, shot)];
    let frames = (0..=300).map(|step| {
        let mut frame = testing::jogging_frame(step * 100);
        frame.possession = Some(if step < 120 { "A" } else { "H" }.into());
        frame.ball.carrier = Some(if step < 120 { "A7" } else { "H7" }.into());
        Message::from(frame)
    });
    testing::timeline(frames.chain(events.map(|(t, kind)| touchline_model::Event::new(t, kind).into())))
}

fn scene(timeline: &Timeline, t: f64, camera: CameraMode) -> Scene {
    let mut stage = Stage::default();
    stage.set_camera(camera);
    stage.scene(timeline, t, SIZE.x / SIZE.y, 1.0)
}

struct Host {
    board: Board,
    timeline: Timeline,
    t: f64,
    camera: CameraMode,
    requests: Vec<BoardRequest>,
    has_fonts: bool,
}

/// A board in a window.
struct Desk(Harness<'static, Host>);

impl Desk {
    fn new(board: Board, timeline: Timeline) -> Self {
        let host = Host {
            board,
            timeline,
            t: 10_000.0,
            camera: CameraMode::Tactical,
            requests: Vec::new(),
            has_fonts: false,
        };
        let frame = |ui: &mut egui::Ui, host: &mut Host| {
            if !std::mem::replace(&mut host.has_fonts, true) {
                return touchline_hud::install_fonts(ui.ctx());
            }
            let (picture, scene) =
                (Rect::from_min_size(Pos2::ZERO, SIZE), scene(&host.timeline, host.t, host.camera));
            host.board.paint(ui.painter(), picture, &host.timeline, &scene);
            host.requests.extend(host.board.ui(ui, picture, &host.timeline, &scene));
        };
        let mut desk = Self(Harness::builder().with_size(SIZE).build_ui_state(frame, host));
        desk.settle();
        desk
    }

    fn host(&mut self) -> &mut Host {
        self.0.state_mut()
    }

    fn settle(&mut self) {
        self.0.run_steps(3);
    }

    fn apply(&mut self, command: BoardCommand) {
        let host = self.host();
        host.requests.extend(host.board.apply(command, &host.timeline, host.t));
        self.settle();
    }

    fn seek(&mut self, t: f64) {
        self.host().t = t;
        self.settle();
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        for event in [
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(to),
            button(to, false),
            Event::PointerGone,
        ] {
            self.0.event(event);
        }
        self.settle();
    }

    fn click(&mut self, at: Pos2) {
        self.drag(at, at);
    }

    /// Everything painted in the last frame.
    fn shapes(&self) -> Vec<Shape> {
        fn flatten(shape: &Shape) -> Vec<Shape> {
            if let Shape::Vec(shapes) = shape {
                shapes.iter().flat_map(flatten).collect()
            } else {
                vec![shape.clone()]
            }
        }
        self.0.output().shapes.iter().flat_map(|clipped| flatten(&clipped.shape)).collect()
    }

    /// Each piece of text, and its middle.
    fn texts(&self) -> Vec<(String, Pos2)> {
        let text = |shape| match shape {
            Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect().center())),
            _ => None,
        };
        self.shapes().into_iter().filter_map(text).collect()
    }

    fn shows(&self, words: &str) -> bool {
        self.texts().iter().any(|(text, _)| text.contains(words))
    }

    /// Where the home player with this number is. Home is painted first.
    fn home_disc(&self, number: u16) -> Pos2 {
        self.texts().into_iter().find(|(text, _)| *text == number.to_string()).expect("he is on the board").1
    }
}
