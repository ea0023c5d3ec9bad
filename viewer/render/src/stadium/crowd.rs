//! Who sits where, and what they wear. surface_crowd.wgsl makes them move.

use std::cmp::Reverse;

use glam::{Vec2, Vec3};

use super::model::{Finish, Model, PersonVertex};
use super::plan::{SEAT_WIDTH, Section};
use super::{Design, bowl};
use crate::noise;
use crate::theme::Color;

/// What those not in team colours wear.
const STREET_CLOTHES: [u32; 18] = [
    0xe9e9e6, 0xe9e9e6, 0xd8d4c8, 0x22252b, 0x22252b, 0x27354f, 0x4d6a94, 0x8b8f94, 0x56595e, 0xa9c1d9,
    0x5c6647, 0x9c4a3c, 0x17181c, 0x1b2233, 0x2f3237, 0x3d3229, 0x2c3a30, 0x8a7355,
];
const STEWARD_JACKETS: [u32; 2] = [0xff6a1a, 0xd6f024];

/// Mirrored by surface_crowd.wgsl.
#[derive(Clone, Copy)]
pub enum Role {
    HomeFan,
    AwayFan,
    /// Stands, and never cheers.
    Steward,
    /// Sits, and never cheers.
    Seated,
    Photographer,
}

pub struct Crowd {
    rng: fastrand::Rng,
    half_size: Vec2,
    colors: [[Color; 2]; 2],
    attendance: f32,
}

impl Crowd {
    pub fn new(design: &Design) -> Self {
        let (half_size, attendance) = (design.ground.size / 2.0, design.stands.attendance.0);
        Self { rng: fastrand::Rng::with_seed(11), half_size, colors: design.team_colors, attendance }
    }

    pub fn random(&mut self) -> f32 {
        self.rng.f32()
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.random() < probability
    }

    /// The side, 0 for home, whose supporters have this part of the ground. Visitors get the far right corner.
    pub fn side_at(&self, position: Vec3) -> usize {
        usize::from(position.x > self.half_size.x * 0.62 && position.y > self.half_size.y * 0.1)
    }

    /// Fills a row from the share `left` of the section's width to its right edge.
    pub fn add_row(&mut self, model: &mut Model, section: &Section, profile: Vec2, left: f32) {
        let seats = (section.width(profile.x) * (1.0 - left) / SEAT_WIDTH) as u32;
        for seat in 0..seats {
            let along = (seat as f32 + 0.15 + 0.7 * self.random()) / seats as f32;
            let jitter = Vec2::new(self.random() - 0.5, self.random() - 0.6) * 0.3;
            let position = section.point(left + (1.0 - left) * along, profile + jitter);
            let patch = |size: f32, seed: u32| noise::smooth(position.truncate() / size, seed);
            // Empty seats and team shirts both come in clusters.
            if self.chance((1.0 - self.attendance) * (1.0 + patch(2.0, 1) * self.attendance * 1.5)) {
                continue;
            }
            // The side stands are mixed, so that the main camera sees both sets of supporters.
            let is_mixed = position.x.abs() < self.half_size.x;
            let is_guest =
                is_mixed && self.chance((patch(5.0, 2) + 0.4 * patch(1.5, 4) - 0.2).clamp(0.03, 0.6) * 1.3);
            let side = self.side_at(position) ^ usize::from(is_guest);
            let shirt = self.supporter_shirt(side, if is_mixed { 0.24 } else { 0.4 } + 0.22 * patch(6.0, 3));
            let role = [Role::HomeFan, Role::AwayFan][side];
            self.add_person(model, (position, section.inward()), shirt, bowl::openness(profile), role);
            if self.chance(if is_mixed { 0.0012 } else { 0.004 }) {
                self.add_flag(
                    model,
                    position,
                    section.point(1.0, profile) - section.point(0.0, profile),
                    side,
                );
            }
        }
    }

    fn supporter_shirt(&mut self, side: usize, loyalty: f32) -> Color {
        let pick = self.random();
        let color = if pick < loyalty {
            self.colors[side][0]
        } else if pick < loyalty + 0.08 {
            self.colors[side][1]
        } else {
            Color::hex(STREET_CLOTHES[self.rng.usize(..STREET_CLOTHES.len())])
        };
        color.mix(Color::hex(0xe0e0e0), 0.2 * self.random().powi(3)).scaled(0.78 + 0.3 * self.random())
    }

    fn add_flag(&mut self, model: &mut Model, seat: Vec3, along_row: Vec3, side: usize) {
        let (hoist, fly) = (seat + Vec3::Z * 1.3, along_row.normalize() * 1.1);
        let [field, stripe] = self.colors[side];
        let finish = Finish::plain(field).cells(stripe, [1.0, 1.0], [1.0, 0.33]).fluttering(1.0);
        model.quad([hoist, hoist + fly, hoist + Vec3::Z * 0.7, hoist + fly + Vec3::Z * 0.65], finish);
    }

    /// Most watch the crowd.
    pub fn add_steward(&mut self, model: &mut Model, section: &Section, position: Vec3) {
        let facing = section.inward() * if self.chance(0.7) { -1.0 } else { 1.0 };
        let jacket = Color::hex(STEWARD_JACKETS[self.rng.usize(..STEWARD_JACKETS.len())]);
        self.add_person(model, (position, facing), jacket, 1.0, Role::Steward);
    }

    pub fn add_person(
        &mut self,
        model: &mut Model,
        (position, facing): (Vec3, Vec2),
        shirt: Color,
        openness: f32,
        role: Role,
    ) {
        let (shirt, seeds) = (shirt.with_alpha((openness * 255.0) as u8), [self.rng.u8(..), self.rng.u8(..)]);
        let facing = (facing.to_angle() / std::f32::consts::TAU * 256.0).round() as i32 as u8;
        let traits = |corner: u8| [corner | (role as u8) << 2, facing, seeds[0], seeds[1]];
        let corner = |corner: u8| PersonVertex { position, shirt, traits: traits(corner) };
        model.people.extend([0, 1, 2, 3].map(corner));
    }
}

/// The order in which to blend `cards`, which stand at `places`. Rows are no guide: a camera that looks along
/// a stand sees each row cross the next.
pub fn farthest_first(
    cards: impl Iterator<Item = u32>,
    places: &[Vec2],
    eye: Vec2,
) -> impl Iterator<Item = u32> {
    let distance = |card: u32| Reverse(places[card as usize].distance_squared(eye).to_bits());
    let mut cards: Vec<_> = cards.map(|card| (distance(card), card)).collect();
    cards.sort_unstable();
    cards.into_iter().map(|(_, card)| card)
}
