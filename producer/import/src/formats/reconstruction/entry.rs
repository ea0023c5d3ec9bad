//! One event, with its players named and its places on one pitch.

use glam::{Vec2, Vec3};
use touchline_model::{Millis, Side};

use crate::error::Damage;
use crate::input::tree::Node;
use crate::recording::{Recording, SHOOTOUT, Who, millis};
use crate::value;

pub const RESTARTS: &[&str] = &["Throw-in", "Corner", "Goal Kick", "Free Kick", "Kick Off", "Penalty"];
const GRID: Vec2 = Vec2::new(120.0, 80.0);
/// A location names a cell of a tenth of a yard, by its far corner.
const HALF_CELL: f32 = 0.05;
const METRES_PER_YARD: f32 = 0.9144;
const MAX_PERIOD_SECONDS: f64 = 90.0 * 60.0;

pub struct Entry<'a> {
    pub node: &'a Node,
    pub kind: &'a str,
    pub period: u8,
    pub t: Millis,
    pub end_t: Millis,
    pub side: Side,
    pub possession: Option<Side>,
    pub who: Option<Who>,
    pub pos: Option<Vec2>,
    /// Where a pass, carry or shot ends.
    pub end: Option<Vec3>,
}

pub fn moment(node: &Node) -> Result<(u8, Millis), Damage> {
    let seconds =
        value::seconds(node.text("timestamp")).filter(|seconds| (0.0..MAX_PERIOD_SECONDS).contains(seconds));
    let seconds = seconds.ok_or_else(|| value::not_a("time in a period", node.text("timestamp")))?;
    Ok((value::period(value::required(node.text("period"))?)?, millis(seconds)))
}

/// The sign of x at the goal that `side` attacks. The true ends are not recorded, so home starts on the left.
pub fn direction(side: Side, period: u8) -> f32 {
    if period == SHOOTOUT || (side == Side::Home) == (period % 2 == 1) { 1.0 } else { -1.0 }
}

/// Finds a `{id, name}` on the team sheet, or adds him.
pub fn person(player: &Node, side: Side, shirt: Option<u16>, recording: &mut Recording) -> Option<Who> {
    let key = Some(player.text("id")).filter(|key| !key.is_empty())?;
    Some(
        recording
            .roster
            .find(key)
            .unwrap_or_else(|| recording.roster.list(Some(side), key, shirt, player.text("name"), "")),
    )
}

impl<'a> Entry<'a> {
    pub fn new(
        node: &'a Node,
        (period, t): (u8, Millis),
        team_ids: &[&str],
        recording: &mut Recording,
    ) -> Option<Self> {
        let side_of = |key| Some(Side::BOTH[team_ids.iter().position(|id| *id == node.text(key))?]);
        let side = side_of("team.id")?;
        for starter in node.at("tactics").all("lineup") {
            person(starter.at("player"), side, starter.shirt("jersey_number"), recording);
        }
        let mut entry = Self {
            node,
            kind: node.text("type.name"),
            period,
            t,
            end_t: t + millis(node.number("duration").unwrap_or(0.0).clamp(0.0, 60.0)),
            side,
            possession: side_of("possession_team.id"),
            who: person(node.at("player"), side, None, recording),
            pos: None,
            end: None,
        };
        entry.pos = entry.place(node, "location", recording.pitch).map(Vec3::truncate);
        entry.end = ["pass", "carry", "shot"]
            .iter()
            .find_map(|key| entry.place(node.at(key), "end_location", recording.pitch));
        Some(entry)
    }

    /// A location of this event's team, in metres. z is 0 unless given.
    pub fn place(&self, owner: &Node, key: &str, pitch: Vec2) -> Option<Vec3> {
        let mut numbers =
            owner.all(key).map(|number| value::number(number.value()).map(|number| number as f32));
        let cell =
            (Vec2::new(numbers.next()??, numbers.next()??) - HALF_CELL).clamp(Vec2::splat(-5.0), GRID + 5.0);
        // The markings sit at fixed places on the grid whatever the pitch, so it is stretched between them.
        let (length, width) = (pitch.x / 2.0, pitch.y / 2.0);
        let marked = touchline_model::Pitch::football(pitch);
        let (marks, goal) = marked.football.zip(marked.goal)?;
        let along = [
            (10.0, marks.circle_radius),
            (42.0, length - marks.penalty_area.x),
            (48.0, length - marks.penalty_spot_depth),
            (54.0, length - marks.goal_area.x),
            (60.0, length),
        ];
        let across =
            [(4.0, goal.half_width), (10.0, marks.goal_area.y), (22.0, marks.penalty_area.y), (40.0, width)];
        let pos = Vec2::new(stretch(cell.x - GRID.x / 2.0, &along), stretch(GRID.y / 2.0 - cell.y, &across));
        // A shoot-out is all at one end, the keepers' part too.
        let turn = if self.period == SHOOTOUT { pos.x.signum() } else { direction(self.side, self.period) };
        Some((pos * turn).extend(numbers.next().flatten().unwrap_or(0.0).clamp(0.0, 20.0) * METRES_PER_YARD))
    }

    /// `Throw-in`, `Corner`, `Goal Kick`, `Free Kick`, `Kick Off` or `Penalty`, if the event restarts play.
    pub fn restart(&self) -> Option<&'a str> {
        let kind = self.node.first_text(&["pass.type.name", "shot.type.name"]);
        RESTARTS.contains(&kind).then_some(kind)
    }

    pub fn is_goal(&self) -> bool {
        self.node.text("shot.outcome.name") == "Goal" || self.kind == "Own Goal Against"
    }

    pub fn is_header(&self) -> bool {
        self.node.first_text(&["pass.body_part.name", "shot.body_part.name", "clearance.body_part.name"])
            == "Head"
    }

    /// `Yellow Card`, `Second Yellow`, `Red Card`, or empty.
    pub fn card(&self) -> &'a str {
        self.node.first_text(&["foul_committed.card.name", "bad_behaviour.card.name"])
    }

    /// Whether the ball is where the player is.
    pub fn is_on_ball(&self) -> bool {
        match self.kind {
            "Ball Receipt*" => !self.node.at("ball_receipt.outcome").exists(),
            "Goal Keeper" => !["Shot Faced", "Goal Conceded", "Penalty Conceded"]
                .contains(&self.node.text("goalkeeper.type.name")),
            kind => [
                "Pass",
                "Carry",
                "Shot",
                "Ball Recovery",
                "Interception",
                "Clearance",
                "Block",
                "Miscontrol",
                "Dribble",
                "Dispossessed",
                "Own Goal Against",
            ]
            .contains(&kind),
        }
    }
}

/// Interpolates between pairs of a distance from the middle on the grid and on the pitch.
fn stretch(offset: f32, marks: &[(f32, f32)]) -> f32 {
    let mut inner = (0.0, 0.0);
    for &outer in marks {
        if offset.abs() <= outer.0 {
            return (inner.1 + (outer.1 - inner.1) * (offset.abs() - inner.0) / (outer.0 - inner.0))
                .copysign(offset);
        }
        inner = outer;
    }
    (inner.1 + (offset.abs() - inner.0) * METRES_PER_YARD).copysign(offset)
}
