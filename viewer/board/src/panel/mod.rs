//! The analysis panel at the right of the window.

mod find;
mod notes;
mod overlays;
mod players;
mod playlist;
mod plot;
mod scope;
mod small_pitch;
mod teams;
mod tools;

use egui::{Area, Button, Frame, Id, Margin, Rect, RichText, ScrollArea, TextStyle, Ui, vec2};
use touchline_hud::Weight;
use touchline_hud::palette::{INK, MUTED};
use touchline_model::Timeline;
use touchline_scene::Scene;

use crate::palette::Palette;
use crate::picture::shows_board;
use crate::{Board, BoardCommand, BoardRequest};

const WIDTH: f32 = 332.0;
const MARGIN: f32 = 10.0;
const UNDER_SHARE: f32 = 0.54;
const PADDING: i8 = 12;
/// In a narrower window the panel would hide the pitch, so it waits to be asked for.
const NARROWEST_WINDOW: f32 = 900.0;

#[derive(Default)]
pub(crate) struct PanelState {
    /// What the user asked for, under a 3D camera and on the board.
    wanted: [Option<bool>; 2],
    is_on_board: bool,
    has_room: bool,
    tab: Tab,
    /// The column by which the players are sorted. `None` is by team and number.
    sort_column: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Tab {
    #[default]
    Overlays,
    Find,
    Playlist,
    Players,
    Teams,
    Notes,
}

impl PanelState {
    pub fn is_open(&self) -> bool {
        self.wanted[usize::from(self.is_on_board)].unwrap_or(self.is_on_board && self.has_room)
    }

    pub fn toggle(&mut self) {
        self.wanted[usize::from(self.is_on_board)] = Some(!self.is_open());
    }

    pub fn show_players(&mut self) {
        // Choosing a player must not lose the place in a list of results or clips.
        if !matches!(self.tab, Tab::Find | Tab::Playlist) {
            self.tab = Tab::Players;
        }
    }

    pub fn show_playlist(&mut self) {
        (self.tab, self.wanted) = (Tab::Playlist, [Some(true); 2]);
    }

    pub fn show_notes(&mut self) {
        self.tab = Tab::Notes;
    }
}

struct Panel<'a> {
    board: &'a mut Board,
    timeline: &'a Timeline,
    t: f64,
    palette: Palette,
}

pub(crate) fn panel_ui(board: &mut Board, ui: &Ui, picture: Rect, timeline: &Timeline, scene: &Scene) {
    (board.panel.is_on_board, board.panel.has_room) =
        (shows_board(scene), picture.width() >= NARROWEST_WINDOW);
    if !board.panel.is_open() {
        return;
    }
    let room = picture.with_max_y(picture.bottom() - board.layout.margins.1).shrink(MARGIN);
    // On a phone held upright it goes under the pitch, and elsewhere beside it.
    let is_under = picture.width() < 2.0 * WIDTH && picture.height() > picture.width();
    let size =
        if is_under { vec2(room.width(), room.height() * UNDER_SHARE) } else { vec2(WIDTH, room.height()) };
    board.layout.panel_room = if is_under { vec2(0.0, size.y + MARGIN) } else { vec2(size.x + MARGIN, 0.0) };
    let inner = size.max(vec2(120.0, 120.0)) - egui::Vec2::splat(2.0 * f32::from(PADDING));
    let palette = board.palette(scene).on_dark();
    let mut panel = Panel { board, timeline, t: scene.t, palette };
    let area = Area::new(Id::unique("analysis panel")).fixed_pos(room.max - size);
    area.constrain(false).fade_in(false).show(ui.ctx(), |ui| {
        Frame::new().fill(INK).corner_radius(10).inner_margin(Margin::same(PADDING)).show(ui, |ui| {
            ui.set_min_size(inner);
            ui.set_max_size(inner);
            compact(ui);
            panel.contents_ui(ui);
        });
    });
}

