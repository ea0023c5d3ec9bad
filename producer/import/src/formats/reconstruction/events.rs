//! The feed's events as the stream's.

use touchline_model::{Anim, EventKind, Id, PenaltyOutcome, Restart, Severity, ShootoutScore, Side};

use super::ball::OWN_GOAL_FLIGHT_MS;
use super::entry::{Entry, person};
use crate::recording::{Recording, SHOOTOUT, team_id};

pub fn translate(entries: &[Entry<'_>], recording: &mut Recording) {
    let (play, shootout) = entries.split_at(entries.partition_point(|entry| entry.period < SHOOTOUT));
    for index in 0..play.len() {
        translate_one(play, index, recording);
    }
    translate_shootout(shootout, recording);
}

fn player(entry: &Entry<'_>, recording: &mut Recording) -> Option<Id> {
    recording.roster.cite(entry.who?)
}

/// Stops at whatever lacks a player or a place.
fn translate_one(entries: &[Entry<'_>], index: usize, recording: &mut Recording) -> Option<()> {
    let entry = &entries[index];
    let Entry { node, period, t, end_t, side, .. } = *entry;
    let (actor, team) = (player(entry, recording)?, team_id(side));
    let nearby = &entries[index.saturating_sub(4)..entries.len().min(index + 5)];
    let rival = |kinds: &[&str]| {
        nearby
            .iter()
            .find(|other| other.side != side && kinds.contains(&other.kind) && other.t.abs_diff(t) < 500)
    };
    let pose = if entry.restart() == Some("Throw-in") {
        Some(Anim::Throw)
    } else {
        entry.is_header().then_some(Anim::Header)
    };
    announce_restart(&entries[..index], entry, recording);

    let kind = match entry.kind {
        "Pass" => {
            let outcome = node.text("pass.outcome.name");
            let recipient = recording.roster.cite_key(node.text("pass.recipient.id"));
            if let Some(player) = recipient.clone().filter(|_| outcome == "Pass Offside") {
                recording.happen(period, end_t, EventKind::Offside { player });
            }
            let success = outcome.is_empty();
            EventKind::Pass {
                from: actor,
                to: recipient.filter(|_| success),
                target: entry.end?.truncate(),
                success: Some(success),
            }
        }
        "Shot" => {
            if entry.is_goal() {
                let key_pass = node.text("shot.key_pass_id");
                let pass = entries[..index]
                    .iter()
                    .rev()
                    .take(50)
                    .find(|pass| !key_pass.is_empty() && pass.node.text("id") == key_pass);
                let assist = pass.and_then(|pass| player(pass, recording));
                recording.happen(
                    period,
                    end_t,
                    EventKind::Goal { player: actor.clone(), team, assist, own_goal: false },
                );
            }
            let outcome = node.text("shot.outcome.name");
            let on_target = ["Goal", "Saved", "Saved to Post"].contains(&outcome);
            EventKind::Shot {
                player: actor,
                target: entry.end?,
                on_target,
                saved: outcome.starts_with("Saved").then_some(true),
            }
        }
        "Own Goal Against" => {
            let goal = EventKind::Goal {
                player: actor,
                team: team_id(side.opponent()),
                assist: None,
                own_goal: true,
            };
            recording.happen(period, t + OWN_GOAL_FLIGHT_MS, goal);
            return Some(());
        }
        "Goal Keeper" if node.text("goalkeeper.type.name").contains("Save") => {
            EventKind::Save { keeper: actor }
        }
        "Duel" if node.text("duel.type.name") == "Tackle" => {
            let Some(victim) = rival(&["Dispossessed", "Dribble"]).and_then(|rival| player(rival, recording))
            else {
                recording.act(period, t, actor, "tackle");
                return Some(());
            };
            EventKind::Tackle {
                player: actor,
                victim,
                success: !node.text("duel.outcome.name").starts_with("Lost"),
            }
        }
        "Foul Committed" | "Bad Behaviour" => {
            let severity = match entry.card() {
                "" if entry.kind == "Bad Behaviour" => return None,
                "" => Severity::Soft,
                "Yellow Card" => Severity::Yellow,
                _ => Severity::Red,
            };
            EventKind::Foul {
                player: actor,
                victim: rival(&["Foul Won"]).and_then(|victim| player(victim, recording)),
                severity,
            }
        }
        "Offside" => EventKind::Offside { player: actor },
        "Substitution" => {
            let arrival = person(node.at("substitution.replacement"), side, None, recording)?;
            EventKind::Substitution { team, player_in: recording.roster.cite(arrival)?, player_out: actor }
        }
        // The other end of a pass or a foul.
        "Ball Receipt*" | "Foul Won" => return None,
        other => {
            recording.act(period, t, actor, other);
            return Some(());
        }
    };
    let happening = recording.happen(period, t, kind);
    happening.pose = pose;
    if entry.kind == "Shot" {
        happening
            .describe_shot(node.number("shot.statsbomb_xg"), node.text("shot.outcome.name") == "Blocked");
    }
    Some(())
}

/// A restart tells what became of the ball after the last touch before it.
fn announce_restart(before: &[Entry<'_>], entry: &Entry<'_>, recording: &mut Recording) -> Option<()> {
    let restart = match entry.restart()? {
        "Throw-in" => Restart::ThrowIn,
        "Corner" => Restart::Corner,
        "Goal Kick" => Restart::GoalKick,
        "Penalty" => Restart::Penalty,
        "Kick Off" => {
            recording.happen(entry.period, entry.t, EventKind::Kickoff { team: team_id(entry.side) });
            return Some(());
        }
        _ => return None,
    };
    let last = before.iter().rfind(|last| last.is_on_ball()).filter(|last| last.period == entry.period)?;
    let touched_by = player(last, recording);
    recording.happen(entry.period, last.end_t.min(entry.t), EventKind::OutOfBounds { touched_by, restart });
    Some(())
}

fn translate_shootout(entries: &[Entry<'_>], recording: &mut Recording) {
    let kicks: Vec<_> = entries.iter().filter(|entry| entry.kind == "Shot").collect();
    let Some(last) = kicks.last() else { return };
    recording.happen(SHOOTOUT, 0, EventKind::ShootoutStart);
    let mut score = [0, 0];
    for kick in &kicks {
        let Some(taker) = player(kick, recording) else { continue };
        let outcome = match kick.node.text("shot.outcome.name") {
            "Goal" => PenaltyOutcome::Scored,
            saved if saved.starts_with("Saved") => PenaltyOutcome::Saved,
            _ => PenaltyOutcome::Missed,
        };
        score[kick.side.index()] += u32::from(kick.is_goal());
        let keeper = entries
            .iter()
            .find(|other| other.kind == "Goal Keeper" && other.t >= kick.t && other.side != kick.side);
        let keeper = keeper.and_then(|keeper| player(keeper, recording));
        let attempt = EventKind::PenaltyAttempt {
            player: taker,
            team: team_id(kick.side),
            outcome,
            keeper,
            target: kick.end,
        };
        recording.happen(SHOOTOUT, kick.t, attempt);
    }
    let [home, away] = score;
    if home != away {
        let winner = team_id(if home > away { Side::Home } else { Side::Away });
        recording.happen(
            SHOOTOUT,
            last.end_t,
            EventKind::ShootoutEnd { winner, score: ShootoutScore { home, away } },
        );
    }
}
