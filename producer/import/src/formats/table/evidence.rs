//! How unlike football a table looks on a given grid.
//!
//! Costs are roughly the logarithm of the odds against, so they add. Their sizes are chosen by eye.

use glam::Vec2;

use super::tracks::{Snapshot, Tracks, bounds, mean};

/// Metres outside the lines that are normal, and that are not.
const RUN_OFF: f32 = 1.5;
const FAR_OFF: f32 = 6.0;
/// Metres by which the keepers' mean may be off the middle, and the ball off the spot at a kick-off.
const KEEPER_SPREAD: f32 = 2.5;
const SPOT_SPREAD: f32 = 1.0;

/// In the table's own coordinates.
pub struct Evidence<'a> {
    snapshots: &'a [Snapshot],
    /// The box that holds nearly everyone.
    pub low: Vec2,
    pub high: Vec2,
    /// The ball at the start of each period, and whether the teams then stand on either side of it along x.
    starts: Vec<(Vec2, bool)>,
    /// The ball at a start that is surely a kick-off, with the keepers evenly behind it.
    pub centre_spot: Option<Vec2>,
}

impl<'a> Evidence<'a> {
    pub fn of(tracks: &Tracks, snapshots: &'a [Snapshot], is_from_video: bool) -> Option<Self> {
        let positions: Vec<_> =
            snapshots.iter().flat_map(|snapshot| &snapshot.players).map(|&(_, pos)| pos).collect();
        let (low, high) = bounds(&positions, if is_from_video { 0.04 } else { 0.005 })?;
        let (mut starts, mut centre_spot, span) = (Vec::new(), None, high - low);
        for (snapshot, ball) in
            snapshots.iter().filter(|own| own.starts_period).filter_map(|own| Some((own, own.ball?)))
        {
            let mut beyond = [[0; 2]; 2];
            for &(track, pos) in
                snapshot.players.iter().filter(|(_, pos)| (pos.x - ball.x).abs() > 0.015 * span.x)
            {
                if let Some(side) = tracks.people[track].side {
                    beyond[side.index()][usize::from(pos.x > ball.x)] += 1;
                }
            }
            let mut ways = [beyond[0][0] + beyond[1][1], beyond[0][1] + beyond[1][0]];
            ways.sort();
            let is_lined_up = ways[0] <= 1 && ways[1] >= 14;
            let has_taker = snapshot.players.iter().any(|(_, pos)| pos.distance(ball) < 0.025 * span.x);
            let is_even = ends(snapshot, |pos| pos)
                .is_some_and(|[left, right]| left.midpoint(right).distance(ball) < 0.02 * span.x);
            starts.push((ball, is_lined_up));
            centre_spot = centre_spot.or((is_lined_up && has_taker && is_even).then_some(ball));
        }
        Some(Self { snapshots, low, high, starts, centre_spot })
    }

    pub fn is_lined_up_along_x(&self) -> bool {
        self.starts.iter().any(|&(_, is_lined_up)| is_lined_up)
    }

    pub fn has_negatives(&self) -> bool {
        self.low.cmplt(-0.15 * self.low.abs().max(self.high.abs())).any()
    }

    /// `place` takes a position to metres from the centre spot. None if the players do not fit on `pitch`.
    pub fn cost(&self, pitch: Vec2, place: impl Fn(Vec2) -> Vec2) -> Option<f32> {
        let (mut count, mut outside, mut far_outside) = (0.0, 0.0, 0.0);
        for snapshot in self.snapshots {
            let mut beyond: Vec<_> = snapshot
                .players
                .iter()
                .map(|&(_, pos)| (place(pos).abs() - pitch / 2.0).max_element())
                .collect();
            beyond.sort_by(f32::total_cmp);
            // One may be taking a throw-in, or be a tag left on the bench.
            beyond.truncate(beyond.len() - usize::from(beyond.len() >= 8));
            count += beyond.len() as f32;
            outside += beyond.iter().filter(|&&metres| metres > RUN_OFF).count() as f32;
            far_outside += beyond.iter().filter(|&&metres| metres > FAR_OFF).count() as f32;
        }
        let zero = place(Vec2::ZERO);
        let reach = (place(self.low) - zero).abs().max((place(self.high) - zero).abs());
        let fill = (reach * if zero == Vec2::ZERO { 2.0 } else { 1.0 } / pitch).max_element();
        if far_outside / count > 0.2 || !(0.35..).contains(&fill) {
            return None;
        }
        let spot = self.starts.iter().map(|&(ball, is_lined_up)| match place(ball).length() {
            metres if is_lined_up => ((metres / SPOT_SPREAD).powi(2) / 2.0).min(5.0) - 2.5,
            ..0.3 => -2.5,
            _ => 0.0,
        });
        let spot = spot.min_by(f32::total_cmp).unwrap_or(0.0);
        Some(
            60.0 * outside / count
                + if fill < 0.5 { 2.0 } else { 0.0 }
                + spot
                + self.keepers_cost(pitch, place),
        )
    }

    /// The outermost players of two whole teams are the keepers, who stand before the middle of their goals.
    fn keepers_cost(&self, pitch: Vec2, place: impl Fn(Vec2) -> Vec2) -> f32 {
        let pairs: Vec<_> = self.snapshots.iter().filter_map(|snapshot| ends(snapshot, &place)).collect();
        let [Some(left), Some(right)] = [0, 1].map(|end| mean(pairs.iter().map(|pair| pair[end]))) else {
            return 0.0;
        };
        if (left.y - right.y).abs() > 0.2 * pitch.y {
            return 4.0;
        }
        let depths = [pitch.x / 2.0 + left.x, pitch.x / 2.0 - right.x];
        let off_middle = ((left.y.midpoint(right.y) / KEEPER_SPREAD).powi(2) / 2.0).min(4.0);
        let misplaced = match (depths[0].min(depths[1]), depths[0] + depths[1]) {
            (..-1.0, _) => 4.0,
            (22.0.., _) | (_, 60.0..) => 3.0,
            _ => 0.0,
        };
        off_middle + misplaced
    }
}

/// The players furthest towards −x and +x, if nearly all of both teams are there.
fn ends(snapshot: &Snapshot, place: impl Fn(Vec2) -> Vec2) -> Option<[Vec2; 2]> {
    let positions =
        snapshot.players.iter().map(|&(_, pos)| place(pos)).filter(|_| snapshot.players.len() >= 20);
    let by_x = |a: &Vec2, b: &Vec2| a.x.total_cmp(&b.x);
    Some([positions.clone().min_by(by_x)?, positions.max_by(by_x)?])
}
