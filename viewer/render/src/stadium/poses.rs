//! The people round the pitch as capsules, facing +x with their left toward +y. sprites.rs paints them.

use glam::{Quat, Vec3, vec3};

/// Mirrored by surface_crowd.wgsl. The last two are a steward and a photographer.
pub const VARIANTS: u32 = 16;
const STEWARD: u32 = 14;
const PHOTOGRAPHER: u32 = 15;

/// How much of the shirt's, the skin's and the hair's colour shows.
type Material = Vec3;
const SHIRT: Material = Vec3::X;
const SKIN: Material = Vec3::Y;
const HAIR: Material = Vec3::Z;
const TROUSERS: Material = vec3(0.05, 0.0, 0.8);

/// The head is at one height in all of them, so that the shader can raise one into the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    Seated,
    Standing,
    Cheering,
}

impl Stance {
    pub const ALL: [Self; 3] = [Self::Seated, Self::Standing, Self::Cheering];
}

#[derive(Clone, Copy)]
pub struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
    pub material: Material,
}

/// The left elbow and hand.
type Arm = [Vec3; 2];
const HANGING: Arm = [vec3(-0.02, 0.235, 1.12), vec3(0.06, 0.21, 0.88)];
const IN_POCKET: Arm = [vec3(-0.07, 0.26, 1.13), vec3(0.07, 0.14, 0.97)];
const IN_LAP: Arm = [vec3(0.03, 0.235, 1.12), vec3(0.26, 0.06, 1.03)];
const FOLDED: Arm = [vec3(0.08, 0.22, 1.15), vec3(0.18, -0.09, 1.21)];
const AT_CHIN: Arm = [vec3(0.14, 0.15, 1.16), vec3(0.14, 0.03, 1.47)];
const CLAPPING: Arm = [vec3(0.08, 0.23, 1.16), vec3(0.27, 0.025, 1.33)];
const POINTING: Arm = [vec3(0.22, 0.26, 1.36), vec3(0.45, 0.27, 1.48)];
const AT_EYE: Arm = [vec3(0.16, 0.22, 1.24), vec3(0.2, 0.06, 1.54)];
const RAISED: Arm = [vec3(0.06, 0.3, 1.68), vec3(0.12, 0.36, 1.98)];
const FIST: Arm = [vec3(0.1, 0.35, 1.5), vec3(0.17, 0.3, 1.8)];
const OVERHEAD: Arm = [vec3(0.1, 0.26, 1.7), vec3(0.14, 0.04, 1.96)];

/// For each [`Stance`].
const ARMS: [[[Arm; 2]; 7]; 3] = [
    [
        [IN_LAP, IN_LAP],
        [FOLDED, FOLDED],
        [IN_LAP, AT_CHIN],
        [IN_LAP, IN_LAP],
        [CLAPPING, CLAPPING],
        [AT_CHIN, FOLDED],
        [IN_POCKET, IN_LAP],
    ],
    [
        [IN_POCKET, IN_POCKET],
        [FOLDED, FOLDED],
        [HANGING, POINTING],
        [HANGING, HANGING],
        [CLAPPING, CLAPPING],
        [AT_CHIN, FOLDED],
        [IN_POCKET, AT_EYE],
    ],
    [
        [RAISED, RAISED],
        [FIST, FIST],
        [HANGING, RAISED],
        [OVERHEAD, OVERHEAD],
        [RAISED, FIST],
        [RAISED, RAISED],
        [FIST, CLAPPING],
    ],
];

struct Person {
    capsules: Vec<Capsule>,
    variant: u32,
    rng: fastrand::Rng,
}

pub fn person(variant: u32, stance: Stance) -> Vec<Capsule> {
    let mut person = Person { capsules: Vec::new(), variant, rng: fastrand::Rng::with_seed(variant.into()) };
    let girth = if variant == STEWARD { 1.12 } else { person.about(1.0, 0.14) };
    let arms = match variant {
        STEWARD => [IN_POCKET; 2],
        PHOTOGRAPHER => [AT_EYE; 2],
        _ => ARMS[stance as usize][variant as usize * 3 % 7],
    };
    person.add_head(stance == Stance::Cheering);
    person.add_top(girth, arms);
    let stoop = person.about(0.07, 0.16);
    if stance == Stance::Seated {
        person.capsules.iter_mut().flat_map(|capsule| &mut capsule.ends).for_each(|end| {
            end.x += stoop * (end.z - 1.0).max(0.0);
        });
    }
    person.add_legs(stance);
    person.capsules
}

impl Person {
    fn about(&mut self, middle: f32, spread: f32) -> f32 {
        middle + spread * (2.0 * self.rng.f32() - 1.0)
    }

    fn add(&mut self, from: Vec3, to: Vec3, radius: f32, material: Material) {
        self.capsules.push(Capsule { ends: [from, to], radius, material });
    }

    fn add_pair(&mut self, from: Vec3, to: Vec3, radius: f32, material: Material) {
        self.add(from, to, radius, material);
        self.add(from.with_y(-from.y), to.with_y(-to.y), radius, material);
    }

