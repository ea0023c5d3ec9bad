//! A table's units and origin, from where its players are, for when the user has not said.

use glam::Vec2;

use crate::error::Result;
use crate::input::Input;
use crate::recording::{Axes, Recording};
use crate::{Origin, Unit};

const MAX_SAMPLES: usize = 1 << 14;

/// An even sample of the positions.
#[derive(Default)]
pub struct Extent {
    samples: Vec<Vec2>,
    seen: u64,
    halvings: u32,
}

impl Extent {
    pub fn add(&mut self, pos: Vec2) {
        // Scrambled, so that the stride cannot fall in step with the number of players in a frame.
        self.seen += 1;
        if self.seen.wrapping_mul(0x9E37_79B9_7F4A_7C15).leading_zeros() >= self.halvings {
            self.samples.push(pos);
        }
        if self.samples.len() == MAX_SAMPLES {
            let keep =
                |index: &usize| (*index as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).leading_zeros() > 0;
            self.samples = (0..MAX_SAMPLES).filter(keep).map(|index| self.samples[index]).collect();
            self.halvings += 1;
        }
    }

    /// The corners of the box that holds all but the outermost positions.
    fn bounds(&self) -> Option<(Vec2, Vec2)> {
        let [x, y] = [0, 1].map(|axis| {
            let mut values: Vec<_> = self.samples.iter().map(|pos| pos[axis]).collect();
            values.sort_by(f32::total_cmp);
            let trimmed = values.len() / 200;
            Some((*values.get(trimmed)?, values[values.len() - 1 - trimmed]))
        });
        Some((Vec2::new(x?.0, y?.0), Vec2::new(x?.1, y?.1)))
    }

    pub fn axes(&self, stated: Option<Unit>, input: &Input, recording: &mut Recording) -> Result<Axes> {
        let (options, pitch) = (&recording.options, recording.pitch);
        let Some((low, high)) = self.bounds() else { return Ok(Axes::METRES) };
        let seen =
            format!("x runs from {:.1} to {:.1} and y from {:.1} to {:.1}", low.x, high.x, low.y, high.y);
        let size = low.abs().max(high.abs());
        let is_centred =
            options.origin.map_or(low.cmplt(-0.15 * size).any(), |origin| origin == Origin::Centre);
        let reach = if is_centred { size * 2.0 } else { size };
        let unit = options.unit.or(stated).or_else(|| likely_unit(reach, pitch, is_centred));
        let unit = unit.ok_or_else(|| {
            input.unusable(format!("{seen}, which does not show the unit; give it with --units"))
        })?;
        let origin = options.origin.unwrap_or(match unit {
            _ if is_centred => Origin::Centre,
            // As kloppy and Metrica have it.
            Unit::Fraction => Origin::TopLeft,
            _ => Origin::BottomLeft,
        });
        let reading = format!("{}: read as --units {} --origin {}", input.name, unit.name(), origin.name());
        if options.origin.is_none() && !is_centred {
            recording
                .warnings
                .add(&reading, None, || format!("{seen}; if y runs the other way, the match is mirrored"));
        } else if options.unit.or(stated).is_none() || options.origin.is_none() {
            recording.warnings.advise(&reading, None, || seen);
        }
        Ok(Axes::new(unit, origin, pitch))
    }
}

/// `reach` is the size that the pitch has at least, in the table's unit.
fn likely_unit(reach: Vec2, pitch: Vec2, is_centred: bool) -> Option<Unit> {
    let fills = |size: Vec2| (reach / size).max_element() <= 1.12 && (reach / size).max_element() >= 0.35;
    let by_size = [
        (Unit::Fraction, Vec2::ONE),
        (Unit::Metres, pitch),
        (Unit::Centimetres, pitch * 100.0),
        (Unit::Millimetres, pitch * 1000.0),
    ];
    let unit = by_size.into_iter().find(|&(_, size)| fills(size)).map(|(unit, _)| unit);
    // Only a width well over a pitch's, and over that of the 120 x 80 grid, tells percentages from other units.
    unit.or((!is_centred && fills(Vec2::splat(95.0)) && reach.y > 84.0).then_some(Unit::Percent))
}
