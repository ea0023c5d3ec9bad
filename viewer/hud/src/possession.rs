//! Each side's share of the ball so far, as `touchline stats` measures it.
//!
//! Measuring a whole match takes too long for every frame, so it is done in short pieces, each remembered
//! for as long as the Timeline holds the same frames and events in it.

use std::cell::RefCell;
use std::collections::HashMap;

use touchline_analysis::Passage;
use touchline_model::{Frame, Millis, Side, Timeline};

const PIECE_MS: Millis = 10_000;
/// Who has the ball is judged partly by what happens next.
const LOOK_AHEAD_MS: Millis = 6000;

#[derive(Clone, Default)]
pub struct Possession {
    /// By the piece's start.
    pieces: RefCell<HashMap<Millis, Piece>>,
}

#[derive(Clone, Copy)]
struct Piece {
    /// Its end, and the counts of frames and events up to a little later.
    contents: (Millis, usize, usize),
    secs: [f64; 2],
}

impl Possession {
    /// Seconds in play with the ball up to `t`, for home and away.
    pub fn secs_until(&self, timeline: &Timeline, t: f64) -> [f64; 2] {
        let mut pieces = self.pieces.borrow_mut();
        let mut total = [0.0; 2];
        let mut start = timeline.frame(0).filter(|first| (first.t() as f64) < t);
        while let Some(from) = start {
            // Each piece ends on the frame that begins the next, so no step between frames is lost.
            let end =
                timeline.frame_at(((from.t() + PIECE_MS) as f64).min(t)).filter(|end| end.t() > from.t());
            start = end.or(from.next().filter(|next| next.t() as f64 <= t));
            let Some(end) = end else { continue };
            let horizon = (end.t() + LOOK_AHEAD_MS) as f64;
            let frames = timeline.frame_at(horizon).map_or(0, Frame::index);
            let contents = (end.t(), frames, timeline.events_between(f64::MIN, horizon).len());
            let known = pieces.get(&from.t()).copied().filter(|piece| piece.contents == contents);
            let piece = known.unwrap_or_else(|| {
                let passage = Passage::new(timeline, from.t(), end.t());
                let secs = Side::BOTH
                    .map(|side| passage.secs_where(|phase| phase.live && phase.possession == Some(side)));
                pieces.insert(from.t(), Piece { contents, secs });
                Piece { contents, secs }
            });
            total = [0, 1].map(|side| total[side] + piece.secs[side]);
        }
        total
    }
}
