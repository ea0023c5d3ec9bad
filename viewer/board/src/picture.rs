//! Puts one picture together: sketch, pitch, players, labels and legends.

use egui::{Align2, Painter, Pos2, Rect, Stroke, StrokeKind, vec2};
use glam::Vec2;
use touchline_analysis::is_reconstruction;
use touchline_hud::Weight;
use touchline_model::{Sample, Side, Timeline};
use touchline_scene::{MarkVertex, Scene};

use crate::discs::Discs;
use crate::overlay::Moment;
use crate::palette::Palette;
use crate::sketch::{Label, LabelPlace, LabelStyle, Legend, Mark, Sketch, Swatch, team_code};
use crate::view::{Lens, Mapping};
use crate::{Board, Overlay, Style, Tool, pitch};

/// Under a 3D camera, legends that would cover more of the picture's width than this are left out.
const WIDEST_GUTTER: f32 = 0.3;
/// The players of the moment recede behind a pass network or a shot map, whose marks they resemble.
const DISCS_BEHIND_MAP: f32 = 0.2;
/// Below this the ball counts as on the grass, and its height is not written.
const AIRBORNE_METRES: f32 = 0.8;

/// The space that the picture has, as set by the host and by the last frame.
#[derive(Default)]
pub(crate) struct Layout {
    pub margins: (f32, f32),
    /// What the panel takes from the right and from the foot. Set each frame, and reset by the next picture.
    pub panel_room: egui::Vec2,
    pub lens: Option<Lens>,
    /// The match's first and last time.
    pub span: (f64, f64),
    /// The sketch that was made for the grass, and its time, so that the labels need not make it again.
    pending: Option<(f64, Sketch)>,
}

impl Layout {
    pub fn follow(&mut self, timeline: &Timeline) {
        self.span = timeline.span().map_or((0.0, 0.0), |(first, last)| (first as f64, last as f64));
    }

    /// The part of the picture that the host leaves clear.
    pub fn between_margins(&self, picture: Rect) -> Rect {
        picture.with_min_y(picture.top() + self.margins.0).with_max_y(picture.bottom() - self.margins.1)
    }
}

pub(crate) fn shows_board(scene: &Scene) -> bool {
    scene.board_opacity >= 0.5
}

impl Board {
    /// The overlays and drawings as a triangle list, for the grass under a 3D camera.
    pub fn ground_marks(&mut self, timeline: &Timeline, scene: &Scene) -> Vec<MarkVertex> {
        let mut sketch = self.sketch(timeline, scene);
        let marks = sketch.marks.len();
        let ring = Stroke::new(1.5, self.palette(scene).ink);
        let selected =
            self.selected_players(timeline).into_iter().filter_map(|ix| timeline.person_at(ix, scene.t));
        sketch.marks.extend(selected.map(|seen| Mark::ring(seen.pos, 0.9, ring)));
        let vertices = if sketch.is_blank() { Vec::new() } else { sketch.ground_marks() };
        sketch.marks.truncate(marks);
        self.layout.pending = Some((scene.t, sketch));
        vertices
    }

