//! The paint on a pitch, as segments, arcs and spots.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec2;

use super::{FootballMeasures, Pitch};

/// A line lies inside the area that it bounds, so its middle is this far in from the measure.
const INSET: f32 = Pitch::LINE_WIDTH / 2.0;
const SPOT_RADIUS: f32 = 0.12;
/// Chords of this angle stray from their arc by half a percent of its radius.
const CHORD_RADIANS: f32 = TAU / 32.0;

/// Segments and arcs run along the middle of a line that is [`Pitch::LINE_WIDTH`] wide.
///
/// Exhaustive, since a painter that passed over a kind would lose lines unnoticed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marking {
    Segment {
        from: Vec2,
        to: Vec2,
    },
    /// It reaches `half_sweep` radians to each side of the angle `middle`: π for a circle.
    Arc {
        centre: Vec2,
        radius: f32,
        middle: f32,
        half_sweep: f32,
    },
    Spot {
        centre: Vec2,
        radius: f32,
    },
}

impl Marking {
    /// Points along its middle, to be joined by straight lines. A spot has one.
    pub fn points(self) -> Vec<Vec2> {
        match self {
            Self::Segment { from, to } => vec![from, to],
            Self::Spot { centre, .. } => vec![centre],
            Self::Arc { centre, radius, middle, half_sweep } => {
                let chords = (2.0 * half_sweep / CHORD_RADIANS).round().max(1.0);
                let angle = |step: u32| middle + half_sweep * (2.0 * step as f32 / chords - 1.0);
                (0..=chords as u32).map(|step| centre + Vec2::from_angle(angle(step)) * radius).collect()
            }
        }
    }

    /// From a point to its paint, whose ends count as round. Negative on the paint.
    pub fn distance(self, point: Vec2) -> f32 {
        match self {
            Self::Segment { from, to } => {
                let share = (point - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON);
                point.distance(from.lerp(to, share.clamp(0.0, 1.0))) - INSET
            }
            Self::Spot { centre, radius } => point.distance(centre) - radius,
            Self::Arc { centre, radius, middle, half_sweep } => {
                let turn = Vec2::from_angle(-middle).rotate(point - centre).to_angle();
                let nearest = Vec2::from_angle(middle + turn.clamp(-half_sweep, half_sweep));
                point.distance(centre + nearest * radius) - INSET
            }
        }
    }
}

impl Pitch {
    /// All the paint, the boundary first.
    pub fn markings(&self) -> Vec<Marking> {
        let corner = self.size / 2.0 - INSET;
        let mut markings = Vec::from_iter(joined(
            [(1., 1.), (-1., 1.), (-1., -1.), (1., -1.), (1., 1.)].map(|signs| corner * Vec2::from(signs)),
        ));
        if let Some(measures) = self.football {
            markings.extend([
                Marking::Segment { from: corner * Vec2::NEG_Y, to: corner * Vec2::Y },
                Marking::Arc {
                    centre: Vec2::ZERO,
                    radius: measures.circle_radius - INSET,
                    middle: 0.0,
                    half_sweep: PI,
                },
                Marking::Spot { centre: Vec2::ZERO, radius: SPOT_RADIUS },
            ]);
            for end in [-1.0, 1.0] {
                self.mark_end(measures, end, &mut markings);
            }
        }
        markings
    }

    /// The goals from above, each as its posts and the back corners of its net, from post to post.
    pub fn goal_outlines(&self) -> impl Iterator<Item = [Vec2; 4]> {
        let goal_line = self.size.x / 2.0;
        self.goal.into_iter().flat_map(move |goal| {
            [-1.0, 1.0].map(|end| three_sides(end, goal_line, goal_line + goal.net_depth, goal.half_width))
        })
    }

    fn mark_end(&self, measures: FootballMeasures, end: f32, markings: &mut Vec<Marking>) {
        let half = self.size / 2.0;
        for area in [measures.penalty_area, measures.goal_area] {
            markings.extend(joined(three_sides(
                end,
                half.x - INSET,
                half.x - area.x + INSET,
                area.y - INSET,
            )));
        }
        let (spot, radius) =
            (self.before_goal(end, measures.penalty_spot_depth), measures.circle_radius - INSET);
        let spot_to_line = measures.penalty_area.x - INSET - measures.penalty_spot_depth;
        markings.push(Marking::Spot { centre: spot, radius: SPOT_RADIUS });
        markings.push(Marking::Arc {
            centre: spot,
            radius,
            middle: Vec2::new(-end, 0.0).to_angle(),
            half_sweep: (spot_to_line / radius).acos(),
        });
        for signs in [Vec2::new(end, -1.0), Vec2::new(end, 1.0)] {
            let radius = measures.corner_radius - INSET;
            markings.push(Marking::Arc {
                centre: half * signs,
                radius,
                middle: (-signs).to_angle(),
                // It ends in the middle of each line.
                half_sweep: FRAC_PI_2 / 2.0 - (INSET / radius).asin(),
            });
        }
    }
}

/// The corners of a box that is open at `open_x`, at the end whose x has the sign of `end`.
fn three_sides(end: f32, open_x: f32, closed_x: f32, half_width: f32) -> [Vec2; 4] {
    [(open_x, -1.0), (closed_x, -1.0), (closed_x, 1.0), (open_x, 1.0)]
        .map(|(x, side)| Vec2::new(end * x, side * half_width))
}

fn joined<const N: usize>(corners: [Vec2; N]) -> impl Iterator<Item = Marking> {
    (1..N).map(move |index| Marking::Segment { from: corners[index - 1], to: corners[index] })
}
