//! Metrica's events, as CSV or JSON. Both are on the tracking's frames and axes.

use glam::Vec2;
use touchline_model::{Anim, EventKind, Id, Millis, Restart, Severity, Side};

use crate::error::{Damage, Result};
use crate::input::Input;
use crate::input::table::{Row, Table};
use crate::input::tree::Node;
use crate::recording::{Axes, Recording, millis, team_id};
use crate::value;
use crate::{Origin, Unit};

const TYPES: [&str; 10] = [
    "SET PIECE",
    "PASS",
    "CARRY",
    "BALL LOST",
    "BALL OUT",
    "RECOVERY",
    "CHALLENGE",
    "FAULT RECEIVED",
    "CARD",
    "SHOT",
];
/// The two rows of one challenge are this close.
const SAME_MOMENT_MS: u64 = 1000;

struct Entry {
    period: u8,
    t: Millis,
    end_t: Millis,
    side: Side,
    /// In upper case, as are the subtypes.
    kind: String,
    subtypes: Vec<String>,
    from: Id,
    to: Option<Id>,
    end: Option<Vec2>,
}

impl Entry {
    fn has(&self, subtype: &str) -> bool {
        self.subtypes.iter().any(|own| own == subtype)
    }
}

pub fn find_table(input: &Input) -> Option<Table<'_>> {
    Table::find(input, |table| table.has(&["team", "type", "subtype", "period", "start_frame", "from"]))
}

pub fn read(input: &Input, rate: f64, recording: &mut Recording) -> Result<()> {
    let mut entries = Vec::new();
    if let Some(table) = find_table(input) {
        let width = table.column(&["from"]).unwrap_or_default() + 1;
        table.each_row(width, recording, |recording, row| {
            from_row(&table, row, rate, recording).map(|entry| entries.push(entry))
        })?;
    } else {
        input.each_record(Some("data"), recording, |recording, record| {
            from_node(&Node::from_json(record), rate, recording).map(|entry| entries.push(entry))
        })?;
    }
    let axes = Axes::new(Unit::Fraction, Origin::TopLeft, recording.pitch);
    entries.iter_mut().for_each(|entry| entry.end = entry.end.map(|end| axes.point(end)));
    for entry in entries.iter().filter(|entry| !TYPES.contains(&entry.kind.as_str())) {
        let kind = format!("{}: kept events of an unknown type as actions", input.name);
        recording.warnings.add(&kind, None, || value::quoted(&entry.kind));
    }
    for entry in &entries {
        let word = match entry.kind.as_str() {
            "SET PIECE" | "PASS" | "BALL OUT" | "FAULT RECEIVED" | "CARD" | "SHOT" => continue,
            "RECOVERY" if entry.has("INTERCEPTION") => "interception",
            other => other,
        };
        recording.act(entry.period, entry.t, entry.from.clone(), word);
    }
    entries.retain(|entry| entry.kind != "CARRY");
    entries.sort_by_key(|entry| (entry.period, entry.t));
    for (index, entry) in entries.iter().enumerate() {
        translate(entry, &entries[..index], &entries[index + 1..], recording);
    }
    recording.knows_goals = !entries.is_empty();
    Ok(())
}

fn from_row(table: &Table<'_>, row: &Row<'_>, rate: f64, recording: &mut Recording) -> Result<Entry, Damage> {
    let column = |name: &str| table.column(&[name]);
    let team = row.text(column("team"));
    let side = value::side(team)
        .or_else(|| recording.side_called(team))
        .ok_or_else(|| value::not_a("team of this match", team))?;
    let mut player = |name| {
        let who = recording.roster.by_shirt(Some(side), value::trailing_shirt(row.text(column(name)))?);
        recording.roster.cite(who)
    };
    Ok(Entry {
        period: value::period(row.required(column("period"), "period")?)?,
        t: millis(row.required(column("start_frame"), "start frame")? / rate),
        end_t: millis(row.number(column("end_frame"))?.unwrap_or(0.0) / rate),
        side,
        kind: row.text(column("type")).to_uppercase(),
        subtypes: row
            .text(column("subtype"))
            .split('-')
            .map(|subtype| subtype.trim().to_uppercase())
            .collect(),
        from: player("from").ok_or("it names no player")?,
        to: player("to"),
        end: row.point(column("end_x"), column("end_y"))?,
    })
}

fn from_node(node: &Node, rate: f64, recording: &mut Recording) -> Result<Entry, Damage> {
    let from = recording.roster.cite_key(node.text("from.id"));
    let from = from.ok_or_else(|| value::not_a("player of this match", node.text("from.id")))?;
    Ok(Entry {
        period: value::period(value::required(node.text("period"))?)?,
        t: millis(value::required(node.text("start.frame"))? / rate),
        end_t: millis(node.number("end.frame").unwrap_or(0.0) / rate),
        side: recording.roster.side_of(&from).unwrap_or(Side::Home),
        kind: node.text("type.name").to_uppercase(),
        subtypes: node.all("subtypes").map(|subtype| subtype.text("name").to_uppercase()).collect(),
        from,
        to: recording.roster.cite_key(node.text("to.id")),
        end: node.point("end.x", "end.y"),
    })
}

