//! One F24 event, and Opta's numbers for its type and qualifiers.

use std::collections::BTreeMap;

use glam::Vec2;
use touchline_model::{Millis, Side};

use crate::error::Result;
use crate::input::Input;
use crate::input::tree::Node;
use crate::limits::{Limit, MAX_EVENTS};
use crate::recording::{Recording, SHOOTOUT, clock_at_start, millis};
use crate::value;

pub mod kind {
    pub const PASS: u16 = 1;
    pub const OFFSIDE_PASS: u16 = 2;
    pub const FOUL: u16 = 4;
    pub const TACKLE: u16 = 7;
    pub const SAVE: u16 = 10;
    pub const MISS: u16 = 13;
    pub const POST: u16 = 14;
    pub const SAVED_SHOT: u16 = 15;
    pub const GOAL: u16 = 16;
    pub const CARD: u16 = 17;
    pub const PLAYER_OFF: u16 = 18;
    pub const PLAYER_ON: u16 = 19;
    pub const START: u16 = 32;
    pub const LINE_UP: u16 = 34;
    pub const DELETED: u16 = 43;
}

pub mod qualifier {
    pub const HEADED: [u16; 2] = [3, 15];
    /// A long ball, a cross, a chip and a launch.
    pub const LOFTED: [u16; 4] = [1, 2, 155, 157];
    pub const RESTARTS: [(u16, &str); 7] = [
        (279, "Kick Off"),
        (107, "Throw-in"),
        (6, "Corner"),
        (124, "Goal Kick"),
        (9, "Penalty"),
        (5, "Free Kick"),
        (26, "Free Kick"),
    ];
    pub const CARDS: [(u16, &str); 3] = [(33, "Red Card"), (32, "Second Yellow"), (31, "Yellow Card")];
    pub const PLAYER_IDS: u16 = 30;
    pub const OWN_GOAL: u16 = 28;
    /// 1 for the keeper, 2 to 4 from defence to attack, and 5 for the bench.
    pub const LINES: u16 = 44;
    pub const RELATED_EVENT: u16 = 55;
    pub const SHIRTS: u16 = 59;
    pub const BLOCKED: u16 = 82;
    pub const BY_OUTFIELD_PLAYER: u16 = 94;
    pub const MOUTH_Y: u16 = 102;
    pub const MOUTH_Z: u16 = 103;
    pub const PASS_END: [u16; 2] = [140, 141];
    pub const STOPPED_AT: [u16; 2] = [146, 147];
    pub const RESCINDED: u16 = 171;
}

/// The timestamp is finer than the clock, but is believed only this close to it.
const MAX_DISAGREEMENT_MS: u64 = 3000;
const MAX_PERIOD_MS: Millis = 90 * 60_000;

pub struct Event<'a> {
    pub node: &'a Node,
    pub kind: u16,
    /// Line-ups are put at the start of the first.
    pub period: u8,
    pub t: Millis,
    pub side: Side,
    pub player: &'a str,
    pub is_successful: bool,
    /// 0 to 100, with y up and the team attacking +x.
    pub pos: Option<Vec2>,
}

impl<'a> Event<'a> {
    pub fn qualifier(&self, id: u16) -> Option<&'a str> {
        self.node
            .all("Q")
            .find(|own| own.number("qualifier_id") == Some(id.into()))
            .map(|own| own.text("value"))
    }

    pub fn has(&self, id: u16) -> bool {
        self.qualifier(id).is_some()
    }

    pub fn number(&self, id: u16) -> Option<f64> {
        value::number(self.qualifier(id)?)
    }

    pub fn point(&self, [x, y]: [u16; 2]) -> Option<Vec2> {
        value::pair(self.number(x), self.number(y)).filter(is_near_pitch)
    }

    pub fn word(&self, words: &[(u16, &'static str)]) -> Option<&'static str> {
        words.iter().find(|(id, _)| self.has(*id)).map(|(_, word)| *word)
    }
}

/// The pitch runs from 0 to 100, and a ball that goes out lies a little beyond.
fn is_near_pitch(pos: &Vec2) -> bool {
    pos.abs_diff_eq(Vec2::splat(50.0), 100.0)
}

/// In order of time, less those that were deleted or are outside play.
pub fn all<'a>(
    game: &'a Node,
    team_ids: &[String; 2],
    input: &Input,
    recording: &mut Recording,
) -> Result<Vec<Event<'a>>> {
    if game.all("Event").count() > MAX_EVENTS {
        return Err(input.over(Limit::Events));
    }
    let (mut events, mut starts) = (Vec::new(), BTreeMap::new());
    for node in game.all("Event") {
        let side = Side::BOTH.into_iter().find(|side| team_ids[side.index()] == node.text("team_id"));
        let [Some(kind), Some(period), Some(minutes), Some(seconds)] =
            ["type_id", "period_id", "min", "sec"].map(|key| node.number(key))
        else {
            report_damage(node, input, recording);
            continue;
        };
        let kind = kind as u16;
        let period = if kind == kind::LINE_UP {
            Some(1)
        } else {
            value::period(period).ok().filter(|&period| period <= SHOOTOUT)
        };
        let Some(period) = period.filter(|_| kind != kind::DELETED) else { continue };
        let on_clock = (millis(minutes * 60.0 + seconds) - clock_at_start(period)).max(0);
        let Some(side) = side.filter(|_| on_clock < MAX_PERIOD_MS) else {
            report_damage(node, input, recording);
            continue;
        };
        let date = value::date_time(node.text("timestamp")).map(|date| date.timestamp_millis());
        if let Some(date) = date.filter(|_| kind == kind::START) {
            starts.entry(period).or_insert(date);
        }
        let dated = date.zip(starts.get(&period)).map(|(date, start)| date - start);
        let t = dated.filter(|&t| t >= 0 && t.abs_diff(on_clock) <= MAX_DISAGREEMENT_MS).unwrap_or(on_clock);
        let pos = node.point("x", "y").filter(|pos| *pos != Vec2::ZERO && is_near_pitch(pos));
        let (player, is_successful) = (node.text("player_id"), node.number("outcome") == Some(1.0));
        events.push(Event { node, kind, period, t, side, player, is_successful, pos });
    }
    events.sort_by_key(|event| (event.period, event.kind != kind::LINE_UP, event.t));
    Ok(events)
}

fn report_damage(node: &Node, input: &Input, recording: &mut Recording) {
    let kind = format!("{}: skipped events with no usable type, time or team", input.name);
    recording.warnings.add(&kind, None, || format!("id {}", node.text("id")));
}
