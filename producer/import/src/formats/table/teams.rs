//! Who a table's labels mean, and which side they play for.

use glam::Vec2;
use touchline_model::Side;

use super::columns::{Long, Wide};
use super::side_in;
use crate::error::{Damage, Result};
use crate::input::Input;
use crate::input::table::Row;
use crate::recording::{Recording, Who};
use crate::value;

const OFFICIALS: &[&str] = &["referee", "referees", "ref", "official", "officials"];

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Ball,
    Person(Who),
    /// A wide table's player whose title names no team, until he first appears.
    Unplaced,
    Ignored,
}

#[derive(Default)]
pub struct Teams {
    /// What the table calls home and away, where it has names of its own for them.
    labels: [Option<String>; 2],
    is_named_outright: [bool; 2],
    /// The user's word on the home team: its name, or its players' ids.
    home: Vec<String>,
    /// Teams after the second, and how many players each had.
    surplus: Vec<(String, u32)>,
    /// Sides in possession that were no team when read. A long table may name the team a few rows on.
    strange_owners: Vec<String>,
    is_placed_by_halves: bool,
    cannot_place: bool,
}

impl Teams {
    pub fn new(home: &[String]) -> Self {
        Self { home: home.to_vec(), ..Self::default() }
    }

    /// The side of a team or player, if the user has named the home team.
    fn told_side(&self, label: &str) -> Option<Side> {
        let is_home = self.home.iter().any(|name| name.trim().eq_ignore_ascii_case(label));
        (!self.home.is_empty()).then_some(if is_home { Side::Home } else { Side::Away })
    }

    pub fn in_possession(&mut self, label: &str) -> Option<Side> {
        let label = label.strip_suffix(".0").unwrap_or(label);
        let side = self.known_side(label);
        let owners = &mut self.strange_owners;
        if side.is_none() && owners.len() < 8 && !owners.iter().any(|owner| owner == label) {
            owners.push(label.to_owned());
        }
        side
    }

    fn known_side(&self, label: &str) -> Option<Side> {
        let is_called = |side: &Side| {
            self.labels[side.index()].as_ref().is_some_and(|own| own.eq_ignore_ascii_case(label))
        };
        Side::BOTH.into_iter().find(is_called).or_else(|| value::side(label))
    }

    fn side(&mut self, label: &str) -> Option<Side> {
        if let Some(side) = self.known_side(label) {
            self.is_named_outright[side.index()] |= self.labels[side.index()].is_none();
            return Some(side);
        }
        let is_free =
            |side: &Side| self.labels[side.index()].is_none() && !self.is_named_outright[side.index()];
        let told = self.told_side(label);
        let free = Side::BOTH.into_iter().filter(|&side| told.is_none_or(|told| told == side)).find(is_free);
        match free {
            Some(side) => self.labels[side.index()] = Some(label.to_owned()),
            None => match self.surplus.iter().position(|(known, _)| known == label) {
                Some(index) => self.surplus[index].1 += 1,
                None if self.surplus.len() < 100 => self.surplus.push((label.to_owned(), 1)),
                None => {}
            },
        }
        free
    }

    pub fn of_row(
        &mut self,
        long: &Long,
        row: &Row<'_>,
        recording: &mut Recording,
    ) -> Result<Subject, Damage> {
        // pandas writes ids as 7.0 once a column has a gap.
        let [team, player] =
            [row.text(long.team), row.text(long.player)].map(|id| id.strip_suffix(".0").unwrap_or(id));
        let is_called = |words: &[&str]| {
            [team, player, row.text(long.kind), row.text(long.name)]
                .iter()
                .any(|text| value::is_any(text, words))
        };
        let has_no_id = player.is_empty() || value::number(player).is_some_and(|id| id <= 0.0);
        if is_called(&["ball", "football"]) || (team.is_empty() && has_no_id) {
            return Ok(Subject::Ball);
        }
        if is_called(OFFICIALS) {
            return Ok(Subject::Person(recording.roster.identify(None, &format!("official_{player}"), None)));
        }
        let side = if team.is_empty() {
            Some(
                side_in(player)
                    .or(self.told_side(player))
                    .ok_or("it names no team; list the home players with --home")?,
            )
        } else {
            self.side(team)
        };
        let Some(side) = side else { return Ok(Subject::Ignored) };
        if player.is_empty() {
            return Err("it names no player".into());
        }
        let shirt = value::shirt(row.number(long.shirt)?).or_else(|| shirt_in(player));
        let is_a_name = !player.contains(|c: char| c.is_ascii_digit());
        let name = Some(row.text(long.name)).filter(|name| !name.is_empty()).unwrap_or(if is_a_name {
            player
        } else {
            ""
        });
        // Both teams have a 7, so a bare shirt number is no id.
        let is_bare_shirt =
            value::number(player).is_some_and(|id| value::shirt(Some(id)) == shirt && shirt.is_some());
        let who = match shirt.filter(|_| is_bare_shirt) {
            Some(shirt) => recording.roster.by_shirt(Some(side), shirt),
            None => recording.roster.list(Some(side), player, shirt, name, ""),
        };
        recording.roster[who].name = name.to_owned();
        recording.roster[who].play_at(row.text(long.position));
        Ok(Subject::Person(who))
    }

