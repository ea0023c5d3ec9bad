//! Opta's events in StatsBomb's terms, which are the reconstruction's.
//!
//! Opta does not say who receives a pass, how long the ball travels, or when it is carried. Those are filled in from
//! the next event on the ball.

use glam::Vec2;
use serde_json::{Value, json};
use touchline_model::{Millis, Side};

use super::event::{Event, kind, qualifier};
use super::sheet::Listed;
use crate::formats::reconstruction::Timed;
use crate::input::Input;
use crate::input::tree::Node;
use crate::recording::Recording;

/// Types that need only a name.
#[rustfmt::skip]
const PLAIN: &[(u16, &str)] = &[
    (3, "Dribble"), (8, "Interception"), (11, "Goal Keeper"), (12, "Clearance"), (41, "Goal Keeper"), (44, "Duel"),
    (45, "Dribbled Past"), (49, "Ball Recovery"), (50, "Dispossessed"), (52, "Goal Keeper"), (54, "Goal Keeper"),
    (61, "Miscontrol"), (74, "Block"),
];
/// The ball out, a corner won, the whistles, the line-ups, and events that others are read with.
const IMPLIED: [u16; 7] = [5, 6, 30, kind::START, kind::LINE_UP, kind::PLAYER_ON, kind::CARD];
const NOT_ON_BALL: [u16; 6] = [44, 45, kind::CARD, kind::PLAYER_OFF, kind::PLAYER_ON, kind::LINE_UP];
/// The markings, on Opta's grid and on StatsBomb's, from a goal line or a touchline to the middle.
const ALONG: [(f32, f32); 5] = [(0.0, 0.0), (5.8, 6.0), (11.5, 12.0), (17.0, 18.0), (50.0, 60.0)];
const ACROSS: [(f32, f32); 5] = [(0.0, 0.0), (21.1, 18.0), (36.8, 30.0), (45.2, 36.0), (50.0, 40.0)];
/// The bar is 38 high to Opta, and 2.67 yards.
const YARDS_A_UNIT_OF_HEIGHT: f32 = 2.67 / 38.0;
/// In yards a second, chosen by eye.
const PASS_SPEED: f32 = 16.0;
const SHOT_SPEED: f32 = 24.0;
const MAX_CARD_DELAY_MS: Millis = 90_000;

