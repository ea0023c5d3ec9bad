//! The table of events that `touchline convert --table events` writes. Unlike other tables, it leaves nothing to guess.

use touchline_model::{EventKind, PenaltyOutcome, Restart, Severity, Side};

use crate::error::{Damage, Result};
use crate::input::Input;
use crate::input::table::{Row, Table};
use crate::recording::{Recording, millis, team_id};
use crate::value;

pub fn find_table(input: &Input) -> Option<Table<'_>> {
    Table::find(input, |table| {
        table.has(&["period", "time", "type", "team", "other_player", "end_x", "derived"])
    })
}

pub fn read(table: &Table<'_>, recording: &mut Recording) -> Result<()> {
    table.each_row(table.titles.len(), recording, |recording, row| add(table, row, recording))?;
    recording.knows_goals = true;
    Ok(())
}

fn add(table: &Table<'_>, row: &Row<'_>, recording: &mut Recording) -> Result<(), Damage> {
    let column = |name: &str| table.column(&[name]);
    let text = |name: &str| row.text(column(name));
    let period = value::period(row.required(column("period"), "period")?)?;
    let t =
        recording.period_starts.get(&period).unwrap_or(&0) + millis(row.required(column("time"), "time")?);
    let (kind, detail, success) = (text("type"), text("detail"), value::truth(text("success")));
    let side = value::side(text("team"));
    let mut person = |id: &str, number: &str, side: Option<Side>| {
        let shirt = value::trailing_shirt(text(number)).filter(|_| side.is_some());
        let who =
            recording.roster.find(text(id)).or_else(|| Some(recording.roster.by_shirt(side, shirt?)))?;
        recording.roster.cite(who)
    };
    let is_duel = ["tackle", "foul", "penalty_attempt"].contains(&kind);
    let player = person("player", "number", side);
    let other = person("other_player", "other_number", if is_duel { side.map(Side::opponent) } else { side });
    let height = row.number(column("end_z"))?.unwrap_or(0.0) as f32;
    let end = row.point(column("end_x"), column("end_y"))?.map(|end| end.extend(height));
    let (target, partner) = (end.ok_or("it has no end"), other.clone().ok_or("it names no other player"));
    let event = match (kind, player, side) {
        ("out_of_bounds", touched_by, _) => {
            let restart = serde_json::from_value(detail.into()).unwrap_or(Restart::Other(String::new()));
            EventKind::OutOfBounds { touched_by, restart }
        }
        ("kickoff", _, Some(side)) => EventKind::Kickoff { team: team_id(side) },
        ("penalty_shootout_start", ..) => EventKind::ShootoutStart,
        ("goal", ..) if success == Some(false) => return Ok(()),
        ("goal", player, Some(side)) => {
            let own_goal = detail == "own_goal";
            let team = team_id(if own_goal { side.opponent() } else { side });
            EventKind::Goal { player: player.unwrap_or_default(), team, assist: other, own_goal }
        }
        ("pass", Some(from), _) => EventKind::Pass { from, to: other, target: target?.truncate(), success },
        ("shot", Some(player), _) => {
            let saved = (detail == "saved").then_some(true);
            EventKind::Shot { player, target: target?, on_target: success == Some(true), saved }
        }
        ("tackle", Some(player), _) if other.is_some() => {
            EventKind::Tackle { player, victim: partner?, success: success == Some(true) }
        }
        ("foul", Some(player), _) => {
            let severity = serde_json::from_value(detail.into()).ok().filter(|_| !detail.is_empty());
            EventKind::Foul { player, victim: other, severity: severity.unwrap_or(Severity::Soft) }
        }
        ("save", Some(keeper), _) => EventKind::Save { keeper },
        ("offside", Some(player), _) => EventKind::Offside { player },
        ("substitution", Some(player_in), Some(side)) => {
            EventKind::Substitution { team: team_id(side), player_in, player_out: partner? }
        }
        ("penalty_attempt", Some(player), Some(side)) => {
            let missed = if detail == "saved" { PenaltyOutcome::Saved } else { PenaltyOutcome::Missed };
            let outcome = if success == Some(true) { PenaltyOutcome::Scored } else { missed };
            EventKind::PenaltyAttempt { player, team: team_id(side), outcome, keeper: other, target: end }
        }
        (_, Some(player), _) => {
            recording.act(period, t, player, kind);
            return Ok(());
        }
        // The periods and the score are worked out again, and commentary is not read back.
        _ => return Ok(()),
    };
    let happening = recording.happen(period, t, event);
    happening.is_derived = value::truth(text("derived")) == Some(true);
    if kind == "shot" {
        happening.describe_shot(
            row.number(column("xg"))?.filter(|_| text("xg_source") == "provider"),
            detail == "blocked",
        );
    }
    Ok(())
}