    pub fn of_columns(&mut self, wide: &[Wide], recording: &mut Recording) -> Vec<Subject> {
        let prefix = |label: &str| {
            label
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .trim_end_matches(['_', ' ', '-', '.'])
                .to_owned()
        };
        let is_ball = |label: &str| value::is_any(label, &["ball"]);
        let is_official = |label: &str| value::is_any(&prefix(label), OFFICIALS);
        let players =
            wide.iter().map(|columns| &columns.label).filter(|label| !is_ball(label) && !is_official(label));
        let mut prefixes: Vec<_> = players.map(|label| prefix(label).to_lowercase()).collect();
        prefixes.sort();
        prefixes.dedup();
        let subjects = wide.iter().map(|Wide { label, .. }| {
            let named = label.split(['_', ' ']).next().filter(|word| word.len() > 1).and_then(side_in);
            let side = match named {
                _ if is_ball(label) => return Subject::Ball,
                _ if is_official(label) => None,
                _ if prefixes.len() == 2 => self.side(&prefix(label)),
                Some(side) => Some(side),
                None if self.home.is_empty() => return Subject::Unplaced,
                None => self.told_side(label),
            };
            let key = if named.is_some() && shirt_in(label).is_some() { "" } else { label };
            Subject::Person(recording.roster.list(side, key, shirt_in(label), "", ""))
        });
        subjects.collect()
    }

    /// Gives sides to players whose titles name no team, as in kloppy's export of most providers: at kick-off
    /// by the half they stand in, and later by which side is a player short.
    pub fn place_newcomers(
        &mut self,
        wide: &[Wide],
        subjects: &mut [Subject],
        positions: &[Option<Vec2>],
        recording: &mut Recording,
    ) {
        let is_new = |index: &usize| subjects[*index] == Subject::Unplaced;
        let newcomers: Vec<_> =
            (0..wide.len()).filter(is_new).filter_map(|index| Some((index, positions[index]?.x))).collect();
        if newcomers.is_empty() || self.cannot_place {
            return;
        }
        let mut counts = [0; 2];
        for (subject, _) in subjects.iter().zip(positions).filter(|(_, pos)| pos.is_some()) {
            if let Subject::Person(who) = *subject
                && let Some(side) = recording.roster[who].side
            {
                counts[side.index()] += 1;
            }
        }
        let mut sides = Vec::new();
        if counts == [0; 2] {
            let ball = subjects
                .iter()
                .zip(positions)
                .find(|(subject, _)| **subject == Subject::Ball)
                .and_then(|(_, pos)| *pos);
            let along: Vec<_> = newcomers.iter().map(|&(_, x)| x).collect();
            sides = first_sides(&along, ball.map(|ball| ball.x)).unwrap_or_default();
            (self.is_placed_by_halves, self.cannot_place) = (true, sides.is_empty());
        }
        for (place, (index, _)) in newcomers.into_iter().enumerate() {
            let side = sides.get(place).copied().unwrap_or(if counts[0] <= counts[1] {
                Side::Home
            } else {
                Side::Away
            });
            counts[side.index()] += 1;
            subjects[index] =
                Subject::Person(recording.roster.list(Some(side), &wide[index].label, None, "", ""));
        }
    }

    pub fn finish(&self, input: &Input, recording: &mut Recording) -> Result<()> {
        if self.cannot_place {
            return Err(input.unusable(
                "its titles do not say who plays for whom; list the home players with --home ID,ID, or name the columns like home_7_x",
            ));
        }
        if !self.home.is_empty()
            && recording.roster.people.iter().all(|person| person.side != Some(Side::Home))
        {
            return Err(input.unusable(format!(
                "it has no team or player called {}; check --home",
                value::quoted(&self.home[0])
            )));
        }
        if self.is_placed_by_halves {
            let detail = || {
                "they were told apart by where they start; list the home players with --home ID,ID to be sure"
                    .into()
            };
            recording.warnings.add(&format!("{}: the titles name no teams", input.name), None, detail);
        }
        for owner in &self.strange_owners {
            recording.understood("side in possession", owner, self.known_side(owner));
        }
        for (label, players) in &self.surplus {
            // A few stray labels are damage or officials. A whole team means that the wrong two were taken.
            if *players >= 5 {
                return Err(input.unusable(format!(
                    "{} is a third team; label the rows home, away, ball and referee",
                    value::quoted(label)
                )));
            }
            recording
                .warnings
                .add(&format!("{}: skipped rows of a third team", input.name), None, || value::quoted(label));
        }
        for (side, label) in Side::BOTH.into_iter().zip(&self.labels) {
            let Some(label) = label else { continue };
            recording.team(side).call(
                &if value::number(label).is_some() { format!("Team {label}") } else { label.clone() },
                "",
            );
        }
        if let [Some(home), Some(_)] = &self.labels
            && self.home.is_empty()
        {
            recording.warnings.advise(&format!("took {} to be at home", value::quoted(home)), None, || {
                "it comes first; say otherwise with --home".into()
            });
        }
        Ok(())
    }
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

/// Longer numbers at the end of a label are ids.
fn shirt_in(label: &str) -> Option<u16> {
    value::trailing_shirt(label).filter(|&shirt| shirt < 100)
}
