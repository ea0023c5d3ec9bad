//! What each poll of a live playlist means.

use std::time::Duration;

use url::Url;

use crate::playlist::Playlist;

/// A step back that has lasted this long, and is moving, is a restart and not a stale cache.
const RESTART_AFTER: Duration = Duration::from_secs(3);

#[derive(Debug, PartialEq)]
pub(super) enum News {
    Nothing,
    /// The playlist's chunks from this index on.
    From(usize),
    /// This many chunks passed through the window unseen, and all that it lists are new.
    Missed(u64),
    NewStream,
}

pub(super) struct Edge {
    next_number: u64,
    init: Url,
    /// When the playlist first stepped back, and to where.
    behind: Option<(Duration, u64)>,
}

impl Edge {
    pub fn at_end_of(playlist: &Playlist) -> Self {
        Self { next_number: playlist.next_number(), init: playlist.init.clone(), behind: None }
    }

    pub fn handle_poll(&mut self, playlist: &Playlist, now: Duration) -> News {
        let (next, known) = (playlist.next_number(), self.next_number);
        // Of a query only `run` counts: the rest may be a signature, which differs each time.
        let run =
            |url: &Url| url.query_pairs().find(|(name, _)| name == "run").map(|(_, run)| run.into_owned());
        let moved = playlist.init.path() != self.init.path() || run(&playlist.init) != run(&self.init);
        if next < known && !moved {
            let (since, from) = *self.behind.get_or_insert((now, next));
            let is_moving = next > from || playlist.ended;
            if !is_moving || now - since < RESTART_AFTER {
                return News::Nothing;
            }
        }
        *self = Self::at_end_of(playlist);
        match next {
            _ if moved || next < known => News::NewStream,
            _ if next == known => News::Nothing,
            _ if playlist.first_number > known => News::Missed(playlist.first_number - known),
            _ => News::From((known - playlist.first_number) as usize),
        }
    }

    pub fn is_behind(&self) -> bool {
        self.behind.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::Listing;

    /// What polls one second apart mean, after a first that listed 40 chunks.
    fn news(counts: &[u64]) -> Vec<News> {
        let playlist = |count| {
            let text = Listing { count, chunk_ms: 1000, ended: false, has_summary: false, suffix: "" }.live();
            Playlist::parse(text.as_bytes(), "http://127.0.0.1/live.m3u8".parse().unwrap()).unwrap()
        };
        let mut edge = Edge::at_end_of(&playlist(40));
        let polls = counts.iter().zip(0..);
        polls.map(|(&count, secs)| edge.handle_poll(&playlist(count), Duration::from_secs(secs))).collect()
    }

    #[test]
    fn a_stale_cache_is_ignored_however_long_it_lasts() {
        let news = news(&[35, 35, 35, 35, 35, 35, 42]);
        assert!(news[..6].iter().all(|news| *news == News::Nothing));
        assert_eq!(news[6], News::From(28));
    }

    #[test]
    fn a_step_back_that_keeps_moving_is_a_new_stream() {
        assert_eq!(news(&[1, 2, 3, 4, 5])[2..], [News::Nothing, News::NewStream, News::From(4)]);
    }

    #[test]
    fn chunks_that_passed_through_the_window_are_counted() {
        assert_eq!(news(&[100]), [News::Missed(30)]);
    }
}
