//! A plain table of events, in centred metres: `frame` (or `period` and `time`), `type`, `side`, `number`,
//! and optionally `success`, `x` and `y`. The types are Opta's words.

use glam::Vec2;
use touchline_model::{EventKind, Id, Millis, Restart, Severity, Side};

use super::goal_mouth;
use crate::error::Result;
use crate::input::Input;
use crate::input::table::Table;
use crate::recording::{Recording, millis, team_id};
use crate::value;

const TYPE: &[&str] = &["type", "event", "event_type", "type_name"];
const SIDE: &[&str] = &["side", "team"];
const NUMBER: &[&str] = &["number", "shirt", "jersey", "shirt_number", "jersey_number", "player"];
const FRAME: &[&str] = &["frame", "frame_id"];
const TIME: &[&str] = &["time", "time_s", "timestamp", "seconds"];
#[rustfmt::skip]
pub const KINDS: &[&str] = &[
    "pass", "cross", "offside pass", "shot", "miss", "post", "attempt saved", "saved", "goal", "own goal", "save", "offside",
    "kick off", "kickoff", "tackle", "foul", "out", "yellow card", "red card",
];
/// Two rows this close together describe one duel, foul or ball out.
const SAME_MOMENT_MS: u64 = 500;

pub fn find_table(input: &Input) -> Option<Table<'_>> {
    let has_columns = |table: &Table<'_>| {
        [TYPE, SIDE, NUMBER].iter().all(|names| table.column(names).is_some())
            && table.column(FRAME).or(table.column(TIME)).is_some()
    };
    // A table of positions may have a `type` too: player, ball or referee.
    Table::find(input, has_columns).filter(|table| {
        let column = table.column(TYPE).unwrap_or_default();
        let is_play = |row: &Vec<String>| {
            row.get(column)
                .is_some_and(|kind| value::is_any(kind, &["pass", "shot", "goal", "foul", "tackle"]))
        };
        table.head_rows().filter(is_play).count() * 8 >= table.head_rows().count()
    })
}

pub struct Entry {
    pub period: u8,
    pub t: Millis,
    /// One of [`KINDS`], or else it is kept as an action.
    pub kind: String,
    pub side: Side,
    pub player: Id,
    pub success: Option<bool>,
    pub pos: Option<Vec2>,
}

pub fn read(input: &Input, recording: &mut Recording) -> Result<()> {
    let Some(table) = find_table(input) else { return Ok(()) };
    let by_frame = table.column(FRAME).zip(recording.frame_rate);
    let [kind, side, number, time] = [TYPE, SIDE, NUMBER, TIME].map(|names| table.column(names));
    let [period, success, x, y] = [&["period", "period_id"][..], &["success", "outcome"], &["x"], &["y"]]
        .map(|names| table.column(names));
    if by_frame.is_none() && time.is_none() {
        let why = || {
            "this tracking is not timed by frame numbers; give the events a period and a time column".into()
        };
        recording.warnings.add(&format!("skipped {}", input.name), None, why);
        return Ok(());
    }
    let mut entries = Vec::new();
    table.each_row(kind.max(side).max(number).unwrap_or(0) + 1, recording, |recording, row| {
        let (period, t) = if let Some((frame, rate)) = by_frame {
            let t = millis(row.required(frame, "frame")? / rate);
            (recording.period_at(t), t)
        } else {
            let period = value::period(row.number(period)?.unwrap_or(1.0))?;
            let seconds =
                value::seconds(row.text(time)).ok_or_else(|| value::not_a("time", row.text(time)))?;
            (period, recording.period_starts.get(&period).unwrap_or(&0) + millis(seconds))
        };
        let named = || recording.side_called(row.text(side));
        let side =
            value::side(row.text(side)).or_else(named).ok_or_else(|| value::not_a("side", row.text(side)))?;
        let Some(shirt) = value::trailing_shirt(row.text(number)) else {
            recording.warnings.advise(
                &format!("{}: skipped events with no shirt number", input.name),
                None,
                String::new,
            );
            return Ok(());
        };
        let (pos, who) = (row.point(x, y)?, recording.roster.by_shirt(Some(side), shirt));
        let (kind, success) =
            (row.text(kind).to_lowercase().replace('_', " "), value::truth(row.text(success)));
        entries.extend(recording.roster.cite(who).map(|player| Entry {
            period,
            t,
            kind,
            side,
            player,
            success,
            pos,
        }));
        Ok(())
    })?;
    add(entries, recording);
    Ok(())
}

