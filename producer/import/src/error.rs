use std::io;

use touchline_model::printable;

use crate::limits::Limit;
use crate::reading::Unsettled;

/// Why a delivery could not be opened at all. Faults that cost only a part of it are warnings.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    #[error("cannot read {}: {cause}", printable(file))]
    Read { file: String, cause: io::Error },
    #[error("cannot keep frames in the temporary folder ({0}); free some space there, or set TMPDIR")]
    Scratch(io::Error),
    #[error("{} needs {companion}; give both files, or the folder that holds them", printable(file))]
    MissingCompanion { file: String, companion: &'static str },
    #[error("{} is over {limit}", printable(file))]
    OverLimit { file: String, limit: String },
    /// The files do not make one match, or one of them cannot be understood.
    #[error("{}", printable(.0))]
    Unusable(String),
    /// A table needs a flag before it can be read. A window can offer the choices in a dialog.
    #[error("{0}")]
    Unsettled(Box<Unsettled>),
}

pub(crate) const SEVERAL_MATCHES: &str = "these seem to be more than one match";

impl ImportError {
    /// Whether the files were refused for being those of more than one match.
    pub fn is_several_matches(&self) -> bool {
        matches!(self, Self::Unusable(reason) if reason.starts_with(SEVERAL_MATCHES))
    }

    pub(crate) fn over(file: impl Into<String>, limit: Limit) -> Self {
        Self::OverLimit { file: file.into(), limit: limit.to_string() }
    }
}

pub(crate) type Result<T, E = ImportError> = std::result::Result<T, E>;

/// What is wrong with one line or record, which is then skipped.
pub(crate) type Damage = String;

impl ImportError {
    /// As the cause of a feed's failure, where an unsettled reading is a question that a viewer can ask.
    pub fn into_feed_cause(self) -> touchline_wire::BoxedError {
        match self {
            Self::Unsettled(unsettled) => unsettled.question().into(),
            error => error.into(),
        }
    }
}
