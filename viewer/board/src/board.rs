//! The board's state, and the one place where commands change it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Color32, Rect, Ui};
use touchline_model::{Millis, PersonIx, Side, Timeline};
use touchline_scene::Scene;

use crate::aggregates::Aggregates;
use crate::notes::{self, Bookmark, Disk, During, Notebook, NotesError, Storage};
use crate::options::{Extent, Options};
use crate::panel::{self, PanelState};
use crate::picture::Layout;
use crate::playlist::WorkingPlaylist;
use crate::pointer::{self, Hand};
use crate::search::{Search, Wanted};
use crate::view::View;
use crate::what_if::WhatIf;
use crate::{BoardCommand, BoardRequest, HostState, HostTask, Overlay, Style};

/// How long a new drawing or bookmark lasts, unless it is made inside the marked range.
const NOTE_MS: Millis = 5000;

/// Each frame a host calls [`ground_marks`](Self::ground_marks) if it draws in 3D, then
/// [`paint`](Self::paint), and in a window [`ui`](Self::ui).
#[derive(Default)]
pub struct Board {
    pub(crate) options: Options,
    pub(crate) view: View,
    /// Ids rather than indices, which another match would give other meanings.
    pub(crate) selected: Vec<String>,
    pub(crate) notebook: Notebook,
    /// What the notes, and anything exported, are kept beside.
    replay: Option<(Arc<dyn Storage>, PathBuf)>,
    pub(crate) aggregates: Aggregates,
    pub(crate) layout: Layout,
    pub(crate) hand: Hand,
    pub(crate) panel: PanelState,
    pub(crate) requests: Vec<BoardRequest>,
    pub(crate) host: HostState,
    pub(crate) tasks: Vec<HostTask>,
    pub(crate) search: Search,
    pub(crate) playlist: WorkingPlaylist,
    pub(crate) what_if: WhatIf,
}

// As in release 0.1. A `dyn Storage` would take them away, though it only ever writes whole files.
impl std::panic::UnwindSafe for Board {}
impl std::panic::RefUnwindSafe for Board {}

impl Board {
    pub fn new(overlays: &[Overlay]) -> Self {
        let options = Options { overlays: overlays.iter().copied().collect(), ..Options::default() };
        Self { options, ..Self::default() }
    }

    /// Reads the drawings and bookmarks kept beside a replay, and saves changes there. After an error the
    /// board still works, and never touches that file.
    pub fn open_notes(&mut self, replay: &Path) -> Result<(), NotesError> {
        self.open_notes_in(Arc::new(Disk::default()), replay)
    }

    /// As [`open_notes`](Self::open_notes), somewhere other than the disk.
    pub fn open_notes_in(&mut self, storage: Arc<dyn Storage>, replay: &Path) -> Result<(), NotesError> {
        let (notebook, result) = Notebook::open(storage.clone(), replay);
        (self.notebook, self.replay) = (notebook, Some((storage, replay.to_owned())));
        (self.hand, self.aggregates) = Default::default();
        result
    }

    /// Saves what is being drawn or typed, without waiting for it to be finished.
    pub fn save_notes(&mut self) -> Result<(), NotesError> {
        self.requests.extend(self.playlist.save().err().map(BoardRequest::Notice));
        self.notebook.commit()
    }

    /// Reads the notes again, after another viewer has saved them.
    pub fn reload_notes(&mut self) -> Result<(), NotesError> {
        self.replay.clone().map_or(Ok(()), |(storage, replay)| self.open_notes_in(storage, &replay))
    }

    /// Adds the drawings and bookmarks of another notes file, less those that are here already.
    pub fn add_notes(&mut self, name: &Path, bytes: &[u8]) -> Result<(), NotesError> {
        fn add<T: PartialEq>(ours: &mut Vec<T>, mut theirs: Vec<T>) {
            theirs.retain(|note| !ours.contains(note));
            ours.append(&mut theirs);
        }
        let (theirs, ours) = (notes::parse(name, bytes)?, &mut self.notebook.notes);
        add(&mut ours.drawings, theirs.drawings);
        add(&mut ours.bookmarks, theirs.bookmarks);
        ours.bookmarks.sort_by_key(|mark| mark.during.from);
        self.notebook.commit()
    }

    pub fn overlays(&self) -> impl Iterator<Item = Overlay> {
        Overlay::ALL.into_iter().filter(|overlay| self.options.overlays.contains(overlay))
    }

    /// Gives the user a file named after the replay, and says where it went.
    pub(crate) fn export(&self, suffix: &str, bytes: &[u8]) -> std::io::Result<String> {
        match &self.replay {
            Some((storage, replay)) => storage.export(&notes::beside(replay, suffix), bytes),
            None => Disk::default().export(Path::new(&format!("touchline-{suffix}")), bytes),
        }
    }