    /// The board at the scene's `board_opacity`, and under any camera the labels and legends. At full
    /// opacity the host must have cleared to [`backdrop`](Self::backdrop). The context needs the HUD's fonts.
    pub fn paint(&mut self, painter: &Painter, picture: Rect, timeline: &Timeline, scene: &Scene) {
        let pending = self.layout.pending.take().filter(|(t, _)| *t == scene.t);
        let mut sketch = pending.map_or_else(|| self.sketch(timeline, scene), |(_, sketch)| sketch);
        let (painter, palette) = (painter.with_clip_rect(picture), self.palette(scene));
        let mut area = self.layout.between_margins(picture);
        area.max -= std::mem::take(&mut self.layout.panel_room);
        // A column may not cost the pitch any size. Where it would, each legend is one line under the pitch.
        let scale = |gutter| self.view.mapping(area, gutter, scene.ground.size, 1.0).points_per_metre;
        let is_column = !shows_board(scene) || scale(Legend::gutter(area)) >= 0.97 * scale(0.0);
        let has_gutter = is_column && !sketch.legends.is_empty();
        let foot_count = sketch.legends.len();
        let foot = area.with_min_y(area.bottom() - Legend::lines_height(foot_count, area));
        if !is_column {
            area.max.y = foot.top();
        }
        let turn = self.options.rightward.map_or(1.0, |side| timeline.attack_direction(side, scene.t));
        let map = self.view.mapping(
            area,
            if has_gutter { Legend::gutter(area) } else { 0.0 },
            scene.ground.size,
            turn,
        );

        if scene.board_opacity > 0.0 {
            let mut painter = painter.clone();
            painter.multiply_opacity(scene.board_opacity);
            if scene.board_opacity < 1.0 {
                painter.rect_filled(picture, 0.0, self.backdrop());
            }
            self.paint_board(&painter, map, timeline, scene, &mut sketch);
        }
        let lens = if shows_board(scene) { Lens::Board(map) } else { Lens::Camera(scene.camera, picture) };
        self.layout.lens = Some(lens);
        let people = timeline.sample(scene.t).filter(|_| shows_board(scene)).map(|sample| sample.people);
        let discs: Vec<_> = people.iter().flatten().map(|seen| map.screen(seen.pos)).collect();
        Label::paint_all(&sketch.labels, &discs, &painter, lens, &palette);
        // Under a 3D camera the score bug sits lower than it does on the board.
        let legends =
            if shows_board(scene) { area } else { area.with_min_y(picture.top() + 0.13 * picture.height()) };
        if !is_column {
            // The one for unmeasured positions comes and goes, so it takes no room, and lies beside the score.
            let (of_overlays, of_positions) = sketch.legends.split_at(foot_count);
            let top = egui::pos2(area.left() + 0.42 * area.width(), picture.top() + 8.0);
            Legend::paint_lines(of_overlays, &painter, foot, &palette);
            let beside_score =
                Rect::from_min_max(top, egui::pos2(area.right(), top.y + Legend::lines_height(1, area)));
            Legend::paint_lines(of_positions, &painter, beside_score, &palette);
        } else if Legend::gutter(area) <= WIDEST_GUTTER * area.width() {
            Legend::paint_all(&sketch.legends, &painter, legends, &palette);
        }
        if self.shows_drawings() {
            self.paint_captions(&painter, legends, scene.t, &palette);
        }
    }

    /// Under a 3D camera the marks lie on dark grass, so the dark palette is used whatever the style.
    pub(crate) fn palette(&self, scene: &Scene) -> Palette {
        self.options.palette(if shows_board(scene) { self.options.style } else { Style::Dark }, &scene.cast)
    }

    fn sketch(&mut self, timeline: &Timeline, scene: &Scene) -> Sketch {
        self.layout.follow(timeline);
        self.aggregates.follow(timeline, scene.t, &self.options);
        let (palette, selected) = (self.palette(scene), self.selected_players(timeline));
        let mut sketch = Sketch::default();
        let (options, what_if) = (&self.options, &self.what_if_at(timeline, scene.t));
        let moment =
            Moment { timeline, t: scene.t, options, palette: &palette, selected: &selected, what_if };
        moment.sketch_overlays(&mut self.aggregates, &mut sketch);
        what_if.sketch(timeline, &palette, &mut sketch);
        if self.host.is_along_offside {
            moment.sketch_offside_in_view(scene, &mut sketch);
        }
        let followed =
            self.host.follow.as_ref().and_then(|id| timeline.find(id)).filter(|_| shows_board(scene));
        let has_cone = |ix| followed == Some(ix) || options.cones && selected.contains(&ix);
        for figure in scene.figures.iter().filter(|figure| has_cone(figure.ix)) {
            moment.sketch_cone(figure, &mut sketch);
        }
        let drawings = self.notebook.notes.drawings.iter().enumerate().filter(|_| options.drawings);
        for (index, drawing) in drawings.filter(|(_, it)| it.during.contains(scene.t) && !it.is_what_if()) {
            drawing.sketch(timeline, scene.t, palette.style, &mut sketch);
            if self.hand.chosen == Some(index) && self.hand.tool == Tool::Select {
                let (fill, stroke) = (palette.backdrop, Stroke::new(1.5, palette.ink));
                let handles = drawing.path(timeline, scene.t).into_iter();
                sketch.marks.extend(handles.map(|center| Mark::Circle {
                    center,
                    radius: 0.45,
                    fill,
                    stroke,
                }));
            }
        }
        sketch
    }

