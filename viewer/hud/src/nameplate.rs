//! The name over the player on the ball, and over the one whom the camera follows.

use egui::{Align2, Rect, pos2, vec2};
use touchline_model::{PersonIx, Timeline};
use touchline_scene::Shot;

use crate::canvas::{Canvas, TextStyle, area};
use crate::fonts::Weight;
use crate::palette::{INK, PAPER};
use crate::{Moment, marks, names};

const HEIGHT: f32 = 19.0;
const FACE: f32 = 30.0;
const FADE_IN_MS: f64 = 160.0;
/// Outlasts the gaps between a dribbler's touches.
const LINGER_MS: f64 = 600.0;

pub fn paint(canvas: &Canvas, moment: &Moment) {
    let direction = moment.scene.direction;
    if matches!(direction.shot, Shot::GoalReplay | Shot::PlayerTrack) {
        return;
    }
    let followed = direction.subject.filter(|_| direction.shot == Shot::Follow);
    if let Some((ix, opacity)) =
        carrier_at(moment.timeline, moment.scene.t).filter(|&(ix, _)| Some(ix) != followed)
    {
        paint_one(&canvas.faded(opacity), moment, ix);
    }
    if let Some(ix) = followed {
        paint_one(canvas, moment, ix);
    }
}

/// Who has the ball or just had it, and how strongly his name shows.
fn carrier_at(timeline: &Timeline, t: f64) -> Option<(PersonIx, f32)> {
    let now = timeline.frame_shown_at(t)?;
    let earlier = std::iter::successors(Some(now), |frame| frame.previous());
    let in_reach = earlier.take_while(|frame| frame.t() as f64 > now.t() as f64 - LINGER_MS - FADE_IN_MS);
    let mut recent = in_reach.map(|frame| (frame, timeline.carrier(frame)));
    let (last, ix) = recent.find_map(|(frame, holder)| Some((frame, holder?)))?;
    let his_spell = recent.take_while(|(_, holder)| holder.is_none_or(|other| other == ix));
    let first = his_spell.filter_map(|(frame, holder)| holder.and(Some(frame))).last().unwrap_or(last);
    let is_new = first.previous().is_some_and(|frame| timeline.carrier(frame) != Some(ix));
    let rising = if is_new { (t - first.t() as f64) / FADE_IN_MS } else { 1.0 };
    let released = last.next().filter(|_| last.index() != now.index());
    let falling = released.map_or(1.0, |frame| (LINGER_MS - (t - frame.t() as f64)) / 250.0);
    let opacity = rising.min(falling).min(1.0) as f32;
    (opacity > 0.0).then_some((ix, opacity))
}

fn paint_one(canvas: &Canvas, moment: &Moment, ix: PersonIx) {
    let scene = moment.scene;
    let Some(figure) = scene.figures.iter().find(|figure| figure.ix == ix) else { return };
    let look = scene.cast.look(ix);
    // His standing height, since a name that bobbed with each stride could not be read.
    let crown = figure.pos.extend(look.height + 0.12);
    let Some(place) = scene.camera.project(crown, canvas.size.x / canvas.size.y) else { return };
    if place.min_element() < 0.0 || place.max_element() > 1.0 {
        return;
    }
    let name = Some(look.shirt_name.as_str()).filter(|name| !name.is_empty() && canvas.can_set(name));
    let style = TextStyle::new(11.5, Weight::Strong, PAPER).tracked(0.4).within(150.0);
    let name_width = name.map_or(0.0, |name| canvas.measure(name, style).x + 14.0);
    let tile_width = if look.number > 0 { HEIGHT + 2.0 } else { 5.0 };
    let person = moment.timeline.person(ix);
    let face_width = if person.player.face_uri.is_some() { FACE } else { 0.0 };
    let tip = pos2(place.x * canvas.size.x, place.y * canvas.size.y - 4.0);
    let plate = Rect::from_center_size(
        tip + vec2(face_width / 2.0, -5.0 - HEIGHT / 2.0),
        vec2(tile_width + name_width, HEIGHT),
    );
    let canvas = canvas.faded(figure.opacity);
    let backing = INK.gamma_multiply(0.86);
    canvas.fill(plate, 3.0, backing);
    canvas.polygon(&[tip + vec2(-4.5, -5.0), tip + vec2(4.5, -5.0), tip], backing);
    let tile = plate.with_max_x(plate.left() + tile_width);
    let kit = look.side.map_or(look.kit, |side| scene.cast.team_kit(side));
    if face_width > 0.0 {
        let face = area(plate.left() - FACE, plate.bottom() - FACE, FACE, FACE);
        marks::face(&canvas, face, moment.portrait(ix), &names::initials(&canvas, person));
    }
    marks::number_tile(
        &canvas,
        tile,
        [if face_width > 0.0 { 0.0 } else { 3.0 }, if name.is_some() { 0.0 } else { 3.0 }],
        kit,
        look.number,
    );
    if let Some(name) = name {
        canvas.text(tile.right_center() + vec2(7.0, 0.0), Align2::LEFT_CENTER, name, style);
    }
}
