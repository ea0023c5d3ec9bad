//! Drawings and bookmarks: what they are, how they look, and where they are kept.

mod document;
mod drawing;
mod file;
mod storage;

use std::path::Path;
use std::sync::Arc;

use egui::util::undoer::Undoer;

pub(crate) use document::{Anchor, Bookmark, Drawing, During, Figure, Notes, Pen};
pub use file::NotesError;
use file::NotesFile;
pub(crate) use file::{beside, parse};
pub use storage::{Disk, Storage};

/// The notes, with their history and their file. Edit `notes` freely, then [`commit`](Self::commit).
#[derive(Default)]
pub(crate) struct Notebook {
    pub notes: Notes,
    committed: Notes,
    history: Undoer<Notes>,
    file: Option<NotesFile>,
}

impl Notebook {
    /// After an error the notebook is empty, and saves to a new file.
    pub fn open(storage: Arc<dyn Storage>, replay: &Path) -> (Self, Result<(), NotesError>) {
        let (file, notes) = NotesFile::open(storage, replay);
        let mut notebook = Self::unsaved(notes.as_ref().cloned().unwrap_or_default());
        notebook.file = Some(file);
        (notebook, notes.map(drop))
    }

    pub fn unsaved(notes: Notes) -> Self {
        Self { committed: notes.clone(), notes, history: Undoer::default(), file: None }
    }

    /// Where the notes are saved, for the user.
    pub fn place(&self) -> Option<String> {
        self.file.as_ref().map(NotesFile::describe)
    }

    /// Makes the edits since the last call one step of undo, and saves them.
    pub fn commit(&mut self) -> Result<(), NotesError> {
        if self.notes == self.committed {
            return Ok(());
        }
        self.history.add_undo(&self.committed);
        // Feeding it the new state forgets whatever could have been redone.
        self.history.feed_state(0.0, &self.notes);
        self.history.add_undo(&self.notes);
        self.save()
    }

    pub fn can_undo(&self) -> bool {
        self.history.has_undo(&self.notes)
    }

    pub fn can_redo(&self) -> bool {
        self.history.has_redo(&self.notes)
    }

    pub fn undo(&mut self) -> Result<(), NotesError> {
        let earlier = self.history.undo(&self.notes).cloned();
        self.restore(earlier)
    }

    pub fn redo(&mut self) -> Result<(), NotesError> {
        let later = self.history.redo(&self.notes).cloned();
        self.restore(later)
    }

    fn restore(&mut self, notes: Option<Notes>) -> Result<(), NotesError> {
        let Some(notes) = notes else { return Ok(()) };
        self.notes = notes;
        self.save()
    }

    fn save(&mut self) -> Result<(), NotesError> {
        self.committed = self.notes.clone();
        self.file.as_mut().map_or(Ok(()), |file| file.save(&self.notes))
    }
}

/// Keeps what was being typed when the window closed.
impl Drop for Notebook {
    fn drop(&mut self) {
        if let Err(error) = self.commit() {
            tracing::warn!("{error}");
        }
    }
}
