//! Whom a row's cells, a column's title or a file's name stand for.

use touchline_model::Side;

use super::columns::{Columns, Pair};
use super::tracks::{Class, Label};
use crate::error::Damage;
use crate::input::table::{Row, Table};
use crate::{Column, value};

const OFFICIALS: &[&str] =
    &["referee", "referees", "ref", "official", "officials", "main referee", "side referee"];
const BALLS: &[&str] = &["ball", "balls", "football", "sports ball"];

pub enum Subject {
    Ball,
    Person(Label),
    /// A detection that the tracker gave no id, or one of something else.
    Unknown,
}

pub struct Labeller {
    /// Who the rows are, in a file of one player.
    own_id: String,
    /// What a detector's class numbers mean.
    classes: &'static [(&'static str, &'static str)],
}

impl Labeller {
    pub fn new(table: &Table<'_>, columns: &Columns, stem: &str) -> Self {
        // GPSports names the player above the titles.
        let above = table.rows_above().into_iter().find(|row| value::is_any(&row[0], &["player", "athlete"]));
        let named = above.and_then(|row| Some(row.get(1)?.trim_matches([':', ' ']).to_owned()));
        let count = |class: &str| {
            table
                .head_rows()
                .filter(|row| {
                    columns[Column::Class].and_then(|own| row.get(own)).is_some_and(|own| own == class)
                })
                .count()
        };
        let classes: &[_] = match ["0", "2"].map(count) {
            [0, 0] => &[],
            // roboflow/sports, and otherwise COCO.
            [zeros, twos] if twos > zeros => &[("0", "ball"), ("1", "goalkeeper"), ("3", "referee")],
            _ => &[("32", "ball")],
        };
        Self { own_id: named.filter(|name| !name.is_empty()).unwrap_or_else(|| stem.to_owned()), classes }
    }

    /// `offset` is one of [`Columns::repeats`].
    pub fn of_row(&self, columns: &Columns, row: &Row<'_>, offset: usize) -> Result<Subject, Damage> {
        let cell = |role| plain_id(row.text(columns[role].map(|column| column + offset)));
        let [team, id, name, class] = [Column::Team, Column::Player, Column::Name, Column::Class].map(cell);
        let team = if value::is_any(team, &["-1", "unknown", "unassigned"]) { "" } else { team };
        let class = self.classes.iter().find(|(number, _)| *number == class).map_or(class, |(_, word)| word);
        let id = if columns[Column::Player].is_some() { id } else { &self.own_id };
        let is_called = |words| [team, id, class, name].iter().any(|text| value::is_any(text, words));
        let has_no_id = id.is_empty() || value::number(id).is_some_and(|id| id < 0.0);
        let is_nobody =
            team.is_empty() && class.is_empty() && (has_no_id || (id == "0" && !columns.has_track_ids));
        let is_ball_file = columns[Column::Player].is_none() && words(id).any(|word| word == "ball");
        if is_called(BALLS) || is_nobody || is_ball_file {
            return Ok(Subject::Ball);
        } else if is_called(OFFICIALS) {
            return Ok(Subject::Person(Label {
                id: id.to_owned(),
                class: Class::Official,
                ..Label::default()
            }));
        } else if has_no_id && columns.is_from_video {
            return Ok(Subject::Unknown);
        } else if id.is_empty() {
            return Err("it names no player".into());
        }
        let number = row.number(columns[Column::Number].map(|column| column + offset))?;
        let shirt = value::shirt(number).or_else(|| shirt_in(id));
        let is_a_name = !id.contains(|c: char| c.is_ascii_digit());
        let named_side = side_in(id).filter(|_| team.is_empty()).map(Side::name);
        Ok(Subject::Person(Label {
            estimate_bit: 0,
            team: named_side.unwrap_or(team).to_owned(),
            id: id.to_owned(),
            name: if name.is_empty() && is_a_name { id } else { name }.to_owned(),
            shirt,
            position: cell(Column::Position).to_owned(),
            class: if value::is_any(class, &["goalkeeper", "gk", "keeper"]) {
                Class::Keeper
            } else {
                Class::Player
            },
            // Both teams have a 7, so a bare shirt number is no id.
            is_shirt_only: shirt.is_some() && value::shirt(value::number(id)) == shirt,
        }))
    }
}

