//! Takes latitude and longitude onto a pitch, from its corners or else fitted to where the players went.

use glam::Vec2;

use super::questions::Questions;
use super::titles::usual;
use super::tracks::{Tracks, bounds, mean};
use crate::error::Result;
use crate::input::Input;
use crate::input::table::Table;
use crate::recording::Recording;
use crate::{Column, Setting};

/// WGS 84.
const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
const POSITIONS_SAMPLED: usize = 4000;
/// Metres from the centre spot, past which the corners are of some other pitch.
const MAX_DISTANCE: f32 = 500.0;

/// A table of a few places and no times.
pub fn find_corners(input: &Input) -> Option<Table<'_>> {
    Table::find(input, |table| {
        let has = |role| table.column(usual(role)).is_some();
        has(Column::Latitude)
            && has(Column::Longitude)
            && !has(Column::Time)
            && !has(Column::Frame)
            && table.head_rows().count() <= 12
    })
}

pub fn read_corners(input: &Input, recording: &mut Recording) -> Result<[[f64; 2]; 4]> {
    let mut corners = Vec::new();
    if let Some(table) = find_corners(input) {
        let [latitude, longitude] =
            [Column::Latitude, Column::Longitude].map(|role| table.column(usual(role)));
        table.each_row(2, recording, |_, row| {
            let corner = [row.required(latitude, "latitude")?, row.required(longitude, "longitude")?];
            corners.extend((!corners.contains(&corner)).then_some(corner));
            Ok(())
        })?;
    }
    corners.try_into().map_err(|found: Vec<_>| {
        input.unusable(format!("a pitch has four corners, and it gives {}", found.len()))
    })
}

/// Positions are degrees east and north of `first_fix`, and become metres from the centre spot.
pub fn place(
    tracks: &mut Tracks,
    first_fix: [f64; 2],
    corners: Option<[[f64; 2]; 4]>,
    questions: &mut Questions,
    recording: &mut Recording,
) -> Result<()> {
    let metres = metres_a_degree(first_fix[0]);
    let points = tracks.people.iter().flat_map(|track| &track.points);
    let stride = points.clone().count().div_ceil(POSITIONS_SAMPLED).max(1);
    let positions: Vec<_> = points.step_by(stride).map(|point| point.pos * metres).collect();
    let pitch = if let Some(corners) = corners {
        let east_and_north =
            |[north, east]: [f64; 2]| Vec2::new((east - first_fix[1]) as f32, (north - first_fix[0]) as f32);
        let pitch = Pitch::from_corners(corners.map(|corner| east_and_north(corner) * metres));
        let is_near = positions.iter().any(|pos| pos.distance(pitch.centre) < MAX_DISTANCE);
        if !is_near
            || !pitch.size.to_array().iter().all(|side| touchline_model::FIELD_SIDE_METRES.contains(side))
        {
            let doubt = "the corners are not those of a pitch where the players are; give --corners as latitude, longitude";
            return Err(questions.ask(doubt, Vec::new()));
        }
        let degrees: Vec<_> = corners.as_flattened().iter().map(f64::to_string).collect();
        questions.settle(vec![Setting::new("corners", degrees.join(","))]);
        pitch
    } else {
        let detail = "distances are right, but the lines may not be; give --corners, or a table of the four beside the others";
        questions.warn(recording, "fitted a pitch to where the players went", detail);
        Pitch::fit(&positions, recording.pitch)
    };
    recording.pitch = recording.options.pitch.unwrap_or((pitch.size * 100.0).round() / 100.0);
    tracks.transform(|pos| turned(pos.truncate() * metres - pitch.centre, pitch.along).extend(pos.z));
    Ok(())
}

/// In metres east and north.
struct Pitch {
    centre: Vec2,
    along: Vec2,
    size: Vec2,
}

impl Pitch {
    fn from_corners(corners: [Vec2; 4]) -> Self {
        let (centre, mut round) = (mean(corners.into_iter()).unwrap_or_default(), corners);
        round.sort_by(|a, b| (*a - centre).to_angle().total_cmp(&(*b - centre).to_angle()));
        let [a, b, c, d] = round;
        let (one, other) = ((b - a).midpoint(c - d), (d - a).midpoint(c - b));
        let (long, short) = if one.length() >= other.length() { (one, other) } else { (other, one) };
        // Either end would do, so the first corner given is at −x.
        let along = long.normalize_or(Vec2::X) * (centre - corners[0]).dot(long).signum();
        Self { centre, along, size: Vec2::new(long.length(), short.length()) }
    }

    /// Lies along the smallest box around `positions`, and is `usual` unless that is too small.
    fn fit(positions: &[Vec2], usual: Vec2) -> Self {
        let boxes = (0..180).filter_map(|degrees| {
            let along = Vec2::from_angle((degrees as f32).to_radians());
            let (low, high) =
                bounds(&positions.iter().map(|&pos| turned(pos, along)).collect::<Vec<_>>(), 0.005)?;
            Some(Self { centre: along.rotate(low.midpoint(high)), along, size: high - low })
        });
        let lengthwise = boxes.filter(|pitch| pitch.size.x >= pitch.size.y);
        let smallest =
            lengthwise.min_by(|a, b| a.size.element_product().total_cmp(&b.size.element_product()));
        let pitch = smallest.unwrap_or(Self { centre: Vec2::ZERO, along: Vec2::X, size: usual });
        let is_roomy = (pitch.size - usual).max_element() > 10.0;
        Self {
            size: if is_roomy { pitch.size.ceil().clamp(usual, Vec2::splat(300.0)) } else { usual },
            ..pitch
        }
    }
}

fn turned(pos: Vec2, along: Vec2) -> Vec2 {
    Vec2::new(pos.dot(along), along.perp_dot(pos))
}

/// East and north, on the plane that touches the Earth at `latitude`.
fn metres_a_degree(latitude: f64) -> Vec2 {
    let (sin, cos) = latitude.to_radians().sin_cos();
    let flattening = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let across_meridian = EQUATOR_RADIUS / flattening.sqrt();
    let along_meridian = across_meridian * (1.0 - ECCENTRICITY_SQUARED) / flattening;
    Vec2::new((across_meridian * cos).to_radians() as f32, along_meridian.to_radians() as f32)
}