fn translate(entry: &Entry, before: &[Entry], after: &[Entry], recording: &mut Recording) {
    let Entry { period, t, side, .. } = *entry;
    let (player, end_t) = (entry.from.clone(), entry.end_t.clamp(t, t + 20_000));
    let is_close = |other: &&Entry| other.t.abs_diff(t) <= SAME_MOMENT_MS;
    let mut around = before.iter().rev().take_while(is_close).chain(after.iter().take_while(is_close));
    let rival =
        around.find(|other| other.side != side && other.kind == "CHALLENGE").map(|rival| rival.from.clone());
    let set_piece =
        before.last().filter(|last| last.kind == "SET PIECE" && last.from == player && is_close(last));
    let pose = if set_piece.is_some_and(|last| last.has("THROW IN")) {
        Some(Anim::Throw)
    } else {
        entry.has("HEAD").then_some(Anim::Header)
    };
    let goal = touchline_model::Pitch::football(recording.pitch).goal;
    let mut happen = |t, kind, pose| recording.happen(period, t, kind).pose = pose;

    match entry.kind.as_str() {
        "SET PIECE" if entry.has("KICK OFF") => happen(t, EventKind::Kickoff { team: team_id(side) }, None),
        "SHOT" => {
            let on_target = entry.has("ON TARGET") || entry.has("GOAL");
            if let Some(end) = entry.end {
                let is_between_posts = goal.is_some_and(|goal| end.y.abs() < goal.half_width);
                let is_over = !on_target && entry.has("OUT") && is_between_posts;
                let (target, saved) =
                    (end.extend(if is_over { 3.0 } else { 0.8 }), entry.has("SAVED").then_some(true));
                let kind = EventKind::Shot { player: player.clone(), target, on_target, saved };
                let shot = recording.happen(period, t, kind);
                shot.pose = pose;
                shot.describe_shot(None, entry.has("BLOCKED"));
            }
            if entry.has("GOAL") {
                let last_play = before.iter().rfind(|other| other.kind != "CHALLENGE");
                let assist =
                    last_play.filter(|pass| pass.to.as_ref() == Some(&player)).map(|pass| pass.from.clone());
                let goal =
                    EventKind::Goal { player: player.clone(), team: team_id(side), assist, own_goal: false };
                recording.happen(period, end_t, goal);
            }
        }
        "BALL OUT" | "BALL LOST" if entry.has("GOAL") => {
            return happen(
                end_t,
                EventKind::Goal { player, team: team_id(side.opponent()), assist: None, own_goal: true },
                None,
            );
        }
        // A ball that was taken off a player's foot was not passed.
        "PASS" | "BALL OUT" | "BALL LOST" if !entry.has("THEFT") && !entry.has("FORCED") => {
            if let Some(target) = entry.end {
                let (to, success) = (entry.to.clone(), Some(entry.kind == "PASS"));
                happen(t, EventKind::Pass { from: player.clone(), to, target, success }, pose);
            }
        }
        "RECOVERY" if entry.has("SAVED") => happen(t, EventKind::Save { keeper: player.clone() }, None),
        "CHALLENGE" if entry.has("TACKLE") && !entry.has("FAULT") => {
            // Both players have a row. The tackler is the one whose side did not have the ball.
            let holder = before.iter().rfind(|other| {
                ["PASS", "RECOVERY", "SET PIECE"].contains(&other.kind.as_str()) && other.t < t
            });
            if let Some(victim) = rival.filter(|_| holder.is_some_and(|holder| holder.side != side)) {
                happen(
                    t,
                    EventKind::Tackle { player: player.clone(), victim, success: entry.has("WON") },
                    None,
                );
            }
        }
        "FAULT RECEIVED" => {
            if let Some(fouler) = rival {
                happen(
                    t,
                    EventKind::Foul {
                        player: fouler,
                        victim: Some(player.clone()),
                        severity: Severity::Soft,
                    },
                    None,
                );
            }
        }
        "CARD" => {
            let severity =
                if entry.has("RED") || entry.has("DISMISSAL") { Severity::Red } else { Severity::Yellow };
            recording.book(period, t, player.clone(), severity);
        }
        _ => {}
    }

    if entry.kind == "BALL OUT" || (entry.kind == "SHOT" && entry.has("OUT")) {
        let restart = after.iter().take(4).find_map(|next| {
            let restarts = [
                ("THROW IN", Restart::ThrowIn),
                ("CORNER KICK", Restart::Corner),
                ("GOAL KICK", Restart::GoalKick),
            ];
            restarts
                .into_iter()
                .find(|(subtype, _)| next.has(subtype) && next.period == period)
                .map(|(_, restart)| restart)
        });
        if let Some(restart) = restart {
            recording.happen(period, end_t, EventKind::OutOfBounds { touched_by: Some(player), restart });
        }
    }
}
