//! Each player's path through a period.
//!
//! A path is a smooth curve through knots: the places that events put him, and between those a knot every
//! second or so that heads for his place in the formation, as far as still lets him jog to his next event.

use std::collections::BTreeMap;

use glam::Vec2;
use touchline_model::{Millis, Side};

use super::ball::BallPath;
use super::entry::{Entry, person};
use super::formation::{Formation, Position};
use super::visible;
use crate::recording::{Placed, Recording, Who};

const KNOT_MS: Millis = 1200;
/// Metres a second: on the way to an event, keeping up with the formation, and at the very most.
const JOG: f32 = 3.6;
const RUN: f32 = 5.5;
const SPRINT: f32 = 9.5;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Source {
    Formation,
    Sighting,
    /// He has the ball there, so this is the last to give way.
    Touch,
}

#[derive(Clone, Copy)]
struct Knot {
    t: Millis,
    pos: Vec2,
    source: Source,
}

pub struct Path {
    pub who: Who,
    knots: Vec<Knot>,
}

/// Who is on the pitch, carried from one period to the next.
#[derive(Default)]
pub struct Squads(BTreeMap<Who, (Side, Position)>);

/// A player's time on the pitch in one period.
#[derive(Clone)]
struct Stint {
    side: Side,
    from: Millis,
    until: Millis,
    positions: Vec<(Millis, Position)>,
    known: Vec<Knot>,
}

impl Squads {
    pub fn paths(
        &mut self,
        entries: &[Entry<'_>],
        ball: &BallPath,
        end: Millis,
        recording: &mut Recording,
    ) -> Vec<Path> {
        let stint = |side, position, from| Stint {
            side,
            from,
            until: end + KNOT_MS,
            positions: vec![(from, position)],
            known: Vec::new(),
        };
        let mut stints: BTreeMap<_, _> =
            self.0.iter().map(|(&who, &(side, position))| (who, stint(side, position, 0))).collect();
        for entry in entries {
            let mut arrivals = Vec::new();
            for player in entry.node.at("tactics").all("lineup") {
                // A tactical shift may still list someone who has been sent off.
                let who = recording
                    .roster
                    .find(player.text("player.id"))
                    .filter(|who| entry.kind == "Starting XI" || self.0.contains_key(who));
                arrivals.extend(who.map(|who| (who, Position::from_id(player.number("position.id")))));
            }
            let is_leaving =
                entry.kind == "Substitution" || ["Red Card", "Second Yellow"].contains(&entry.card());
            if let Some(who) = entry.who.filter(|_| is_leaving)
                && let Some((_, position)) = self.0.remove(&who)
            {
                stints.entry(who).and_modify(|stint| stint.until = entry.t - 1);
                arrivals.extend(
                    person(entry.node.at("substitution.replacement"), entry.side, None, recording)
                        .map(|who| (who, position)),
                );
            }
            for (who, position) in arrivals {
                if self.0.insert(who, (entry.side, position)).is_none() {
                    recording.roster[who].play_at(position.name());
                }
                stints
                    .entry(who)
                    .or_insert_with(|| stint(entry.side, position, entry.t))
                    .positions
                    .push((entry.t, position));
            }
            for (who, knot) in sightings(entry, recording) {
                stints.entry(who).and_modify(|stint| stint.known.push(knot));
            }
        }
        let formation = Formation::new(entries, ball, recording.pitch);
        stints.retain(|_, stint| stint.from < stint.until);
        let paths = |stints: BTreeMap<Who, Stint>| -> Vec<_> {
            stints.into_iter().map(|(who, stint)| Path { who, knots: stint.knots(&formation) }).collect()
        };
        let guessed = paths(stints.clone());
        let seen = visible::identify(entries, &guessed, recording);
        for &(who, t, pos) in &seen {
            stints.entry(who).and_modify(|stint| stint.known.push(Knot { t, pos, source: Source::Sighting }));
        }
        if seen.is_empty() { guessed } else { paths(stints) }
    }
}

fn sightings(entry: &Entry<'_>, recording: &Recording) -> Vec<(Who, Knot)> {
    let source = if entry.is_on_ball() { Source::Touch } else { Source::Sighting };
    let mut sightings: Vec<_> = entry
        .who
        .zip(entry.pos)
        .map(|(who, pos)| (who, Knot { t: entry.t, pos, source }))
        .into_iter()
        .collect();
    if entry.kind == "Carry" {
        sightings.extend(
            entry
                .who
                .zip(entry.end)
                .map(|(who, end)| (who, Knot { t: entry.end_t, pos: end.truncate(), source })),
        );
    }
    sightings.extend(entry.node.at("shot").all("freeze_frame").filter_map(|other| {
        let pos = entry.place(other, "location", recording.pitch)?.truncate();
        Some((
            recording.roster.find(other.text("player.id"))?,
            Knot { t: entry.t, pos, source: Source::Sighting },
        ))
    }));
    sightings
}

impl Stint {
    /// The known places, less those that he could not have reached in time.
    fn consistent(&mut self) -> Vec<Knot> {
        self.known.sort_by_key(|knot| knot.t);
        let mut kept: Vec<Knot> = Vec::new();
        for &knot in self.known.iter().filter(|knot| (self.from..=self.until).contains(&knot.t)) {
            let clashes = |last: &Knot| {
                last.t == knot.t || last.pos.distance(knot.pos) > SPRINT * (knot.t - last.t) as f32 / 1000.0
            };
            while kept.pop_if(|last| clashes(last) && last.source < knot.source).is_some() {}
            match kept.last_mut().filter(|last| clashes(last)) {
                // He gets as near as he can.
                Some(last) if knot.source == Source::Touch && knot.t > last.t => {
                    let pos = last.pos.move_towards(knot.pos, SPRINT * (knot.t - last.t) as f32 / 1000.0);
                    kept.push(Knot { pos, source: Source::Formation, ..knot });
                }
                Some(_) => {}
                None => kept.push(knot),
            }
        }
        kept
    }