pub fn add(mut entries: Vec<Entry>, recording: &mut Recording) {
    entries.sort_by_key(|entry| (entry.period, entry.t));
    for (index, entry) in entries.iter().enumerate() {
        translate(entry, &entries[..index], &entries[index + 1..], recording);
    }
    recording.knows_goals = true;
}

fn translate(entry: &Entry, before: &[Entry], after: &[Entry], recording: &mut Recording) {
    let Entry { period, t, side, success, .. } = *entry;
    let player = entry.player.clone();
    let is_rival = |other: &&Entry| other.side != side && other.t.abs_diff(t) <= SAME_MOMENT_MS;
    let (earlier_rival, later_rival) = (before.last().filter(is_rival), after.first().filter(is_rival));
    let rival = earlier_rival.or(later_rival).map(|rival| rival.player.clone());
    let is_second_row = earlier_rival.is_some_and(|rival| rival.kind == entry.kind);
    let next = after.iter().find(|next| next.player != player && next.period == period);
    // Whoever plays the ball next takes the restart.
    let restart = after.iter().find(|next| next.kind == "pass" && next.t > t);
    let kind = match entry.kind.as_str() {
        "pass" | "cross" | "offside pass" => {
            let to = next
                .filter(|next| next.side == side && success != Some(false))
                .map(|next| next.player.clone());
            let Some(target) = next.and_then(|next| next.pos).or(entry.pos) else { return };
            EventKind::Pass { from: player, to, target, success }
        }
        kind @ ("shot" | "miss" | "post" | "attempt saved" | "saved" | "goal") => {
            let (is_goal, saved) = (kind == "goal", kind.ends_with("saved"));
            let on_target = is_goal || saved || success == Some(true);
            let (target, flight_ms) = goal_mouth(entry.pos.unwrap_or_default(), on_target, recording.pitch);
            if is_goal {
                let goal = EventKind::Goal {
                    player: player.clone(),
                    team: team_id(side),
                    assist: None,
                    own_goal: false,
                };
                recording.happen(period, t + flight_ms, goal);
            }
            EventKind::Shot { player, target, on_target, saved: saved.then_some(true) }
        }
        "own goal" => {
            EventKind::Goal { player, team: team_id(side.opponent()), assist: None, own_goal: true }
        }
        "save" => EventKind::Save { keeper: player },
        "offside" => EventKind::Offside { player },
        "kick off" | "kickoff" => EventKind::Kickoff { team: team_id(side) },
        "tackle" => {
            let Some(victim) = rival else { return recording.act(period, t, player, "tackle") };
            EventKind::Tackle { player, victim, success: success.unwrap_or(true) }
        }
        "foul" | "out" if restart.is_some_and(|next| next.side == side) && rival.is_some() => return,
        "foul" | "out" if restart.is_none() && is_second_row => return,
        "foul" => EventKind::Foul { player, victim: rival, severity: Severity::Soft },
        "yellow card" => return recording.book(period, t, player, Severity::Yellow),
        "red card" => return recording.book(period, t, player, Severity::Red),
        "out" => {
            let Some(pos) = entry.pos else { return };
            let from_lines = recording.pitch / 2.0 - pos.abs();
            let is_from_flag =
                restart.and_then(|next| next.pos).is_some_and(|pos| pos.y.abs() > recording.pitch.y * 0.4);
            let restart = match (from_lines.y < from_lines.x, is_from_flag) {
                (true, _) => Restart::ThrowIn,
                (false, true) => Restart::Corner,
                (false, false) => Restart::GoalKick,
            };
            EventKind::OutOfBounds { touched_by: Some(player), restart }
        }
        other => return recording.act(period, t, player, other),
    };
    recording.happen(period, t, kind);
}
