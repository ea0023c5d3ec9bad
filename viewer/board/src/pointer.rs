//! The pointer on the pitch: panning, zooming, selecting and drawing, on the board or through a 3D camera.

use egui::{
    Align2, Area, CursorIcon, Id, Key, Order, PointerButton, Pos2, Rect, Response, Sense, TextEdit, Ui,
};
use glam::Vec2;
use touchline_analysis::{PitchControl, Snapshot, velocity};
use touchline_model::{Millis, Person, PersonIx, Side, Timeline};
use touchline_scene::Scene;

use crate::discs::disc_radius;
use crate::notes::{Anchor, Drawing, During, Figure, Pen};
use crate::sketch::team_code;
use crate::view::Lens;
use crate::{Board, BoardCommand, BoardRequest, Overlay, Tool};

/// How near the pointer must come to a line, in points.
const GRAB_POINTS: f32 = 8.0;
const ZOOM_PER_SCROLLED_POINT: f32 = 0.002;
const LONGEST_TEXT_CHARS: usize = 200;

/// The tool in hand, and what it is doing to the chosen drawing.
#[derive(Default)]
pub(crate) struct Hand {
    pub tool: Tool,
    pub pen: Pen,
    /// A place in the list of drawings.
    pub chosen: Option<usize>,
    gesture: Option<Gesture>,
}

#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    /// Dragging one of its points.
    Stretch(usize),
    /// Dragging all of it, last from this place.
    Move(Vec2),
    /// Dragging this player, or the ball, to where he was not.
    Suppose(Option<PersonIx>),
    Link,
    Type {
        has_begun: bool,
    },
}

impl Hand {
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some()
    }

    /// Ends the gesture, and drops its drawing if nothing came of it.
    pub fn finish(&mut self, drawings: &mut Vec<Drawing>) {
        if self.gesture.take().is_some()
            && let Some(index) =
                self.chosen.take_if(|index| drawings.get(*index).is_some_and(|it| !it.is_something()))
        {
            drawings.remove(index);
        }
    }
}

struct Pointer<'a> {
    board: &'a mut Board,
    timeline: &'a Timeline,
    t: f64,
    lens: Lens,
}

pub(crate) fn pitch_ui(board: &mut Board, ui: &mut Ui, picture: Rect, timeline: &Timeline, scene: &Scene) {
    let Some(lens) = board.layout.lens else { return };
    if ui.input(|input| input.key_pressed(Key::Escape)) && board.hand.tool != Tool::Select {
        let tool = if board.hand.is_busy() { board.hand.tool } else { Tool::Select };
        board.run(BoardCommand::Tool(tool), scene.t);
    }
    // Otherwise the pointer belongs to the host's camera.
    if matches!(lens, Lens::Board(_)) || board.hand.tool != Tool::Select {
        let response =
            ui.interact(board.layout.between_margins(picture), Id::unique("pitch"), Sense::click_and_drag());
        let response = response.accessible_name("Pitch");
        let mut pointer = Pointer { board, timeline, t: scene.t, lens };
        pointer.typing_ui(ui);
        // Two fingers move the board, and draw nothing.
        if ui.multi_touch().is_none() {
            pointer.press(ui, &response);
            pointer.drag(&response);
        }
        pointer.steer(ui, &response);
        pointer.hover_ui(ui, response);
    }
}

impl<'a> Pointer<'a> {
    fn press(&mut self, ui: &Ui, response: &Response) {
        let is_drag = response.drag_started_by(PointerButton::Primary);
        let origin = ui.input(|input| input.pointer.press_origin()).or(response.interact_pointer_pos());
        let Some(at) = origin.filter(|_| is_drag || response.clicked()) else { return };
        match (Figure::drawn_by(self.board.hand.tool), is_drag) {
            (None, true) if self.suppose(at) => {}
            (None, true) => self.grab(at),
            (None, false) => self.pick(at),
            (Some(kind @ (Figure::Ruler | Figure::Arrow | Figure::Zone)), true) => {
                self.begin(kind, at, 2, Some(Gesture::Stretch(1)));
            }
            (Some(Figure::Spotlight), _) => self.begin(Figure::Spotlight, at, 1, None),
            (Some(Figure::Text), false) => {
                self.begin(Figure::Text, at, 1, Some(Gesture::Type { has_begun: false }))
            }
            (Some(Figure::Link), false) => self.link(at),
            _ => {}
        }
    }

    fn begin(&mut self, kind: Figure, at: Pos2, points: usize, gesture: Option<Gesture>) {
        self.board.finish_drawing();
        self.board.show_drawings(true);
        let Some(anchor) = self.anchor_at(at, kind) else { return };
        // It is about what is happening now, so it does not show any earlier.
        let during = During { from: self.t.floor() as Millis, ..self.board.lifetime_around(self.t) };
        let pen = self.board.hand.pen;
        let drawings = &mut self.board.notebook.notes.drawings;
        drawings.push(Drawing { during, kind, points: vec![anchor; points], pen, text: String::new() });
        (self.board.hand.chosen, self.board.hand.gesture) = (Some(drawings.len() - 1), gesture);
        self.board.requests.push(BoardRequest::Pause);
    }