    fn add_head(&mut self, is_shouting: bool) {
        let variant = self.variant;
        self.add(
            vec3(-0.006, 0.0, 0.036),
            vec3(-0.035, 0.0, 0.0),
            0.086,
            if variant == 8 { SKIN } else { HAIR },
        );
        self.add(vec3(0.022, 0.0, 0.005), vec3(0.028, 0.0, -0.052), 0.07, SKIN);
        self.add(vec3(0.088, 0.0, -0.005), vec3(0.098, 0.0, -0.03), 0.013, SKIN);
        self.add_pair(vec3(-0.005, 0.072, -0.01), vec3(0.0, 0.07, -0.03), 0.015, SKIN * 0.8);
        self.add_pair(vec3(0.084, 0.02, 0.004), vec3(0.074, 0.04, 0.004), 0.011, SKIN * 0.3);
        let mouth = if is_shouting { 0.018 } else { 0.007 };
        self.add_pair(
            vec3(0.097 - mouth * 0.7, 0.0, -0.068),
            vec3(0.092 - mouth * 0.7, 0.012, -0.068),
            mouth,
            SKIN * 0.25,
        );
        if variant % 4 == 3 && variant != PHOTOGRAPHER {
            self.add_pair(vec3(-0.025, 0.03, 0.0), vec3(-0.04, 0.04, -0.16), 0.068, HAIR);
        }
        if variant.is_multiple_of(6) {
            self.add(vec3(0.02, 0.0, -0.06), vec3(0.045, 0.0, -0.088), 0.052, HAIR + SKIN * 0.25);
        }
        if variant % 7 == 2 || variant == 5 {
            self.add(vec3(-0.012, 0.0, 0.05), vec3(-0.02, 0.0, 0.06), 0.086, SHIRT * 0.8);
        }
        if variant == 5 {
            self.add_pair(vec3(0.06, 0.035, 0.045), vec3(0.14, 0.02, 0.04), 0.018, SHIRT * 0.6);
        }
        if variant == PHOTOGRAPHER {
            self.add(vec3(0.15, 0.03, -0.03), vec3(0.15, -0.03, -0.03), 0.06, Vec3::ZERO);
        }
        let turn =
            Quat::from_rotation_z(self.about(0.0, 0.6)) * Quat::from_rotation_y(self.about(0.05, 0.15));
        let turn = if variant == PHOTOGRAPHER { Quat::IDENTITY } else { turn };
        let place = vec3(0.02, self.about(0.0, 0.025), 1.615);
        self.capsules
            .iter_mut()
            .flat_map(|capsule| &mut capsule.ends)
            .for_each(|end| *end = place + turn * *end);
        self.add(vec3(-0.01, 0.0, 1.46), place - Vec3::Z * 0.06, 0.047, SKIN * 0.8);
    }

    fn add_top(&mut self, girth: f32, arms: [Arm; 2]) {
        let variant = self.variant;
        // Some wear a dark coat open over their colours, or a scarf on it.
        let (has_coat, has_scarf) =
            (variant < STEWARD && variant % 5 < 2, variant < STEWARD && variant % 3 == 1);
        let dark = SHIRT * 0.12 + HAIR * 0.5;
        let top = if has_coat { dark } else { SHIRT };
        let (half_width, half_depth) = (0.062 * girth, 0.118 * girth);
        self.add_pair(vec3(0.0, half_width, 1.02), vec3(0.0, half_width, 1.32), half_depth, top);
        self.add(vec3(0.006, 0.0, 1.02), vec3(0.002, 0.0, 1.33), half_depth, top);
        self.add_pair(vec3(-0.02, 0.04, 1.425), vec3(-0.01, 0.15 * girth, 1.375), 0.068, top);
        if has_coat {
            self.add(vec3(half_depth - 0.04, 0.0, 1.38), vec3(half_depth - 0.03, 0.0, 0.99), 0.055, SHIRT);
            self.add_pair(vec3(-0.08, 0.02, 1.47), vec3(0.0, 0.075, 1.46), 0.045, dark);
        }
        if has_scarf {
            self.add_pair(vec3(0.05, 0.0, 1.47), vec3(-0.02, 0.055, 1.49), 0.038, SHIRT);
            for band in 0..6 {
                let at = vec3(half_depth - 0.005, 0.07, 1.42 - 0.06 * band as f32);
                self.add(at, at - Vec3::Z * 0.03, 0.034, SHIRT * [1.0, 0.35][band % 2]);
            }
        }
        if variant == STEWARD {
            for (height, side) in [1.06, 1.2].into_iter().flat_map(|height| [(height, 1.0), (height, -1.0)]) {
                self.add_pair(
                    vec3(0.128 * side, 0.0, height),
                    vec3(0.095 * side, 0.16, height),
                    0.02,
                    SHIRT * 0.3,
                );
            }
        }
        if arms == [RAISED, RAISED] && variant > 6 {
            self.add_pair(vec3(0.12, 0.0, 1.97), vec3(0.12, 0.34, 2.0), 0.055, SHIRT);
        }
        let sleeve = if variant == PHOTOGRAPHER { dark } else { top };
        let forearm = if !has_coat && variant.is_multiple_of(4) { SKIN } else { sleeve };
        for ([elbow, hand], side) in arms.into_iter().zip([1.0, -1.0]) {
            let [shoulder, elbow, hand] =
                [vec3(-0.01, 0.18 * girth, 1.375), elbow, hand].map(|point| point * vec3(1.0, side, 1.0));
            self.add(shoulder, elbow, 0.053, sleeve);
            self.add(elbow, elbow.lerp(hand, 0.8), 0.042, forearm);
            self.add(elbow.lerp(hand, 0.9), hand, 0.034, SKIN);
        }
    }

    fn add_legs(&mut self, stance: Stance) {
        let apart = self.about(0.12, 0.04);
        let (knee, ankle) = match stance {
            Stance::Seated => (vec3(0.38, apart, 0.97), vec3(0.35, apart, 0.57)),
            _ => (vec3(0.02, apart, 0.5), vec3(-0.01, apart, 0.07)),
        };
        self.add_pair(vec3(0.0, 0.085, 0.92), knee, 0.084, TROUSERS);
        self.add_pair(knee, ankle, 0.06, TROUSERS);
        self.add_pair(ankle - Vec3::Z * 0.025, ankle + vec3(0.11, 0.0, -0.035), 0.04, HAIR * 0.3);
    }
}
