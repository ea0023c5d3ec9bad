//! Finds the match of each clip in a playlist, with one in memory at a time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use touchline_analysis::PlaylistClip;
use touchline_model::{Id, Timeline, printable};
use touchline_sound::Fetch;

use super::ExportError;
use crate::desktop::source_name;

#[non_exhaustive]
pub struct ClipsMatch {
    pub timeline: Timeline,
    pub sources: Vec<String>,
    /// Gets the lines that its stream has spoken.
    pub commentary: Option<Fetch>,
}

impl ClipsMatch {
    pub fn new(timeline: Timeline, sources: Vec<String>, commentary: Option<Fetch>) -> Self {
        Self { timeline, sources, commentary }
    }
}

type Load<'a, E> = &'a dyn Fn(&[String]) -> Result<Rc<ClipsMatch>, E>;

pub struct ClipsMatches<'a, E> {
    at_hand: Vec<Vec<String>>,
    load: Load<'a, E>,
    last: RefCell<Option<(Vec<String>, Rc<ClipsMatch>)>>,
    /// Of all that have been loaded, so that none is loaded again only to be passed over.
    ids: RefCell<HashMap<Vec<String>, Id>>,
    /// The missing source that each has stood in for. Tables are known by their files' names, so ids repeat.
    stands_for: RefCell<HashMap<Vec<String>, Vec<String>>>,
}

impl<'a, E: From<ExportError>> ClipsMatches<'a, E> {
    /// `at_hand` has the sources of each match that may stand in for a clip's own.
    pub fn new(at_hand: Vec<Vec<String>>, load: Load<'a, E>) -> Self {
        Self {
            at_hand,
            load,
            last: RefCell::default(),
            ids: RefCell::default(),
            stands_for: RefCell::default(),
        }
    }

    pub fn open(&self, sources: &[String]) -> Result<Rc<ClipsMatch>, E> {
        let kept = self.last.take().filter(|(last, _)| last == sources);
        let found = kept.map_or_else(|| (self.load)(sources), |(_, found)| Ok(found))?;
        self.ids.borrow_mut().insert(sources.to_vec(), found.timeline.init().match_id.clone());
        self.last.replace(Some((sources.to_vec(), found.clone())));
        Ok(found)
    }

    /// From its own source if that can be read, and otherwise the one at hand that has its id.
    pub fn of_clip(&self, clip: &PlaylistClip) -> Result<Rc<ClipsMatch>, E> {
        let own = clip.source_to_open(|source| source_name(source).is_real);
        let mut failure = match own.map(|own| self.open_for(clip, own, true)) {
            Some(Ok(Some(found))) => return Ok(found),
            tried => tried.and_then(Result::err),
        };
        let refuse = |reason: String| ExportError::Playlist(reason).into();
        if clip.match_id.is_empty() && (self.at_hand.len() != 1 || !clip.source.is_empty()) {
            return Err(failure.unwrap_or_else(|| match clip.source.is_empty() {
                true => refuse("a clip does not say which match it is of; give one SOURCE".to_owned()),
                false => {
                    refuse(format!("a clip's source, {}, is not there", printable(&clip.source.join(", "))))
                }
            }));
        }
        let mut others: Vec<_> = self.at_hand.iter().filter(|&other| Some(&**other) != own).collect();
        others.sort_by_key(|&other| !self.ids.borrow().contains_key(other));
        for sources in others {
            match self.open_for(clip, sources, false) {
                Ok(Some(found)) if clip.source.is_empty() => return Ok(found),
                Ok(Some(found)) => {
                    let first = self
                        .stands_for
                        .borrow_mut()
                        .entry(sources.clone())
                        .or_insert(clip.source.clone())
                        .clone();
                    let [one, other] =
                        [&first, &clip.source].map(|source| printable(&source.join(" ")).into_owned());
                    return if first == clip.source {
                        Ok(found)
                    } else {
                        Err(refuse(format!(
                            "{one} and {other} are not there, and their matches have the same id"
                        )))
                    };
                }
                Ok(None) => {}
                Err(error) => return Err(failure.take().unwrap_or(error)),
            }
        }
        let id = printable(&clip.match_id);
        Err(failure.unwrap_or_else(|| {
            refuse(format!("a clip is of the match {id:?}, which is neither where the playlist says nor among those given"))
        }))
    }

    /// `None` if it is another match.
    fn open_for(
        &self,
        clip: &PlaylistClip,
        sources: &[String],
        is_own: bool,
    ) -> Result<Option<Rc<ClipsMatch>>, E> {
        if self.ids.borrow().get(sources).is_some_and(|id| !clip.accepts(id, is_own)) {
            return Ok(None);
        }
        Ok(Some(self.open(sources)?).filter(|found| clip.accepts(&found.timeline.init().match_id, is_own)))
    }
}

#[cfg(test)]
mod tests {
    use touchline_model::{MatchInit, testing};

    use super::*;

    #[test]
    fn a_match_is_loaded_once_to_learn_its_id_and_then_only_to_be_shown() {
        let loaded = RefCell::new(String::new());
        let load = |sources: &[String]| {
            loaded.borrow_mut().push_str(&sources[0]);
            let init = MatchInit { match_id: sources[0].as_str().into(), ..testing::init() };
            Ok::<_, ExportError>(Rc::new(ClipsMatch::new(
                Timeline::new(init).unwrap(),
                sources.to_vec(),
                None,
            )))
        };
        let matches = ClipsMatches::new(["a", "b", "c", "d"].map(|name| vec![name.to_owned()]).into(), &load);
        let mut clip = PlaylistClip::default();
        assert!(matches.of_clip(&clip).is_err(), "it could be of any");
        clip.source = vec!["gone.ndjson".to_owned()];
        for id in ["c", "c", "b", "d"] {
            clip.match_id = id.to_owned();
            assert_eq!(matches.of_clip(&clip).unwrap().sources, [id]);
        }
        clip.match_id = "e".to_owned();
        assert!(matches.of_clip(&clip).is_err());
        assert_eq!(*loaded.borrow(), "abcbd");
        (clip.match_id, clip.source) = ("d".to_owned(), vec!["also-gone.ndjson".to_owned()]);
        assert!(matches.of_clip(&clip).is_err_and(|error| error.to_string().contains("the same id")));
    }
}
