//! The controls' symbols, drawn as shapes on a grid from -10 to 10 so that they are sharp at any scale.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Play,
    Pause,
    Replay,
    Previous,
    Next,
    StepBack,
    StepOn,
    Reverse,
    Sound,
    Muted,
    Loop,
    List,
    Chart,
    Settings,
    Expand,
    Shrink,
    Share,
    Close,
}

struct Pen<'a> {
    painter: &'a Painter,
    centre: Pos2,
    /// Points per grid step. A negative part mirrors.
    scale: Vec2,
    color: Color32,
}

impl Pen<'_> {
    fn at(&self, (x, y): (f32, f32)) -> Pos2 {
        self.centre + vec2(x, y) * self.scale
    }

    fn mirrored(&self, x: f32, y: f32) -> Self {
        Self { scale: self.scale * vec2(x, y), ..*self }
    }

    fn line(&self, points: &[(f32, f32)]) {
        let stroke = Stroke::new(1.8 * self.scale.x.abs(), self.color);
        self.painter.line(points.iter().map(|&point| self.at(point)).collect(), stroke);
    }

    fn solid(&self, corners: &[(f32, f32)]) {
        let points = corners.iter().map(|&corner| self.at(corner)).collect();
        self.painter.add(Shape::convex_polygon(points, self.color, Stroke::NONE));
    }

    fn bar(&self, from: (f32, f32), to: (f32, f32)) {
        self.painter.rect_filled(egui::Rect::from_two_pos(self.at(from), self.at(to)), 1, self.color);
    }

    fn arc(&self, radius: f32, from_degrees: f32, to_degrees: f32) {
        let spoke = |step: u8| {
            Vec2::angled(egui::lerp(from_degrees..=to_degrees, f32::from(step) / 16.0).to_radians())
        };
        self.line(&(0..=16).map(|step| (spoke(step) * radius).into()).collect::<Vec<_>>());
    }
}

impl Icon {
    pub fn paint(self, painter: &Painter, centre: Pos2, size: f32, color: Color32) {
        let pen = Pen { painter, centre, scale: Vec2::splat(size / 20.0), color };
        let pen = if matches!(self, Self::Previous | Self::StepBack) { pen.mirrored(-1.0, 1.0) } else { pen };
        match self {
            Self::Play => pen.solid(&[(-6.0, -9.0), (9.0, 0.0), (-6.0, 9.0)]),
            Self::Pause => [-7.0, 2.0].into_iter().for_each(|x| pen.bar((x, -8.0), (x + 5.0, 8.0))),
            Self::Replay => {
                pen.arc(7.0, -100.0, 190.0);
                pen.solid(&[(-6.0, -7.0), (0.0, -11.0), (0.0, -3.0)]);
            }
            Self::Previous | Self::Next => {
                pen.solid(&[(-6.5, -6.5), (3.5, 0.0), (-6.5, 6.5)]);
                pen.bar((4.0, -6.5), (6.5, 6.5));
            }
            Self::StepBack | Self::StepOn => {
                pen.bar((-5.0, -6.0), (-3.0, 6.0));
                pen.line(&[(0.0, -5.5), (5.5, 0.0), (0.0, 5.5)]);
            }
            Self::Reverse => {
                for x in [-9.0, -1.0] {
                    pen.solid(&[(x, 0.0), (x + 8.5, -6.0), (x + 8.5, 6.0)]);
                }
            }
            Self::Sound | Self::Muted => {
                pen.bar((-9.0, -3.0), (-4.0, 3.0));
                pen.solid(&[(-5.5, -2.5), (0.0, -7.5), (0.0, 7.5), (-5.5, 2.5)]);
                if self == Self::Sound {
                    pen.arc(4.5, -45.0, 45.0);
                    pen.arc(8.5, -50.0, 50.0);
                } else {
                    [-3.0, 3.0].into_iter().for_each(|y| pen.line(&[(3.5, y), (9.5, -y)]));
                }
            }
            Self::Loop => {
                for half in [pen.mirrored(1.0, 1.0), pen.mirrored(-1.0, -1.0)] {
                    half.line(&[(-7.5, 1.0), (-7.5, -3.5), (-6.0, -5.0), (4.0, -5.0)]);
                    half.solid(&[(3.5, -9.0), (8.5, -5.0), (3.5, -1.0)]);
                }
            }
            Self::List => {
                for y in [-6.0, 0.0, 6.0] {
                    pen.bar((-8.0, y - 1.0), (-6.0, y + 1.0));
                    pen.bar((-3.0, y - 1.0), (8.0, y + 1.0));
                }
            }
            Self::Chart => {
                for (x, top) in [(-8.0, 0.0), (-2.0, -8.0), (4.0, -4.0)] {
                    pen.bar((x, top), (x + 4.0, 7.0));
                }
            }
            Self::Settings => {
                for (y, knob) in [(-6.0, 3.0), (0.0, -4.0), (6.0, 1.0)] {
                    pen.bar((-8.0, y - 0.8), (8.0, y + 0.8));
                    painter.circle_filled(pen.at((knob, y)), 2.6 * pen.scale.x, color);
                }
            }
            Self::Expand | Self::Shrink => {
                let bend = if self == Self::Expand { 7.0 } else { 2.8 };
                for (x, y) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
                    pen.mirrored(x, y).line(&[(9.8 - bend, bend), (bend, bend), (bend, 9.8 - bend)]);
                }
            }
            Self::Share => {
                let ends = [(5.5, -6.0), (-5.5, 0.0), (5.5, 6.0)];
                pen.line(&ends);
                ends.into_iter()
                    .for_each(|end| _ = painter.circle_filled(pen.at(end), 2.9 * pen.scale.x, color));
            }
            Self::Close => [-5.5, 5.5].into_iter().for_each(|y| pen.line(&[(-5.5, y), (5.5, -y)])),
        }
    }
}
