//! Keeps the reading as it is settled, to report it or to ask about the rest.

use crate::error::ImportError;
use crate::recording::Recording;
use crate::{Choice, Reading, Setting, Unsettled};

#[derive(Clone)]
pub struct Questions {
    /// What messages call the table or tables.
    pub name: String,
    pub reading: Reading,
}

impl Questions {
    /// Later settings come first, so that the grid leads and the columns trail.
    pub fn settle(&mut self, mut settings: Vec<Setting>) {
        settings.retain(|setting| !self.reading.settings.contains(setting));
        self.reading.settings.splice(..0, settings);
    }

    pub fn with(&self, settings: Vec<Setting>) -> Self {
        let mut further = self.clone();
        further.settle(settings);
        further
    }

    pub fn ask(&self, doubt: impl Into<String>, choices: Vec<Choice>) -> ImportError {
        let (file, reading) = (self.name.clone(), self.reading.clone());
        ImportError::Unsettled(Box::new(Unsettled { file, reading, doubt: doubt.into(), choices }))
    }

    pub fn warn(&self, recording: &mut Recording, kind: &str, detail: impl Into<String>) {
        recording.warnings.add(&format!("{}: {kind}", self.name), None, || detail.into());
    }

    pub fn note(&self, recording: &mut Recording, kind: &str, detail: impl Into<String>) {
        recording.warnings.advise(&format!("{}: {kind}", self.name), None, || detail.into());
    }
}