pub fn of_titles(people: &[Pair]) -> Vec<Label> {
    let prefix = |label: &str| {
        label.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(['_', ' ', '-', '.']).to_owned()
    };
    let is_official = |label: &str| value::is_any(&prefix(label), OFFICIALS);
    let players = people.iter().filter(|pair| !is_official(&pair.label));
    let mut prefixes: Vec<_> = players.map(|pair| prefix(&pair.label).to_lowercase()).collect();
    prefixes.sort();
    prefixes.dedup();
    let label = |Pair { label, .. }: &Pair| {
        let named = label.split(['_', ' ']).next().filter(|word| word.len() > 1).and_then(side_in);
        let team = match named {
            _ if is_official(label) => String::new(),
            _ if prefixes.len() == 2 => prefix(label),
            named => named.map(Side::name).unwrap_or_default().to_owned(),
        };
        Label {
            team,
            id: label.clone(),
            shirt: shirt_in(label),
            class: if is_official(label) { Class::Official } else { Class::Player },
            is_shirt_only: named.is_some() && shirt_in(label).is_some(),
            ..Label::default()
        }
    };
    people.iter().map(label).collect()
}

/// `home` or `away`, if a file's name says just one of them.
pub fn team_in_name(name: &str) -> Option<&'static str> {
    let mut named = ["home", "away"].into_iter().filter(|side| words(name).any(|word| word == *side));
    named.next().filter(|_| named.next().is_none())
}

/// The period in a file's name: `first_half`, `half2`, `2nd`; and for a file of several players `H1` or `p2`.
pub fn period_in_name(name: &str, has_several_players: bool) -> Option<u8> {
    let words: Vec<_> = words(name).collect();
    let is_period = |word: &str| {
        value::is_any(word, &["half", "period", "halftime"])
            || (has_several_players && value::is_any(word, &["h", "p", "part"]))
    };
    let number = words.windows(2).find_map(|pair| match [pair[0].as_str(), pair[1].as_str()] {
        [word, number] if is_period(word) && number.len() == 1 => value::number(number),
        [number, word]
            if (is_period(word) || word == "st" || word == "nd")
                && (number.len() == 1 || number.parse::<u64>().is_err()) =>
        {
            value::period_named(number)
        }
        _ => None,
    });
    value::period(number?).ok()
}

/// A name's runs of letters and of digits, in lower case. `firstHalf2` is three.
fn words(name: &str) -> impl Iterator<Item = String> {
    let letters: Vec<char> = name.chars().collect();
    let continues = |a: &char, b: &char| {
        (a.is_numeric() && b.is_numeric())
            || (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
    };
    let runs = letters.chunk_by(continues).filter(|run| run[0].is_alphanumeric());
    runs.map(|run| String::from_iter(run).to_lowercase()).collect::<Vec<_>>().into_iter()
}

/// pandas writes ids as 7.0 once a column has a gap.
pub fn plain_id(id: &str) -> &str {
    id.strip_suffix(".0").or(id.strip_suffix(",0")).unwrap_or(id)
}

/// The side that a label such as `home_7`, `Away 11` or `H7` starts with.
fn side_in(label: &str) -> Option<Side> {
    let (word, rest) = label.split_at(label.find(|c: char| !c.is_alphabetic()).unwrap_or(label.len()));
    // One letter and then anything but a number is a provider's id or an initial: `a3k9x`, `A. Brask`.
    let is_other = word.len() == 1 && rest.contains(char::is_alphabetic);
    value::side(word).filter(|_| !is_other)
}

/// A longer number at the end of a label is an id, and so is one that ends a code such as `002G68`.
fn shirt_in(label: &str) -> Option<u16> {
    let last_word = label.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_code = last_word.trim_end_matches(char::is_numeric).contains(char::is_numeric);
    value::trailing_shirt(label).filter(|&shirt| shirt < 100 && !is_code)
}