    fn link(&mut self, at: Pos2) {
        let player = self.player_at(at).map(|person| Anchor::Player(person.player.id.to_string()));
        match (player, self.board.hand.gesture) {
            (Some(player), Some(Gesture::Link)) => {
                if let Some(link) = self.chosen().filter(|link| link.points.last() != Some(&player)) {
                    link.points.push(player);
                }
            }
            (Some(_), _) => self.begin(Figure::Link, at, 1, Some(Gesture::Link)),
            (None, _) => self.board.finish_drawing(),
        }
    }

    fn pick(&mut self, at: Pos2) {
        let player = self.player_at(at);
        self.board.hand.chosen = self.drawing_at(at).filter(|_| player.is_none());
        match (player, self.board.hand.chosen) {
            (Some(person), _) => {
                self.board.toggle_selected(&person.player.id);
                self.board.panel.show_players();
            }
            (None, Some(_)) => self.board.panel.show_notes(),
            (None, None) => self.board.selected.clear(),
        }
    }

    /// While paused, takes hold of the ball or a player. False if neither is there.
    fn suppose(&mut self, at: Pos2) -> bool {
        let Some(mut sample) = self.timeline.sample(self.t).filter(|_| self.board.host.is_paused) else {
            return false;
        };
        self.board.what_if_at(self.timeline, self.t).change_sample(&mut sample, self.timeline);
        let ball = self
            .lens
            .screen(sample.ball.pos.truncate(), 0.0)
            .filter(|ball| ball.distance(at) <= 0.7 * GRAB_POINTS);
        let Some(who) = ball.map(|_| None).or_else(|| Some(Some(self.player_at(at)?.ix))) else {
            return false;
        };
        // The end of a ruler or a link that is being edited lies on a player too.
        if self.board.hand.chosen.is_some() && self.board.hand.chosen == self.drawing_at(at) {
            return false;
        }
        (self.board.hand.chosen, self.board.hand.gesture) = (None, Some(Gesture::Suppose(who)));
        true
    }

    /// Takes hold of a drawing, by one of its points if the pointer is on one.
    fn grab(&mut self, at: Pos2) {
        let Some((index, place)) = self.drawing_at(at).zip(self.lens.place(at)) else { return };
        let is_under = |anchor: &Anchor| {
            let point = anchor.place(self.timeline, self.t).and_then(|place| self.lens.screen(place, 0.0));
            point.is_some_and(|point| point.distance(at) <= 1.5 * GRAB_POINTS)
        };
        let point = self.board.notebook.notes.drawings[index].points.iter().position(is_under);
        self.board.hand.chosen = Some(index);
        self.board.hand.gesture = Some(point.map_or(Gesture::Move(place), Gesture::Stretch));
    }

    fn drag(&mut self, response: &Response) {
        let Some(gesture @ (Gesture::Stretch(_) | Gesture::Move(_) | Gesture::Suppose(_))) =
            self.board.hand.gesture
        else {
            return;
        };
        if let Some(at) = response.interact_pointer_pos() {
            self.drag_to(gesture, at);
        }
        if !response.dragged() {
            self.board.finish_drawing();
        }
    }

    fn drag_to(&mut self, gesture: Gesture, at: Pos2) -> Option<()> {
        let place = self.lens.place(at)?;
        match gesture {
            Gesture::Suppose(who) => {
                let limit = self.timeline.field_size() / 2.0 + 2.0;
                self.board.what_if.put(who, (place.clamp(-limit, limit) * 100.0).round() / 100.0);
            }
            Gesture::Stretch(point) => {
                let kind = self.chosen()?.kind;
                let anchor = self.anchor_at(at, kind)?;
                *self.chosen()?.points.get_mut(point)? = anchor;
            }
            Gesture::Move(last) => {
                for anchor in &mut self.chosen()?.points {
                    if let Anchor::Place(fixed) = anchor {
                        *fixed += place - last;
                    }
                }
                self.board.hand.gesture = Some(Gesture::Move(place));
            }
            _ => {}
        }
        Some(())
    }

    /// Pans and zooms the board.
    fn steer(&mut self, ui: &Ui, response: &Response) {
        let Lens::Board(map) = self.lens else { return };
        let (hand, pitch, before) = (&self.board.hand, self.timeline.field_size(), self.board.view);
        let is_free = hand.tool == Tool::Select && !hand.is_busy();
        let pinch = ui.multi_touch().filter(|pinch| response.rect.contains(pinch.start_pos));
        if let Some(pinch) = pinch {
            self.board.view.pan(map.place(map.origin + pinch.translation_delta), pitch);
        } else if response.dragged() && (is_free || !response.dragged_by(PointerButton::Primary)) {
            self.board.view.pan(map.place(map.origin + response.drag_delta()), pitch);
        }
        if let Some(at) = pinch.map(|pinch| pinch.center_pos).or(response.hover_pos()) {
            let factor = ui.input(|input| {
                input.zoom_delta() * (input.smooth_scroll_delta.y * ZOOM_PER_SCROLLED_POINT).exp()
            });
            self.board.view.zoom_about(map.place(at), factor, pitch);
        }
        if self.board.view != before {
            ui.ctx().request_repaint();
        }
    }

