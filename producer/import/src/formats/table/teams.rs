//! Which side each person plays for, from the table's labels, the user's word, or where he starts.

use glam::Vec2;
use touchline_model::Side;

use super::questions::Questions;
use super::tracks::{Class, Snapshot, Track, Tracks, mean};
use crate::error::{ImportError, Result};
use crate::recording::Recording;
use crate::{Choice, Setting, value};

/// With no ball, up to this many on the pitch are one team wearing sensors.
const MAX_ONE_TEAM: usize = 17;

/// What the table calls home and away, where it has names of its own for them.
#[derive(Default)]
pub struct Teams {
    names: [Option<String>; 2],
    /// The user said that the side which the table calls away is at home.
    are_swapped: bool,
    /// No label gave a team, so people who come later are placed by whom they replace.
    pub are_inferred: bool,
    /// Nothing has shown who plays for whom.
    pub are_unknown: bool,
}

impl Teams {
    pub fn of(
        tracks: &mut Tracks,
        snapshots: &[Snapshot],
        is_gps: bool,
        questions: &Questions,
        recording: &mut Recording,
    ) -> Result<Self> {
        let (mut teams, home) = (Self::default(), recording.options.home.clone());
        let has_ball = tracks.statuses.iter().any(|(_, status)| status.ball.is_some());
        let most_at_once = snapshots.iter().map(|snapshot| snapshot.players.len()).max().unwrap_or(0);
        let is_labelled = tracks.people.iter().any(|track| track.is_player() && !track.label.team.is_empty());
        let is_squad =
            !is_labelled && home.is_empty() && (is_gps || (!has_ball && most_at_once <= MAX_ONE_TEAM));
        if is_squad || matches!(&home[..], [word] if value::is_any(word, &["all"])) {
            players(tracks).for_each(|track| track.side = Some(Side::Home));
            recording.is_one_team = true;
            if home.is_empty() {
                questions.note(
                    recording,
                    "read as one team",
                    "if there are two, list the home players with --home ID,ID",
                );
            }
            return Ok(teams);
        }
        if is_labelled {
            teams.read_labels(tracks, snapshots, &home, questions, recording)?;
        } else if home.is_empty() {
            teams.are_inferred = true;
            teams.are_unknown = !split_by_first_frame(tracks, snapshots);
            let detail = "they were told apart by where they start; list the home players with --home ID,ID to be sure";
            questions.warn(recording, "the titles name no teams", detail);
        } else {
            teams.are_inferred = true;
        }
        if !home.is_empty() {
            follow_list(tracks, snapshots, &home, is_labelled);
            if players(tracks).all(|track| track.side != Some(Side::Home)) {
                let doubt =
                    format!("it has no team or player called {}; check --home", value::quoted(&home[0]));
                return Err(questions.ask(doubt, Vec::new()));
            }
        }
        recording.is_one_team = !has_ball
            && (is_gps || most_at_once <= MAX_ONE_TEAM)
            && players(tracks).all(|track| track.side == Some(Side::Home));
        Ok(teams)
    }

    pub fn side(&self, label: &str) -> Option<Side> {
        let is_called = |side: &Side| {
            self.names[side.index()].as_ref().is_some_and(|own| own.eq_ignore_ascii_case(label))
        };
        Side::BOTH
            .into_iter()
            .find(is_called)
            .or_else(|| value::side(label).map(|side| if self.are_swapped { side.opponent() } else { side }))
    }