    fn knots(mut self, formation: &Formation<'_>) -> Vec<Knot> {
        let known = self.consistent();
        let mut knots: Vec<Knot> = Vec::new();
        for next in known.into_iter().map(Some).chain([None]) {
            let (start, goal_t) =
                (knots.last().map_or(self.from, |last| last.t), next.map_or(self.until, |next| next.t));
            let steps = ((goal_t - start) / KNOT_MS).max(1);
            // With the ball at both ends of a short spell, he is carrying it.
            let is_carrying = knots.last().zip(next).is_some_and(|(last, next)| {
                last.source == Source::Touch && next.source == Source::Touch && next.t - last.t < 6000
            });
            let fillers = Millis::from(!knots.is_empty())..steps + Millis::from(next.is_none());
            for t in fillers.filter(|_| !is_carrying).map(|step| start + (goal_t - start) * step / steps) {
                let (_, position) =
                    *self.positions.iter().rfind(|(from, _)| *from <= t).unwrap_or(&self.positions[0]);
                let mut pos = formation.place(self.side, position, t);
                let within = |next: Knot, speed: f32, pos| {
                    next.pos.move_towards(pos, speed * (next.t - t) as f32 / 1000.0)
                };
                pos = next.map_or(pos, |next| within(next, JOG, pos));
                if let Some(last) = knots.last() {
                    let seconds = (t - last.t) as f32 / 1000.0;
                    // Someone who has just played the ball does not turn and sprint off.
                    let speed = if last.source == Source::Formation { RUN } else { JOG };
                    pos = last.pos.move_towards(pos, speed * seconds);
                    let needed = next
                        .map_or(0.0, |next| last.pos.distance(next.pos) * 1000.0 / (next.t - last.t) as f32);
                    pos = next.map_or(pos, |next| within(next, needed.max(JOG), pos));
                }
                knots.push(Knot { t, pos, source: Source::Formation });
            }
            knots.extend(next);
        }
        knots.dedup_by_key(|knot| knot.t);
        knots
    }
}

impl Path {
    /// Where he is at `t`, if on the pitch. That is known only within `slack` of an event.
    pub fn at(&self, t: Millis, slack: Millis) -> Option<Placed> {
        let index = self.knots.partition_point(|knot| knot.t <= t).checked_sub(1)?;
        let (from, to) = (self.knots[index], *self.knots.get(index + 1)?);
        let (span, share) = ((to.t - from.t) as f32, (t - from.t) as f32 / (to.t - from.t) as f32);
        // A cubic Hermite curve. No tangent is faster than the slower of its two legs, so nobody overshoots.
        let leg = |index: usize| {
            Some(
                (self.knots.get(index + 1)?.pos - self.knots[index].pos)
                    / (self.knots[index + 1].t - self.knots[index].t) as f32,
            )
        };
        let own = (to.pos - from.pos) / span;
        let tangent = |other: Option<Vec2>| {
            other.map_or(own, |other| {
                own.midpoint(other).clamp_length_max(1.5 * own.length().min(other.length()))
            })
        };
        let (leaving, arriving) = (tangent(index.checked_sub(1).and_then(leg)), tangent(leg(index + 1)));
        let bend =
            ((leaving - own) * (1.0 - share) - (arriving - own) * share) * span * share * (1.0 - share);
        let is_known =
            [from, to].iter().any(|knot| knot.source != Source::Formation && (knot.t - t).abs() <= slack);
        Some(Placed { who: self.who, pos: from.pos.lerp(to.pos, share) + bend, estimated: !is_known })
    }
}
