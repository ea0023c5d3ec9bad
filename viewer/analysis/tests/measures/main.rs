mod instant;
mod moments;
mod playlists;
mod reference;
mod totals;

use glam::Vec2;
use touchline_analysis::{Body, Snapshot};
use touchline_model::{PersonIx, Side};

#[track_caller]
fn assert_near(found: impl Into<f64>, wanted: f64, tolerance: f64) {
    let found = found.into();
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

/// Outfield players standing still. Home attacks +x and has the ball, which is on the centre spot.
fn standing(home: &[(f32, f32)], away: &[(f32, f32)]) -> Snapshot {
    let sides = home.iter().map(|pos| (Side::Home, pos)).chain(away.iter().map(|pos| (Side::Away, pos)));
    let body = |(index, (side, &pos)): (usize, (Side, &(f32, f32)))| Body {
        ix: PersonIx(index as u8),
        side,
        pos: pos.into(),
        vel: Vec2::ZERO,
        is_keeper: false,
    };
    Snapshot {
        pitch: Vec2::new(100.0, 60.0),
        players: sides.enumerate().map(body).collect(),
        ball: Some(Vec2::ZERO),
        possession: Some(Side::Home),
        carrier: None,
        home_direction: 1.0,
    }
}