    /// The two teams are those with the most positions. Any other is officials, damage, or a second match.
    fn read_labels(
        &mut self,
        tracks: &mut Tracks,
        snapshots: &[Snapshot],
        home: &[String],
        questions: &Questions,
        recording: &mut Recording,
    ) -> Result<()> {
        let (mut others, mut is_taken) = (Vec::<(String, usize)>::new(), [false; 2]);
        for Track { label, points, .. } in players(tracks).filter(|track| !track.label.team.is_empty()) {
            let known = others.iter().position(|(team, _)| team.eq_ignore_ascii_case(&label.team));
            match (value::side(&label.team), known) {
                (Some(side), _) => is_taken[side.index()] = true,
                (_, Some(index)) => others[index].1 += points.len(),
                _ if others.len() < 100 => others.push((label.team.clone(), points.len())),
                _ => {}
            }
        }
        if let ([word], [true, true]) = (home, is_taken) {
            self.are_swapped = value::side(word.trim()) == Some(Side::Away);
            if value::side(word.trim()).is_none() {
                let detail =
                    format!("its teams are called home and away, and neither {}", value::quoted(word));
                questions.warn(recording, "--home was ignored", detail);
            }
        }
        let free: Vec<_> = Side::BOTH.into_iter().filter(|side| !is_taken[side.index()]).collect();
        while others.len() > free.len() {
            let smallest = (0..others.len()).rev().min_by_key(|&index| others[index].1).unwrap_or(0);
            let (team, count) = others.remove(smallest);
            let is_in_it = |(track, _): &&(usize, Vec2)| tracks.people[*track].label.team == team;
            if snapshots.iter().any(|snapshot| snapshot.players.iter().filter(is_in_it).count() >= 5) {
                let doubt = format!(
                    "{} is a third team; label the rows home, away, ball and referee, or name another --column team=TITLE",
                    value::quoted(&team)
                );
                return Err(questions.ask(doubt, Vec::new()));
            }
            questions.warn(
                recording,
                "skipped rows of a third team",
                format!("{count} of {}", value::quoted(&team)),
            );
            players(tracks)
                .filter(|track| track.label.team.eq_ignore_ascii_case(&team))
                .for_each(|track| track.points.clear());
        }
        others.sort_by_key(|(team, _)| !is_listed(home, team));
        for (side, (team, _)) in free.into_iter().zip(others) {
            recording.team(side).call(
                &if value::number(&team).is_some() { format!("Team {team}") } else { team.clone() },
                "",
            );
            self.names[side.index()] = Some(team);
        }
        match &self.names {
            [Some(first), Some(_)] if home.is_empty() => {
                let kind = format!("took {} to be at home", value::quoted(first));
                recording.warnings.advise(&kind, None, || "it comes first; say otherwise with --home".into());
            }
            [Some(first), _] if !home.is_empty() && !is_listed(home, first) => return Ok(()),
            _ => {}
        }
        players(tracks).for_each(|track| track.side = self.side(&track.label.team));
        Ok(())
    }
}

fn players(tracks: &mut Tracks) -> impl Iterator<Item = &mut Track> {
    tracks.people.iter_mut().filter(|track| track.is_player())
}

fn is_listed(home: &[String], label: &str) -> bool {
    home.iter().any(|name| name.trim().eq_ignore_ascii_case(label))
}

/// Whoever is not listed is away. If the list has only starters, substitutes are left to be placed like any others.
fn follow_list(tracks: &mut Tracks, snapshots: &[Snapshot], home: &[String], is_labelled: bool) {
    let start = snapshots.first().map(|snapshot| snapshot.stamp);
    let is_late = |track: &Track| track.span().map(|(first, _)| first) > start;
    let lists_substitutes =
        tracks.people.iter().any(|track| is_listed(home, &track.label.id) && is_late(track));
    for track in players(tracks).filter(|track| track.label.team.is_empty()) {
        if is_listed(home, &track.label.id) {
            track.side = Some(Side::Home);
        } else if is_labelled || lists_substitutes || !is_late(track) {
            track.side = Some(Side::Away);
        }
    }
}

fn split_by_first_frame(tracks: &mut Tracks, snapshots: &[Snapshot]) -> bool {
    let Some(snapshot) = snapshots.iter().find(|snapshot| snapshot.players.len() == 22) else { return false };
    let along: Vec<_> = snapshot.players.iter().map(|(_, pos)| pos.x).collect();
    let Some(sides) = first_sides(&along, snapshot.ball.map(|ball| ball.x)) else { return false };
    for (&(track, _), side) in snapshot.players.iter().zip(sides) {
        tracks.people[track].side = Some(side);
    }
    true
}

