//! Rebuilds a match from events alone: the ball goes from event to event, and players pass through the places where
//! they are known to have been, keeping a formation in between.
//!
//! Events come here in StatsBomb's terms, which are the fullest of any feed's. Other feeds are restated in them.

mod ball;
mod entry;
mod events;
mod formation;
mod players;
mod spacing;
mod visible;

use touchline_model::{Millis, Side};

pub use entry::{RESTARTS, moment};

use crate::input::tree::Node;
use crate::recording::{Frame, Recording};
use ball::BallPath;
use entry::Entry;
use players::Squads;
use spacing::Spacing;

const FRAME_MS: Millis = 50;

/// An event, with its period and the time into it.
pub type Timed = ((u8, Millis), Node);

/// `team_ids` has home first.
pub fn rebuild(nodes: &[Timed], team_ids: &[&str], recording: &mut Recording) {
    let entries = translate(nodes, team_ids, recording);
    let mut squads = Squads::default();
    for period in entries.chunk_by(|a, b| a.period == b.period) {
        rebuild_period(period, &mut squads, recording);
    }
    recording.warnings.advise("this is a reconstruction from events", None, || {
        "positions between them are estimated".into()
    });
}

/// Adds only the events, for a match that has tracking.
pub fn add_events(nodes: &[Timed], team_ids: &[&str], recording: &mut Recording) {
    let earlier = recording.events.len();
    translate(nodes, team_ids, recording);
    for event in &mut recording.events[earlier..] {
        event.t += recording.period_starts.get(&event.period).unwrap_or(&0);
        event.turn(entry::direction(Side::Home, event.period));
    }
    (recording.has_loose_event_times, recording.has_events_with_home_left) = (true, true);
}

fn translate<'a>(nodes: &'a [Timed], team_ids: &[&str], recording: &mut Recording) -> Vec<Entry<'a>> {
    let mut entries: Vec<_> =
        nodes.iter().filter_map(|(moment, node)| Entry::new(node, *moment, team_ids, recording)).collect();
    entries.sort_by_key(|entry| (entry.period, entry.t));
    events::translate(&entries, recording);
    recording.knows_goals = true;
    entries
}

fn rebuild_period(entries: &[Entry<'_>], squads: &mut Squads, recording: &mut Recording) {
    let (period, last_t) = (entries[0].period, entries[entries.len() - 1].t);
    let ball = BallPath::new(entries, recording.pitch);
    let end = last_t.max(ball.end());
    let paths = squads.paths(entries, &ball, end, recording);
    let mut spacing = Spacing::default();
    for t in (0..end + FRAME_MS).step_by(FRAME_MS as usize) {
        if recording.limit_passed().is_some() {
            return;
        }
        let mut frame = Frame::new(period, t);
        frame.people.extend(paths.iter().filter_map(|path| path.at(t, FRAME_MS / 2)));
        ball.place(&mut frame, &paths);
        spacing.apply(&mut frame);
        recording.frames.push(&frame);
    }
}
