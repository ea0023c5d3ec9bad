//! Situations like a given one.
//!
//! Both are turned to attack +x, and each side's players are paired by least total distance. That is too slow to do
//! for every frame. But the balls' distance alone is a floor under the result, so frames are tried nearest ball
//! first, until that floor is above the last of the best.

use glam::Vec2;
use touchline_model::{Frame, MAX_GAP_MS, Millis, PersonIx, Side, Timeline};

const STEP_MS: Millis = 400;
const VELOCITY_MS: Millis = 400;
/// Results are at least this far from each other, and from the situation that was asked about.
const APART_MS: Millis = 8000;
/// What a metre between the balls costs, and a m/s between velocities, against a metre between paired players.
const BALL_WEIGHT: f32 = 0.5;
const BALL_VELOCITY_WEIGHT: f32 = 0.1;
const VELOCITY_WEIGHT: f32 = 1.0;
/// A player this far from the ball counts half as much as one on it.
const HALF_WEIGHT_METRES: f32 = 15.0;
/// What a player with nobody to be paired with costs.
const UNPAIRED_METRES: f32 = 25.0;
/// More of one side than this are not a situation of play, and the furthest from the ball are left out.
const MOST_PLAYERS: usize = 16;

/// One instant, turned so that the team with the ball attacks +x.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Situation {
    pub t: Millis,
    /// The team with the ball.
    pub side: Side,
    /// Its place and velocity, as for each player.
    pub ball: (Vec2, Vec2),
    /// Attackers, then defenders, nearest the ball first.
    pub teams: [Vec<(Vec2, Vec2)>; 2],
    /// The attacker who is nearest to the ball.
    pub nearest: Option<PersonIx>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Likeness {
    pub situation: Situation,
    /// About the metres between like players. 0 is the same.
    pub distance: f32,
    /// It is alike with the wings swapped.
    pub is_mirrored: bool,
}

impl Likeness {
    /// Such as `Similar: Ana on the ball, 4.2 m apart, mirrored`.
    pub fn title(&self, timeline: &Timeline) -> String {
        let name = self.situation.nearest.map_or("nobody", |ix| &timeline.person(ix).player.name);
        let (name, mirrored) =
            (touchline_model::printable(name), if self.is_mirrored { ", mirrored" } else { "" });
        format!("Similar: {name} on the ball, {:.1} m apart{mirrored}", self.distance)
    }

    /// The stretch that shows it.
    pub fn span(&self, timeline: &Timeline) -> (Millis, Millis) {
        let (t, (first, last)) = (self.situation.t, timeline.span().unwrap_or_default());
        ((t - 3000).max(first), (t + 7000).min(last))
    }
}

impl Situation {
    /// `None` where the ball or the players are not tracked.
    pub fn at(timeline: &Timeline, t: Millis) -> Option<Self> {
        let frame = timeline.frame_at(t as f64).filter(|frame| t - frame.t() <= MAX_GAP_MS)?;
        let nearest_side = || {
            let players = frame.people().filter_map(|(ix, him)| Some((timeline.person(ix).side?, him.pos)));
            let metres = |pos: Vec2| pos.distance(frame.ball().truncate());
            players.min_by(|a, b| metres(a.1).total_cmp(&metres(b.1))).map(|(side, _)| side)
        };
        let side = timeline.possession(frame).or_else(nearest_side)?;
        let situation = Self::of(timeline, frame, side, timeline.attack_direction(side, t as f64));
        (frame.ball_tracked() && situation.nearest.is_some()).then_some(situation)
    }

    /// As `side` sees it, whoever has the ball.
    pub fn seen_by(timeline: &Timeline, t: Millis, side: Side) -> Option<Self> {
        let frame = timeline.frame_at(Self::at(timeline, t)?.t as f64)?;
        Some(Self::of(timeline, frame, side, timeline.attack_direction(side, t as f64)))
    }

