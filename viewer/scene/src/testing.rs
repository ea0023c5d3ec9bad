//! Measures of what an eye would notice, for tests and benchmarks. They are not part of the stable interface.

use glam::Vec2;
use touchline_model::Millis;

use crate::animation::trunk_gap;
use crate::{Bone, Figure};

/// The least distance between two trunks, from the axis of one to that of the other.
pub fn trunk_distance(a: &Figure, b: &Figure) -> f32 {
    let axis = |figure: &Figure| [Bone::Pelvis, Bone::Neck].map(|bone| figure.joint(bone).pos);
    trunk_gap(axis(a), axis(b)).length()
}

/// How far each foot moves while the ball of it is on the grass, judged from the joints alone.
#[derive(Default)]
pub struct Slides {
    /// For each person's feet: where it came down, and the furthest it has been from there.
    down: Vec<[Option<(Vec2, f32)>; 2]>,
    last_seen: Vec<Millis>,
    /// In metres, with when and whose it was.
    pub finished: Vec<(f32, Millis, usize)>,
}

impl Slides {
    pub fn watch(&mut self, t: Millis, figure: &Figure) {
        self.down.resize(self.down.len().max(figure.ix.index() + 1), [None; 2]);
        self.last_seen.resize(self.down.len(), t);
        // Someone who has been away, as the ball attendant is, may come back anywhere.
        if t - std::mem::replace(&mut self.last_seen[figure.ix.index()], t) > touchline_model::MAX_GAP_MS {
            self.down[figure.ix.index()] = [None; 2];
        }
        for (down, bone) in self.down[figure.ix.index()].iter_mut().zip([Bone::LeftToes, Bone::RightToes]) {
            let toes = figure.joint(bone).pos;
            if figure.joint(Bone::Pelvis).pos.z < 0.7 * figure.scale {
                // He is off his feet, as in a sliding tackle.
                *down = None;
            } else if toes.z < bone.rest().z * figure.scale + 0.002 {
                let (print, slide) = down.get_or_insert((toes.truncate(), 0.0));
                *slide = slide.max(print.distance(toes.truncate()));
            } else if let Some((_, slide)) = down.take() {
                self.finished.push((slide, t, figure.ix.index()));
            }
        }
    }

    /// The slide that this share of steps stay within.
    pub fn quantile(&mut self, share: f32) -> f32 {
        self.finished.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.finished[((self.finished.len() - 1) as f32 * share) as usize].0
    }
}