    /// Where tables are saved, so that a host can put its pictures and videos with them.
    pub fn export_folder(&self) -> Option<PathBuf> {
        let (storage, replay) = self.replay.as_ref()?;
        storage.export_folder(&notes::beside(replay, "export"))
    }

    pub fn host_mut(&mut self) -> &mut HostState {
        &mut self.host
    }

    /// What the last [`ui`](Self::ui) asked for, besides its requests.
    pub fn take_tasks(&mut self) -> Vec<HostTask> {
        std::mem::take(&mut self.tasks)
    }

    /// Whether drawings and bookmarks' captions are in the picture.
    pub fn shows_drawings(&self) -> bool {
        self.options.drawings
    }

    pub fn show_drawings(&mut self, is_on: bool) {
        self.options.drawings = is_on;
    }

    /// The time of each result under Find.
    pub fn found(&self) -> impl Iterator<Item = f64> {
        self.search.hits().iter().map(|hit| hit.t as f64)
    }

    /// Where the result after or before `t` is arrived at, going round at the ends. `None` with no results.
    pub fn next_found(&self, t: f64, is_forward: bool) -> Option<f64> {
        let mut times: Vec<_> =
            self.search.hits().iter().map(|hit| hit.arrival(self.host.is_paused)).collect();
        times.sort_by(f64::total_cmp);
        // While playing, the result that has just begun is the present one, and not the one before.
        let just_begun = if self.host.is_paused { 0.5 } else { 1500.0 };
        match is_forward {
            true => times.iter().find(|&&at| at > t + 0.5).or(times.first()).copied(),
            false => times.iter().rfind(|&&at| at < t - just_begun).or(times.last()).copied(),
        }
    }

    pub(crate) fn follow_search(&mut self, timeline: &Timeline) {
        if self.search.wanted != Wanted::Nothing || !self.search.hits().is_empty() {
            self.search.follow(timeline, self.aggregates.revision(), &self.options.settings);
        }
    }

    pub fn saves_notes(&self) -> bool {
        self.replay.is_some()
    }

    /// A board that shows the same, with no panel and no file.
    pub fn clone_for_export(&self) -> Self {
        Self {
            options: self.options.clone(),
            view: self.view,
            selected: self.selected.clone(),
            notebook: Notebook::unsaved(self.notebook.notes.clone()),
            host: self.host.clone(),
            what_if: self.what_if.clone(),
            ..Self::default()
        }
    }

    /// The colour to clear to when the picture is all board. Filling it here would shade every pixel.
    pub fn backdrop(&self) -> Color32 {
        self.options.style.backdrop()
    }

    /// The points at the top and bottom of the picture that the host covers.
    pub fn set_margins(&mut self, top: f32, bottom: f32) {
        self.layout.margins = (top, bottom);
    }

    pub fn shows_panel(&self) -> bool {
        self.panel.is_open()
    }

    /// The points that the panel takes from the right of the picture.
    pub fn panel_width(&self) -> f32 {
        self.layout.panel_room.x
    }

    /// Marks a range. Unlike [`BoardCommand::Range`], it leaves tables and maps covering what they did.
    pub fn set_marks(&mut self, from: Option<f64>, to: Option<f64>) {
        self.options.marks = (from.filter(|t| t.is_finite()), to.filter(|t| t.is_finite()));
        if self.options.marks == (None, None) && self.options.extent == Extent::Marked {
            self.options.extent = Extent::Match;
        }
    }

    /// The marked range, in stream milliseconds.
    pub fn range(&self) -> Option<(f64, f64)> {
        self.options.marked(self.layout.span)
    }

    /// The ends of the marked range as they were set, by a command or in the panel.
    pub fn marks(&self) -> (Option<f64>, Option<f64>) {
        self.options.marks
    }

    /// Each bookmark's start and title.
    pub fn bookmarks(&self) -> impl Iterator<Item = (f64, &str)> {
        self.notebook.notes.bookmarks.iter().map(|mark| (mark.during.from as f64, mark.title.as_str()))
    }

    pub fn apply(&mut self, command: BoardCommand, timeline: &Timeline, t: f64) -> Vec<BoardRequest> {
        self.layout.follow(timeline);
        self.run(command, t);
        std::mem::take(&mut self.requests)
    }

