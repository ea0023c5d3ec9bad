//! Turns back a team that the table has turned, so that both would attack the same way.

use glam::{Vec2, Vec3};
use touchline_model::Side;

use super::questions::Questions;
use super::teams::Teams;
use super::tracks::{Snapshot, Tracks};
use crate::recording::Recording;
use crate::{Setting, Turn};

/// A keeper stands this many metres behind his team at least, and this near his goal line and the middle.
const MIN_GAP: f32 = 6.0;
const MAX_DEPTH: f32 = 25.0;
const MAX_OFF_MIDDLE: f32 = 12.0;

pub fn turn(
    tracks: &mut Tracks,
    snapshots: &[Snapshot],
    teams: &Teams,
    questions: &mut Questions,
    recording: &mut Recording,
) {
    let turn = match recording.options.turn {
        None if are_keepers_together(tracks, snapshots, recording.pitch) => {
            questions.warn(
                recording,
                "turned the away team round",
                "both keepers stood at one end; --turn none leaves them there",
            );
            Turn::Away
        }
        None | Some(Turn::Neither) => return,
        Some(turn) => turn,
    };
    questions.settle(vec![Setting::new("turn", turn.name())]);
    let side = Some(if turn == Turn::Home { Side::Home } else { Side::Away });
    for track in tracks.people.iter_mut().filter(|track| track.side == side) {
        track.points.iter_mut().for_each(|point| point.pos = -point.pos);
    }
    // Where each team's rows have the ball in their own terms, that team's copy was turned too.
    if tracks.statuses.iter().filter(|(_, status)| status.is_ball_disputed).count() * 2
        > tracks.statuses.len()
    {
        let is_turned: Vec<_> = tracks.words.iter().map(|team| teams.side(team) == side).collect();
        for (_, status) in &mut tracks.statuses {
            if status.ball_team.is_some_and(|team| is_turned[usize::from(team)]) {
                status.ball = status.ball.map(|ball| ball * Vec3::new(-1.0, -1.0, 1.0));
            }
            status.is_ball_disputed = false;
        }
    }
}

fn are_keepers_together(tracks: &Tracks, snapshots: &[Snapshot], pitch: Vec2) -> bool {
    let (mut together, mut apart) = (0, 0);
    for snapshot in snapshots {
        let [home, away] = Side::BOTH.map(|side| {
            let team = snapshot.players.iter().filter(|(track, _)| tracks.people[*track].side == Some(side));
            keepers_end(team.map(|&(_, pos)| pos).collect(), pitch)
        });
        match home.zip(away) {
            Some((home, away)) if home == away => together += 1,
            Some(_) => apart += 1,
            None => {}
        }
    }
    together > 3 * apart && together * 4 > snapshots.len()
}

/// The sign of x at the end where one of a whole team stands alone before the goal.
fn keepers_end(mut team: Vec<Vec2>, pitch: Vec2) -> Option<f32> {
    team.sort_by(|a, b| a.x.total_cmp(&b.x));
    let [left, second, _, _, _, _, _, .., second_last, right] = team[..] else { return None };
    let is_alone = |own: Vec2, next: Vec2| (own.x - next.x).abs() >= MIN_GAP && own.y.abs() < MAX_OFF_MIDDLE;
    // With one alone at each end, the other is a striker, and there is no telling which.
    let (keeper, end) = match (is_alone(left, second), is_alone(right, second_last)) {
        (true, false) => (left, -1.0),
        (false, true) => (right, 1.0),
        _ => return None,
    };
    (pitch.x / 2.0 - keeper.x * end < MAX_DEPTH).then_some(end)
}