    fn of(timeline: &Timeline, frame: Frame<'_>, side: Side, direction: f32) -> Self {
        let earlier = timeline.frame_at((frame.t() - VELOCITY_MS) as f64).filter(|it| it.continues_to(frame));
        let motion = |now: Vec2, before: Option<Vec2>, most: f32| {
            let vel = earlier.zip(before).map(|(earlier, before)| (now - before) / earlier.seconds_to(frame));
            (now * direction, vel.unwrap_or_default().clamp_length_max(most) * direction)
        };
        let ball = motion(frame.ball().truncate(), earlier.map(|earlier| earlier.ball().truncate()), 30.0);
        let mut players: Vec<_> =
            frame.people().filter(|&(ix, _)| timeline.person(ix).side.is_some()).collect();
        let from_ball = |pos: Vec2| pos.distance_squared(frame.ball().truncate());
        players.sort_by(|a, b| from_ball(a.1.pos).total_cmp(&from_ball(b.1.pos)));
        let of_side = |side| players.iter().filter(move |(ix, _)| timeline.person(*ix).side == Some(side));
        let team = |side| {
            let before = |ix| Some(earlier?.person(ix)?.pos);
            of_side(side).take(MOST_PLAYERS).map(|&(ix, him)| motion(him.pos, before(ix), 10.0)).collect()
        };
        let nearest = of_side(side).next().map(|&(ix, _)| ix);
        Self { t: frame.t(), side, ball, teams: [side, side.opponent()].map(team), nearest }
    }

