//! Players or the ball, put where they were not. Overlays and discs follow; the data and statistics never do.

use egui::Stroke;
use glam::Vec2;
use touchline_analysis::Snapshot;
use touchline_model::{Millis, PersonIx, Sample, Timeline};

use crate::Board;
use crate::notes::{Anchor, Drawing, During, Figure};
use crate::palette::Palette;
use crate::sketch::{LabelPlace, LabelStyle, Mark, Sketch};

/// The text of an arrow that stands for a move. To release 0.1 it is a plain arrow.
const MARK: &str = "what if";
/// A ball that is put this near to a player is his.
const REACH_METRES: f32 = 2.5;
const GHOST_METRES: f32 = 1.15;

/// A player, or with `None` the ball, and the new place.
pub(crate) type Move = (Option<PersonIx>, Vec2);

/// The moves that have not been saved. They last until the playhead leaves `t`.
#[derive(Clone, Default)]
pub(crate) struct WhatIf {
    pub t: f64,
    pub moves: Vec<Move>,
}

impl WhatIf {
    pub fn put(&mut self, who: Option<PersonIx>, place: Vec2) {
        self.moves.retain(|&(other, _)| other != who);
        self.moves.push((who, place));
    }

    pub fn place_of(&self, who: Option<PersonIx>) -> Option<Vec2> {
        self.moves.iter().find(|&&(other, _)| other == who).map(|&(_, place)| place)
    }

    /// A player keeps his velocity, and takes the ball with him if he has it.
    pub fn change(&self, now: &mut Snapshot) {
        for body in &mut now.players {
            let Some(place) = self.place_of(Some(body.ix)) else { continue };
            now.ball = now
                .ball
                .map(|ball| if now.carrier == Some(body.ix) { ball + place - body.pos } else { ball });
            body.pos = place;
        }
        if let Some(ball) = self.place_of(None) {
            let near = now.players.iter().filter(|body| body.pos.distance(ball) <= REACH_METRES);
            let nearest = near.min_by(|a, b| a.pos.distance(ball).total_cmp(&b.pos.distance(ball)));
            (now.ball, now.carrier) = (Some(ball), nearest.map(|body| body.ix));
            now.possession = nearest.map(|body| body.side).or(now.possession);
        }
    }

    pub fn change_sample(&self, sample: &mut Sample, timeline: &Timeline) {
        if self.moves.is_empty() {
            return;
        }
        sample.people.iter_mut().for_each(|seen| seen.pos = self.place_of(Some(seen.ix)).unwrap_or(seen.pos));
        let now = Snapshot::at(timeline, sample.t, &Default::default()).map(|mut now| {
            self.change(&mut now);
            now
        });
        if let Some(ball) = now.and_then(|now| now.ball).filter(|&ball| ball != sample.ball.pos.truncate()) {
            (sample.ball.pos, sample.ball.tracked) = (ball.extend(0.0), true);
        }
    }

    /// A ghost of the truth for each move.
    pub fn sketch(&self, timeline: &Timeline, palette: &Palette, sketch: &mut Sketch) {
        let faint = Stroke::new(1.4, palette.faint_ink);
        for &(who, place) in &self.moves {
            let Some(truth) = true_place(timeline, who, self.t) else { continue };
            let color = who.map_or(palette.ball, |ix| palette.team_or_neutral(timeline.person(ix).side));
            let radius = if who.is_some() { GHOST_METRES } else { 0.5 };
            sketch.marks.extend([
                Mark::Circle { center: truth, radius, fill: color.gamma_multiply(0.3), stroke: faint },
                Mark::Dashed(vec![truth.move_towards(place, radius), place], faint),
                Mark::ring(place, radius + 0.6, Stroke::new(1.6, palette.ink)),
            ]);
        }
        // A legend would move the pitch under the pointer.
        if let Some(&(_, place)) = self.moves.last() {
            sketch.label(place, LabelPlace::Above, LabelStyle::Tag, palette.ink, "What if");
        }
    }
}

fn true_place(timeline: &Timeline, who: Option<PersonIx>, t: f64) -> Option<Vec2> {
    match who {
        Some(ix) => Some(timeline.person_at(ix, t)?.pos),
        None => Some(timeline.sample(t)?.ball.pos.truncate()),
    }
}

impl Drawing {
    pub fn is_what_if(&self) -> bool {
        self.kind == Figure::Arrow && self.text == MARK
    }

    fn as_move(&self, timeline: &Timeline, t: f64) -> Option<Move> {
        let [from, to] = &self.points[..] else { return None };
        let who = if let Anchor::Player(id) = from { Some(timeline.find(id)?) } else { None };
        Some((who, to.place(timeline, t)?))
    }
}

impl Board {
    /// The moves in force at `t`, saved or not.
    pub(crate) fn what_if_at(&self, timeline: &Timeline, t: f64) -> WhatIf {
        let drawings = self.notebook.notes.drawings.iter().filter(|_| self.shows_drawings());
        let saved = drawings.filter(|drawing| drawing.is_what_if() && drawing.during.contains(t));
        let unsaved = self.what_if.moves.iter().copied().filter(|_| self.what_if.t == t);
        let mut all = WhatIf { t, moves: Vec::new() };
        for (who, place) in saved.filter_map(|drawing| drawing.as_move(timeline, t)).chain(unsaved) {
            all.put(who, place);
        }
        all
    }

    /// Each move becomes a drawing of that one instant, at which the playlist's clips then freeze.
    pub(crate) fn save_what_if(&mut self, timeline: &Timeline) {
        let WhatIf { t, moves } = std::mem::take(&mut self.what_if);
        let during = During { from: t.floor() as Millis, to: t.ceil() as Millis };
        for (who, place) in moves {
            let player = who.map(|ix| Anchor::Player(timeline.person(ix).player.id.to_string()));
            let Some(from) = player.or(true_place(timeline, None, t).map(Anchor::Place)) else { continue };
            let (points, pen) = (vec![from, Anchor::Place(place)], self.hand.pen);
            let drawing = Drawing { during, kind: Figure::Arrow, points, pen, text: MARK.to_owned() };
            self.notebook.notes.drawings.push(drawing);
        }
        self.freeze_clips_at(during.from, timeline);
        self.finish_drawing();
    }
}