    fn typing_ui(&mut self, ui: &Ui) -> Option<()> {
        let Some(Gesture::Type { has_begun }) = self.board.hand.gesture else { return None };
        let (lens, timeline, t) = (self.lens, self.timeline, self.t);
        let drawing = self.chosen()?;
        let at =
            drawing.path(timeline, t).first().and_then(|&place| lens.screen(place, 0.0)).unwrap_or_default();
        let area = Area::new(Id::unique("drawing text")).order(Order::Foreground).pivot(Align2::CENTER_TOP);
        let edit = TextEdit::singleline(&mut drawing.text)
            .hint_text("Type, then Enter")
            .char_limit(LONGEST_TEXT_CHARS);
        let field = area
            .fixed_pos(at + egui::vec2(0.0, 22.0))
            .show(ui.ctx(), |ui| ui.add(edit.desired_width(200.0)).accessible_name("Words"))
            .inner;
        if has_begun && !field.has_focus() {
            self.board.finish_drawing();
        } else if !has_begun {
            self.board.hand.gesture = Some(Gesture::Type { has_begun: field.has_focus() });
            field.request_focus();
            ui.ctx().request_repaint();
        }
        Some(())
    }

    fn hover_ui(&self, ui: &Ui, response: Response) {
        let Some(at) = response.hover_pos() else { return };
        let (player, settings) = (self.player_at(at), &self.board.options.settings);
        if self.board.hand.tool != Tool::Select {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        } else if let Some(person) = player {
            let speed = velocity(self.timeline, person.ix, self.t, settings)
                .map(|vel| format!("\n{:.1} m/s", vel.length()));
            let words =
                format!("{}{}", touchline_hud::shown_name(ui.painter(), person), speed.unwrap_or_default());
            response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(words);
        } else if self.drawing_at(at).is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        } else if self.board.options.overlays.contains(&Overlay::Control)
            && let Some(place) =
                self.lens.place(at).filter(|place| place.abs().cmple(self.timeline.field_size() / 2.0).all())
        {
            response.on_hover_ui_at_pointer(|ui| {
                let now = Snapshot::at(self.timeline, self.t, settings);
                let home = now.and_then(|mut now| {
                    self.board.what_if_at(self.timeline, self.t).change(&mut now);
                    PitchControl::new(&now, &settings.on(self.timeline.pitch())).home_at(place)
                });
                let code = team_code(self.timeline, Side::Home);
                let control =
                    home.map(|home| format!("\n{code} control {:.0}%", 100.0 * home)).unwrap_or_default();
                ui.label(format!("{:.1}, {:.1} m{control}", place.x, place.y));
            });
        }
    }

    fn chosen(&mut self) -> Option<&mut Drawing> {
        self.board.notebook.notes.drawings.get_mut(self.board.hand.chosen?)
    }

    /// Arrows and zones mark places. The others hold on to a player if they are put on one.
    fn anchor_at(&self, at: Pos2, kind: Figure) -> Option<Anchor> {
        match self.player_at(at).filter(|_| !matches!(kind, Figure::Arrow | Figure::Zone)) {
            Some(person) => Some(Anchor::Player(person.player.id.to_string())),
            None => self.lens.place(at).map(|place| Anchor::Place((place * 100.0).round() / 100.0)),
        }
    }

    fn player_at(&self, at: Pos2) -> Option<&'a Person> {
        let reach = if let Lens::Board(map) = self.lens { disc_radius(map) + 3.0 } else { 2.0 * GRAB_POINTS };
        let players = self.timeline.people().iter().filter(|person| person.side.is_some());
        let what_if = self.board.what_if_at(self.timeline, self.t);
        let distances = players.filter_map(|person| {
            let place =
                what_if.place_of(Some(person.ix)).unwrap_or(self.timeline.person_at(person.ix, self.t)?.pos);
            Some((person, distance_to(at, self.lens.screen(place, 0.0)?, self.lens.screen(place, 1.8)?)))
        });
        distances
            .filter(|&(_, points)| points <= reach)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(person, _)| person)
    }

    /// The topmost drawing under the pointer.
    fn drawing_at(&self, at: Pos2) -> Option<usize> {
        self.board.notebook.notes.drawings.iter().rposition(|drawing| {
            let path = drawing.path(self.timeline, self.t);
            let points: Vec<Pos2> =
                path.into_iter().filter_map(|place| self.lens.screen(place, 0.0)).collect();
            self.board.shows_drawings()
                && drawing.during.contains(self.t)
                && match points[..] {
                    [only] => only.distance(at) <= 4.0 * GRAB_POINTS,
                    _ => points.windows(2).any(|pair| distance_to(at, pair[0], pair[1]) <= GRAB_POINTS),
                }
        })
    }
}

fn distance_to(point: Pos2, from: Pos2, to: Pos2) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_sq(to).max(f32::EPSILON);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}