    /// The `count` likest situations in `timeline` that `admits` a time and a side for, best first.
    pub fn find_like(
        &self,
        timeline: &Timeline,
        count: usize,
        admits: impl Fn(Millis, Side) -> bool,
    ) -> Vec<Likeness> {
        let (first, last) = timeline.frame_span().unwrap_or_default();
        let (mut candidates, mut due, mut period, mut home_direction) = (Vec::new(), first, None, 1.0);
        let starts: Vec<_> = timeline.periods().iter().map(|period| period.start).collect();
        for (frame, state) in timeline.play_states(first, last) {
            let t = frame.t();
            let Some(side) = state.possession.filter(|_| t >= due && state.live && frame.ball_tracked())
            else {
                continue;
            };
            due = t + STEP_MS;
            let begun = Some(starts.partition_point(|&start| start <= t));
            if std::mem::replace(&mut period, begun) != begun {
                home_direction = timeline.attack_direction(Side::Home, t as f64);
            }
            let direction = home_direction * side.sign();
            for mirror in [Vec2::ONE, Vec2::new(1.0, -1.0)].into_iter().filter(|_| admits(t, side)) {
                let floor =
                    BALL_WEIGHT * (frame.ball().truncate() * direction * mirror).distance(self.ball.0);
                candidates.push((floor, frame, side, direction, mirror));
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

        let (mut tried, mut best) = (Vec::new(), Vec::<Likeness>::new());
        let compare = |frame, side, direction, mirror: Vec2| {
            let situation = Self::of(timeline, frame, side, direction);
            Likeness { distance: self.distance(&situation, mirror), situation, is_mirrored: mirror.y < 0.0 }
        };
        for batch in candidates.chunks(256) {
            if best.len() == count && best.last().is_none_or(|last| last.distance <= batch[0].0) {
                break;
            }
            tried.extend(
                batch
                    .iter()
                    .map(|&(_, frame, side, direction, mirror)| compare(frame, side, direction, mirror)),
            );
            tried.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            best.clear();
            for likeness in &tried {
                if best.len() < count
                    && best.iter().all(|kept| !is_near(kept.situation.t, likeness.situation.t))
                {
                    best.push(likeness.clone());
                }
            }
        }
        // Each is then moved to its best frame.
        for kept in &mut best {
            let (Situation { t, side, .. }, mirror) = (kept.situation.clone(), kept.is_mirrored);
            let (direction, mirror) =
                (timeline.attack_direction(side, t as f64), if mirror { -1.0 } else { 1.0 });
            for frame in timeline.frames_between((t - STEP_MS / 2) as f64, (t + STEP_MS / 2) as f64) {
                let other = compare(frame, side, direction, Vec2::new(1.0, mirror));
                if other.distance < kept.distance && admits(frame.t(), side) {
                    *kept = other;
                }
            }
        }
        best.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        best
    }

    /// Whether a result at `t` in this situation's own match would only be the same play.
    pub fn is_same_play(&self, t: Millis) -> bool {
        is_near(self.t, t)
    }

    fn distance(&self, other: &Self, mirror: Vec2) -> f32 {
        let (mut total, mut weights) = (0.0, 0.0);
        for (ours, theirs) in self.teams.iter().zip(&other.teams) {
            let (size, mut costs) = (ours.len().max(theirs.len()), [[0.0; MOST_PLAYERS]; MOST_PLAYERS]);
            for (row, &(pos, vel)) in costs.iter_mut().zip(ours) {
                let weight = 1.0 / (1.0 + (pos.distance(self.ball.0) / HALF_WEIGHT_METRES).powi(2));
                row.fill(weight * UNPAIRED_METRES);
                for (cost, &(other_pos, other_vel)) in row.iter_mut().zip(theirs) {
                    let apart =
                        pos.distance(other_pos * mirror) + VELOCITY_WEIGHT * vel.distance(other_vel * mirror);
                    *cost = weight * apart.min(1000.0);
                }
                weights += weight;
            }
            total += least_total(&costs, size);
        }
        total / weights.max(f32::MIN_POSITIVE)
            + BALL_WEIGHT * self.ball.0.distance(other.ball.0 * mirror)
            + BALL_VELOCITY_WEIGHT * self.ball.1.distance(other.ball.1 * mirror)
    }
}

fn is_near(a: Millis, b: Millis) -> bool {
    (a - b).abs() < APART_MS
}

/// The least cost of giving each of the first `size` rows its own column: the Hungarian method, by shortest paths.
fn least_total(costs: &[[f32; MOST_PLAYERS]; MOST_PLAYERS], size: usize) -> f32 {
    // The column after the last is where each row starts.
    let (mut row_prices, mut column_prices) = ([0.0; MOST_PLAYERS], [0.0; MOST_PLAYERS + 1]);
    let mut owners = [None; MOST_PLAYERS + 1];
    for new_row in 0..size {
        let (mut slack, mut is_reached) = ([f32::INFINITY; MOST_PLAYERS], [false; MOST_PLAYERS + 1]);
        let (mut came_from, mut column) = ([size; MOST_PLAYERS], size);
        owners[size] = Some(new_row);
        while let Some(row) = owners[column] {
            is_reached[column] = true;
            let (mut step, mut next) = (f32::INFINITY, None);
            for other in (0..size).filter(|&other| !is_reached[other]) {
                let cost = costs[row][other] - row_prices[row] - column_prices[other];
                if cost < slack[other] {
                    (slack[other], came_from[other]) = (cost, column);
                }
                if slack[other] < step {
                    (step, next) = (slack[other], Some(other));
                }
            }
            let Some(next) = next else { return f32::INFINITY };
            for other in 0..=size {
                match owners[other].filter(|_| is_reached[other]) {
                    Some(owner) => {
                        (row_prices[owner], column_prices[other]) =
                            (row_prices[owner] + step, column_prices[other] - step)
                    }
                    None => slack[other] -= step,
                }
            }
            column = next;
        }
        while column != size {
            (owners[column], column) = (owners[came_from[column]], came_from[column]);
        }
    }
    (0..size).filter_map(|column| Some(costs[owners[column]?][column])).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn by_trying_all(costs: &[[f32; MOST_PLAYERS]], free: &[usize]) -> f32 {
        let Some((row, rest)) = costs.split_first() else { return 0.0 };
        let taking = |&column: &usize| {
            row[column]
                + by_trying_all(rest, &Vec::from_iter(free.iter().copied().filter(|&it| it != column)))
        };
        free.iter().map(taking).fold(f32::INFINITY, f32::min)
    }

    proptest! {
        #[test]
        fn the_pairing_is_the_cheapest_of_all(cells in prop::collection::vec(0.0..50.0_f32, 25)) {
            let costs = std::array::from_fn(|row| std::array::from_fn(|column| cells[(5 * row + column) % 25]));
            prop_assert!((least_total(&costs, 5) - by_trying_all(&costs[..5], &[0, 1, 2, 3, 4])).abs() < 1e-3);
        }
    }
}
