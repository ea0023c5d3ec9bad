//! The block that each team keeps, sliding and stretching with the ball.
//!
//! Points here are as the team in question attacks: its own goal is at −x.

use glam::{Vec2, Vec3Swizzles};

use super::{Game, Side, Who, side_of};
use crate::math::{curve, mix, ramp};
use crate::physics::Order;
use crate::pitch::{self, HALF_LENGTH};

/// The back line's x, and the length of the block, by the ball's x.
const DEFENDING_LINE: [(f32, f32); 7] = [
    (-52.0, -48.0),
    (-42.0, -45.0),
    (-32.0, -39.5),
    (-17.0, -31.5),
    (0.0, -20.0),
    (18.0, -10.0),
    (45.0, -2.0),
];
const DEFENDING_LENGTH: [(f32, f32); 4] = [(-45.0, 22.0), (-20.0, 24.0), (10.0, 26.0), (45.0, 36.0)];
const ATTACKING_LINE: [(f32, f32); 6] =
    [(-50.0, -42.0), (-32.0, -35.0), (-15.0, -23.0), (0.0, -15.0), (20.0, -4.0), (48.0, 5.0)];
/// How fast a player goes to his place, by how far it is.
const PACE: [(f32, f32); 6] = [(0.0, 0.3), (2.0, 1.3), (4.5, 2.1), (8.0, 3.2), (14.0, 4.3), (26.0, 5.0)];

impl Game {
    /// Where the ball is about to be: teams move with a pass, not after it.
    pub(super) fn where_play_is(&self) -> Vec2 {
        match (self.hold, self.first_meeting()) {
            (Some(_), _) => self.ball_spot() * Vec2::new(0.55, 0.3),
            (None, Some(meeting)) => meeting.point,
            (None, None) => {
                pitch::keep_inside(self.ball_spot() + self.ball.vel.xy().clamp_length_max(7.0), 0.0)
            }
        }
    }

    pub(super) fn read_game(&mut self, play: Vec2, secs: f32) {
        const WANDER_SECS: f32 = 7.0;
        let kick = (2.0 * secs / WANDER_SECS).sqrt() * 3.46;
        for who in self.everyone() {
            let attacks = f32::from(u8::from(side_of(who) == self.possession));
            let nudge = Vec2::new(self.random.unit() - 0.5, self.random.unit() - 0.5) * kick;
            let player = &mut self.players[who];
            player.focus = player.focus.lerp(play, secs / (player.lag + secs));
            player.poise = mix(player.poise, attacks, secs / (2.2 * player.lag + secs));
            player.wander += nudge - player.wander * (secs / WANDER_SECS);
        }
    }

    pub(super) fn note_offside_lines(&mut self) {
        for side in 0..2 {
            let (mut last, mut second_last) = (0.0_f32, 0.0_f32);
            for x in self.team(1 - side).map(|who| self.seen_by(side, self.pos(who)).x) {
                second_last = second_last.max(x.min(last));
                last = last.max(x);
            }
            self.squads[side].offside_line = second_last.max(self.seen_by(side, self.ball_spot()).x);
        }
    }

    /// From −1, protecting a lead late on, to 1, chasing the game.
    pub(super) fn ambition(&self, side: Side) -> f32 {
        let deficit = self.squads[1 - side].goals as f32 - self.squads[side].goals as f32;
        deficit.clamp(-1.0, 1.0) * ramp(self.clock.share_played(self.now), 0.4, 0.95)
    }

    /// Where the formation wants an outfield player.
    pub(super) fn station(&self, who: Who) -> Vec2 {
        let (side, player) = (side_of(who), &self.players[who]);
        let ball = self.seen_by(side, player.focus);
        let push = 3.0 * self.ambition(side) * ramp(ball.x, -35.0, -10.0);

        let slot = player.slot.defending;
        let wide = ramp(ball.y.abs(), 10.0, 30.0);
        let half_width = mix(13.0, 19.0 - 3.0 * wide, ramp(ball.x, -45.0, -5.0));
        let defending = Vec2::new(
            curve(&DEFENDING_LINE, ball.x) + push + slot.x * curve(&DEFENDING_LENGTH, ball.x),
            slot.y * half_width
                + ball.y * mix(0.2, 0.42 + 0.1 * wide, ramp(ball.x + 15.0 * slot.x, -45.0, -20.0)),
        );

        let slot = player.slot.attacking;
        let back = curve(&ATTACKING_LINE, ball.x) + push;
        let front =
            (self.squads[side].offside_line - 0.8).clamp(back + 22.0, back + 38.0).min(HALF_LENGTH - 7.0);
        // The far side tucks in, most of all near goal; the near side holds the touchline.
        let far_side = ramp(-slot.y.signum() * ball.y, 0.0, 25.0);
        let half_width = 31.0
            - far_side * mix(6.0, 14.0, ramp(ball.x, 5.0, 35.0))
            - 9.0 * ramp(ball.x, 18.0, 38.0) * ramp(ball.y.abs(), 20.0, 8.0);
        let overlap = ramp(slot.y.abs(), 0.7, 0.95) * ramp(ball.x, -5.0, 25.0) * (0.25 - 0.3 * far_side);
        let attacking = Vec2::new(
            mix(back, front, (slot.x + overlap).min(1.0)),
            slot.y * half_width + ball.y * mix(0.55, 0.16, slot.y.abs()),
        );

        let looseness = if player.slot.role.is_defender() { Vec2::new(0.6, 1.2) } else { Vec2::splat(2.0) };
        defending.lerp(attacking, player.poise) + player.wander * looseness
    }

    /// Sends a player to `target`, at a walk if it is near and harder the further it is and the more `haste`.
    pub(super) fn take_station(&mut self, who: Who, target: Vec2, haste: f32) {
        let target = pitch::keep_inside(self.seen_by(side_of(who), target), 1.0);
        let player = &self.players[who];
        let keenness = self.tuning.work_rate * haste * (1.05 - 0.12 * player.fatigue);
        let speed = curve(&PACE, player.body.pos.distance(target) * keenness) * mix(1.0, haste, 0.33);
        self.order(who, Order::go(target, speed));
    }

    pub(super) fn run_errands(&mut self) {
        for who in self.everyone() {
            match self.players[who].errand {
                Some((order, until)) if self.now < until => self.order(who, order),
                _ => self.players[who].errand = None,
            }
        }
    }
}
