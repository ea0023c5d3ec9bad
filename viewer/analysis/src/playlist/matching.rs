//! Which match a clip is of. The window and both ways of making a video go by these.

use touchline_model::Timeline;

use super::PlaylistClip;

impl PlaylistClip {
    /// Whether it is of this match. Providers reuse ids, so its source decides if both have one.
    pub fn is_of(&self, timeline: &Timeline, source: &[String]) -> bool {
        match self.source.is_empty() || source.is_empty() {
            true => self.accepts(&timeline.init().match_id, true),
            false => self.source == source,
        }
    }

    /// Where to look for its match first: its own source, if all of that is to be had.
    pub fn source_to_open(&self, is_there: impl Fn(&str) -> bool) -> Option<&[String]> {
        let is_usable = |word: &String| word.starts_with("--") || is_there(word);
        Some(&*self.source).filter(|own| !own.is_empty() && own.iter().all(is_usable))
    }

    /// Whether a match with this id may show it. Only the id tells that one from elsewhere is a copy of its own.
    pub fn accepts(&self, match_id: &str, is_from_own_source: bool) -> bool {
        match self.match_id.is_empty() {
            true => is_from_own_source || self.source.is_empty(),
            false => self.match_id == match_id,
        }
    }

    /// The error ends a sentence about the clip.
    pub fn check_inside(&self, timeline: &Timeline) -> Result<(), String> {
        match timeline.frame_span() {
            Some((first, last)) if self.to > first && self.from < last => Ok(()),
            _ => Err("it lies outside its match".to_owned()),
        }
    }
}