    /// The panel and the pointer: panning, zooming, selecting and drawing.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        picture: Rect,
        timeline: &Timeline,
        scene: &Scene,
    ) -> Vec<BoardRequest> {
        if let Some(secs) = self.aggregates.settle(timeline, ui.input(|input| input.time)) {
            ui.ctx().request_repaint_after_secs(secs as f32);
        }
        self.aggregates.follow(timeline, scene.t, &self.options);
        self.follow_search(timeline);
        if self.what_if.t != scene.t {
            self.what_if = WhatIf { t: scene.t, moves: Vec::new() };
        }
        pointer::pitch_ui(self, ui, picture, timeline, scene);
        panel::panel_ui(self, ui, picture, timeline, scene);
        if !self.hand.is_busy()
            && !ui.ctx().egui_wants_keyboard_input()
            && !ui.input(|input| input.pointer.any_down())
        {
            self.keep(Notebook::commit);
            self.requests.extend(self.playlist.save().err().map(BoardRequest::Notice));
        }
        std::mem::take(&mut self.requests)
    }

    pub(crate) fn run(&mut self, command: BoardCommand, t: f64) {
        let options = &mut self.options;
        match command {
            BoardCommand::Toggle(overlay) => {
                if !options.overlays.remove(&overlay) {
                    options.overlays.insert(overlay);
                }
            }
            BoardCommand::ClearOverlays => options.overlays.clear(),
            BoardCommand::Style(style) => options.style = style,
            BoardCommand::ToggleStyle => {
                options.style = if options.style == Style::Dark { Style::Light } else { Style::Dark };
            }
            BoardCommand::ToggleSafeColors => options.safe_colors ^= true,
            BoardCommand::Rightward(side) => options.rightward = side,
            BoardCommand::CycleRightward => {
                options.rightward = match options.rightward {
                    None => Some(Side::Home),
                    Some(Side::Home) => Some(Side::Away),
                    Some(Side::Away) => None,
                };
            }
            BoardCommand::SwitchTeam => options.team = options.team.opponent(),
            BoardCommand::ResetView => self.view = View::default(),
            BoardCommand::TogglePanel => self.panel.toggle(),
            BoardCommand::Select(ids) => self.selected = ids,
            BoardCommand::Range { from, to } => {
                options.extent = Extent::Marked;
                self.set_marks(from, to);
            }
            BoardCommand::Tool(tool) => {
                self.finish_drawing();
                self.hand.tool = tool;
            }
            BoardCommand::Bookmark => {
                let (during, bookmarks) = (self.lifetime_around(t), &mut self.notebook.notes.bookmarks);
                let title = format!("Bookmark {}", bookmarks.len() + 1);
                bookmarks.insert(
                    bookmarks.partition_point(|mark| mark.during.from <= during.from),
                    Bookmark { during, title },
                );
                self.finish_drawing();
            }
            BoardCommand::DeleteDrawing => {
                self.finish_drawing();
                if let Some(index) =
                    self.hand.chosen.take().filter(|&index| index < self.notebook.notes.drawings.len())
                {
                    self.notebook.notes.drawings.remove(index);
                    self.keep(Notebook::commit);
                }
            }
            BoardCommand::Undo | BoardCommand::Redo => {
                self.finish_drawing();
                self.hand.chosen = None;
                self.keep(if command == BoardCommand::Undo { Notebook::undo } else { Notebook::redo });
            }
        }
    }

    pub(crate) fn finish_drawing(&mut self) {
        self.hand.finish(&mut self.notebook.notes.drawings);
        self.keep(Notebook::commit);
    }

    /// Changes the notebook, and tells the user if it could not be saved where it belongs.
    fn keep(&mut self, change: fn(&mut Notebook) -> Result<(), NotesError>) {
        if let Err(error) = change(&mut self.notebook) {
            self.requests.push(BoardRequest::Notice(error.to_string()));
        }
    }

    /// The marked range if `t` is in it, and otherwise a few seconds from `t`.
    pub(crate) fn lifetime_around(&self, t: f64) -> During {
        let marked =
            self.range().map(|(from, to)| During { from: from.floor() as Millis, to: to.ceil() as Millis });
        let from = t.floor() as Millis;
        marked
            .filter(|marked| marked.contains(t))
            .unwrap_or(During { from, to: from.saturating_add(NOTE_MS) })
    }

    pub(crate) fn selected_players(&self, timeline: &Timeline) -> Vec<PersonIx> {
        self.selected.iter().filter_map(|id| timeline.find(id)).collect()
    }

    pub(crate) fn toggle_selected(&mut self, id: &str) {
        match self.selected.iter().position(|selected| selected == id) {
            Some(place) => drop(self.selected.remove(place)),
            None => self.selected.push(id.to_owned()),
        }
    }
}
