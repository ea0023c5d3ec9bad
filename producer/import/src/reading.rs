//! How a table was read, in the flags that would read it so, and what to ask when its contents leave a doubt.

use std::fmt;

use glam::Vec2;
use touchline_model::{Side, printable};
use touchline_wire::{Answer, Question};

/// A flag and its value, which [`Options::set`](crate::Options::set) takes. It prints as `--units cm`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// Without its dashes.
    pub flag: &'static str,
    pub value: String,
}

/// Which column is what, the time's unit, the grid and the origin, whether given or inferred.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    pub settings: Vec<Setting>,
}

/// A table that could be read in several ways, or in none that looks like football.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub struct Unsettled {
    pub file: String,
    /// As far as it was settled.
    pub reading: Reading,
    /// What is in doubt, and which flag settles it.
    pub doubt: String,
    /// The likeliest first. Apply one's settings and open the files again, which may raise a further doubt.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// A few words for a button.
    pub label: String,
    pub settings: Vec<Setting>,
    /// `None` while a column is missing, as no positions can be read then.
    pub preview: Option<Preview>,
}

/// One frame as a choice would read it, in metres from the centre spot with y up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preview {
    /// Length and width.
    pub pitch: Vec2,
    pub ball: Option<Vec2>,
    /// An official, or a player whose team is not yet known, has no side.
    pub people: Vec<(Option<Side>, Vec2)>,
}

impl Unsettled {
    pub(crate) fn question(&self) -> Question {
        let answer = |choice: &Choice| {
            let mut answer = Answer::default();
            answer.label = choice.label.clone();
            answer.flags =
                choice.settings.iter().map(|Setting { flag, value }| format!("--{flag}={value}")).collect();
            if let Some(Preview { pitch, ball, people }) = &choice.preview {
                (answer.pitch, answer.ball) = (Some(*pitch), *ball);
                answer.people = people.iter().map(|&(side, pos)| (side.map(Side::index), pos)).collect();
            }
            answer
        };
        let mut question = Question::default();
        (question.message, question.doubt) = (self.to_string(), format!("In {}, {}", self.file, self.doubt));
        question.answers = self.choices.iter().map(answer).collect();
        question
    }
}

impl Setting {
    pub(crate) fn new(flag: &'static str, value: impl ToString) -> Self {
        Self { flag, value: value.to_string() }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = printable(&self.value);
        if value.chars().all(|c| c.is_alphanumeric() || "=_-.,".contains(c)) {
            write!(f, "--{} {value}", self.flag)
        } else {
            write!(f, "--{} {}", self.flag, shlex::try_quote(&value).unwrap_or_default())
        }
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&flags(&self.settings))
    }
}

impl fmt::Display for Unsettled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", printable(&self.file), printable(&self.doubt))?;
        for (index, choice) in self.choices.iter().enumerate() {
            let lead = if index == 0 { ". The choices are" } else { ";" };
            write!(f, "{lead} {} ({})", flags(&choice.settings), printable(&choice.label))?;
        }
        if self.reading.settings.is_empty() {
            Ok(())
        } else {
            write!(f, ". So far it is read as {}", self.reading)
        }
    }
}

fn flags(settings: &[Setting]) -> String {
    settings.iter().map(Setting::to_string).collect::<Vec<_>>().join(" ")
}