/// The sides of the 22 players in a first frame, from their x in the order of their columns.
fn first_sides(along: &[f32], ball: Option<f32>) -> Option<Vec<Side>> {
    let mut sorted: [f32; 22] = along.try_into().ok()?;
    sorted.sort_by(f32::total_cmp);
    let is_with_first = |x: f32| (x < sorted[11]) == (along[0] < sorted[11]);
    let side = |is_home: bool| if is_home { Side::Home } else { Side::Away };
    // Columns in random order agree this well with the two ends of the pitch less than once in a hundred times.
    if !(3..=8).contains(&along[..11].iter().filter(|&&x| is_with_first(x)).count()) {
        // Stats Perform lists both keepers after all the outfield players.
        let has_keepers_last =
            along[20].min(along[21]) == sorted[0] && along[20].max(along[21]) == sorted[21];
        let is_home = |column| if has_keepers_last { column < 10 || column == 20 } else { column < 11 };
        return Some((0..22).map(|column| side(is_home(column))).collect());
    }
    // At a kick-off the ball is midway between the keepers, on the line between the teams.
    let (ball, extent) = (ball?, sorted[21] - sorted[0]);
    let is_midway = (ball - sorted[0].midpoint(sorted[21])).abs() < 0.08 * extent;
    let divides = sorted[10] < ball + 0.015 * extent && sorted[11] > ball - 0.015 * extent;
    (is_midway && divides).then(|| along.iter().map(|&x| side(is_with_first(x))).collect())
}

/// Offers the ways of splitting the fullest frame. Positions are in metres by now.
pub fn ask(tracks: &Tracks, snapshots: &[Snapshot], pitch: Vec2, questions: &Questions) -> ImportError {
    let doubt = "it does not say who plays for whom; list the home players with --home ID,ID, name a --column team=TITLE, or title the columns like home_7_x";
    let Some(snapshot) = snapshots.iter().rev().max_by_key(|snapshot| snapshot.players.len()) else {
        return questions.ask(doubt, Vec::new());
    };
    let (in_order, mut by_x) = (&snapshot.players, snapshot.players.clone());
    by_x.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
    let half = in_order.len().div_ceil(2);
    let ways = [
        ("the first half of them are at home", &in_order[..half]),
        ("those on the left are at home", &by_x[..half]),
        ("they are all one team", &in_order[..]),
    ];
    let choices = ways.map(|(label, home)| {
        let ids: Vec<_> = home.iter().map(|&(track, _)| tracks.people[track].label.id.as_str()).collect();
        let side = |player| Some(if home.contains(player) { Side::Home } else { Side::Away });
        let people = in_order.iter().map(|player| (side(player), player.1)).collect();
        Choice {
            label: label.into(),
            settings: vec![Setting::new(
                "home",
                if home.len() == in_order.len() { "all".into() } else { ids.join(",") },
            )],
            preview: Some(crate::Preview { pitch, ball: snapshot.ball, people }),
        }
    });
    questions.ask(doubt, choices.into())
}

/// A detector tells keepers by their kit, and so cannot tell their team. Each joins the one that stands nearer him.
pub fn place_keepers(tracks: &mut Tracks) {
    for index in 0..tracks.people.len() {
        let keeper = &tracks.people[index];
        if keeper.side.is_some() || keeper.label.class != Class::Keeper {
            continue;
        }
        let sampled = keeper.points.iter().step_by(keeper.points.len() / 20 + 1);
        let leads = sampled.filter_map(|point| {
            let players = tracks.snapshot(point.stamp).players;
            let [home, away] = Side::BOTH.map(|side| {
                mean(
                    players
                        .iter()
                        .filter(|(track, _)| tracks.people[*track].side == Some(side))
                        .map(|&(_, pos)| pos),
                )
            });
            Some((home?.x - away?.x) * point.pos.x.signum())
        });
        let lead = leads.reduce(|sum, lead| sum + lead);
        tracks.people[index].side = lead.map(|lead| if lead > 0.0 { Side::Home } else { Side::Away });
    }
}
