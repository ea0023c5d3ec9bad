//! Has the commentator's lines spoken as the playhead reaches them.

use std::sync::Arc;
use std::task::Poll;

use touchline_commentary::{Commentator, Line};
use touchline_model::Timeline;
use touchline_scene::Motion;

use crate::clip::{Clip, gain_of};
use crate::mixer::{Order, Speech};
use crate::playback::is_jump;
use crate::speech::Lines;

/// A line that a late message puts this far behind the playhead is still said.
const FOUND_LATE_MS: f64 = 1500.0;
/// A voice is slow, so it is given lines this far ahead where the Timeline has them.
const PREPARE_MS: f64 = 15_000.0;
/// Who has the ball is uncertain this near to the newest frame.
const UNSETTLED_MS: f64 = 1000.0;
/// A line whose sound comes later than this is stale. A goal is worth twice the wait.
const PATIENCE_MS: f64 = 3000.0;
const SPEECH_DBFS: f32 = -17.0;
const QUIET: f32 = 0.01;

/// Gives each line once, as normal playback reaches it.
#[derive(Default)]
pub struct LineReader {
    /// No line at or before this time is still to come.
    read_until: Option<f64>,
}

impl LineReader {
    /// Call once a frame. `None` when nothing should be sounding: after a seek, or at any rate but 1.
    pub fn advance(
        &mut self,
        timeline: &Timeline,
        commentator: &Commentator,
        motion: Motion,
        rate: f64,
    ) -> Option<Vec<Line>> {
        if rate != 1.0 || is_jump(motion) {
            self.read_until = None;
            return None;
        }
        let read_until = self.read_until.get_or_insert(motion.from.next_down());
        let lines = commentator.lines_between(timeline, read_until.max(motion.to - FOUND_LATE_MS), motion.to);
        *read_until = lines.last().map_or(*read_until, |line| line.t as f64);
        Some(lines)
    }
}

#[derive(Default)]
pub(crate) struct Narrator {
    reader: LineReader,
    /// Reached, and waiting for their sound.
    due: Vec<Line>,
    /// The sound of lines that are due or coming. `None` for one that the voice failed on.
    ready: Vec<(String, Option<Arc<Clip>>)>,
    lines: Lines,
}

#[cfg_attr(not(feature = "speakers"), expect(dead_code))]
impl Narrator {
    /// One frame's orders. It never waits for the voice.
    pub fn orders(
        &mut self,
        timeline: &Timeline,
        commentator: &Commentator,
        motion: Motion,
        rate: f64,
    ) -> Vec<Order> {
        let (Some(voice), now) = (commentator.voice(), motion.to) else { return Vec::new() };
        match self.reader.advance(timeline, commentator, motion, rate) {
            Some(lines) => self.due.extend(lines),
            None => self.due.clear(),
        }
        if rate != 1.0 && rate != 0.0 {
            return Vec::new();
        }
        self.due.drain(..self.due.iter().rposition(|line| line.interrupts).unwrap_or(0));
        self.due.retain(|line| now - (line.t as f64) < PATIENCE_MS * if line.interrupts { 2.0 } else { 1.0 });

        let settled = timeline.frame_span().map_or(now, |(_, newest)| newest as f64 - UNSETTLED_MS);
        let coming = commentator.lines_between(timeline, now, settled.clamp(now, now + PREPARE_MS));
        let wanted = || self.due.iter().chain(&coming).map(|line| &line.text);
        self.ready.retain(|(text, _)| wanted().any(|wanted| wanted == text));
        for text in wanted() {
            if self.ready.iter().all(|(ready, _)| ready != text) {
                let Poll::Ready(file) = voice.poll(text) else { break };
                self.ready.push((text.clone(), levelled(&mut self.lines, file)));
            }
        }
        let mut orders = Vec::new();
        while let Some(line) = self.due.first()
            && let Some((_, clip)) = self.ready.iter().find(|(text, _)| *text == line.text)
        {
            orders.extend(clip.clone().map(|clip| order(line, clip)));
            self.due.remove(0);
        }
        orders
    }
}

pub(crate) fn order(line: &Line, clip: Arc<Clip>) -> Order {
    Order::Say(Speech { clip, excitement: line.excitement, interrupts: line.interrupts })
}

/// Voices differ in loudness and in the silence that they leave at each end.
pub(crate) fn levelled(lines: &mut Lines, file: Result<Vec<u8>, String>) -> Option<Arc<Clip>> {
    let clip = lines.decode("what the --tts command wrote", file)?;
    let is_heard = |frame: &glam::Vec2| frame.abs().max_element() > QUIET;
    let (first, last) = (clip.frames.iter().position(is_heard)?, clip.frames.iter().rposition(is_heard)?);
    // Soft consonants lie just outside.
    let margin = (clip.rate * 0.06) as usize;
    let frames = clip.frames[first.saturating_sub(margin)..clip.frames.len().min(last + 2 * margin)].to_vec();
    Some(Arc::new(Clip { frames, rate: clip.rate }.with_rms(gain_of(SPEECH_DBFS))))
}
