//! Times, speeds and events in words.

use touchline_model::{Event, EventKind, PenaltyOutcome, Restart, Severity, Side, Timeline, printable};

const MAX_CHARS: usize = 240;

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

pub fn rate_label(rate: f64) -> String {
    format!("{}{}×", if rate < 0.0 { "−" } else { "" }, (rate.abs() * 100.0).round() / 100.0)
}

pub fn minutes_and_seconds(secs: f64) -> String {
    format!("{}:{:02}", secs as u64 / 60, secs as u64 % 60)
}

/// Text from outside, on one line and of a length that is cheap to lay out.
pub fn brief(text: &str) -> String {
    printable(&text.chars().take(MAX_CHARS).collect::<String>()).into_owned()
}

/// What happened, and to whom.
pub fn describe(timeline: &Timeline, event: &Event) -> (String, String) {
    use EventKind::*;
    let name =
        |id: &str| timeline.find(id).map_or_else(|| brief(id), |ix| brief(&timeline.person(ix).player.name));
    let actor = event.kind.actor().map(|id| name(id)).unwrap_or_default();
    let team =
        |id: &str| timeline.init().side_of_team(id).map(|side| brief(&timeline.init().team(side).name));
    let (what, who) = match &event.kind {
        Goal { .. } if is_disallowed(timeline, event) => ("Goal disallowed", actor),
        Goal { own_goal: true, .. } => ("Own goal", actor),
        Goal { .. } => ("Goal", actor),
        Shot { saved: Some(true), .. } => ("Shot saved", actor),
        Shot { .. } if timeline.is_on_target(event) => ("Shot on target", actor),
        Shot { .. } if timeline.is_blocked(event) => ("Shot blocked", actor),
        Shot { .. } => ("Shot", actor),
        Save { .. } => ("Save", actor),
        Pass { .. } if timeline.is_completed(event) == Some(false) => ("Failed pass", actor),
        Pass { to: Some(to), .. } => ("Pass", format!("{actor} to {}", name(to))),
        Pass { .. } => ("Pass", actor),
        Tackle { victim, .. } => ("Tackle", format!("{actor} on {}", name(victim))),
        Foul { severity: Severity::Yellow, .. } => ("Yellow card", actor),
        Foul { severity: Severity::Red, .. } => ("Red card", actor),
        Foul { .. } => ("Foul", actor),
        Offside { .. } => ("Offside", actor),
        Substitution { player_out, .. } => ("Substitution", format!("{actor} for {}", name(player_out))),
        Kickoff { team: id } => ("Kick-off", team(id).unwrap_or_default()),
        OutOfBounds { restart, .. } => {
            let awarded = side_of(timeline, event).map(|side| brief(&timeline.init().team(side).name));
            (restart_name(restart), awarded.unwrap_or_default())
        }
        PenaltyAttempt { outcome: PenaltyOutcome::Scored, .. } => ("Penalty scored", actor),
        PenaltyAttempt { outcome: PenaltyOutcome::Saved, .. } => ("Penalty saved", actor),
        PenaltyAttempt { .. } => ("Penalty missed", actor),
        ShootoutStart => ("Shoot-out", String::new()),
        ShootoutEnd { winner, .. } => ("Shoot-out won", team(winner).unwrap_or_default()),
        MatchEnd => ("Full time", String::new()),
        ScoreChange { home, away } => ("Score", format!("{home} – {away}")),
        Commentary { text, .. } => ("", brief(text)),
        PeriodStart { period } => return (timeline.pitch().periods.name(*period), String::new()),
        PeriodEnd { period } => return (timeline.pitch().periods.interval_name(*period), String::new()),
        _ => ("", actor),
    };
    (what.to_owned(), who)
}

/// Whether it is a goal that was later taken back.
pub fn is_disallowed(timeline: &Timeline, event: &Event) -> bool {
    timeline.goal_of(event).is_some_and(|goal| goal.disallowed_at.is_some())
}

/// The team that an event belongs to: the one credited with a goal, or awarded a restart.
pub fn side_of(timeline: &Timeline, event: &Event) -> Option<Side> {
    let of_actor = || timeline.person(timeline.find(event.kind.actor()?)?).side;
    match &event.kind {
        EventKind::Goal { team, .. } | EventKind::Kickoff { team } => {
            timeline.init().side_of_team(team).or_else(of_actor)
        }
        EventKind::OutOfBounds { .. } => of_actor().map(Side::opponent),
        _ => of_actor(),
    }
}

fn restart_name(restart: &Restart) -> &'static str {
    match restart {
        Restart::ThrowIn => "Throw-in",
        Restart::Corner => "Corner",
        Restart::GoalKick => "Goal kick",
        Restart::FreeKick => "Free kick",
        Restart::Penalty => "Penalty",
        Restart::Other(_) => "Out of play",
    }
}

#[cfg(test)]
mod tests {
    use touchline_model::testing;

    use super::*;

    #[test]
    fn a_goal_that_is_taken_back_is_listed_as_disallowed() {
        let goal =
            || EventKind::Goal { player: "H9".into(), team: "H".into(), assist: None, own_goal: false };
        let kinds = [goal(), EventKind::ScoreChange { home: 0, away: 0 }, goal()];
        let timeline =
            testing::timeline((0..).zip(kinds).map(|(minute, kind)| Event::new(minute * 60_000, kind)));
        let listed: Vec<_> = timeline.events().iter().map(|event| describe(&timeline, event).0).collect();
        assert_eq!(listed, ["Goal disallowed", "Score", "Goal"]);
    }
}
