//! Where a move began.

use touchline_model::{Millis, Side, Timeline};

/// Event times are often half a second out, so this long before one proves nothing.
const EVENT_ERROR_MS: Millis = 1500;

/// When the move that led to the moment `t` began: as `side` won the ball or restarted play, but no more
/// than `longest_ms` earlier.
pub fn build_up_start(timeline: &Timeline, t: Millis, side: Side, longest_ms: Millis) -> Millis {
    let mut start = None;
    for (frame, state) in timeline.play_states(t.saturating_sub(longest_ms), t) {
        let is_in_move =
            t - frame.t() < EVENT_ERROR_MS || state.live && state.possession != Some(side.opponent());
        let is_unbroken = frame.previous().is_some_and(|previous| previous.continues_to(frame));
        start = is_in_move.then(|| start.filter(|_| is_unbroken).unwrap_or(frame.t()));
    }
    start.unwrap_or(t)
}
