//! What a source needs to be told before it can be read. It travels as the error of [`Update::Failed`].

use serde::{Deserialize, Serialize};
use touchline_model::glam::Vec2;

use crate::{FeedError, Update};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Question {
    /// All of it in words, for whoever cannot ask.
    pub message: String,
    /// What is in doubt.
    pub doubt: String,
    /// The likeliest first.
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    pub label: String,
    /// Each as `--flag=value`. Opening the same sources with these after them gives this answer.
    pub flags: Vec<String>,
    /// The length and width of the pitch, if a frame can be read this way.
    pub pitch: Option<Vec2>,
    /// That frame, in metres. A person has his team's index, if he has a team.
    pub people: Vec<(Option<usize>, Vec2)>,
    pub ball: Option<Vec2>,
}

impl Question {
    pub fn in_error(error: &FeedError) -> Option<&Self> {
        if let FeedError::Source(cause) = error { cause.downcast_ref() } else { None }
    }
}

impl From<Question> for Update {
    fn from(question: Question) -> Self {
        Self::Failed(FeedError::Source(question.into()))
    }
}

impl Answer {
    /// The name and value of one of its [`flags`](Self::flags). `None` for a source.
    pub fn parse_flag(word: &str) -> Option<(&str, &str)> {
        word.strip_prefix("--")?.split_once('=')
    }
}