pub fn all(
    events: &[Event<'_>],
    players: &[Listed],
    team_ids: &[String; 2],
    input: &Input,
    recording: &mut Recording,
) -> Vec<Timed> {
    let team = |side: Side| json!({"id": team_ids[side.index()]});
    let mut restated: Vec<_> = Side::BOTH.map(|side| (1, 0, side, line_up(players, side))).into();
    let (mut is_kick_off_due, mut unused) = (true, 0);
    for (index, event) in events.iter().enumerate() {
        let Event { period, t, side, .. } = *event;
        is_kick_off_due |= event.kind == kind::START;
        let later = events[index + 1..].iter().take(20).take_while(|later| later.period == period);
        let next = later.clone().find(|next| !NOT_ON_BALL.contains(&next.kind) && next.pos.is_some());
        let own = match event.kind {
            kind::PASS | kind::OFFSIDE_PASS => {
                let (own, carry) = pass(event, next, std::mem::take(&mut is_kick_off_due));
                restated.extend(carry.into_iter().map(|(t, value)| (period, t, side, value)));
                own
            }
            kind::GOAL if event.has(qualifier::OWN_GOAL) => named("Own Goal Against"),
            kind::MISS..=kind::GOAL => shot(event),
            kind::FOUL => named(if event.is_successful { "Foul Won" } else { "Foul Committed" }),
            kind::TACKLE => json!({"type": {"name": "Duel"}, "duel": {"type": {"name": "Tackle"}}}),
            kind::SAVE if event.has(qualifier::BY_OUTFIELD_PLAYER) => named("Block"),
            kind::SAVE => {
                json!({"type": {"name": "Goal Keeper"}, "goalkeeper": {"type": {"name": "Shot Saved"}}})
            }
            kind::CARD if !event.has(qualifier::RESCINDED) => match book(event, &mut restated) {
                Some(own) => own,
                None => continue,
            },
            kind::PLAYER_OFF => {
                let mut arrivals = later.filter(|on| on.kind == kind::PLAYER_ON && on.side == side);
                let is_his = |on: &&Event<'_>| {
                    on.qualifier(qualifier::RELATED_EVENT) == Some(event.node.text("event_id"))
                };
                let arrival = arrivals.clone().find(is_his).or_else(|| arrivals.next()).map(|on| on.player);
                json!({"type": {"name": "Substitution"}, "substitution": {"replacement": {"id": arrival}}})
            }
            other => {
                let Some((_, name)) = PLAIN.iter().find(|(own, _)| *own == other) else {
                    unused += u32::from(!IMPLIED.contains(&other));
                    continue;
                };
                named(name)
            }
        };
        is_kick_off_due |= event.kind == kind::GOAL;
        let own = &mut restated.push_mut((period, t, side, own)).3;
        own["id"] = event_id(side, event.node.text("event_id"));
        (own["player"], own["location"]) = (json!({"id": event.player}), json!(event.pos.map(on_grid)));
    }
    if unused > 0 {
        let kind = format!("{}: did not use events that a stream has no place for", input.name);
        recording.warnings.advise(&kind, None, || format!("{unused} of them"));
    }
    restated.sort_by_key(|&(period, t, ..)| (period, t));
    let mut owner = Side::Home;
    let timed = |(period, t, side, mut own): (u8, Millis, Side, Value)| {
        if ["Pass", "Shot", "Ball Recovery"].iter().any(|name| own["type"]["name"] == *name) {
            owner = side;
        }
        (own["team"], own["possession_team"]) = (team(side), team(owner));
        ((period, t), Node::from_json(own))
    };
    restated.into_iter().map(timed).collect()
}

fn named(name: &str) -> Value {
    json!({"type": {"name": name}})
}

/// Each team counts its own events.
fn event_id(side: Side, count: &str) -> Value {
    format!("{}-{count}", side.index()).into()
}

fn line_up(players: &[Listed], side: Side) -> Value {
    let starters = players.iter().filter(|player| player.side == side && player.position.is_some());
    let listed = |player: &Listed| json!({"player": {"id": player.id}, "position": {"id": player.position}});
    json!({"type": {"name": "Starting XI"}, "tactics": {"lineup": starters.map(listed).collect::<Vec<_>>()}})
}

/// The pass, and its receiver's taking it on to his next event.
fn pass(event: &Event<'_>, next: Option<&Event<'_>>, is_kick_off: bool) -> (Value, Vec<(Millis, Value)>) {
    let (start, end) = (event.pos.map(on_grid), event.point(qualifier::PASS_END).map(on_grid));
    let yards = start.zip(end).map_or(0.0, |(start, end)| start.distance(end));
    let flight_ms = ((300.0 + 1000.0 * yards / PASS_SPEED) as Millis)
        .min(next.map_or(Millis::MAX, |next| next.t - event.t));
    let is_offside = event.kind == kind::OFFSIDE_PASS;
    let receiver = next.filter(|next| {
        event.is_successful && !is_offside && next.side == event.side && next.player != event.player
    });
    // The offside player is under qualifier 7.
    let recipient = if is_offside { event.qualifier(7) } else { receiver.map(|next| next.player) };
    let pass = json!({
        "type": {"name": "Pass"},
        "duration": flight_ms as f64 / 1000.0,
        "pass": {
            "end_location": end,
            "recipient": {"id": recipient},
            "type": {"name": is_kick_off.then_some("Kick Off").or(event.word(&qualifier::RESTARTS))},
            "outcome": {"name": if is_offside { Some("Pass Offside") } else { (!event.is_successful).then_some("Incomplete") }},
            "height": {"name": qualifier::LOFTED.iter().any(|&id| event.has(id)).then_some("High Pass")},
            "body_part": body_part(event),
        },
    });
    let arrival = event.t + flight_ms;
    let carry = receiver.filter(|next| next.t > arrival && next.word(&qualifier::RESTARTS).is_none()).map(|next| {
        let (seconds, to) = ((next.t - arrival) as f64 / 1000.0, next.pos.map(on_grid));
        json!({"type": {"name": "Carry"}, "player": {"id": next.player}, "location": end, "duration": seconds, "carry": {"end_location": to}})
    });
    (pass, carry.map(|carry| (arrival, carry)).into_iter().collect())
}

