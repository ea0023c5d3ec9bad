//! Where the camera stands for a close-up, so that nobody is in the way.

use std::ops::Range;

use glam::Vec2;
use touchline_model::{PersonIx, Timeline};

use super::framing::inside_boards;
use super::rig::Rig;

/// How far the camera stands from its subject.
const DISTANCE_METRES: f32 = 15.0;
/// With this much of the match known beyond its start, it is no live edge, and the shot can be seen in advance.
const FORESIGHT_MS: f64 = 20_000.0;
const LOOKS: u8 = 10;
const TURNS: [f32; 15] =
    [0.0, 0.25, -0.25, 0.5, -0.5, 0.8, -0.8, 1.1, -1.1, 1.45, -1.45, 1.9, -1.9, 2.5, -2.5];

pub(super) fn position(timeline: &Timeline, subject: Vec2, from: Vec2) -> Vec2 {
    inside_boards(timeline, subject + from * DISTANCE_METRES)
}

/// A close-up with its direction chosen for the stream times that it shows. Any other rig as it is.
pub(super) fn aimed(rig: Rig, timeline: &Timeline, shown: Range<f64>, now: f64) -> Rig {
    let Rig::PlayerTrack { ix, height, .. } = rig else { return rig };
    let is_known = shown.end <= now
        || timeline.frame_span().is_some_and(|(_, newest)| newest as f64 - shown.start > FORESIGHT_MS);
    Rig::PlayerTrack { ix, height, from: clear_view_of(timeline, ix, shown, is_known).unwrap_or(Vec2::NEG_Y) }
}

/// Unless the whole shot `is_known`, it guesses that everyone keeps going as they were at its start.
pub(super) fn clear_view_of(
    timeline: &Timeline,
    ix: PersonIx,
    shown: Range<f64>,
    is_known: bool,
) -> Option<Vec2> {
    let start = timeline.sample(shown.start)?;
    let look = |step: u8| {
        let ms = (shown.end - shown.start) * f64::from(step) / f64::from(LOOKS - 1);
        let places: Vec<_> = match timeline.frame_at(shown.start + ms).filter(|_| is_known) {
            Some(frame) => frame.people().map(|(ix, placed)| (ix, placed.pos, placed.facing)).collect(),
            None => start
                .people
                .iter()
                .map(|it| (it.ix, it.pos + it.vel * (ms / 2000.0) as f32, it.facing))
                .collect(),
        };
        let &(_, subject, facing) = places.iter().find(|place| place.0 == ix)?;
        let others = places.iter().filter(|place| place.0 != ix).map(|place| place.1 - subject);
        Some((subject, facing, others.filter(|offset| offset.length() < DISTANCE_METRES).collect::<Vec<_>>()))
    };
    let looks: Vec<_> = (0..LOOKS).filter_map(look).collect();
    let facing = looks.iter().map(|look| Vec2::from_angle(look.1)).sum::<Vec2>().normalize_or_zero();
    // In front of him, leaning to camera 1's side and to the open pitch, where there is room.
    let best =
        (facing + Vec2::NEG_Y * 0.4 - looks.first()?.0 / timeline.field_size()).normalize_or(Vec2::NEG_Y);
    let cost = |turn: f32| {
        let from = Vec2::from_angle(turn).rotate(best);
        let trouble = |(subject, _, others): &(Vec2, f32, Vec<Vec2>)| {
            let camera = position(timeline, *subject, from);
            let (way, distance) = (camera - subject).normalize_and_length();
            let hides = |offset: &Vec2| {
                f32::from(offset.dot(way) > 0.0) * (1.0 - offset.perp_dot(way).abs() / 1.1).max(0.0)
            };
            // From behind a goal line the net may be in the way, and the boards may leave no room.
            let behind = (camera.x.abs() - timeline.field_size().x / 2.0).max(0.0);
            others.iter().map(hides).sum::<f32>() + 0.2 * (behind + (8.0 - distance).max(0.0))
        };
        looks.iter().map(trouble).sum::<f32>() + 0.3 * turn.abs()
    };
    let (_, turn) = TURNS.map(|turn| (cost(turn), turn)).into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Vec2::from_angle(turn).rotate(best))
}
