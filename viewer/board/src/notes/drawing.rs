//! One drawing, and its marks at a given time.

use egui::{Color32, Stroke};
use glam::Vec2;
use touchline_model::Timeline;

use super::{Anchor, Drawing, Figure, Pen};
use crate::sketch::{LabelPlace, LabelStyle, Mark, Sketch};
use crate::{Style, Tool};

const LINK_RING_METRES: f32 = 1.6;
const SPOTLIGHT_METRES: f32 = 2.6;
/// A shorter line gets no length label, which would hide the players at its ends.
const ROOM_FOR_FIGURE_METRES: f32 = 8.0;
/// A shorter drag is taken for an accident.
const SHORTEST_METRES: f32 = 0.5;
const FARTHEST_METRES: f32 = 1000.0;

impl Pen {
    pub const ALL: [Self; 4] = [Self::Green, Self::Plain, Self::Cyan, Self::Pink];

    pub fn color(self, style: Style) -> Color32 {
        match self {
            Self::Green => style.pick(0xCDFA46, 0x2F7D0B),
            Self::Plain => style.pick(0xFFFFFF, 0x141A2B),
            Self::Cyan => style.pick(0x4BE3F2, 0x00809A),
            Self::Pink => style.pick(0xFF7AC8, 0xC21E82),
        }
    }
}

impl Figure {
    const ALL: [Self; 6] = [Self::Ruler, Self::Arrow, Self::Zone, Self::Spotlight, Self::Text, Self::Link];

    pub fn drawn_by(tool: Tool) -> Option<Self> {
        Self::ALL.into_iter().find(|figure| figure.tool() == tool)
    }

    pub fn tool(self) -> Tool {
        Tool::ALL[self as usize + 1]
    }
}

impl Anchor {
    /// `None` while its player is not on the pitch, or if it is nowhere near one.
    pub fn place(&self, timeline: &Timeline, t: f64) -> Option<Vec2> {
        match self {
            Self::Place(place) => Some(*place).filter(|place| place.length() < FARTHEST_METRES),
            Self::Player(id) => Some(timeline.person_at(timeline.find(id)?, t)?.pos),
        }
    }
}

impl Drawing {
    /// The path that it follows at `t`: a zone's is closed.
    pub fn path(&self, timeline: &Timeline, t: f64) -> Vec<Vec2> {
        let places: Vec<Vec2> = self.points.iter().filter_map(|anchor| anchor.place(timeline, t)).collect();
        match (self.kind, &places[..]) {
            (Figure::Zone, &[a, b]) => vec![a, a.with_x(b.x), b, a.with_y(b.y), a],
            _ => places,
        }
    }

    /// Whether there is enough of it to keep.
    pub fn is_something(&self) -> bool {
        match (self.kind, &self.points[..]) {
            (Figure::Text, _) => !self.text.trim().is_empty(),
            (Figure::Spotlight, _) => true,
            (_, [Anchor::Place(from), Anchor::Place(to)]) => from.distance(*to) >= SHORTEST_METRES,
            (_, points) => points.windows(2).any(|pair| pair[0] != pair[1]),
        }
    }

    pub fn sketch(&self, timeline: &Timeline, t: f64, style: Style, sketch: &mut Sketch) {
        let (color, path) = (self.pen.color(style), self.path(timeline, t));
        let mut measure = |from: Vec2, to: Vec2| {
            let at =
                if from.distance(to) < ROOM_FOR_FIGURE_METRES { LabelPlace::Above } else { LabelPlace::On };
            sketch.label(
                from.midpoint(to),
                at,
                LabelStyle::Tag,
                color,
                format!("{:.1} m", from.distance(to)),
            );
        };
        match (self.kind, &path[..]) {
            (Figure::Ruler, &[from, to]) => {
                measure(from, to);
                sketch.marks.extend(Mark::dimension(from, to, Stroke::new(1.8, color)));
            }
            (Figure::Arrow, &[from, to]) => {
                sketch.marks.push(Mark::Arrow([from, to], Stroke::new(3.5, color)))
            }
            (Figure::Zone, [corners @ .., _]) => {
                sketch.marks.push(Mark::Fill(corners.to_vec(), color.gamma_multiply(0.16)));
                sketch.marks.push(Mark::Dashed(path.clone(), Stroke::new(1.6, color)));
            }
            (Figure::Spotlight, &[center]) => {
                let (fill, stroke) = (color.gamma_multiply(0.25), Stroke::new(2.2, color));
                sketch.marks.push(Mark::Circle { center, radius: SPOTLIGHT_METRES, fill, stroke });
                sketch.marks.push(Mark::ring(
                    center,
                    SPOTLIGHT_METRES + 0.25,
                    Stroke::new(4.0, color.gamma_multiply(0.18)),
                ));
            }
            (Figure::Text, &[place]) if !self.text.is_empty() => {
                let at = if matches!(self.points[0], Anchor::Player(_)) {
                    LabelPlace::Above
                } else {
                    LabelPlace::On
                };
                sketch.label(place, at, LabelStyle::Note, color, &self.text);
            }
            (Figure::Link, _) => {
                path.windows(2)
                    .filter(|pair| pair[0].distance(pair[1]) >= ROOM_FOR_FIGURE_METRES)
                    .for_each(|pair| measure(pair[0], pair[1]));
                let stroke = Stroke::new(2.4, color);
                for pair in path.windows(2).filter(|pair| pair[0].distance(pair[1]) > 2.0 * LINK_RING_METRES)
                {
                    let ends = [(pair[0], pair[1]), (pair[1], pair[0])]
                        .map(|(end, other)| end.move_towards(other, LINK_RING_METRES));
                    sketch.marks.push(Mark::Line(ends.to_vec(), stroke));
                }
                sketch.marks.extend(path.iter().map(|&place| Mark::ring(place, LINK_RING_METRES, stroke)));
            }
            _ => {}
        }
    }
}