fn compact(ui: &mut Ui) {
    let style = ui.style_mut();
    style
        .text_styles
        .extend([TextStyle::Body, TextStyle::Button].map(|text| (text, Weight::Text.font(12.5))));
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    // An empty checkbox has only this to show.
    style.visuals.widgets.inactive.bg_fill = INK.lerp_to_gamma(MUTED, 0.3);
}

impl Panel<'_> {
    fn contents_ui(&mut self, ui: &mut Ui) {
        self.tools_ui(ui);
        self.what_if_ui(ui);
        ui.separator();
        let tabs = [
            (Tab::Overlays, "Overlays"),
            (Tab::Find, "Find"),
            (Tab::Playlist, "Playlist"),
            (Tab::Players, "Players"),
            (Tab::Teams, "Teams"),
            (Tab::Notes, "Notes"),
        ];
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 6.0);
            for (tab, title) in tabs {
                let button = Button::selectable(
                    self.board.panel.tab == tab,
                    RichText::new(title).font(Weight::Strong.font(11.5)),
                );
                if ui.add(button.min_size(vec2(0.0, control_height(ui, 26.0)))).clicked() {
                    self.board.panel.tab = tab;
                }
            }
        });
        let tab = self.board.panel.tab;
        let scrolled = match tab {
            Tab::Players => return self.players_ui(ui),
            Tab::Find => return self.find_ui(ui),
            Tab::Playlist => Self::playlist_ui,
            Tab::Overlays => Self::overlays_ui,
            Tab::Teams => Self::teams_ui,
            Tab::Notes => Self::notes_ui,
        };
        ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, |ui| scrolled(self, ui));
    }

    fn what_if_ui(&mut self, ui: &mut Ui) {
        if self.board.what_if.moves.is_empty() {
            return;
        }
        row_ui(ui, "What if", |ui| {
            if ui.button("Save as a drawing").clicked() {
                self.board.save_what_if(self.timeline);
            }
            if ui.button("Undo it").clicked() {
                self.board.what_if.moves.clear();
            }
        });
    }

    /// Gives the user a file, and says where it went.
    fn save_file(&mut self, what: &str, suffix: &str, bytes: &[u8]) {
        let notice = match self.board.export(suffix, bytes) {
            Ok(place) => format!("{what}: saved {place}"),
            Err(error) => format!("{what} was not saved ({error}); start in a writable folder"),
        };
        self.request(BoardRequest::Notice(notice));
    }

    fn run(&mut self, command: BoardCommand) {
        self.board.run(command, self.t);
    }

    fn request(&mut self, request: BoardRequest) {
        self.board.requests.push(request);
    }

    fn clock(&self, t: f64) -> String {
        self.timeline.clock_at(t).to_string()
    }
}

/// `usual`, unless the host has made its widgets larger, as it does for a finger.
fn control_height(ui: &Ui, usual: f32) -> f32 {
    usual.max(ui.spacing().interact_size.y)
}

fn is_for_finger(ui: &Ui) -> bool {
    ui.spacing().interact_size.y > 30.0
}

fn heading_ui(ui: &mut Ui, title: &str) {
    ui.add_space(5.0);
    ui.label(
        RichText::new(title.to_uppercase())
            .font(Weight::Strong.font(10.5))
            .extra_letter_spacing(0.7)
            .color(MUTED),
    );
}

fn hint_ui(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().color(MUTED));
}

/// A title, then one of a few choices.
fn choice_ui<T: PartialEq + Copy>(ui: &mut Ui, title: &str, value: &mut T, choices: &[(T, &str)]) {
    row_ui(ui, title, |ui| {
        for &(choice, text) in choices {
            ui.selectable_value(value, choice, text);
        }
    });
}

fn row_ui(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let label = ui.label(RichText::new(title).color(MUTED));
        ui.add_space((94.0 - label.rect.width()).max(0.0));
        contents(ui);
    });
}