fn shot(event: &Event<'_>) -> Value {
    let mouth = Vec2::new(100.0, event.number(qualifier::MOUTH_Y).unwrap_or(50.0) as f32);
    let stop = event.point(qualifier::STOPPED_AT).filter(|_| event.kind == kind::SAVED_SHOT);
    let is_blocked = event.has(qualifier::BLOCKED);
    let height = if is_blocked {
        0.0
    } else {
        event.number(qualifier::MOUTH_Z).unwrap_or(10.0) as f32 * YARDS_A_UNIT_OF_HEIGHT
    };
    let end = on_grid(stop.unwrap_or(mouth));
    let outcome = match event.kind {
        kind::GOAL => "Goal",
        kind::POST => "Post",
        kind::SAVED_SHOT if is_blocked => "Blocked",
        kind::SAVED_SHOT => "Saved",
        _ => "Off T",
    };
    json!({
        "type": {"name": "Shot"},
        "duration": event.pos.map(|pos| 0.05 + on_grid(pos).distance(end) / SHOT_SPEED),
        "shot": {
            "end_location": end.extend(height),
            "outcome": {"name": outcome},
            "type": {"name": event.word(&qualifier::RESTARTS).filter(|&name| name != "Corner")},
            "key_pass_id": event.qualifier(qualifier::RELATED_EVENT).map(|count| event_id(event.side, count)),
            "body_part": body_part(event),
        },
    })
}

fn body_part(event: &Event<'_>) -> Value {
    json!({"name": qualifier::HEADED.iter().any(|&id| event.has(id)).then_some("Head")})
}

/// Adds the card to the player's recent foul, or else returns an offence of its own.
fn book(card: &Event<'_>, earlier: &mut [(u8, Millis, Side, Value)]) -> Option<Value> {
    let shown = json!({"card": {"name": card.word(&qualifier::CARDS)}});
    let mut recent = earlier
        .iter_mut()
        .rev()
        .take(50)
        .filter(|(period, t, ..)| *period == card.period && card.t - t < MAX_CARD_DELAY_MS);
    match recent.find(|(.., own)| {
        own["type"]["name"] == "Foul Committed"
            && own["player"]["id"] == card.player
            && own.get("foul_committed").is_none()
    }) {
        Some((.., foul)) => {
            foul["foul_committed"] = shown;
            None
        }
        None => Some(json!({"type": {"name": "Bad Behaviour"}, "bad_behaviour": shown})),
    }
}

/// Both grids keep the markings at fixed places, so one is stretched onto the other between them.
fn on_grid(pos: Vec2) -> Vec2 {
    let stretch = |value: f32, marks: &[(f32, f32); 5]| {
        let from_edge = value.min(100.0 - value);
        let pair = marks.windows(2).find(|pair| from_edge <= pair[1].0).unwrap_or(&marks[3..]);
        let own = pair[0].1 + (from_edge - pair[0].0) * (pair[1].1 - pair[0].1) / (pair[1].0 - pair[0].0);
        if value <= 50.0 { own } else { 2.0 * marks[4].1 - own }
    };
    Vec2::new(stretch(pos.x, &ALONG), stretch(100.0 - pos.y, &ACROSS))
}
