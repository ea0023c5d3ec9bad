//! Sportec's events. They are timed by a clock of their own, so each half is aligned on its kick-off.

use glam::Vec2;
use touchline_model::{Anim, EventKind, Id, Millis, Restart, Severity, Side};

use super::goal_mouth;
use super::sportec::period_called;
use crate::error::Result;
use crate::input::Input;
use crate::input::tree::{ABSENT, Node};
use crate::limits::{Limit, MAX_EVENTS};
use crate::recording::{Recording, team_id};
use crate::value;

struct Entry<'a> {
    event: &'a Node,
    /// The element that names the event's type.
    action: &'a Node,
    wall_ms: Millis,
    pos: Option<Vec2>,
}

pub fn read(input: &Input, recording: &mut Recording) -> Result<()> {
    let tree = input.tree()?;
    let (events, mut entries) = (tree.find_all("Event"), Vec::new());
    if events.len() > MAX_EVENTS {
        return Err(input.over(Limit::Events));
    }
    for event in events {
        let action = event.elements().next().unwrap_or(&ABSENT);
        let pos = event.point("X-Position", "Y-Position").map(|pos| pos - recording.pitch / 2.0);
        match value::date_time(event.text("EventTime")) {
            _ if action.is("Delete") => {}
            Some(time) => entries.push(Entry { event, action, wall_ms: time.timestamp_millis(), pos }),
            None => recording.warnings.add(
                &format!("{}: skipped an event with no time", input.name),
                None,
                || event.text("EventId").to_owned(),
            ),
        }
    }
    entries.sort_by_key(|entry| entry.wall_ms);
    let opens_period = |entry: &Entry<'_>| {
        let is_kickoff = entry.action.is("KickOff") || entry.action.is("KickoffWhistle");
        Some((period_called(entry.action.text("GameSection")).filter(|_| is_kickoff)?, entry.wall_ms))
    };
    // An excerpt may lack its kick-off; the match information has the first.
    let announced = recording.kick_off.map(|time| (1, time.timestamp_millis()));
    let Some(mut half) =
        entries.iter().find_map(opens_period).filter(|&(period, _)| period == 1).or(announced)
    else {
        recording.warnings.add(&format!("skipped {}", input.name), None, || {
            "it has no kick-off to align its clock on".into()
        });
        return Ok(());
    };
    let mut is_over = false;
    for (index, entry) in entries.iter().enumerate() {
        if let Some(next) = opens_period(entry) {
            (half, is_over) = (next, false);
        }
        // What happens in an interval takes effect as the next period starts.
        let upcoming = if is_over { entries[index..].iter().find_map(opens_period) } else { None };
        let (period, kickoff_ms) = upcoming.unwrap_or(half);
        let t = recording.period_starts[&period] + (entry.wall_ms - kickoff_ms).max(0);
        if !is_over || entry.action.is("Substitution") || entry.action.is("Caution") {
            Translation { entry, after: &entries[index + 1..], period, t, recording }.run();
        }
        is_over |= entry.action.is("FinalWhistle");
    }
    (recording.knows_goals, recording.has_loose_event_times) = (true, true);
    Ok(())
}

struct Translation<'a> {
    entry: &'a Entry<'a>,
    after: &'a [Entry<'a>],
    period: u8,
    t: Millis,
    recording: &'a mut Recording,
}