    fn paint_board(
        &self,
        painter: &Painter,
        map: Mapping,
        timeline: &Timeline,
        scene: &Scene,
        sketch: &mut Sketch,
    ) {
        let palette = self.options.palette(self.options.style, &scene.cast);
        painter.extend(sketch.surfaces.iter().map(|mark| mark.shape(map)));
        pitch::paint(painter, map, timeline.pitch(), &palette);
        let mut sample = timeline.sample(scene.t);
        sample
            .iter_mut()
            .for_each(|sample| self.what_if_at(timeline, scene.t).change_sample(sample, timeline));
        let paint_discs = |opacity: f32| {
            let mut painter = painter.clone();
            painter.multiply_opacity(opacity);
            if let Some(sample) = &sample {
                Discs { map, palette: &palette, selected: &self.selected_players(timeline) }
                    .paint(&painter, timeline, sample);
            }
        };
        let has_map = [Overlay::Passes, Overlay::Shots].iter().any(|map| self.options.overlays.contains(map));
        if has_map {
            paint_discs(DISCS_BEHIND_MAP);
        }
        painter.extend(sketch.marks.iter().map(|mark| mark.shape(map)));
        if !has_map {
            paint_discs(1.0);
        }
        if let Some(sample) = sample.as_ref().filter(|_| shows_board(scene)) {
            name_directions(timeline, scene, map, &palette, sketch);
            if sample.ball.tracked && sample.ball.pos.z > AIRBORNE_METRES {
                let (place, text) = (sample.ball.pos.truncate(), format!("↑ {:.1} m", sample.ball.pos.z));
                sketch.label(place, LabelPlace::Above, LabelStyle::Tag, palette.ink, text);
            }
            explain_unmeasured(timeline, sample, &palette, sketch);
        }
    }

    /// The titles of the bookmarks that cover `t`.
    fn paint_captions(&self, painter: &Painter, area: Rect, t: f64, palette: &Palette) {
        let mut top = Pos2::new(area.center().x, area.top() + 14.0);
        for mark in self
            .notebook
            .notes
            .bookmarks
            .iter()
            .filter(|mark| mark.during.contains(t) && !mark.caption().is_empty())
        {
            let galley = painter.layout(
                mark.title.clone(),
                Weight::Strong.font(15.0),
                palette.ink,
                0.6 * area.width(),
            );
            let card = Align2::CENTER_TOP.anchor_size(top, galley.size() + vec2(24.0, 10.0));
            painter.rect(card, 5.0, palette.card, Stroke::new(1.0, palette.lines), StrokeKind::Inside);
            painter.galley(card.min + vec2(12.0, 5.0), galley, palette.ink);
            top.y += card.height() + 4.0;
        }
    }
}

/// Says under each half which team defends it, and so which way that team plays.
fn name_directions(timeline: &Timeline, scene: &Scene, map: Mapping, palette: &Palette, sketch: &mut Sketch) {
    let home_direction = timeline.attack_direction(Side::Home, scene.t);
    let below = -map.turn * (scene.ground.size.y / 2.0 + 12.0 / map.points_per_metre);
    for (side, direction) in [(Side::Home, home_direction), (Side::Away, -home_direction)] {
        let code = team_code(timeline, side);
        let text = if direction * map.turn > 0.0 { format!("{code}  →") } else { format!("←  {code}") };
        let place = Vec2::new(-direction * scene.ground.size.x / 4.0, below);
        sketch.label(place, LabelPlace::On, LabelStyle::Bare, palette.team_ink(side), text);
    }
}

/// A legend for positions that were not measured, while there are any.
fn explain_unmeasured(timeline: &Timeline, sample: &Sample, palette: &Palette, sketch: &mut Sketch) {
    let is_missing = sample.people.iter().any(|seen| seen.carried) || !sample.ball.tracked;
    if is_missing || sample.people.iter().any(|seen| seen.estimated) {
        sketch.legends.push(Legend { title: "Positions", rows: Vec::new() });
        sketch.explain(Swatch::Dot(palette.ink), "Measured");
        sketch.explain(Swatch::Ring(palette.ink), "Estimated");
        sketch.explain(Swatch::DashedRing(palette.ink), "Missing");
        if is_reconstruction(timeline) {
            sketch.explain(Swatch::None, "Reconstructed from events");
        }
    }
}
