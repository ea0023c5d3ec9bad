//! Methods that release 0.1 gave [`Presentation`], as `touchline_app::Studio`.

use std::sync::Arc;

use touchline_board::NotesError;

use crate::Presentation;

type BlockingFetch = Arc<dyn Fn(&str, usize) -> Result<Vec<u8>, String> + Send + Sync>;

impl Presentation {
    #[deprecated(note = "use `open_match`, which also finds the notes of a match that is not a file")]
    pub fn begin_match(&mut self, sources: &[String]) -> Result<(), NotesError> {
        self.open_match(sources, None)
    }

    #[deprecated(note = "use `fetcher`")]
    pub fn fetch(&self) -> Option<BlockingFetch> {
        let fetcher = self.fetcher()?;
        Some(Arc::new(move |uri, max_bytes| fetcher.fetch_and_wait(uri, max_bytes)))
    }
}