impl Translation<'_> {
    fn player(&mut self, node: &Node, key: &str) -> Option<Id> {
        self.recording.roster.cite_key(node.text(key))
    }

    fn side(&self, player: &Id) -> Side {
        self.recording.roster.side_of(player).unwrap_or(Side::Home)
    }

    fn happen(&mut self, delay_ms: Millis, kind: EventKind, pose: Option<Anim>) {
        self.recording.happen(self.period, self.t + delay_ms, kind).pose = pose;
    }

    /// Stops at whatever names nobody on the team sheets.
    fn run(&mut self) -> Option<()> {
        let (event, action) = (self.entry.event, self.entry.action);
        self.restart();
        if let shot = event.find("ShotAtGoal")
            && shot.exists()
        {
            return self.shot(shot);
        }
        if let play = event.find("Play")
            && play.exists()
        {
            return self.pass(play);
        }
        let kind = match action.name.as_str() {
            "OwnGoal" => {
                let player = self.player(action, "Player")?;
                EventKind::Goal {
                    team: team_id(self.side(&player).opponent()),
                    player,
                    assist: None,
                    own_goal: true,
                }
            }
            "TacklingGame" if action.text("Type") != "air" && action.text("WinnerResult") != "fouled" => {
                let (winner, loser) = (self.player(action, "Winner")?, self.player(action, "Loser")?);
                let success = action.text("WinnerRole") != "withBallControl";
                let (player, victim) = if success { (winner, loser) } else { (loser, winner) };
                EventKind::Tackle { player, victim, success }
            }
            "Foul" => EventKind::Foul {
                player: self.player(action, "Fouler")?,
                victim: self.player(action, "Fouled"),
                severity: Severity::Soft,
            },
            "Caution" => {
                let card =
                    if action.text("CardColor") == "yellow" { Severity::Yellow } else { Severity::Red };
                let player = self.player(action, "Player")?;
                self.recording.book(self.period, self.t, player, card);
                return Some(());
            }
            "Offside" => EventKind::Offside { player: self.player(action, "Player")? },
            "Substitution" => {
                let (player_in, player_out) =
                    (self.player(action, "PlayerIn")?, self.player(action, "PlayerOut")?);
                EventKind::Substitution { team: team_id(self.side(&player_in)), player_in, player_out }
            }
            other => {
                let word = match (other, action.text("Type")) {
                    ("BallClaiming", "InterceptedBall") => "interception",
                    ("BallClaiming", "BallClaimed") => "recovery",
                    ("TacklingGame", "air") => "aerial",
                    _ => other,
                };
                let player = self.player(action, "Player").or_else(|| self.player(action, "Winner"))?;
                self.recording.act(self.period, self.t, player, word);
                return Some(());
            }
        };
        self.happen(0, kind, None);
        Some(())
    }

    /// A restart says when the referee gave it, which is when the ball went out.
    fn restart(&mut self) -> Option<()> {
        let restart = match self.entry.action.name.as_str() {
            "ThrowIn" => Restart::ThrowIn,
            "CornerKick" => Restart::Corner,
            "GoalKick" => Restart::GoalKick,
            "Penalty" => Restart::Penalty,
            _ => return None,
        };
        let given = value::date_time(self.entry.action.text("DecisionTimestamp"))?.timestamp_millis()
            - self.entry.wall_ms;
        (-300_000..=0)
            .contains(&given)
            .then(|| self.happen(given, EventKind::OutOfBounds { touched_by: None, restart }, None))
    }

    fn pass(&mut self, play: &Node) -> Option<()> {
        let from = self.player(play, "Player")?;
        if self.entry.action.is("KickOff") {
            self.happen(0, EventKind::Kickoff { team: team_id(self.side(&from)) }, None);
        }
        let success = play.text("Evaluation").starts_with("success");
        let to = self.player(play, "Recipient").filter(|_| success);
        // A pass has no end of its own: take where the next thing happened.
        let target = self.after.iter().take(4).find_map(|next| next.pos).or(self.entry.pos)?;
        let pose = self.entry.action.is("ThrowIn").then_some(Anim::Throw);
        self.happen(0, EventKind::Pass { from, to, target, success: Some(success) }, pose);
        Some(())
    }

    fn shot(&mut self, shot: &Node) -> Option<()> {
        let player = self.player(shot, "Player")?;
        let (is_goal, save) = (shot.find("SuccessfulShot").exists(), shot.find("SavedShot"));
        let on_target = is_goal || save.exists();
        let (target, flight_ms) =
            goal_mouth(self.entry.pos.unwrap_or_default(), on_target, self.recording.pitch);
        let kind = EventKind::Shot {
            player: player.clone(),
            target,
            on_target,
            saved: save.exists().then_some(true),
        };
        let happening = self.recording.happen(self.period, self.t, kind);
        happening.pose = (shot.text("TypeOfShot") == "head").then_some(Anim::Header);
        happening.describe_shot(shot.number("xG"), shot.find("BlockedShot").exists());
        let outcome = if is_goal {
            let assist = self.player(shot.find("SuccessfulShot"), "Assist");
            EventKind::Goal { team: team_id(self.side(&player)), player, assist, own_goal: false }
        } else {
            // The keeper named is sometimes the shooter's own.
            EventKind::Save {
                keeper: self
                    .player(save, "GoalKeeper")
                    .filter(|keeper| self.side(keeper) != self.side(&player))?,
            }
        };
        self.happen(flight_ms, outcome, None);
        Some(())
    }
}
